package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.internal.apply.BadRow;
import io.typedcdc.internal.apply.Edit;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.apply.ReplicaWriter;
import io.typedcdc.internal.apply.RowShape;
import io.typedcdc.internal.apply.Write;
import io.typedcdc.internal.apply.WritePlanner;
import io.typedcdc.internal.engine.Destination;
import io.typedcdc.internal.source.RawChange;
import io.typedcdc.internal.value.RowKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one replica's changes into writes, and holds back those that it has refused or cannot hold. */
final class ReplicaRowFilter extends BadRowFilter {
    /** Of a netted row only the last change shows as bad. After so many, its earlier ones are not tried one by one. */
    private static final int TRIES_OF_A_ROW = 3;

    /** How many bad rows a search for corrections keeps in mind. */
    private static final int MOST_REMEMBERED = 200_000;

    final ReplicaWriter writer;

    private final ReplicaSpec.Mode mode;
    private final boolean hidesValues;
    private final RowShape<?, ?> shape;
    private final WritePlanner planner;
    private final Consumer<Write> writes;

    /** Those of the change at hand, before their values are checked. */
    private final List<Write> planned = new ArrayList<>();

    private final Consumer<Write> plan = planned::add;

    /** The hashes of the keys that the commit at hand has written so far, while a later write of it could be held back. */
    private int[] writtenKeys = new int[16];

    private int written;
    private Lsn writtenBy = Lsn.ZERO;

    /** @param writes takes the writes of a change that is retried */
    ReplicaRowFilter(
            BadRowRecovery recovery, Destination destination, ReplicaTables.Opened replica, Consumer<Write> writes) {
        super(recovery, destination);
        this.writer = replica.writer();
        this.mode = replica.spec().mode();
        this.hidesValues = replica.spec().hidesValues();
        this.shape = writer.table().shape();
        this.planner = writer.table().planner();
        this.writes = writes;
        // Each failure costs a transaction, so it should show all that can be set aside, or else ever more.
        writer.table()
                .searchFor(() -> 1
                        + Math.max(
                                recovery.room(),
                                2 * recovery.failedRows.of(label).size()));
    }

    @Override
    boolean keepsTraces() {
        return mode == ReplicaSpec.Mode.HISTORY || mode == ReplicaSpec.Mode.CHANGE_LOG;
    }

    Edit editOf(RawChange<?, ?> change) {
        return destination.needsDetails() ? Edit.withOldRow(change) : Edit.of(change);
    }

    void pass(RawChange<?, ?> change, Edit edit, Consumer<Write> sink) {
        BadRow bad = plan(change, edit);
        if (bad != null) {
            holdBackOrThrow(bad, change.position());
        }
        for (int i = 0; i < planned.size(); i++) {
            pass(planned.get(i), change.position(), sink);
        }
    }

    private void pass(Write write, Position position, Consumer<Write> sink) {
        Write fitted;
        try {
            fitted = planner.fitted(write);
        } catch (BadRow bad) {
            holdBackOrThrow(bad, position);
            return;
        }
        boolean passes = true;
        if (!recovery.failedRows.isEmpty() || !entries().isEmpty()) {
            String key = keyOf(write);
            FailedRows.FailedRow failedRow =
                    fitted == null ? null : recovery.failedRowAt(label, identify(fitted), position);
            if (failedRow != null && holdsBack(write, position, true, failedRow.reason())) {
                return;
            }
            if (write.delete()
                    && mode == ReplicaSpec.Mode.SOFT_DELETE
                    && recovery.failedRows.of(label, key).stream().anyMatch(FailedRows.FailedRow::held)) {
                // The row would keep its bad values, in the work table.
                recovery.flush();
                planner.fitRowKey(write).ifPresent(row -> writer.work().remove(List.of(row)));
            }
            // Each entry of a log stands for itself.
            supersede(key, position, mode != ReplicaSpec.Mode.CHANGE_LOG);
            passes = keepsTraces() || !isReplaced(key, position);
        }
        if (passes && fitted != null) {
            sink.accept(fitted);
            if ((recovery.hasRoom() || recovery.isPassingOver()) && goesWithItsKey(position)) {
                noteWritten(write, position.commitLsn());
            }
        }
    }

    /** Whether the earlier changes of a key in a commit are held back with this one. They show a state that was never committed. */
    private boolean goesWithItsKey(Position position) {
        return mode != ReplicaSpec.Mode.CHANGE_LOG && position.operation() != RawChange.LOADED;
    }

    private void noteWritten(Write write, Lsn commit) {
        written = commit.equals(writtenBy) ? written : 0;
        writtenBy = commit;
        writtenKeys = written < writtenKeys.length ? writtenKeys : Arrays.copyOf(writtenKeys, 2 * written);
        writtenKeys[written++] = RowKey.of(write.row(), shape.entityKey()).hashCode();
    }

    /** The row has a newer change than its entries, and than any write that was refused in the work table. */
    private void supersede(String key, Position position, boolean settles) {
        recovery.failedRows.of(label, key).stream()
                .filter(it -> it.held() && position.commitLsn().isAfter(it.to().commitLsn()))
                .forEach(recovery::use);
        for (RejectedTable.Open entry : List.copyOf(entries().getOrDefault(key, List.of()))) {
            if (!key.isEmpty()
                    && goesWithItsKey(entry.position())
                    && entry.position().commitLsn().equals(position.commitLsn())
                    && entry.position().compareTo(position) < 0) {
                recovery.entries.remove(entry.id());
            }
        }
        if (settles) {
            // A loaded row was read after all of the commit whose LSN it has.
            settle(key, position.operation() == RawChange.LOADED ? FailedRows.endOf(position.commitLsn()) : position);
        }
    }

    /** Fills {@link #planned}, unless the user's filter, mapping or mask objects. */
    private @Nullable BadRow plan(RawChange<?, ?> change, Edit edit) {
        planned.clear();
        try {
            planner.planUnchecked(edit, plan);
            return null;
        } catch (RuntimeException e) {
            planned.clear();
            CdcException failure = e instanceof CdcException own
                    ? own
                    : HandlerDestination.failed("Filtering, mapping or masking failed on " + change.describe(), e);
            if (!RowFailures.mayBeTheRows(failure)) {
                throw failure;
            }
            return new BadRow(
                    failure.code() != Code.VALUE_REJECTED
                            ? failure
                            : new CdcException(
                                    failure.code(),
                                    "Filtering, mapping or masking failed on " + change.describe() + ". "
                                            + failure.getMessage(),
                                    failure),
                    List.of(new BadRow.Culprit(
                            writer.table().name(),
                            planner.keyOnly(edit),
                            BadRow.Kind.SHAPE,
                            RowFailures.reasonOf(failure))));
        }
    }

    private void holdBackOrThrow(BadRow bad, Position position) {
        BadRow.Culprit culprit = bad.culprits().get(0);
        if (!holdsBack(culprit.write(), position, culprit.kind() != BadRow.Kind.SHAPE, culprit.reason())) {
            throw bad;
        }
        int hash = RowKey.of(culprit.write().row(), shape.entityKey()).hashCode();
        if (goesWithItsKey(position)
                && position.commitLsn().equals(writtenBy)
                && Arrays.stream(writtenKeys, 0, written).anyMatch(it -> it == hash)
                && remember(bad, culprit, true)) {
            recovery.redoBeforeCommit(bad);
        }
    }

    /** False if the sync has to stop at it. */
    private boolean holdsBack(Write write, Position position, boolean whole, String reason) {
        String key = keyOf(write);
        supersede(key, position, !keepsTraces());
        boolean replaced = isReplaced(key, position);
        if (replaced ? keepsTraces() : recovery.hasRoom()) {
            Fields values = StoredValues.put(
                    new Fields(), write.delete() ? StoredValues.OLD : StoredValues.NEW, shape.columns(), write.row());
            setAside(key, position, reason, whole ? StoredValues.whole(values, shape.columns()) : values);
            return true;
        }
        return replaced;
    }

    /** Whether the row is bad by now, and this window has its correction. A log writes the bad values with a delete too. */
    private boolean isReplaced(String key, Position position) {
        return recovery.isPassingOver()
                && isCorrected(key, position)
                && recovery.failedRows.of(label, key).stream()
                        .anyMatch(it -> it.from().compareTo(position) <= 0);
    }

    private boolean isCorrected(String key, Position position) {
        return recovery.failedRows.corrections().replace(label, key, position)
                || (mode == ReplicaSpec.Mode.CHANGE_LOG && position.operation() == RawChange.DELETE);
    }

    /** The keys of the bad rows that a change still to come may put right. If it is bad itself, it is remembered too. */
    List<String> correctedBy(RawChange<?, ?> change) {
        BadRow bad = plan(change, editOf(change));
        try {
            if (change.after() != null) {
                planned.forEach(planner::fitted);
            }
        } catch (BadRow e) {
            bad = e;
        }
        if (bad == null) {
            return planned.stream()
                    .map(this::keyOf)
                    .filter(key -> !key.isEmpty()
                            && recovery.failedRows.of(label, key).stream()
                                    .anyMatch(it -> it.to().compareTo(change.position()) < 0))
                    .toList();
        }
        BadRow.Culprit culprit = bad.culprits().get(0);
        if (recovery.failedRows.of(label).size() < MOST_REMEMBERED
                && recovery.failedRows.of(label, identify(culprit.write())).isEmpty()) {
            remember(bad, culprit);
        }
        return List.of();
    }

    /** Keeps a culprit in mind, and tells whether it is new. */
    boolean remember(BadRow failure, BadRow.Culprit culprit) {
        return remember(
                failure, culprit, culprit.kind() == BadRow.Kind.REFUSAL || culprit.kind() == BadRow.Kind.CONFLICT);
    }

    private boolean remember(BadRow failure, BadRow.Culprit culprit, boolean withEarlierChanges) {
        Position own = failure.wasHeld() ? null : culprit.write().position();
        Lsn commit = own == null ? failure.commit() : own.commitLsn();
        if (commit == null) {
            return false;
        }
        String key = identify(culprit.write());
        Position to = own == null ? FailedRows.endOf(commit) : FailedRows.placeOf(own);
        Position from = own == null || (withEarlierChanges && goesWithItsKey(own)) ? FailedRows.startOf(commit) : to;
        if (!keepsTraces()
                && recovery.hasRoom()
                && recovery.failedRows.of(label, key).size() >= TRIES_OF_A_ROW) {
            from = FailedRows.startOf(Lsn.ZERO);
        }
        // Only its key is needed again, unless it has to come out of the work table.
        BadRow.Culprit kept = failure.wasHeld()
                ? culprit
                : new BadRow.Culprit(culprit.table(), new Write(new Object[0], false, false, own), culprit.kind(), "");
        return recovery.failedRows.add(
                new FailedRows.FailedRow(label, key, from, to, culprit.reason(), null, kept, failure.wasHeld()));
    }

    /** Whether a culprit was known to be bad, and no correction of it has been found. */
    boolean isStillBad(BadRow failure, BadRow.Culprit culprit) {
        String key = identify(culprit.write());
        Position position = culprit.write().position();
        return recovery.failedRows.of(label, key).stream().anyMatch(it -> it.held() == failure.wasHeld())
                && (position == null || !isCorrected(key, position));
    }

    /** Takes the writes that were refused out of the work table, before its rows are shown. */
    void setAsideHeldRows(Lsn asOf) {
        for (FailedRows.FailedRow failedRow : recovery.failedRows.all(label).toList()) {
            if (failedRow.held() && recovery.hasRoom() && recovery.use(failedRow)) {
                Write write = requireNonNull(failedRow.culprit()).write();
                writer.work().remove(List.of(write));
                // An entry that the row has already is of a later change.
                if (!entries().containsKey(failedRow.key())) {
                    holdsBack(write, FailedRows.startOf(asOf), true, failedRow.reason());
                }
            }
        }
    }

    /** The rows that a reload has not got because they were set aside, and that it must not take for deleted. */
    List<Write> missingRows() {
        if (hidesValues
                && mode == ReplicaSpec.Mode.MIRROR
                && writer.table().catalog().foreignKeys().isEmpty()) {
            // The old row may be from before the mask.
            return List.of();
        }
        return entries().values().stream()
                .flatMap(same -> recovery.entries.read(same.get(0).id()).flatMap(this::writeOf).stream())
                .flatMap(write -> planner.fitRowKey(write).stream())
                .toList();
    }

    @Override
    boolean retry(RejectedTable.Entry entry) {
        Optional<Write> stored = writeOf(entry).filter(it -> StoredValues.areFor(entry.values(), shape.columns()));
        stored.filter(write -> !isBackInAnotherSpelling(write))
                .ifPresent(write -> pass(write, entry.head().position(), writes));
        return stored.isPresent();
    }

    /** Only the database can tell that an insert of 'A' has settled the delete of 'a'. Any other change comes with the old key. */
    private boolean isBackInAnotherSpelling(Write write) {
        return write.delete()
                && planner.fitRowKey(write).stream()
                        .flatMap(key -> writer.work().rowsLike(key).stream())
                        .anyMatch(
                                row -> !StoredValues.key(row, shape.entityKey()).equals(keyOf(write)));
    }

    private Optional<Write> writeOf(RejectedTable.Entry entry) {
        boolean delete = entry.values().under(StoredValues.NEW).isEmpty();
        return StoredValues.row(entry.values(), delete ? StoredValues.OLD : StoredValues.NEW, shape.columns())
                .map(row -> new Write(row, delete, true, entry.head().position()));
    }

    /** Empty if it has none, or if that is what the mapping failed on. */
    String keyOf(Write write) {
        List<Integer> key = shape.entityKey();
        return key.stream().allMatch(column -> write.row()[column] == null) ? "" : StoredValues.key(write.row(), key);
    }

    /** A load's rows share one position, so those without a key are known by their values. */
    private String identify(Write write) {
        return shape.entityKey().isEmpty()
                ? StoredValues.key(write.row(), StoredValues.first(shape.valueColumns()))
                : keyOf(write);
    }
}
