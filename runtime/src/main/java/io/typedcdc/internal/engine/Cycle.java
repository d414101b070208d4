package io.typedcdc.internal.engine;

import static java.util.Objects.requireNonNull;

import io.typedcdc.SyncResult;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.source.Poll;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The work between two polls. Those that are behind get some time to reach the others, those that are level get all that the
 * poll found, and then the loads get some time. So no destination waits long for another.
 */
final class Cycle {
    /** How long a started sync keeps those that are level waiting, for each of the other two. */
    private static final Duration SLICE = Duration.ofMillis(250);

    /** A load that holds nobody up still looks at the checkpoint and the source this often. */
    private static final Duration LONG_SLICE = Duration.ofSeconds(5);

    /** A slice need be no longer than this many times what a poll and a window took. */
    private static final int WORTH_A_POLL = 10;

    private static final Duration LONGEST_LAG_OF_A_LOAD = Duration.ofHours(1);

    private enum Stage {
        RETRIES,
        PAST_BAD_ROWS,
        BEHIND,
        LEVEL,
        LOAD
    }

    private final EngineContext context;
    private final Loads loads;
    private final Destinations destinations;
    private final Map<Destination, String> ids;
    private final Poll poll;
    private final long began;
    private final Duration lagOfALoad;
    private final Iterator<Stage> stages = List.of(Stage.values()).iterator();
    private @Nullable Task task;
    private @Nullable CatchUp level;
    private boolean loadedHere;

    /** The lanes as of {@link #sortedAt}. Most cycles commit nothing. */
    private @Nullable Lanes lanes;

    private @Nullable Checkpoint sortedAt;
    private Collection<String> levelIds = List.of();

    /** @param began when the poll did */
    Cycle(
            EngineContext context,
            Loads loads,
            Destinations destinations,
            Map<Destination, String> ids,
            Poll poll,
            long began) {
        this.context = context;
        this.loads = loads;
        this.destinations = destinations;
        this.ids = ids;
        this.poll = poll;
        this.began = began;
        this.lagOfALoad = Collections.min(
                List.of(LONGEST_LAG_OF_A_LOAD, context.progress().retention().dividedBy(4)));
    }

    /** What is to be done next; null if the cycle is over. */
    @Nullable
    Task task(Checkpoint at) {
        while (stages.hasNext() && (task == null || task.isDone())) {
            task = switch (stages.next()) {
                case RETRIES ->
                    at.requests().isEmpty()
                            ? null
                            : new Retries(destinations, lanes(at).all(), at);
                case PAST_BAD_ROWS -> destinations.badRows().areInTheWay() ? pastBadRows(at) : null;
                case BEHIND -> behind(at);
                case LEVEL -> level(at);
                case LOAD -> load(at);
            };
        }
        task = task == null || task.isDone() ? null : task;
        return task;
    }

    /** How the run ends; empty if it needs another cycle. */
    Optional<SyncResult.Outcome> outcome(Checkpoint at) {
        boolean cutShort = !levelIds.isEmpty()
                && at.earliest(levelIds)
                        .lsn()
                        .isBefore(requireNonNull(poll.head()).lsn());
        if (loadedHere || cutShort || !lanes(at).behind().isEmpty()) {
            return Optional.empty();
        }
        if (loads.swaps().arePending(destinations, ids, at) || (level != null && level.wasRefused())) {
            return Optional.of(SyncResult.Outcome.LOAD_SETTLING);
        }
        return Optional.of(poll.isCaptureStalled() ? SyncResult.Outcome.CAPTURE_STALLED : SyncResult.Outcome.CAUGHT_UP);
    }

    /** One window for the replicas alone. It may well fail again, and handlers are not to get the same changes at each try. */
    private @Nullable Task pastBadRows(Checkpoint at) {
        Map<Destination, String> lane = lanes(at).all();
        lane.keySet().removeIf(destination -> !(destination instanceof TableCopy));
        return lane.isEmpty() ? null : catchUp(lane, at, requireNonNull(poll.head()), () -> false, true);
    }

    private @Nullable Task behind(Checkpoint at) {
        Map<Destination, String> lane = lanes(at).behind();
        if (lane.isEmpty()) {
            return null;
        }
        boolean othersWait = loads.isStarted() && lane.size() < ids.size();
        Poll.Commit shared = new Poll.Commit(
                at.position().lsn(), requireNonNull(at.position().time()));
        return catchUp(lane, at, shared, othersWait ? sliceAfterFirstPage() : endOfTurn(), false);
    }

    private BooleanSupplier endOfTurn() {
        BooleanSupplier slice = sliceAfterFirstPage();
        return loads.turns().areLimited()
                ? () -> slice.getAsBoolean() && loads.turns().isOver()
                : () -> false;
    }

    /** The pages that are left over are read again, so a slice lasts at least as long as the wait for its first. */
    private BooleanSupplier sliceAfterFirstPage() {
        long asked = context.clock().now();
        return new BooleanSupplier() {
            private @Nullable Duration length;

            @Override
            public boolean getAsBoolean() {
                if (length == null) {
                    Duration waited = context.clock().since(asked);
                    length = waited.plus(Collections.max(List.of(SLICE, waited)));
                }
                return hasPassed(length, asked);
            }
        };
    }

    private @Nullable Task level(Checkpoint at) {
        Map<Destination, String> lane = lanes(at).level();
        level = lane.isEmpty() ? null : catchUp(lane, at, requireNonNull(poll.head()), endOfTurn(), false);
        levelIds = lane.values();
        return level;
    }

    private CatchUp catchUp(
            Map<Destination, String> lane,
            Checkpoint at,
            Poll.Commit end,
            BooleanSupplier timeIsUp,
            boolean pastBadRows) {
        HeldReplicas held =
                new HeldReplicas(destinations, lane, at, group -> loads.swaps().isLeftToIt(group, ids.size()));
        return new CatchUp(
                context.source(),
                destinations,
                new CatchUp.Lane(lane, held, end, timeIsUp, pastBadRows),
                at,
                poll,
                context.settings());
    }

    private @Nullable Task load(Checkpoint at) {
        loads.swaps().beginNext(destinations, ids, at);
        loadedHere = at.anyOf(ids.values(), DestinationState::isLoading);
        if (!loadedHere) {
            loads.end();
            return null;
        }
        context.progress().entered(SyncStatus.Phase.LOADING);
        Duration slice = sliceOfALoad(context.clock().since(began));
        long from = context.clock().now();
        Load load = loads.goingOn(ids, at, poll);
        return load.slice(
                poll,
                readAt -> hasPassed(load.destinations() < ids.size() ? slice : LONG_SLICE, from)
                        || loads.turns().isOver()
                        || readAt.isAfter(poll.now().plus(lagOfALoad)),
                (id, rows) -> loads.swaps()
                        .loaded(id, loads.isStarted() && !loads.turns().areLimited() ? rows : 0));
    }

    /** @param overhead what this cycle has taken so far. Where that is long, so is the slice, or the load would starve */
    private Duration sliceOfALoad(Duration overhead) {
        Duration worthIt = overhead.multipliedBy(WORTH_A_POLL);
        Duration longest = overhead.compareTo(SLICE) > 0 ? SLICE.multipliedBy(2) : SLICE;
        return loads.isStarted() ? Collections.min(List.of(worthIt, longest)) : worthIt;
    }

    private Lanes lanes(Checkpoint at) {
        if (lanes == null || !at.equals(sortedAt)) {
            lanes = Lanes.of(destinations.linked(), ids, at, poll.now().minus(lagOfALoad), loads.swaps()::isRunningFor);
            sortedAt = at;
        }
        return lanes;
    }

    private boolean hasPassed(Duration time, long since) {
        return context.clock().since(since).compareTo(time) >= 0;
    }
}
