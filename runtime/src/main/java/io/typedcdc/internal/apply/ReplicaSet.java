package io.typedcdc.internal.apply;

import io.typedcdc.Lsn;
import io.typedcdc.internal.apply.StepwiseWrites.Step;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.PageSize;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The replicas of one sync. Those with constraints are written so that the constraints hold: many source transactions
 * as one where nothing can tell the difference, otherwise each in turn.
 */
public final class ReplicaSet {
    /** Each step leaves old versions of rows, also in work tables, which all later statements go through until the commit. */
    private static final int STEPS_PER_COMMIT = 250;

    private record Transaction(Lsn commit, List<Step> steps) {}

    private final Target target;
    private final List<ReplicaWriter> parentsFirst;
    private final Set<TableName> names;
    private final List<ReplicaWriter> constrained;
    private final StepwiseWrites stepwise;
    private final List<List<ReplicaWriter>> linked;

    /** False if a trigger would miss the states in between. */
    private final boolean mayNet;

    /** False also if a table refers to a replica without being one, and so would miss a row that goes and comes back. */
    private final boolean mayMerge;

    private final List<Transaction> backlog = new ArrayList<>();
    private List<Step> open = new ArrayList<>();
    private long openBytes;
    private long heldBytes;

    /** Whether part of the open transaction has been written, because memory would not hold it. */
    private boolean openIsBegun;

    public ReplicaSet(Target target, List<ReplicaWriter> writers) {
        this.target = target;
        parentsFirst = ReplicaOrder.parentsFirst(writers);
        names = writers.stream().map(writer -> writer.table().name()).collect(Collectors.toSet());
        writers.forEach(writer -> writer.refuseLinksToChanges(names));
        linked = ReplicaOrder.linked(parentsFirst);
        constrained = parentsFirst.stream()
                .filter(writer -> writer.table().isConstrained())
                .toList();
        constrained.stream()
                .filter(writer -> constrained.stream().anyMatch(writer::followsValuesOf))
                .forEach(ReplicaWriter::waitForParents);
        stepwise = new StepwiseWrites(target, constrained);
        mayNet = constrained.stream().allMatch(writer -> writer.table().mayNet());
        mayMerge = mayNet
                && constrained.stream()
                        .flatMap(writer -> writer.table().catalog().foreignKeys().stream())
                        .allMatch(key -> names.contains(key.child()));
    }

    public List<ReplicaWriter> parentsFirst() {
        return parentsFirst;
    }

    /** The replicas, parents first, with those that foreign keys link in one list. */
    public List<List<ReplicaWriter>> linked() {
        return linked;
    }

    public void add(ReplicaWriter writer, Write write) {
        long bytes = PageSize.weigh(write.row());
        if (writer.routing() == ReplicaWriter.Routing.ORDERED) {
            open.add(new Step(writer, write));
            openBytes += bytes;
        } else {
            writer.add(write);
        }
        heldBytes += bytes;
        if (heldBytes > PageSize.BUDGET) {
            writeHeld();
        }
    }

    /** Ends a source transaction, after which every constraint must hold. */
    public void endTransaction(Lsn commit) {
        if (open.isEmpty() && !openIsBegun) {
            return;
        }
        Transaction ended = new Transaction(commit, takeOpen());
        if (mayMerge && !openIsBegun) {
            backlog.add(ended);
        } else {
            checkImmediately();
            applyStepwise(ended);
        }
        openIsBegun = false;
    }

    /** Whether so much has been written step by step since the last {@link #flush} that a commit pays. */
    public boolean needsCommit() {
        return stepwise.stepsTaken() >= STEPS_PER_COMMIT;
    }

    /** Ends a window. */
    public void flush() {
        writeHeld();
        stepwise.resetCount();
    }

    /** Writes what is held in memory, but for the start of a small transaction. */
    private void writeHeld() {
        JointWrites.write(
                target,
                parentsFirst.stream()
                        .filter(writer -> writer.routing() == ReplicaWriter.Routing.NET)
                        .flatMap(writer -> writer.take().stream())
                        .toList());
        parentsFirst.forEach(ReplicaWriter::flush);
        if (!backlog.isEmpty()) {
            checkImmediately();
            writeBacklogJointly();
        }
        if (!backlog.isEmpty()) {
            applyMerged(backlog);
            backlog.clear();
        }
        if (openBytes > PageSize.BUDGET / 2) {
            checkImmediately();
            stepwise.take(takeOpen(), mayNet);
            openIsBegun = true;
        }
        heldBytes = openBytes;
    }

    private List<Step> takeOpen() {
        List<Step> steps = open;
        open = new ArrayList<>();
        openBytes = 0;
        return steps;
    }

    /** Tries the usual order for all linked replicas at once, and leaves in the backlog what has not been written. */
    private void writeBacklogJointly() {
        backlog.forEach(
                transaction -> transaction.steps().forEach(step -> step.writer().add(step.write())));
        Set<ReplicaWriter> joined = new HashSet<>();
        List<JointWrites.Netted> writes = new ArrayList<>();
        for (List<ReplicaWriter> group : linked) {
            List<JointWrites.Netted> own =
                    group.stream().flatMap(writer -> writer.take().stream()).toList();
            if (own.stream().allMatch(JointWrites.Netted::canJoin)
                    && group.stream().noneMatch(ReplicaWriter::waitsForParents)) {
                joined.addAll(group);
                writes.addAll(own);
            }
        }
        if (JointWrites.attempt(target, writes).isEmpty()) {
            backlog.forEach(transaction -> transaction.steps().removeIf(step -> joined.contains(step.writer())));
            backlog.removeIf(transaction -> transaction.steps().isEmpty());
        }
    }

    /** Writes only the last state of each row. If no order allows that, the states in between may show a way. */
    private void applyMerged(List<Transaction> transactions) {
        Optional<RefusedWrite> refusal = target.unlessRefused(() -> {
            transactions.forEach(transaction ->
                    transaction.steps().forEach(step -> step.writer().add(step.write())));
            constrained.forEach(ReplicaWriter::flushMerged);
            return takeWaiting().run();
        });
        if (refusal.isPresent() && transactions.size() == 1) {
            applyStepwise(transactions.get(0));
        } else if (refusal.isPresent()) {
            applyMerged(transactions.subList(0, transactions.size() / 2));
            applyMerged(transactions.subList(transactions.size() / 2, transactions.size()));
        }
    }

    private void applyStepwise(Transaction transaction) {
        try {
            takeAndSolve(transaction);
        } catch (BadRow e) {
            throw e.at(transaction.commit(), false);
        }
    }

    private void takeAndSolve(Transaction transaction) {
        // A row's later steps are left out first, and taken after all if the way leads through them.
        if (mayNet
                && !openIsBegun
                && transaction.steps().size() > StepwiseWrites.STEPS_OF_A_ROW
                && target.unlessRefused(() -> {
                            stepwise.take(transaction.steps(), true);
                            return takeWaiting().run();
                        })
                        .isEmpty()) {
            return;
        }
        stepwise.take(transaction.steps(), mayNet && openIsBegun);
        ConstraintSolver solver = takeWaiting();
        Optional<RefusedWrite> refusal;
        try {
            refusal = solver.run();
        } catch (DatabaseException lost) {
            throw stepwise.explain(transaction.steps(), lost);
        }
        if (refusal.isPresent()) {
            throw solver.stopAt(refusal.get(), " in commit " + transaction.commit());
        }
    }

    private ConstraintSolver takeWaiting() {
        List<ReplicaWriter> waiting =
                constrained.stream().filter(ReplicaWriter::isWaiting).toList();
        ConstraintSolver solver = solverFor(waiting);
        waiting.forEach(ReplicaWriter::stopWaiting);
        return solver;
    }

    /**
     * Moves what deferred replicas have collected into their tables, and tells whether their constraints allowed it.
     *
     * @param linked one list of {@link #linked()}
     * @param complete those whose work table holds all of their rows
     * @param setAside by table, the keys of the rows that those lack although the source has them
     * @param consistent whether the rows are one state of the source, so that waiting longer cannot help
     */
    public boolean showDeferred(
            List<ReplicaWriter> linked,
            Collection<ReplicaWriter> complete,
            Map<TableName, List<Write>> setAside,
            Bookmark asOf,
            boolean consistent) {
        ConstraintSolver solver = solverFor(linked);
        String when = " as of commit " + asOf.lsn();
        checkImmediately();
        try {
            return target.unlessRefused(() -> {
                        linked.forEach(writer -> writer.prepareToShow(
                                complete.contains(writer),
                                setAside.getOrDefault(writer.table().name(), List.of()),
                                asOf));
                        Optional<RefusedWrite> refusal = solver.run();
                        if (refusal.isPresent()
                                && (consistent || !refusal.get().failure().isConstraintViolation())) {
                            throw solver.stopAt(refusal.get(), when);
                        }
                        return refusal;
                    })
                    .isEmpty();
        } catch (DatabaseException lost) {
            if (lost.isTransient()) {
                throw lost;
            }
            target.abandonWork();
            throw solver.findCulprit().map(culprit -> culprit.exception(when)).orElse(lost);
        }
    }

    private ConstraintSolver solverFor(List<ReplicaWriter> waiting) {
        return new OrderSearch(target, waiting, names);
    }

    private void checkImmediately() {
        TargetTable.checkImmediately(target, constrained.stream().map(ReplicaWriter::table));
    }
}
