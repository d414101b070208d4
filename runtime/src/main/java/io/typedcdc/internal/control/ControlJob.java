package io.typedcdc.internal.control;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.LsnRange;
import io.typedcdc.ProcessingRange;
import io.typedcdc.StagedChanges;
import io.typedcdc.StagingTables;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.apply.Staging;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.sink.Owner;
import io.typedcdc.internal.sink.Owners;
import io.typedcdc.internal.source.CaptureBounds;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.ChangeFeed;
import io.typedcdc.internal.source.Gaps;
import io.typedcdc.internal.source.Overlap;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.RawChange;
import io.typedcdc.internal.source.Timeline;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The state changes of a batch job.
 *
 * @param stateTable null for {@code cdc_states} in the default schema
 */
public record ControlJob(
        String name,
        DataSource source,
        DataSource states,
        @Nullable TableName stateTable,
        List<CdcTable<?, ?>> tables) {
    private static final String REMEDY =
            "The state has not changed. Load the tables again, between markInitialLoadStart() and markInitialLoadEnd().";

    /** A state may have been written by another machine, so only a larger difference shows a clock that was set back. */
    private static final Duration CLOCKS_DIFFER = Duration.ofMinutes(5);

    /** The source as one operation sees it. */
    private record Scene(List<CapturedTable<?, ?>> tables, Poll poll, Timeline timeline, OffsetDateTime now) {
        Lsn head() {
            return poll.readyHead()
                    .orElseThrow(() -> CaptureBounds.notReady(tables.get(0).spec()))
                    .lsn();
        }

        void requireChangesAfter(Lsn processed, @Nullable LocalDateTime writtenUtc, String remedy) {
            new Gaps(poll, timeline).requireChangesAfter(processed, writtenUtc, remedy);
        }

        /** Whether capture has passed all that a load saw. The LSN that marked its end trails that; the clock does not. */
        boolean isPastLoad(Lsn loadEnd, LocalDateTime endedUtc) {
            LocalDateTime ended = timeline.onSourceClock(endedUtc);
            LocalDateTime setBackFrom = timeline.lastAtOrBefore(loadEnd)
                    .map(Poll.Commit::time)
                    .filter(time -> time.isAfter(ended.plus(CLOCKS_DIFFER)))
                    .orElse(null);
            Poll.Commit head = requireNonNull(poll.head());
            return !new Overlap(loadEnd.previous(), ended, setBackFrom).covers(head, poll.now());
        }

        ControlState state(
                ControlState.Stage stage,
                @Nullable Lsn current,
                @Nullable Lsn end,
                @Nullable Lsn loadStart,
                @Nullable Lsn loadEnd) {
            return new ControlState(
                    stage,
                    current,
                    end,
                    loadStart,
                    loadEnd,
                    now.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime());
        }
    }

    public String state() {
        try (Db db = Db.open(states, "state database")) {
            return StateTable.find(new Target(db), stateTable, name)
                    .flatMap(StateTable::read)
                    .orElse("");
        }
    }

    public void markInitialLoadStart() {
        change((stored, scene) -> scene.state(ControlState.Stage.ILSTART, null, null, scene.head(), null));
    }

    public void markInitialLoadEnd() {
        change((stored, scene) -> {
            ControlState state = ControlState.parse(stored);
            if (state.loadStart() == null || state.current() != null) {
                throw misuse(state, "Call markInitialLoadStart() before the load");
            }
            return scene.state(ControlState.Stage.ILEND, null, null, state.loadStart(), scene.head());
        });
    }

    /** Starts after {@code processed}, or after everything captured if that is null. */
    public void startAfter(@Nullable Lsn processed) {
        change((stored, scene) -> {
            Lsn start = processed == null ? scene.head() : processed;
            scene.requireChangesAfter(start, null, "Start later, or with a load.");
            return scene.state(ControlState.Stage.TFEND, start, null, null, null);
        });
    }

    public Optional<ProcessingRange> nextRange() {
        return change((stored, scene) -> open(ControlState.parse(stored), scene))
                .map(ControlJob::rangeOf);
    }

    private @Nullable ControlState open(ControlState state, Scene scene) {
        Lsn processed = state.processed()
                .orElseThrow(() -> misuse(state, "Mark the start and the end of a load, or call markCdcStart()"));
        scene.requireChangesAfter(processed, state.updated(), REMEDY);
        Lsn head = scene.poll().readyHead().map(Poll.Commit::lsn).orElse(null);
        // SSIS takes its LSNs from the log, so they can be ahead of capture.
        if (head == null
                || Stream.of(processed, state.end(), state.loadEnd())
                        .filter(Objects::nonNull)
                        .anyMatch(head::isBefore)) {
            return null;
        }
        if (state.end() != null) {
            ControlState.Stage stage =
                    state.loadEnd() == null ? ControlState.Stage.TFREDO : ControlState.Stage.ILUPDATE;
            return scene.state(stage, processed, state.end(), state.loadStart(), state.loadEnd());
        }
        if (state.loadEnd() == null) {
            return scene.state(ControlState.Stage.TFSTART, processed, head, null, null);
        }
        boolean pastLoad = state.updated() == null
                || state.current() != null
                || scene.isPastLoad(state.loadEnd(), state.updated());
        return pastLoad
                ? scene.state(ControlState.Stage.ILUPDATE, processed, head, state.loadStart(), state.loadEnd())
                : null;
    }

    public void markProcessed(ProcessingRange range) {
        try (Db db = Db.open(states, "state database")) {
            markProcessed(range, db);
        }
    }

    public void markProcessed(ProcessingRange range, Db db) {
        StateTable table = StateTable.open(new Target(db), stateTable, name);
        Optional<String> stored = table.read();
        ControlState state = requireOpen(stored, range);
        Lsn end = range.lsns().to();
        boolean stillInLoad = state.loadEnd() != null && state.loadEnd().isAfter(end);
        table.replace(
                stored,
                new ControlState(
                                ControlState.Stage.TFEND,
                                end,
                                null,
                                stillInLoad ? state.loadStart() : null,
                                stillInLoad ? state.loadEnd() : null,
                                LocalDateTime.now(ZoneOffset.UTC))
                        .toString());
    }

    public <E, K> StagedChanges stage(ProcessingRange range, ReplicaSpec<E, K> replica, @Nullable StagingTables given) {
        Staging.requireSuitable(replica, given);
        try (Db db = Db.open(source, "source")) {
            CapturedTable<E, K> captured = CapturedTable.describe(db, replica.source());
            return withStates(table -> {
                Target target = table.target();
                List<TableName> names = given == null
                        ? Staging.tables(target, table.schema(), name, replica)
                        : Staging.existing(target, given);
                List<TableName> alike = names.stream()
                        .filter(captured.identity().name()::equals)
                        .toList();
                if (!alike.isEmpty()
                        && !target.dialect().sharedWith(db, target.db(), alike).isEmpty()) {
                    throw new CdcException(
                            Code.INVALID_ARGUMENT,
                            alike.get(0)
                                    + " is the source table, and staging would delete its rows. Name another table.");
                }
                Owners owners = Owners.ofJobs(table.target(), table.name());
                owners.createIfMissing();
                owners.claim(Owner.job(name, captured.identity().name()), names, Set.of());
                Staging staging = new Staging(
                        target, names, name, replica, captured.source().columns());
                Supplier<@Nullable RawChange<E, K>> feed = ChangeFeed.of(
                        db,
                        captured,
                        range.lsns(),
                        Integer.MAX_VALUE,
                        (purged, needed, floor) -> Gaps.purged(purged, needed, floor, REMEDY));
                return table.target().db().inTransaction(() -> {
                    // Writing the state as it is keeps the range from being marked while it is being staged.
                    Optional<String> stored = table.read();
                    ControlState state = requireOpen(stored, range);
                    table.replace(stored, stored.orElseThrow());
                    return staging.fill(
                            Stream.generate(feed).takeWhile(Objects::nonNull).map(staging::editFor),
                            rangeOf(state).reprocessing());
                });
            });
        }
    }

    private ControlState requireOpen(Optional<String> stored, ProcessingRange range) {
        ControlState state = ControlState.parse(stored.orElse(""));
        if (state.end() == null
                || state.current() == null
                || !rangeOf(state).lsns().equals(range.lsns())) {
            throw new CdcException(
                    Code.SUPERSEDED,
                    "The range " + range.lsns() + " is not the one that job " + name
                            + " is processing. Call getProcessingRange() again.");
        }
        return state;
    }

    private static ProcessingRange rangeOf(ControlState state) {
        return new ProcessingRange(
                LsnRange.after(requireNonNull(state.current()), requireNonNull(state.end())),
                state.stage() != ControlState.Stage.TFSTART);
    }

    /** Stores the state that {@code step} makes of the stored one, unless that is null. */
    private Optional<ControlState> change(BiFunction<String, Scene, @Nullable ControlState> step) {
        return withStates(table -> {
            Optional<String> stored = table.read();
            Optional<ControlState> next;
            try (Db db = Db.open(source, "source")) {
                List<CapturedTable<?, ?>> captured =
                        List.copyOf(CapturedTable.describeAll(db, tables).values());
                Timeline timeline = new Timeline(db);
                next = Optional.ofNullable(step.apply(
                        stored.orElse(""),
                        new Scene(captured, Poll.read(db, captured, Lsn.ZERO), timeline, timeline.now())));
            }
            next.ifPresent(state -> table.replace(stored, state.toString()));
            return next;
        });
    }

    private <T> T withStates(Function<StateTable, T> work) {
        try (Db db = Db.open(states, "state database")) {
            Target target = new Target(db);
            target.dialect().prepareSession(db);
            return work.apply(StateTable.open(target, stateTable, name));
        }
    }

    private CdcException misuse(ControlState state, String remedy) {
        return new CdcException(
                Code.INVALID_ARGUMENT, "Job " + name + " is in state " + state.stage() + ". " + remedy + ".");
    }
}
