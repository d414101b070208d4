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
final class BadRowKeeper implements BadRows {
    private static final Logger LOG = LoggerFactory.getLogger(BadRowKeeper.class);

    final Suspects suspects;
    final OpenEntries entries;

    /** By this transaction, of those that {@link Suspects#toDeliverSingly} counts. */
    private int deliveredSingly;

    /** The id of the entry that is being retried. */
    private @Nullable String retried;

    private final SinkConfig config;
    private final Destinations destinations;
    private final DatabaseDestinations.Outside outside;
    private final Map<Destination, Sieve> sieves = new LinkedHashMap<>();

    /** The suspects that this transaction has dealt with. */
    private final Set<Suspects.Suspect> used = Collections.newSetFromMap(new IdentityHashMap<>());

    private Checkpoint at = Checkpoint.none(List.of());
    private @Nullable Map<Identity, String> ids;
    private boolean passingOver;
    private boolean retrying;
    private int openBefore;
    private @Nullable CdcException redo;
    private @Nullable CdcException blamed;
    private BooleanSupplier lesson = () -> false;

    BadRowKeeper(
            SinkConfig config,
            Suspects suspects,
            OpenEntries entries,
            Destinations destinations,
            DatabaseDestinations.Outside outside) {
        this.config = config;
        this.suspects = suspects;
        this.entries = entries;
        this.destinations = destinations;
        this.outside = outside;
    }

    <S extends Sieve> S add(S sieve) {
        sieves.put(sieve.destination, sieve);
        return sieve;
    }

    /** Takes the checkpoint that was read or committed last. */
    void at(Checkpoint stored) {
        ids = stored.states().equals(at.states()) ? ids : null;
        at = stored;
        if (entries.size() > 0 || openBefore > 0) {
            sieves.values().forEach(Sieve::countOpen);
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
                suspects.setInTheWay(passingOver);
                return true;
            });
        }
        for (RejectedTable.Open entry : List.copyOf(entries.all())) {
            DestinationState state = next.states().get(entry.destination());
            if (state == null) {
                entries.remove(entry.id());
            } else if (state.beginsToLoad()) {
                sieves.values().stream()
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
            suspects.clear();
        } else if (!suspects.isEmpty()) {
            boolean atRest = next.requests().isEmpty()
                    && next.states().values().stream()
                            .allMatch(state -> state.absent() || (state.position() == null && state.holding() == null));
            suspects.removeIf(it -> used.contains(it)
                    || (atRest && !it.to().commitLsn().isAfter(next.position().lsn())));
        }
        suspects.deliverSingly(suspects.toDeliverSingly() - deliveredSingly);
        deliveredSingly = 0;
        used.clear();
        passingOver = false;
        retrying = false;
    }

    /** What to throw for a transaction that has been rolled back: a {@link Redo} if the next will get further. */
    RuntimeException failed(CdcException failure) {
        if (failure.equals(blamed) && lesson.getAsBoolean()) {
            return new Redo(failure);
        }
        if (!(failure instanceof BadRow bad)) {
            if (!failure.isTransient()) {
                suspects.clear();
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
        boolean hopeless = passingOver
                && !hasRoom()
                && bad.culprits().stream().anyMatch(it -> sieveOf(it).isStillBad(bad, it));
        boolean news = false;
        for (BadRow.Culprit culprit : bad.culprits()) {
            news |= sieveOf(culprit).suspect(bad, culprit);
        }
        if (news) {
            suspects.restartCorrections();
        }
        if (retrying || loaded || (hasRoom() && news)) {
            return news ? new Redo(bad) : stop(bad);
        }
        suspects.setInTheWay(true);
        return !passingOver || (news && !hopeless) ? new Redo(bad) : stop(bad);
    }

    @Override
    public boolean areInTheWay() {
        return suspects.areInTheWay();
    }

    @Override
    public Span lookAhead(
            Map<Destination, Lsn> positions, Lsn head, Function<Map<CapturedTable<?, ?>, Lsn>, ChangeFeed> feeds) {
        suspects.setInTheWay(false);
        passingOver = true;
        Map<ReplicaSieve, Lsn> searched = new HashMap<>();
        Set<ReplicaSieve> inConflict = new HashSet<>();
        List<Lsn> commits = new ArrayList<>();
        for (List<TableCopy> linked : destinations.linked()) {
            List<ReplicaSieve> group = linked.stream()
                    .filter(positions::containsKey)
                    .map(this::sieveOf)
                    .toList();
            for (ReplicaSieve sieve : group) {
                suspects.all(sieve.label).forEach(suspect -> {
                    searched.put(sieve, requireNonNull(positions.get(sieve.destination)));
                    commits.add(suspect.from().commitLsn());
                    if (requireNonNull(suspect.culprit()).kind() == BadRow.Kind.CONFLICT) {
                        inConflict.addAll(group);
                    }
                });
            }
        }
        if (commits.isEmpty()) {
            return Span.NONE;
        }
        inConflict.forEach(sieve -> searched.put(sieve, requireNonNull(positions.get(sieve.destination))));
        Lsn first = Collections.min(commits);
        Lsn last = suspects.corrections().search(searched, inConflict, head, feeds);
        if (searched.keySet().stream().anyMatch(Sieve::keepsTraces)) {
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
                        sieves.values().stream()
                                .filter(it -> ready.contains(it.destination))
                                .toList())
                .due(requests);
    }

    @Override
    public void carryOut(List<ReloadRequest> due) {
        retrying = true;
        new EntryRequests(this, config.name(), destinations, sieves.values()).carryOut(due);
    }

    /** Takes refused rows out of the work tables, and shows the others. */
    boolean show(List<TableCopy> linked, Lsn asOf, BooleanSupplier show) {
        try {
            linked.forEach(copy -> sieveOf(copy).sortOutHeldRows(asOf));
            return show.getAsBoolean();
        } catch (BadRow e) {
            throw e.at(asOf, true);
        }
    }

    /** For {@link ReplicaSet#showDeferred}. */
    Map<TableName, List<Write>> missingRows(List<TableCopy> replacing) {
        return replacing.stream()
                .map(this::sieveOf)
                .collect(toMap(it -> it.writer.table().name(), ReplicaSieve::missingRows));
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

    Suspects.@Nullable Suspect suspect(String label, String key, Position position) {
        for (Suspects.Suspect suspect : suspects.of(label, key)) {
            if (suspect.covers(position)) {
                use(suspect);
                return suspect;
            }
        }
        return null;
    }

    /** Tells whether this transaction had not used it yet. */
    boolean use(Suspects.Suspect suspect) {
        return used.add(suspect);
    }

    /** Whether a change may be set aside for this failure of a handler. */
    boolean mayBlame(CdcException failure) {
        return (config.mostRejected() > 0 || retrying) && RowFailures.mayBeTheRows(failure);
    }

    /** Returns the failure. If it is still the same after the rollback, {@code learn} is called, and says whether that was news. */
    CdcException blame(CdcException failure, BooleanSupplier learn) {
        blamed = failure;
        lesson = learn;
        return failure;
    }

    CdcException blameCommit(Lsn commit, CdcException failure) {
        return !mayBlame(failure)
                ? failure
                : blame(
                        failure,
                        () -> suspects.add(new Suspects.Suspect(
                                Suspects.TRANSACTIONS,
                                "",
                                Suspects.startOf(commit),
                                Suspects.endOf(commit),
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
                        || sieveOf(first).keyOf(first.write()).isEmpty()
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

    private ReplicaSieve sieveOf(TableCopy copy) {
        return (ReplicaSieve) requireNonNull(sieves.get(copy));
    }

    private ReplicaSieve sieveOf(BadRow.Culprit culprit) {
        return sieves.values().stream()
                .filter(it -> it instanceof ReplicaSieve replica
                        && replica.writer.table().name().equals(culprit.table()))
                .map(ReplicaSieve.class::cast)
                .findFirst()
                .orElseThrow();
    }
}
