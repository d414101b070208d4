package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Position;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.engine.Delivered;
import io.typedcdc.internal.engine.Destination;
import io.typedcdc.internal.engine.LoadedRows;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.source.Capture;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.RawChange;
import io.typedcdc.internal.value.ValueText;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps from one table's handlers the changes that they have failed on. Where the transaction handler has the table, a source
 * transaction is set aside whole or not at all.
 */
final class HandlerRowFilter extends BadRowFilter {
    private static final String TIME = "commitTime";
    private static final String CHANGED = "changed";
    private static final String REPROCESSING = "reprocessing";

    private final List<CatalogColumn> columns;
    private final List<Integer> key;

    /** The columns of which a replica keeps the clear values out of the target. */
    private final Set<Integer> hidden;

    HandlerRowFilter(BadRowRecovery recovery, Destination destination, Set<Integer> hidden) {
        super(recovery, destination);
        this.columns = source().source().columns();
        this.hidden = hidden;
        List<Integer> own = source().spec().key();
        this.key = Collections.disjoint(own, hidden) ? own : List.of();
    }

    /** Calls the change handlers unless the change is set aside, and tells which. */
    boolean pass(RawChange<?, ?> change, boolean reprocessing, Runnable call) {
        FailedRows.FailedRow failedRow = failedRowOf(change);
        if (failedRow != null) {
            setAside(change, reprocessing, requireNonNull(failedRow.failure()));
            return false;
        }
        try {
            call.run();
        } catch (CdcException e) {
            if (!recovery.mayBlame(e)) {
                throw e;
            }
            if (e.code() == Code.VALUE_REJECTED && !goesWithItsCommit(change.position())) {
                // No entity could be made of it, so no handler has been called.
                setAside(change, reprocessing, e);
                return false;
            }
            throw blame(change, e);
        }
        if (!entries().isEmpty()) {
            Stream.of(change.before(), change.after())
                    .filter(Objects::nonNull)
                    .forEach(row -> settle(StoredValues.key(row, key), change.position()));
        }
        return true;
    }

    /** Gives loaded rows to the transaction handler: all at once, unless it has failed on some of these. */
    void deliver(List<RawChange<?, ?>> rows, Consumer<List<RawChange<?, ?>>> handler) {
        int singly = Math.min(rows.size(), recovery.failedRows.toDeliverSingly());
        for (int from = 0; from < rows.size(); from = from < singly ? from + 1 : rows.size()) {
            List<RawChange<?, ?>> some = rows.subList(from, from < singly ? from + 1 : rows.size());
            try {
                handler.accept(some);
            } catch (CdcException e) {
                if (!recovery.mayBlame(e)) {
                    throw e;
                }
                throw some.size() == 1
                        ? blame(some.get(0), e)
                        : recovery.blame(e, () -> {
                            recovery.failedRows.deliverSingly(rows.size());
                            return true;
                        });
            }
        }
        recovery.noteDeliveredSingly(singly);
    }

    @Override
    boolean retry(RejectedTable.Entry entry) {
        Optional<Delivered> restored = restore(entry);
        restored.ifPresent(it -> {
            RawChange<?, ?> change = it.change();
            if (change.position().operation() == RawChange.LOADED) {
                Poll.Commit began = new Poll.Commit(change.position().commitLsn(), requireNonNull(change.commitTime()));
                destination.load(new LoadedRows(List.of(change), began, began.time(), 0, true));
            } else {
                destination.accept(change, it.reprocessing());
            }
        });
        return restored.isPresent();
    }

    /** Empty if its values are not all there, or do not suit the columns as they are now. */
    Optional<Delivered> restore(RejectedTable.Entry entry) {
        Fields values = entry.values();
        Position position = entry.head().position();
        int operation = position.operation();
        Optional<@Nullable Object[]> before = StoredValues.row(values, StoredValues.OLD, columns);
        Optional<@Nullable Object[]> after = StoredValues.row(values, StoredValues.NEW, columns);
        if (!StoredValues.areWhole(values) || before.isEmpty() || after.isEmpty()) {
            return Optional.empty();
        }
        LocalDateTime time = requireNonNull(values.time(TIME));
        // A column that is new since then is NULL, as in a change from before its capture instance.
        boolean same = StoredValues.areFor(values, columns);
        RawChange<?, ?> change = RawChange.restored(
                source(),
                position,
                time,
                same && values.has(CHANGED)
                        ? (byte[]) ValueText.parse(SqlType.Family.BINARY, values.get(CHANGED))
                        : null,
                values.under(StoredValues.OLD).isEmpty() && operation != RawChange.DELETE ? null : before.get(),
                operation == RawChange.DELETE ? null : after.get());
        return Optional.of(new Delivered(change, !same || values.has(REPROCESSING)));
    }

    private FailedRows.@Nullable FailedRow failedRowOf(RawChange<?, ?> change) {
        if (recovery.failedRows.isEmpty()) {
            return null;
        }
        return goesWithItsCommit(change.position())
                ? recovery.failedRowAt(FailedRows.TRANSACTIONS, "", change.position())
                : recovery.failedRowAt(label, identify(change), change.position());
    }

    private CdcException blame(RawChange<?, ?> change, CdcException failure) {
        Position place = FailedRows.placeOf(change.position());
        return goesWithItsCommit(change.position())
                ? recovery.blameCommit(change.position().commitLsn(), failure)
                : recovery.blame(
                        failure,
                        () -> recovery.failedRows.add(new FailedRows.FailedRow(
                                label, identify(change), place, place, "", failure, null, false)));
    }

    /** A load's rows share one position. This is never stored, so it may have hidden values. */
    private String identify(RawChange<?, ?> change) {
        List<Integer> own = source().spec().key();
        return change.position().operation() != RawChange.LOADED
                ? ""
                : StoredValues.key(change.keyRow(), own.isEmpty() ? StoredValues.first(columns.size()) : own);
    }

    private void setAside(RawChange<?, ?> change, boolean reprocessing, CdcException failure) {
        if (!recovery.hasRoom()) {
            throw recovery.full(failure);
        }
        Fields values = new Fields().put(TIME, change.commitTime());
        StoredValues.put(values, StoredValues.OLD, columns, withoutHidden(change.before()));
        StoredValues.put(values, StoredValues.NEW, columns, withoutHidden(change.after()));
        if (hidden.isEmpty()) {
            Capture capture = change.capture();
            StoredValues.whole(values, columns)
                    .put(CHANGED, change.maskByColumn())
                    .put(REPROCESSING, (reprocessing || (capture != null && !capture.isComplete())) ? true : null);
        }
        setAside(StoredValues.key(change.keyRow(), key), change.position(), RowFailures.reasonOf(failure), values);
    }

    private @Nullable Object @Nullable [] withoutHidden(@Nullable Object @Nullable [] row) {
        if (row == null) {
            return null;
        }
        @Nullable Object[] shown = row.clone();
        hidden.forEach(column -> shown[column] = null);
        return shown;
    }
}
