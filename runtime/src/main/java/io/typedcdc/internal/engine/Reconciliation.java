package io.typedcdc.internal.engine;

import static java.util.Objects.requireNonNull;

import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Overlap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Brings a checkpoint into line with the destinations that the running program has. */
final class Reconciliation {
    private final Checkpoint stored;
    private final Map<Destination, String> ids;
    private final Transitions transitions;
    private final Set<String> requested = new HashSet<>();
    private final Set<ReloadRequest> taken = new HashSet<>();

    /** Each with its position filled in. */
    private final Map<String, DestinationState> states = new HashMap<>();

    Reconciliation(
            Checkpoint stored, Map<Destination, String> ids, Transitions transitions, List<ReloadRequest> requests) {
        this.stored = stored;
        this.ids = ids;
        this.transitions = transitions;
        if (!requests.isEmpty()) {
            take(requests);
        }
    }

    /** A request may name a destination as it is now, or as the version that ran last had it. One that names none waits. */
    private void take(List<ReloadRequest> requests) {
        Map<String, Set<String>> idsBySubject = new HashMap<>();
        BiConsumer<Identity, String> index = (identity, id) -> ReloadRequest.subjectsOf(identity)
                .forEach(subject -> idsBySubject
                        .computeIfAbsent(subject, it -> new HashSet<>())
                        .add(id));
        ids.forEach((destination, id) -> index.accept(destination.identity(), id));
        stored.states().forEach((id, state) -> index.accept(state.identity(), id));
        for (ReloadRequest request : requests) {
            Set<String> meant = idsBySubject.get(request.subject());
            if (meant != null) {
                requested.addAll(meant);
                taken.add(request);
            }
        }
    }

    /**
     * @param start where a destination without a state begins unless it is loaded
     * @param loads whether the sync starts its destinations with a load
     * @param redone if the stored checkpoint says to redo work, the changes that this may concern
     */
    Checkpoint result(List<List<TableCopy>> linked, Start.Point start, boolean loads, @Nullable Overlap redone) {
        Set<String> present = Set.copyOf(ids.values());
        stored.states().forEach((id, state) -> states.put(id, redo(state.at(stored.positionOf(id)), redone)));
        ids.forEach((destination, id) ->
                states.put(id, next(destination, states.get(id), requested.contains(id), start, loads)));
        states.replaceAll((id, state) -> present.contains(id) ? state : absent(state, requested.contains(id)));
        linked.forEach(this::holdBackIfNeeded);

        Bookmark shared = sharedPosition(present);
        states.replaceAll(
                (id, state) -> state.isInStep(requireNonNull(state.position()), shared) ? state.at(null) : state);
        return new Checkpoint(
                stored.revision(),
                shared,
                stored.lease(),
                states.equals(stored.states()) ? stored.states() : states,
                stored.requests().stream()
                        .filter(request -> !taken.contains(request))
                        .toList(),
                false);
    }

    /** The replicas whose work table may have rows of a load that was given up, which nothing must take for its own. */
    List<TableCopy> withStaleRows(Checkpoint result) {
        List<TableCopy> copies = new ArrayList<>();
        ids.forEach((destination, id) -> {
            DestinationState before = stored.states().get(id);
            DestinationState after = result.stateOf(id);
            if (destination instanceof TableCopy copy
                    && (before == null
                            || (before.holding() == null) != (after.holding() == null)
                            || (after.holding() != null
                                    && after.phase().equals(DestinationState.Loading.FROM_THE_START)))) {
                copies.add(copy);
            }
        });
        return copies;
    }

    private DestinationState next(
            Destination destination,
            @Nullable DestinationState known,
            boolean asked,
            Start.Point start,
            boolean loads) {
        if (known != null) {
            boolean behind = known.absent() && isBehindAReplica(requireNonNull(known.position()));
            // Format 1 kept a request in place of all that it knew of the destination.
            boolean onlyRequested = known.identity().source().instances().isEmpty();
            return transitions.resume(destination, known, asked || onlyRequested, behind);
        }
        // A replica that joins later is always loaded: nothing else can have filled it up to now.
        return asked || loads || (stored.hasBegun() && destination instanceof TableCopy)
                ? transitions.load(destination, asked)
                : Transitions.follow(destination, start);
    }

    private boolean isBehindAReplica(Bookmark position) {
        return stored.states().entrySet().stream()
                .anyMatch(other -> other.getValue().identity().target() != null
                        && position.isBefore(stored.positionOf(other.getKey())));
    }

    private static DestinationState absent(DestinationState state, boolean asked) {
        return new DestinationState(
                state.identity(),
                state.position(),
                state.phase(),
                state.holding(),
                asked || state.reloadRequested(),
                true);
    }

    private static DestinationState redo(DestinationState state, @Nullable Overlap redone) {
        if (redone == null) {
            return state;
        }
        // A replica may have rows past its load's last key, or its work table may have lost all the rows that it
        // showed.
        boolean unknown = state.identity().target() != null && (state.isLoading() || state.isReplacing());
        return new DestinationState(
                state.identity(),
                state.position(),
                state.isLoading() ? state.phase() : new DestinationState.Streaming(redone),
                state.holding(),
                state.reloadRequested() || unknown,
                state.absent());
    }

    /** Replicas that refer to each other all wait while one of them is not exact, or is not where the others are. */
    private void holdBackIfNeeded(List<TableCopy> linked) {
        List<DestinationState> own = linked.stream().map(this::stateOf).toList();
        boolean apart = own.stream()
                        .map(state -> requireNonNull(state.position()).lsn())
                        .distinct()
                        .count()
                > 1;
        if (linked.stream().anyMatch(TableCopy::isConstrained)
                && (apart || own.stream().anyMatch(state -> !state.isExact() || state.holding() != null))) {
            for (TableCopy copy : linked) {
                DestinationState state = stateOf(copy);
                states.put(
                        ids.get(copy),
                        state.holding(new DestinationState.Holding(copy.workTable(), state.isReplacing())));
            }
        }
    }

    /** It stays while any destination is in step. Otherwise it goes to the one that is furthest behind. */
    private Bookmark sharedPosition(Set<String> present) {
        List<DestinationState> all =
                present.stream().map(id -> requireNonNull(states.get(id))).toList();
        List<Bookmark> positions =
                all.stream().map(state -> requireNonNull(state.position())).toList();
        return all.stream()
                        .anyMatch(
                                state -> !state.isLoading() && stored.position().equals(state.position()))
                ? stored.position()
                : positions.stream().reduce(Bookmark::earlier).orElseThrow();
    }

    private DestinationState stateOf(Destination destination) {
        return requireNonNull(states.get(ids.get(destination)));
    }
}
