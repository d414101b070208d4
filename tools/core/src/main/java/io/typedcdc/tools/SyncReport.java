package io.typedcdc.tools;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.engine.Lease;
import io.typedcdc.internal.sink.Stop;
import io.typedcdc.internal.sink.StoredSync;
import io.typedcdc.internal.source.TableIdentity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How one sync is doing.
 *
 * @param passed the last commit that none of its destinations needs; empty before its start and during a load
 * @param problems each with its remedy
 */
public record SyncReport(
        String name,
        State state,
        Optional<Lsn> passed,
        Optional<Stop> stop,
        boolean otherSource,
        List<Table> tables,
        List<String> problems) {
    /** What the target shows of a sync's process. */
    public enum State {
        RUNNING,
        /** No started instance has it: it was closed, or it is run now and then. */
        NOT_RUNNING,
        /** Its instance has not renewed its lease. */
        SILENT,
        RETRYING,
        STOPPED
    }

    /** What a destination is at. */
    public enum Phase {
        STREAMING,
        CATCHING_UP,
        LOADING,
        /** Loaded, but capture has not passed the end of the load, so some rows may not show yet. */
        SETTLING,
        RELOAD_REQUESTED,
        /** The program that ran last did not have it. */
        ABSENT
    }

    /**
     * One destination of a source table.
     *
     * @param rowsLoaded by the load that is going on
     */
    public record Table(
            String source,
            String destination,
            Phase phase,
            Lsn position,
            long rowsLoaded,
            Optional<Duration> lag,
            long rejected) {}

    static SyncReport of(String name, StoredSync stored, SourceProgress source, Status.Request request) {
        Optional<Stop> stop = stored.stop();
        List<String> problems = new ArrayList<>();
        stop.ifPresent(it -> problems.add(Hints.add(it.message(), name)));
        Checkpoint checkpoint;
        try {
            checkpoint = stored.checkpoint();
        } catch (CdcException e) {
            if (e.code() != Code.CHECKPOINT_UNREADABLE && e.code() != Code.HANDLER_FAILED) {
                throw e;
            }
            List<String> unreadable = List.of(Hints.add(String.valueOf(e.getMessage()), name));
            return new SyncReport(name, State.STOPPED, Optional.empty(), stop, false, List.of(), unreadable);
        }
        List<TableIdentity> read = checkpoint.states().values().stream()
                .map(state -> state.identity().source())
                .toList();
        boolean otherSource = source.hasNoneOf(read, checkpoint.position());
        Map<String, Long> rejected = stored.rejected();
        List<Table> tables = checkpoint.states().entrySet().stream()
                .map(it -> table(
                        checkpoint,
                        it.getKey(),
                        it.getValue(),
                        otherSource
                                ? Optional.empty()
                                : source.lagAfter(
                                        checkpoint.positionOf(it.getKey()).lsn()),
                        rejected.getOrDefault(it.getKey(), 0L)))
                .sorted(Comparator.comparing(Table::source).thenComparing(Table::destination))
                .toList();
        State state = stateOf(checkpoint, stop);
        if (state == State.SILENT) {
            problems.add(
                    "Its lease ran out at " + Lease.endOf(checkpoint.lease()).orElseThrow()
                            + ". Its process has died or is frozen, cannot reach the target, or is in one long transaction."
                            + " If it has died, start it again: it goes on from its checkpoint.");
        }
        if (!otherSource && stop.isEmpty()) {
            uncaptured(checkpoint, source)
                    .or(() -> gap(name, checkpoint, source))
                    .or(() -> lag(name, tables, state, request.maxLag()))
                    .ifPresent(problems::add);
        }
        long setAside = tables.stream().mapToLong(Table::rejected).sum();
        if (setAside > 0) {
            problems.add(setAside + " change(s) are set aside until you retry or discard them. Run: "
                    + Hints.command("rejected", name));
        }
        return new SyncReport(name, state, checkpoint.passed(), stop, otherSource, tables, problems);
    }

    private static State stateOf(Checkpoint checkpoint, Optional<Stop> stop) {
        if (stop.isPresent()) {
            return stop.get().retrying() ? State.RETRYING : State.STOPPED;
        }
        if (checkpoint.lease().isEmpty() || checkpoint.states().isEmpty()) {
            return State.NOT_RUNNING;
        }
        return Lease.hasRunOut(checkpoint.lease()) ? State.SILENT : State.RUNNING;
    }

    private static Table table(
            Checkpoint checkpoint, String id, DestinationState state, Optional<Duration> lag, long rejected) {
        Identity identity = state.identity();
        return new Table(
                identity.source().name().toString(),
                identity.label(),
                phaseOf(checkpoint, state),
                checkpoint.positionOf(id).lsn(),
                state.phase() instanceof DestinationState.Loading loading ? loading.rows() : 0,
                lag,
                rejected);
    }

    private static Phase phaseOf(Checkpoint checkpoint, DestinationState state) {
        if (state.absent()) {
            return Phase.ABSENT;
        }
        if (state.isLoading()) {
            return Phase.LOADING;
        }
        if (state.reloadRequested() || isAskedFor(checkpoint, state)) {
            return Phase.RELOAD_REQUESTED;
        }
        if (state.position() != null) {
            return Phase.CATCHING_UP;
        }
        return state.holding() != null ? Phase.SETTLING : Phase.STREAMING;
    }

    private static boolean isAskedFor(Checkpoint checkpoint, DestinationState state) {
        return checkpoint.requests().stream().anyMatch(request -> request.isFor(state.identity()));
    }

    private static Optional<String> uncaptured(Checkpoint checkpoint, SourceProgress source) {
        String tables = checkpoint.states().values().stream()
                .filter(it ->
                        !it.absent() && source.lacksCaptureOf(it.identity().source()))
                .map(it -> it.identity().source().name().toString())
                .distinct()
                .sorted()
                .collect(joining(", "));
        return tables.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "The source no longer captures " + tables + ", or this login may not see that."
                                + " Enable capture with `typed-cdc install` and then reload, or run the sync without each such table.");
    }

    /** Whether its next run loads it, whatever has been lost. Format 1 kept a request in place of the instances. */
    private static boolean acceptsAGap(Checkpoint checkpoint, DestinationState state) {
        return isAskedFor(checkpoint, state)
                || state.identity().source().instances().isEmpty();
    }

    /** What the sync would stop with, if it ran. */
    private static Optional<String> gap(String name, Checkpoint checkpoint, SourceProgress source) {
        if (!checkpoint.states().values().stream().allMatch(it -> acceptsAGap(checkpoint, it))
                && source.lacks(checkpoint.position())) {
            return Optional.of("The source does not have its last commit, so it was restored. Run: "
                    + Hints.command("reload", name) + " --all");
        }
        List<String> lost = checkpoint.states().entrySet().stream()
                .filter(it -> !it.getValue().absent()
                        && !acceptsAGap(checkpoint, it.getValue())
                        && source.lacksChangesAfter(
                                checkpoint.positionOf(it.getKey()).lsn(),
                                it.getValue().identity().source()))
                .map(it -> it.getValue().identity().source().name().toString())
                .distinct()
                .sorted()
                .toList();
        return lost.isEmpty()
                ? Optional.empty()
                : Optional.of("The source no longer has all changes that it needs. Run: "
                        + Hints.command("reload", name, lost));
    }

    /** A table that a running sync loads is behind by design. */
    private static Optional<String> lag(String name, List<Table> tables, State state, Duration most) {
        return tables.stream()
                .filter(it -> it.phase() != Phase.ABSENT
                        && (state != State.RUNNING || (it.phase() != Phase.LOADING && it.phase() != Phase.CATCHING_UP)))
                .flatMap(it -> it.lag().stream())
                .max(Comparator.naturalOrder())
                .filter(lag -> lag.compareTo(most) > 0)
                .map(lag -> "It is " + lag.toSeconds() + " s behind, and --max-lag is " + most.toSeconds() + "."
                        + (state == State.NOT_RUNNING
                                ? " Start it. If it has gone for good, run: " + Hints.command("forget", name) + " --all"
                                : ""));
    }
}
