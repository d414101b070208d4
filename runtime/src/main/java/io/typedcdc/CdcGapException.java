package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;

/**
 * Reports a <em>gap</em>: changes after the checkpoint may be lost, so going on would leave the target wrong. The
 * checkpoint has not moved. To recover, copy the tables again, which for a sync is {@link CdcSync#reload}.
 */
public final class CdcGapException extends CdcException {
    private static final long serialVersionUID = 1;

    /** How the changes were lost. */
    public enum Reason {
        /** The cleanup job or a purge removed them before they were read. */
        PURGED,
        /** The capture instance was dropped or created again, or another table has taken the name. */
        INSTANCE_REPLACED,
        /** The source was restored from a backup, or is another database than the checkpoint came from. */
        SOURCE_RESTORED
    }

    private final Reason reason;

    /** Creates an exception with the code {@code GAP}. */
    public CdcGapException(Reason reason, String message) {
        super(Code.GAP, message);
        this.reason = required(reason, "reason");
    }

    /** Returns how the changes were lost. */
    public Reason reason() {
        return reason;
    }
}
