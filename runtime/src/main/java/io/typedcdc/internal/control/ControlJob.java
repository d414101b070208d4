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
import io.typedcdc.internal.control.ControlState.Stage;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.sink.Owner;
import io.typedcdc.internal.sink.Owners;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.ChangeFeed;
import io.typedcdc.internal.source.Gaps;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.RawChange;
import java.time.LocalDateTime;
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

    public String state() {
        try (Db db = Db.open(states, "state database")) {
            return StateTable.find(new Target(db), stateTable, name)
                    .flatMap(StateTable::read)
                    .orElse("");
        }
    }

    /** Empty if there is no state table. */
    Optional<StoredJob> stored() {
        try (Db db = Db.open(states, "state database")) {
            return StateTable.find(new Target(db), stateTable, name).map(StateTable::stored);
        }
    }

    public void markInitialLoadStart() {
        change((stored, view) -> new ControlState(Stage.ILSTART, null, null, view.head(), null, view.nowUtc()));
    }

    public void markInitialLoadEnd() {
        change((stored, view) -> {
            ControlState state = stored.state();
            if (state.loadStart() == null || state.current() != null) {
                throw misuse(state, "Call markInitialLoadStart() before the load");
            }
            stored.requireSameSource(view.gaps(), REMEDY);
            return new ControlState(Stage.ILEND, null, null, state.loadStart(), view.head(), view.nowUtc());
        });
    }

    /** Starts after {@code processed}, or after everything captured if that is null. */
    public void startAfter(@Nullable Lsn processed) {
        change((stored, view) -> {
            Lsn start = processed == null ? view.head() : processed;
            view.gaps().requireChangesAfter(start, null, "Start later, or with a load.");
            boolean acceptsConversion = processed != null
                    && stored.conversion(view.gaps()).isPresent()
                    && stored.state().processed().equals(Optional.of(processed));
            return acceptsConversion
                    ? stored.state().withoutRange(view.nowUtc())
                    : new ControlState(Stage.TFEND, start, null, null, null, view.nowUtc());
        });
    }

    public Optional<ProcessingRange> nextRange() {
        return change(this::open).map(ControlJob::rangeOf);
    }

    private @Nullable ControlState open(StoredJob stored, SourceView view) {
        ControlState state = stored.state();
        Lsn processed = state.processed()
                .orElseThrow(() -> misuse(state, "Mark the start and the end of a load, or call markCdcStart()"));
        stored.requireChangesAfter(processed, view.gaps(), REMEDY);
        Lsn head = view.poll().readyHead().map(Poll.Commit::lsn).orElse(null);
        // SSIS takes its LSNs from the log, so they can be ahead of capture.
        if (head == null || head.isBefore(state.newest())) {
            return null;
        }
        if (state.end() != null) {
            Stage stage = state.loadEnd() == null ? Stage.TFREDO : Stage.ILUPDATE;
            return new ControlState(stage, processed, state.end(), state.loadStart(), state.loadEnd(), view.nowUtc());
        }
        if (state.loadEnd() == null) {
            return new ControlState(Stage.TFSTART, processed, head, null, null, view.nowUtc());
        }
        boolean pastLoad =
                state.updated() == null || state.current() != null || view.isPastLoad(state.loadEnd(), state.updated());
        return pastLoad
                ? new ControlState(Stage.ILUPDATE, processed, head, state.loadStart(), state.loadEnd(), view.nowUtc())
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
        table.replace(
                stored,
                requireOpen(stored, range)
                        .marked(LocalDateTime.now(ZoneOffset.UTC))
                        .toString());
    }

    public <E, K> StagedChanges stage(ProcessingRange range, ReplicaSpec<E, K> replica, @Nullable StagingTables given) {
        Staging.requireSuitable(replica, given);
        try (Db db = Db.open(source, "source")) {
            CapturedTable<E, K> captured = CapturedTable.describe(db, replica.source());
            return withStates(table -> {
                Target target = table.target();
                List<TableName> names = given == null
                        ? Staging.tables(target, table.name().schema(), name, replica)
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
                state.stage() != Stage.TFSTART);
    }

    /** Stores the state that {@code step} makes of the stored one, unless that is null. */
    private Optional<ControlState> change(BiFunction<StoredJob, SourceView, @Nullable ControlState> step) {
        return withStates(table -> {
            Optional<String> read = table.read();
            try (Db db = Db.open(source, "source")) {
                SourceView view = SourceView.read(db, tables);
                Optional<ControlState> next = Optional.ofNullable(step.apply(table.stored(read), view));
                next.ifPresent(state -> table.replace(read, view.detailsOf(state)));
                return next;
            }
        });
    }

    private <T> T withStates(Function<StateTable, T> work) {
        try (Db db = Db.open(states, "state database")) {
            Target target = new Target(db);
            target.dialect().prepareSession(db);
            StateTable table = StateTable.open(target, stateTable, name);
            try {
                return work.apply(table);
            } catch (CdcException e) {
                // A run that was superseded says nothing about the job.
                if (e.code() != Code.SUPERSEDED) {
                    table.recordFailure(e);
                }
                throw e;
            }
        }
    }

    private CdcException misuse(ControlState state, String remedy) {
        return new CdcException(
                Code.INVALID_ARGUMENT, "Job " + name + " is in state " + state.stage() + ". " + remedy + ".");
    }
}
