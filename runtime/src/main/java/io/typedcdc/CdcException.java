package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.internal.jdbc.DatabaseException;
import org.jspecify.annotations.Nullable;

/**
 * Reports any failure of this library. The message tells people the cause and the remedy, and {@link #code()} is for
 * programs.
 */
public class CdcException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The kinds of failure that a program can tell apart. */
    public enum Code {
        /** An argument or a configuration cannot work. */
        INVALID_ARGUMENT,
        /** CDC, a capture instance, a wrapper or a table is missing. */
        NOT_INSTALLED,
        /** The login lacks a right. */
        ACCESS_DENIED,
        /** The capture job has not reached a capture instance yet. */
        CAPTURE_NOT_READY,
        /** The entity does not match the source table. */
        SCHEMA_MISMATCH,
        /** A bound lies outside the captured changes. The exception is a {@link CdcRangeException}. */
        OUT_OF_RANGE,
        /** Changes that a sync or a batch job needs are gone. The exception is a {@link CdcGapException}. */
        GAP,
        /** The change data does not hold the value that was asked for. */
        VALUE_UNAVAILABLE,
        /** A value does not fit the entity's member or the target's column. */
        VALUE_REJECTED,
        /** The target table cannot take the source's rows as it stands. */
        TARGET_UNSUITABLE,
        /** The stored checkpoint cannot be read by this version. */
        CHECKPOINT_UNREADABLE,
        /** Another instance of the same sync or batch job has moved the stored position. */
        SUPERSEDED,
        /** A handler failed. If it threw an exception, that is the cause. */
        HANDLER_FAILED,
        /** The thread was interrupted, or the sync was closed. */
        CANCELLED,
        /** The database or the driver reported an error that has no closer code. */
        DATABASE
    }

    private final Code code;

    /** Creates an exception that has no cause. */
    public CdcException(Code code, String message) {
        this(code, message, null);
    }

    /** Creates an exception with a cause, which may be null. */
    public CdcException(Code code, String message, @Nullable Throwable cause) {
        super(required(message, "message"), cause);
        this.code = required(code, "code");
    }

    /** Returns the kind of failure. Test this rather than the message, whose wording can change. */
    public Code code() {
        return code;
    }

    /**
     * Returns whether the same call may succeed later with nothing changed. That is so after a deadlock, a timeout, a
     * restart or a failover, and whenever the failure left a connection dead. A sync retries these failures by itself.
     */
    public boolean isTransient() {
        return code == Code.SUPERSEDED
                || DatabaseException.in(this)
                        .filter(DatabaseException::isTransient)
                        .isPresent();
    }
}
