package io.typedcdc.internal.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.internal.model.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Moves the writes that wait in work tables into their target tables, in an order that the constraints allow. The usual
 * order is tried first, and ever slower ways after it.
 */
final class OrderSearch implements ConstraintSolver {
    private static final int FEW_ROWS = 2000;

    /** A chain that runs through several tables takes a pass for each link. A detour is then the lesser evil. */
    private static final int FEW_PASSES = 8;

    private final Target target;
    private final List<WaitingRows> upserting = new ArrayList<>();
    private final List<WaitingRows> deleting = new ArrayList<>();
    private final List<WaitingRows> cascadedTo = new ArrayList<>();
    private final Map<TableName, WorkTable> workTables = new HashMap<>();

    /** Takes the writers with parents before their children. */
    OrderSearch(Target target, List<ReplicaWriter> writers, Set<TableName> replicated) {
        this.target = target;
        for (ReplicaWriter writer : writers) {
            WaitingRows rows = new WaitingRows(writer.table(), writer.work(), replicated);
            workTables.put(writer.table().name(), writer.work());
            if (writer.upsertsWait()) {
                upserting.add(rows);
                if (!writer.table().layout().updatable().isEmpty()
                        && writers.stream()
                                .anyMatch(parent -> parent.upsertsWait() && writer.followsValuesOf(parent))) {
                    cascadedTo.add(rows);
                }
            }
            if (writer.deletesWait()) {
                deleting.add(0, rows);
            }
        }
    }

    @Override
    public Optional<RefusedWrite> run() {
        Optional<RefusedWrite> refusal = upsert().or(() -> {
            cascadedTo.forEach(WaitingRows::updateAgain);
            return delete();
        });
        if (refusal.isEmpty()) {
            workTables.values().forEach(WorkTable::clear);
        }
        return refusal;
    }

    @Override
    public CdcException stopAt(RefusedWrite first, String when) {
        List<RefusedWrite> others = new ArrayList<>();
        RefusedWrite last = first;
        try {
            while (last != null
                    && last.failure().isAboutValues()
                    && others.size() + 1 < first.table().culpritsWanted()) {
                WorkTable work = requireNonNull(workTables.get(last.table().name()));
                work.remove(List.of(last.write()));
                for (WaitingRows rows : upserting) {
                    List<RefusedWrite> alike =
                            rows.refusedLike(last, first.table().culpritsWanted() - others.size());
                    others.addAll(alike);
                    work.remove(alike.stream().map(RefusedWrite::write).toList());
                }
                last = run().orElse(null);
                Optional.ofNullable(last).ifPresent(others::add);
            }
        } catch (CdcException e) {
            // The transaction is lost in any case, and what has been found stands.
            if (e.isTransient()) {
                throw e;
            }
        }
        return first.exception(when, others);
    }

    @Override
    public Optional<RefusedWrite> findCulprit() {
        return firstOf(upserting, rows -> rows.rowByRow(Action.UPSERT))
                .or(() -> firstOf(deleting, rows -> rows.rowByRow(Action.DELETE)));
    }

    private Optional<RefusedWrite> upsert() {
        // Deletes go first where they can, as they may free unique values.
        if (upserting.isEmpty()
                || succeeds(() -> withChecksPutOff(() -> {
                    deleting.forEach(WaitingRows::deleteUnreferenced);
                    upserting.forEach(WaitingRows::upsertAll);
                }))) {
            return Optional.empty();
        }
        List<WaitingRows> left = new ArrayList<>(upserting);
        for (int pass = 1; ; pass++) {
            long before = count(left);
            boolean progress = any(deleting, WaitingRows::deleteInOrder);
            progress |= any(left, WaitingRows::upsertReady);
            left.removeIf(rows -> rows.count(Action.UPSERT) == 0);
            progress |= any(left, WaitingRows::upsertTogether);
            left.removeIf(rows -> rows.count(Action.UPSERT) == 0);
            if (left.isEmpty()) {
                return Optional.empty();
            }
            boolean stuck = !progress;
            boolean slow = pass >= FEW_PASSES;
            progress |= any(left, rows -> (stuck || (slow && !rows.hasTriggers())) && rows.takeDetour());
            if (!progress) {
                Optional<RefusedWrite> refusal = firstOf(left, rows -> rows.rowByRow(Action.UPSERT));
                if (refusal.isPresent()) {
                    // A shift under a constraint whose waits are unknown may be free only at its other end.
                    any(left, rows -> rows.rowByRow(Action.UPSERT, true).isPresent() && rows.upsertThroughNull());
                }
                long after = count(left);
                // Among very many rows, going on for the sake of a few each time would only put off the error.
                if (after == before || (refusal.isPresent() && after > FEW_ROWS && after > before / 2)) {
                    return refusal;
                }
            }
        }
    }

    private void withChecksPutOff(Runnable statements) {
        String names =
                upserting.stream().flatMap(WaitingRows::deferrable).distinct().collect(joining(", "));
        Consumer<String> set = mode -> {
            if (!names.isEmpty()) {
                target.db().execute("check constraints", "SET CONSTRAINTS " + names + mode);
            }
        };
        set.accept(" DEFERRED");
        statements.run();
        set.accept(" IMMEDIATE");
    }

    private Optional<RefusedWrite> delete() {
        // From here on a cascade can only reach rows that are to go anyway.
        Optional<RefusedWrite> stillNeeded = firstOf(deleting, rows -> rows.deleteThatWouldCascade(workTables));
        if (stillNeeded.isPresent() || deleting.isEmpty() || succeeds(() -> deleting.forEach(WaitingRows::deleteAll))) {
            return stillNeeded;
        }
        deleteInOrder(FEW_PASSES);
        deleting.forEach(rows -> succeeds(rows::detachDeleted));
        do {
            deleteInOrder(Integer.MAX_VALUE);
        } while (any(deleting, WaitingRows::deleteOwnParents));
        return firstOf(deleting, rows -> succeeds(rows::deleteAll) ? Optional.empty() : rows.rowByRow(Action.DELETE));
    }

    private void deleteInOrder(int mostPasses) {
        int passes = 0;
        while (passes < mostPasses && any(deleting, WaitingRows::deleteInOrder)) {
            passes++;
        }
    }

    private boolean succeeds(Runnable statements) {
        return target.attempt(statements).isEmpty();
    }

    private static long count(List<WaitingRows> tables) {
        return tables.stream().mapToLong(rows -> rows.count(Action.UPSERT)).sum();
    }

    /** Takes the step for every table, and tells whether it helped any. */
    private static boolean any(List<WaitingRows> tables, Predicate<WaitingRows> step) {
        boolean helped = false;
        for (WaitingRows rows : tables) {
            helped |= step.test(rows);
        }
        return helped;
    }

    private static Optional<RefusedWrite> firstOf(
            List<WaitingRows> tables, Function<WaitingRows, Optional<RefusedWrite>> step) {
        for (WaitingRows rows : tables) {
            Optional<RefusedWrite> refusal = step.apply(rows);
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        return Optional.empty();
    }
}
