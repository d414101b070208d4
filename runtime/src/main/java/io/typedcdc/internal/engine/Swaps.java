package io.typedcdc.internal.engine;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shows the rows of large loads, one list of linked replicas at a time, while the other destinations go on. It only saves them
 * the wait: whatever it forgets or gives up, {@link HeldReplicas} shows in the next window.
 */
final class Swaps {
    /** @param states those that it began from, with their positions filled in */
    private record Running(Map<String, DestinationState> states, boolean exact, Swap swap) {}

    private final int manyRows;

    /** The rows of finished loads, by the id of their state, until they have been shown. */
    private final Map<String, Long> unshown = new HashMap<>();

    private volatile @Nullable Running running;

    Swaps(int manyRows) {
        this.manyRows = manyRows;
    }

    void loaded(String id, long rows) {
        unshown.put(id, rows);
    }

    /** @param all how many destinations the sync has */
    boolean isLeftToIt(List<String> group, int all) {
        return group.size() < all
                && group.stream().mapToLong(id -> unshown.getOrDefault(id, 0L)).sum() > manyRows;
    }

    boolean isReady() {
        Running now = running;
        return now != null && now.swap().state() == Swap.State.READY;
    }

    boolean isRunningFor(String id) {
        Running now = running;
        return now != null && now.states().containsKey(id);
    }

    boolean arePending(Destinations destinations, Map<Destination, String> ids, Checkpoint at) {
        return running != null || pending(destinations, ids, at).findAny().isPresent();
    }

    void beginNext(Destinations destinations, Map<Destination, String> ids, Checkpoint at) {
        unshown.keySet()
                .removeIf(id -> !at.states().containsKey(id) || at.stateOf(id).holding() == null);
        if (running == null) {
            pending(destinations, ids, at)
                    .filter(group -> group.ids().stream()
                            .allMatch(id ->
                                    at.positionOf(id).lsn().equals(at.position().lsn())))
                    .findFirst()
                    .ifPresent(group -> {
                        boolean exact = group.ids().stream().map(at::stateOf).allMatch(DestinationState::isExact);
                        running = new Running(
                                statesOf(group.ids(), at),
                                exact,
                                destinations.showBeside(group.copies(), group.replacing(at), at.position(), exact));
                    });
        }
    }

    /** Its rows are only right for the states that it began from. */
    void cancelUnlessFor(Checkpoint at) {
        Running now = running;
        if (now != null && !now.states().equals(statesOf(now.states().keySet(), at))) {
            cancel();
        }
    }

    /** The stored checkpoint, if a swap has committed. */
    Optional<Checkpoint> commitIfReady(Checkpoint from, UnaryOperator<Checkpoint> withLease) {
        cancelUnlessFor(from);
        Running now = running;
        Swap.State state = now == null ? Swap.State.RUNNING : now.swap().state();
        if (now == null || state == Swap.State.RUNNING) {
            return Optional.empty();
        }
        running = null;
        if (state != Swap.State.REFUSED) {
            unshown.keySet().removeAll(now.states().keySet());
        }
        return state == Swap.State.READY
                ? now.swap()
                        .commit(from, withLease.apply(from.with(now.states().keySet(), it -> it.shown(now.exact()))))
                : Optional.empty();
    }

    /** Any thread may call it. */
    void abort() {
        Optional.ofNullable(running).ifPresent(now -> now.swap().cancel());
    }

    void cancel() {
        abort();
        running = null;
        unshown.clear();
    }

    private Stream<HeldReplicas.Group> pending(Destinations destinations, Map<Destination, String> ids, Checkpoint at) {
        return unshown.isEmpty()
                ? Stream.empty()
                : HeldReplicas.groups(destinations, ids, at).filter(group -> isLeftToIt(group.ids(), ids.size()));
    }

    private static Map<String, DestinationState> statesOf(Collection<String> ids, Checkpoint at) {
        return ids.stream()
                .filter(at.states()::containsKey)
                .collect(Collectors.toMap(id -> id, id -> at.stateOf(id).at(at.positionOf(id))));
    }
}
