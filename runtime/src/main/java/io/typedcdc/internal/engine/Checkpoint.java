package io.typedcdc.internal.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import io.typedcdc.internal.source.Bookmark;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * All that is stored of a sync.
 *
 * @param revision rises with every write; 0 if nothing is stored yet
 * @param position of the destinations that are in step
 * @param lease who runs the sync, and a count that shows it to be alive; empty for nobody
 * @param states by an id that means nothing
 * @param requests those that wait
 * @param redo whether an unknown part of the work that follows has taken effect already
 */
public record Checkpoint(
        long revision,
        Bookmark position,
        String lease,
        Map<String, DestinationState> states,
        List<ReloadRequest> requests,
        boolean redo) {

    public static Checkpoint none(List<ReloadRequest> requests) {
        return new Checkpoint(0, Bookmark.NONE, "", Map.of(), requests, false);
    }

    /** The failure of work that began from a checkpoint which is no longer the stored one. */
    public static CdcException superseded(String sync) {
        return new CdcException(
                Code.SUPERSEDED,
                "Another instance has moved the checkpoint of sync " + sync + ". Run again to go on from there.");
    }

    public boolean hasBegun() {
        return !position.lsn().equals(Lsn.ZERO);
    }

    /** The last commit that no destination needs any more, absent ones included; empty before the start and during a load. */
    public Optional<Lsn> passed() {
        return !hasBegun() || states.values().stream().anyMatch(DestinationState::isLoading)
                ? Optional.empty()
                : Optional.of(earliest(states.keySet()).lsn());
    }

    /** The last commit that these destinations show for certain; empty while one is not in use, loads or may hold rows back. */
    Optional<Lsn> appliedTo(Collection<String> ids) {
        return ids.isEmpty()
                        || ids.stream()
                                .map(states::get)
                                .anyMatch(state ->
                                        state == null || state.absent() || state.isLoading() || state.holding() != null)
                ? Optional.empty()
                : Optional.of(earliest(ids).lsn());
    }

    /** The position of the one that is furthest behind, of those that have a state. */
    Bookmark earliest(Collection<String> ids) {
        return ids.stream()
                .filter(states::containsKey)
                .map(this::positionOf)
                .reduce(Bookmark::earlier)
                .orElse(position);
    }

    boolean anyOf(Collection<String> ids, Predicate<DestinationState> condition) {
        return ids.stream().map(this::stateOf).anyMatch(condition);
    }

    DestinationState stateOf(String id) {
        return requireNonNull(states.get(id));
    }

    public Bookmark positionOf(String id) {
        return requireNonNullElse(stateOf(id).position(), position);
    }

    /** Changes some states. If that changes nothing, the states stay the same object, which is cheap to compare. */
    Checkpoint with(Collection<String> ids, UnaryOperator<DestinationState> change) {
        Map<String, DestinationState> changed = null;
        for (String id : ids) {
            DestinationState next = change.apply(stateOf(id));
            if (!next.equals(stateOf(id))) {
                changed = changed == null ? new HashMap<>(states) : changed;
                changed.put(id, next);
            }
        }
        return changed == null ? this : withStates(changed);
    }

    /** Brings these destinations up to {@code end}. The others stay where they are, in step or not. */
    Checkpoint advance(Collection<String> ids, Bookmark end) {
        Bookmark shared = position.isBefore(end) ? end : position;
        Set<String> moving = Set.copyOf(ids);
        Map<String, DestinationState> changed = new HashMap<>();
        states.forEach((id, state) -> {
            Bookmark own = positionOf(id);
            Bookmark reached = moving.contains(id) && own.isBefore(end) ? end : own;
            DestinationState next = state.at(state.isInStep(reached, shared) ? null : reached);
            changed.put(
                    id,
                    !reached.equals(own) && state.phase() instanceof DestinationState.Loading loading
                            ? next.in(new DestinationState.Loading(loading.place(), loading.rows(), true))
                            : next);
        });
        return new Checkpoint(revision, shared, lease, changed.equals(states) ? states : changed, requests, redo);
    }

    public Checkpoint withStates(Map<String, DestinationState> newStates) {
        return new Checkpoint(revision, position, lease, newStates, requests, redo);
    }

    public Checkpoint withLease(String newLease) {
        return new Checkpoint(revision, position, newLease, states, requests, redo);
    }

    public Checkpoint withRequests(List<ReloadRequest> newRequests) {
        return new Checkpoint(revision, position, lease, states, newRequests, redo);
    }

    public Checkpoint withRevision(long newRevision) {
        return new Checkpoint(newRevision, position, lease, states, requests, redo);
    }
}
