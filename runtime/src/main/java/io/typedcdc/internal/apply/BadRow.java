package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import io.typedcdc.Lsn;
import io.typedcdc.internal.Causes;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.model.TableName;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A replica does not take some rows, and would most likely take others. The message is about the first. */
public final class BadRow extends CdcException {
    private static final long serialVersionUID = 1;

    /** Who objected. */
    public enum Kind {
        /** A filter or a mapping, so that only the key is known. */
        SHAPE,
        /** The check of values, before anything was sent. */
        VALUE,
        /** The target, because of the row alone. */
        REFUSAL,
        /** The target, because of other rows too. */
        CONFLICT
    }

    /**
     * One of the rows.
     *
     * @param write has no position if it came from a work table
     * @param reason quotes no value, not even the key
     */
    public record Culprit(TableName table, Write write, Kind kind, String reason) {}

    private final transient List<Culprit> culprits;
    private transient @Nullable Lsn commit;
    private boolean held;

    public BadRow(CdcException failure, List<Culprit> culprits) {
        super(failure.code(), String.valueOf(failure.getMessage()), failure.getCause());
        this.culprits = culprits;
    }

    /** Whether a failure is of a kind that one row's values can cause. When in doubt, it is not. */
    public static boolean mayCause(Throwable failure) {
        if (Causes.of(failure)
                .anyMatch(cause -> cause instanceof SocketException
                        || cause instanceof UnknownHostException
                        || cause.getClass().getSimpleName().endsWith("TimeoutException"))) {
            return false;
        }
        return DatabaseException.in(failure)
                .map(DatabaseException::isAboutValues)
                .orElse(true);
    }

    public List<Culprit> culprits() {
        return culprits;
    }

    /** The commit at whose end the writes without a position were refused; null if that is not known. */
    public @Nullable Lsn commit() {
        return commit;
    }

    /** Whether they were held back in a work table, and so need not come again. */
    public boolean wasHeld() {
        return held;
    }

    /** Says where it happened, and returns itself. */
    public BadRow at(Lsn end, boolean showingHeldRows) {
        commit = end;
        held = showingHeldRows;
        return this;
    }
}
