package io.typedcdc.internal.engine;

import static java.util.Objects.requireNonNull;

import io.typedcdc.internal.source.Bookmark;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides when the rows that replicas hold back may show. Those that refer to each other show theirs together. */
final class HeldReplicas {
    record Group(List<TableCopy> copies, List<String> ids) {
        List<TableCopy> replacing(Checkpoint at) {
            return IntStream.range(0, ids.size())
                    .filter(i -> at.stateOf(ids.get(i)).isReplacing())
                    .mapToObj(copies::get)
                    .toList();
        }
    }

    private final Destinations destinations;

    private final List<Group> groups;

    private boolean refused;

    /** @param leftOut whether somebody else shows the rows of the replicas with these ids */
    HeldReplicas(
            Destinations destinations,
            Map<Destination, String> ids,
            Checkpoint checkpoint,
            Predicate<List<String>> leftOut) {
        this.destinations = destinations;
        this.groups = groups(destinations, ids, checkpoint)
                .filter(group -> !leftOut.test(group.ids()))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Those among {@code ids} that hold rows back, and are not still loading. */
    static Stream<Group> groups(Destinations destinations, Map<Destination, String> ids, Checkpoint at) {
        return destinations.linked().stream()
                .filter(ids.keySet()::containsAll)
                .map(linked -> new Group(
                        linked,
                        linked.stream()
                                .map(copy -> requireNonNull(ids.get(copy)))
                                .toList()))
                .filter(group -> at.stateOf(group.ids().get(0)).holding() != null
                        && group.ids().stream().map(at::stateOf).noneMatch(DestinationState::isLoading));
    }

    boolean isEmpty() {
        return groups.isEmpty();
    }

    boolean hasRows(Checkpoint at) {
        return groups.stream()
                .anyMatch(group -> !group.replacing(at).isEmpty()
                        || group.copies().stream().anyMatch(TableCopy::hasHeldRows));
    }

    boolean wasRefused() {
        return refused;
    }

    /** Stops holding back wherever the rows are exactly the source's as of {@code reached}, up to which all were fed. */
    Checkpoint showExact(Checkpoint at, Bookmark reached) {
        Checkpoint result = at;
        for (Iterator<Group> each = groups.iterator(); each.hasNext(); ) {
            Group group = each.next();
            if (group.ids().stream()
                    .allMatch(id ->
                            at.stateOf(id).isExact() && !at.positionOf(id).lsn().isAfter(reached.lsn()))) {
                destinations.flush();
                destinations.show(group.copies(), group.replacing(at), reached, true);
                group.copies().forEach(copy -> copy.holdBack(false));
                result = result.with(group.ids(), state -> state.shown(true));
                each.remove();
            }
        }
        return result;
    }

    /**
     * On a quiet source an overlap can take minutes to end, so the rows are also offered whenever the sync has caught up.
     * They most likely satisfy the constraints already.
     */
    Checkpoint offer(Checkpoint at, Bookmark reached) {
        Checkpoint result = at;
        for (Group group : groups) {
            if (destinations.show(group.copies(), group.replacing(at), reached, false)) {
                result = result.with(group.ids(), state -> state.shown(false));
            } else {
                refused = true;
            }
        }
        return result;
    }
}
