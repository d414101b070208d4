package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;

/**
 * The commits between two LSNs, both included, as the server's query functions take them. The range is empty when
 * {@code from} is {@code to.next()}.
 *
 * @param from the lowest LSN in the range
 * @param to the highest LSN in the range, which is the checkpoint to store once the range is done
 */
public record LsnRange(Lsn from, Lsn to) {
    /** Refuses a start that is after the end, other than that of an empty range. */
    public LsnRange {
        required(from, "from");
        required(to, "to");
        if (from.isAfter(to) && !from.previous().equals(to)) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The range starts at " + from + ", after its end " + to + ". Swap the bounds.");
        }
    }

    /** Returns the range that follows a checkpoint. It leaves out {@code processed} and includes {@code to}. */
    public static LsnRange after(Lsn processed, Lsn to) {
        required(processed, "processed");
        required(to, "to");
        return new LsnRange(processed.next(), to);
    }

    /** Returns whether the range has no LSN at all. A range that has some can still be without changes. */
    public boolean isEmpty() {
        return from.isAfter(to);
    }

    @Override
    public String toString() {
        return from + ".." + to;
    }
}
