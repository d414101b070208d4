package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.value.RowKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes a source transaction's changes to constrained replicas so that each row goes through the states that it had. */
final class StepwiseWrites {
    /** Each step leaves an old version of its row, so no more of a row's steps are taken at a time where nothing watches them. */
    static final int STEPS_OF_A_ROW = 8;

    /** PostgreSQL keeps so many of a transaction's savepoints at hand. With more, each old version of a row costs a look-up. */
    private static final int SAVEPOINTS = 64;

    /** One write of a source transaction. */
    record Step(ReplicaWriter writer, Write write) {
        List<Object> row() {
            return List.of(
                    writer, RowKey.of(write.row(), writer.table().layout().key()));
        }
    }

    private final Target target;
    private final List<ReplicaWriter> constrained;
    private int stepsTaken;

    StepwiseWrites(Target target, List<ReplicaWriter> constrained) {
        this.target = target;
        this.constrained = constrained;
    }

    /** Since the last {@link #resetCount}. */
    int stepsTaken() {
        return stepsTaken;
    }

    void resetCount() {
        stepsTaken = 0;
    }

    void take(List<Step> steps, boolean netHotRows) {
        if (netHotRows || !repeatsRowsOften(steps) || !takeAllOrNone(steps)) {
            take(steps, netHotRows, ReplicaWriter::flush);
        }
    }

    private static boolean repeatsRowsOften(List<Step> steps) {
        return steps.size() > SAVEPOINTS
                && steps.size() - steps.stream().map(Step::row).distinct().count() > SAVEPOINTS;
    }

    /** Under one savepoint, in place of one for each step. */
    private boolean takeAllOrNone(List<Step> steps) {
        try {
            return target.attempt(() -> take(steps, false, ReplicaWriter::flushOrFail))
                    .isEmpty();
        } catch (DatabaseException lost) {
            throw explain(steps, lost);
        } finally {
            // A failure leaves the later replicas' part of its step behind.
            ordered().forEach(ReplicaWriter::discard);
        }
    }

    private void take(List<Step> steps, boolean netHotRows, Consumer<ReplicaWriter> flush) {
        Map<List<Object>, Integer> repeats = new HashMap<>();
        for (Step step : steps) {
            // A row's way through a unique index, or past a trigger, can matter, so its steps are taken one by one.
            if (step.writer().hasUpsertFor(step.write())
                    && (!netHotRows || repeats.merge(step.row(), 1, Integer::sum) <= STEPS_OF_A_ROW)) {
                takeStep(flush);
            }
            step.writer().add(step.write());
        }
        takeStep(flush);
    }

    private void takeStep(Consumer<ReplicaWriter> flush) {
        ordered().forEach(flush);
        stepsTaken++;
    }

    /** Steps can be undone and taken again. A deferred replica's writes are not among them, and would be lost with them. */
    private Stream<ReplicaWriter> ordered() {
        return constrained.stream().filter(writer -> writer.routing() == ReplicaWriter.Routing.ORDERED);
    }

    /**
     * Names the row of a failure that took the transaction with it. Deletes always wait for the end of their source transaction, so
     * a trigger's objection to one arrives here.
     */
    CdcException explain(List<Step> steps, DatabaseException lost) {
        for (ReplicaWriter writer : lost.isTransient() ? List.<ReplicaWriter>of() : constrained) {
            List<Write> writes = steps.stream()
                    .filter(step -> step.writer().equals(writer))
                    .map(Step::write)
                    .toList();
            Optional<RefusedWrite> culprit = writer.table().culpritAmong(writes, lost);
            if (culprit.isPresent()) {
                return culprit.get().exception("");
            }
        }
        return lost;
    }
}
