package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;

/**
 * Reports that a range or a time window reaches outside the changes that the server has. Either cleanup has removed its
 * start, or capture has not reached its end. SQL Server itself reports this as error 313.
 */
public final class CdcRangeException extends CdcException {
    private static final long serialVersionUID = 1;

    /** The end of the range that is outside the captured changes. */
    public enum Bound {
        /** The start is outside them, usually because cleanup has removed it. */
        START,
        /** The end is outside them, usually because capture has not reached it yet. */
        END
    }

    private final Bound bound;
    private final String validFrom;
    private final String validTo;

    /** Creates an exception with the code {@code OUT_OF_RANGE}. */
    public CdcRangeException(String message, Bound bound, LsnRange validRange) {
        super(Code.OUT_OF_RANGE, message);
        this.bound = required(bound, "bound");
        this.validFrom = required(validRange, "validRange").from().toString();
        this.validTo = validRange.to().toString();
    }

    /** Returns which end of the range could not be read. */
    public Bound bound() {
        return bound;
    }

    /** Returns the range that could be read when the request failed. */
    public LsnRange validRange() {
        return new LsnRange(Lsn.parse(validFrom), Lsn.parse(validTo));
    }
}
