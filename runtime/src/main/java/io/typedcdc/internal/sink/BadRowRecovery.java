package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.typedcdc.CdcException;
import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.internal.apply.BadRow;
import io.typedcdc.internal.apply.Write;
import io.typedcdc.internal.engine.BadRows;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.Destination;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Destinations;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.engine.Redo;
import io.typedcdc.internal.engine.ReloadRequest;
import io.typedcdc.internal.engine.TableCopy;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.ChangeFeed;
import io.typedcdc.internal.source.RawChange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets a sync past bad rows. A failure that one row explains rolls the whole transaction back, which also undoes whatever a
 * handler or a trigger had begun. The row is kept in mind, and the work is done again without it: for good if the row may be set
 * aside, and otherwise only in a window that also has its correction.
 */
final class BadRowRecovery implements BadRows {
    private static final Logger LOG = LoggerFactory.getLogger(BadRowRecovery.class);

    final FailedRows failedRows;
    final OpenEntries entries;

    /** By this transaction, of those that {@link FailedRows#toDeliverSingly} counts. */
    private int deliveredSingly;

    /** The id of the entry that is being retried. */
    private @Nullable String retried;

    private final SinkConfig config;
    private final Destinations destinations;
    private final DatabaseDestinations.WithoutTransaction outside;
    private final Map<Destination, BadRowFilter> filters = new LinkedHashMap<>();

    /** The failed rows that this transaction has dealt with. */
    private final Set<FailedRows.FailedRow> used = Collections.newSetFromMap(new IdentityHashMap<>());

    private Checkpoint at = Checkpoint.none(List.of());
    private @Nullable Map<Identity, String> ids;
    private boolean passingOver;
    private boolean retrying;
    private int openBefore;
    private @Nullable CdcException redo;
    private @Nullable CdcException blamed;
    private BooleanSupplier afterRollback = () -> false;

    BadRowRecovery(
            SinkConfig config,
            FailedRows failedRows,
            OpenEntries entries,
            Destinations destinations,
            DatabaseDestinations.WithoutTransaction outside) {
        this.config = config;
        this.failedRows = failedRows;
        this.entries = entries;
        this.destinations = destinations;
        this.outside = outside;
    }

    <S extends BadRowFilter> S add(S filter) {
        filters.put(filter.destination, filter);
        return filter;
    }

    /** Takes the checkpoint that was read or committed last. */
    void at(Checkpoint stored) {
        ids = stored.states().equals(at.states()) ? ids : null;
        at = stored;
        if (entries.size() > 0 || openBefore > 0) {
            filters.values().forEach(BadRowFilter::countOpen);
        }
        openBefore = entries.size();
    }

    /** The id of its state; null if it has none yet. */
    @Nullable
    String idOf(Destination destination) {
        if (ids == null) {
            Map<Identity, String> found = new HashMap<>();
            at.states().forEach((id, state) -> {
                if (!state.absent()) {
                    found.put(state.identity(), id);
                }
            });
            ids = found;
        }
        return ids.get(destination.identity());
    }

    /** A load that begins has all rows anew, and a destination that was forgotten needs none. */
    void beforeCommit(Checkpoint next) {
        if (redo != null) {
            throw blame(redo, () -> {
                failedRows.setInTheWay(passingOver);
                return true;
            });
        }
        for (RejectedTable.Open entry : List.copyOf(entries.all())) {
            DestinationState state = next.states().get(entry.destination());
            if (state == null) {
                entries.remove(entry.id());
            } else if (state.beginsToLoad()) {
                filters.values().stream()
                        .filter(it -> it.destination.identity().equals(state.identity()))
                        .forEach(it -> it.settle(entry));
            }
        }
    }

    void committed(Checkpoint next) {
        if (entries.size() > openBefore) {
            LOG.warn(
                    "Sync {} went on without changes that were rejected. {} are open in typed_cdc_rejected",
                    config.name(),
                    entries.size());
        }
        at(next);
        if (passingOver) {
            failedRows.clear();
        } else if (!failedRows.isEmpty()) {
            boolean atRest = next.requests().isEmpty()
                    && next.states().values().stream()
                            .allMatch(state -> state.absent() || (state.position() == null && state.holding() == null));
            failedRows.removeIf(it -> used.contains(it)
                    || (atRest && !it.to().commitLsn().isAfter(next.position().lsn())));
        }
        failedRows.deliverSingly(failedRows.toDeliverSingly() - deliveredSingly);
        deliveredSingly = 0;
        used.clear();
        passingOver = false;
        retrying = false;
    }

    /** What to throw for a transaction that has been rolled back: a {@link Redo} if the next will get further. */
    RuntimeException failed(CdcException failure) {
        if (failure.equals(blamed) && afterRollback.getAsBoolean()) {
            return new Redo(failure);
        }
        if (!(failure instanceof BadRow bad)) {
            if (!failure.isTransient()) {
                failedRows.clear();
            }
            return failure;
        }
        BadRow.Culprit first = bad.culprits().get(0);
        Position position = first.write().position();
        boolean loaded = position != null && position.operation() == RawChange.LOADED;
        if (loaded && !hasRoom()) {
            // The chunk is read anew, with any correction in it.
            return stop(bad);
        }
        boolean staysBad = passingOver
                && !hasRoom()
                && bad.culprits().stream().anyMatch(it -> filterOf(it).isStillBad(bad, it));
        boolean isNew = false;
        for (BadRow.Culprit culprit : bad.culprits()) {
            isNew |= filterOf(culprit).remember(bad, culprit);
        }
        if (isNew) {
            failedRows.restartCorrections();
        }
        if (retrying || loaded || (hasRoom() && isNew)) {
            return isNew ? new Redo(bad) : stop(bad);
        }
        failedRows.setInTheWay(true);
        return !passingOver || (isNew && !staysBad) ? new Redo(bad) : stop(bad);
    }

    @Override
    public boolean areInTheWay() {
        return failedRows.areInTheWay();
    }

    @Override
    public Span lookAhead(
            Map<Destination, Lsn> positions, Lsn head, Function<Map<CapturedTable<?, ?>, Lsn>, ChangeFeed> feeds) {
        failedRows.setInTheWay(false);
        passingOver = true;
        Map<ReplicaRowFilter, Lsn> searched = new HashMap<>();
        Set<ReplicaRowFilter> inConflict = new HashSet<>();
        List<Lsn> commits = new ArrayList<>();
        for (List<TableCopy> linked : destinations.linked()) {
            List<ReplicaRowFilter> group = linked.stream()
                    .filter(positions::containsKey)
                    .map(this::filterOf)
                    .toList();
            for (ReplicaRowFilter filter : group) {
                failedRows.all(filter.label).forEach(failedRow -> {
                    searched.put(filter, requireNonNull(positions.get(filter.destination)));
                    commits.add(failedRow.from().commitLsn());
                    if (requireNonNull(failedRow.culprit()).kind() == BadRow.Kind.CONFLICT) {
                        inConflict.addAll(group);
                    }
                });
            }
        }
        if (commits.isEmpty()) {
            return Span.NONE;
        }
        inConflict.forEach(filter -> searched.put(filter, requireNonNull(positions.get(filter.destination))));
        Lsn first = Collections.min(commits);
        Lsn last = failedRows.corrections().search(searched, inConflict, head, feeds);
        if (searched.keySet().stream().anyMatch(BadRowFilter::keepsTraces)) {
            outside.ask(() -> {
                entries.table().createIfMissing();
                return true;
            });
        }
        return new Span(first, Collections.max(List.of(first, last)));
    }

    @Override
    public List<ReloadRequest> due(List<ReloadRequest> requests, Set<Destination> ready) {
        return new EntryRequests(
                        this,
                        config.name(),
                        destinations,
                        filters.values().stream()
                                .filter(it -> ready.contains(it.destination))
                                .toList())
                .due(requests);
    }

    @Override
    public void carryOut(List<ReloadRequest> due) {
        retrying = true;
        new EntryRequests(this, config.name(), destinations, filters.values()).carryOut(due);
    }

    /** Takes refused rows out of the work tables, and shows the others. */
    boolean show(List<TableCopy> linked, Lsn asOf, BooleanSupplier show) {
        try {
            linked.forEach(copy -> filterOf(copy).setAsideHeldRows(asOf));
            return show.getAsBoolean();
        } catch (BadRow e) {
            throw e.at(asOf, true);
        }
    }

    /** For {@link ReplicaSet#showDeferred}. */
    Map<TableName, List<Write>> missingRows(List<TableCopy> replacing) {
        return replacing.stream()
                .map(this::filterOf)
                .collect(toMap(it -> it.writer.table().name(), ReplicaRowFilter::missingRows));
    }

    /** For a row that has shown itself bad too late. The transaction goes on, so that one more is enough for all such rows. */
    void redoBeforeCommit(CdcException failure) {
        redo = failure;
    }

    /** Runs the retry of an entry, and passes on its result. */
    boolean whileRetrying(String id, BooleanSupplier retry) {
        retried = id;
        try {
            return retry.getAsBoolean();
        } finally {
            retried = null;
        }
    }

    /** A change that fails again keeps its id. */
    String idOfNextEntry() {
        return retried != null ? retried : UUID.randomUUID().toString();
    }

    void noteDeliveredSingly(int rows) {
        deliveredSingly += rows;
    }

    void flush() {
        destinations.flush();
    }

    boolean isPassingOver() {
        return passingOver;
    }

    /** How many more changes may be set aside. One that is retried gets its place back, whatever the limit is by now. */
    int room() {
        return retrying
                ? Integer.MAX_VALUE / 2
                : Math.max(0, Math.min(Integer.MAX_VALUE / 2, config.mostRejected()) - entries.size());
    }

    boolean hasRoom() {
        return room() > 0;
    }

    FailedRows.@Nullable FailedRow failedRowAt(String label, String key, Position position) {
        for (FailedRows.FailedRow failedRow : failedRows.of(label, key)) {
            if (failedRow.covers(position)) {
                use(failedRow);
                return failedRow;
            }
        }
        return null;
    }

    /** Tells whether this transaction had not used it yet. */
    boolean use(FailedRows.FailedRow failedRow) {
        return used.add(failedRow);
    }

    /** Whether a change may be set aside for this failure of a handler. */
    boolean mayBlame(CdcException failure) {
        return (config.mostRejected() > 0 || retrying) && RowFailures.mayBeTheRows(failure);
    }

    /** Returns the failure. If it is still the same after the rollback, {@code remember} is called, and says whether it knew no such row before. */
    CdcException blame(CdcException failure, BooleanSupplier remember) {
        blamed = failure;
        afterRollback = remember;
        return failure;
    }

    CdcException blameCommit(Lsn commit, CdcException failure) {
        return !mayBlame(failure)
                ? failure
                : blame(
                        failure,
                        () -> failedRows.add(new FailedRows.FailedRow(
                                FailedRows.TRANSACTIONS,
                                "",
                                FailedRows.startOf(commit),
                                FailedRows.endOf(commit),
                                "",
                                failure,
                                null,
                                false)));
    }

    CdcException full(CdcException failure) {
        return new CdcException(
                failure.code(), failure.getMessage() + RowFailures.atTheLimit(config), failure.getCause());
    }

    private BadRow stop(BadRow bad) {
        BadRow.Culprit first = bad.culprits().get(0);
        String wayOn = retrying
                        || first.write().delete()
                        || filterOf(first).keyOf(first.write()).isEmpty()
                ? ""
                : " Or correct or delete that row in the source: a started sync then goes on by itself, and so does the next run.";
        return new BadRow(
                new CdcException(
                        bad.code(),
                        bad.getMessage()
                                + wayOn
                                + (config.mostRejected() > 0 && !hasRoom() ? RowFailures.atTheLimit(config) : ""),
                        bad.getCause()),
                List.of(first));
    }

    private ReplicaRowFilter filterOf(TableCopy copy) {
        return (ReplicaRowFilter) requireNonNull(filters.get(copy));
    }

    private ReplicaRowFilter filterOf(BadRow.Culprit culprit) {
        return filters.values().stream()
                .filter(it -> it instanceof ReplicaRowFilter replica
                        && replica.writer.table().name().equals(culprit.table()))
                .map(ReplicaRowFilter.class::cast)
                .findFirst()
                .orElseThrow();
    }
}
