package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.jdbc.DatabaseException;
import java.util.List;
import java.util.stream.Stream;

/** A write that the target does not take, and why. */
record RefusedWrite(TargetTable table, Write write, DatabaseException failure) {
    /** Says that the sync has stopped at this write. {@code when} follows the key, and may be empty. */
    CdcException exception(String when) {
        return exception(when, List.of());
    }

    /** @param others that were refused after it */
    CdcException exception(String when, List<RefusedWrite> others) {
        CdcException stop = stop(when);
        return !failure.isAboutValues()
                ? stop
                : new BadRow(
                        stop,
                        Stream.concat(Stream.of(this), others.stream())
                                .takeWhile(it -> it.failure.isAboutValues())
                                .map(it -> new BadRow.Culprit(
                                        it.table.name(),
                                        it.write,
                                        it.failure.isConstraintViolation() ? BadRow.Kind.CONFLICT : BadRow.Kind.REFUSAL,
                                        it.table.name() + " refused the " + (it.write.delete() ? "delete: " : "row: ")
                                                + it.failure.failure().getMessage()))
                                .toList());
    }

    private CdcException stop(String when) {
        String remedy = failure.isConstraintViolation()
                ? "Relax the constraint, or correct the rows that it objects to,"
                : "Correct the target";
        return new CdcException(
                failure.code() == Code.DATABASE ? Code.VALUE_REJECTED : failure.code(),
                table.name() + " refused the " + (write.delete() ? "delete" : "row") + " of "
                        + table.planner().describe(write.row(), write.position()) + when + ": "
                        + failure.failure().getMessage() + ". " + remedy
                        + " and run again; nothing was skipped.",
                failure.failure());
    }
}
