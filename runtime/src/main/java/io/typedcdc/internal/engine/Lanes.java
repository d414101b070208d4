package io.typedcdc.internal.engine;

import static java.util.Objects.requireNonNull;

import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sorts the destinations that take changes now into those that have fallen behind the checkpoint's position, and the others. */
record Lanes(Map<Destination, String> behind, Map<Destination, String> level) {
    /**
     * @param followsBefore a replica whose load has left it at an older commit than this takes changes too, or cleanup would
     *     overtake it. Handlers cannot, since they would get a row's changes before the row
     * @param waits whether a destination must stay where it is, by its id
     */
    static Lanes of(
            List<List<TableCopy>> linked,
            Map<Destination, String> ids,
            Checkpoint at,
            LocalDateTime followsBefore,
            Predicate<String> waits) {
        Function<Destination, String> idOf = destination -> requireNonNull(ids.get(destination));
        List<Destination> whole = ids.keySet().stream()
                .filter(Destination::takesWholeTransactions)
                .toList();
        boolean wholeWait = whole.stream().map(idOf).map(at::stateOf).anyMatch(DestinationState::isLoading);
        Map<Destination, String> level = new LinkedHashMap<>(ids);
        level.entrySet().removeIf(entry -> {
            Destination destination = entry.getKey();
            LocalDateTime time = at.positionOf(entry.getValue()).time();
            boolean follows = destination instanceof TableCopy && (time == null || time.isBefore(followsBefore));
            return waits.test(entry.getValue())
                    || (wholeWait && destination.takesWholeTransactions())
                    || (at.stateOf(entry.getValue()).isLoading() && !follows);
        });
        // A position that is no commit cannot end a window.
        Set<Destination> late = level.keySet().stream()
                .filter(it -> at.position().time() != null
                        && at.positionOf(idOf.apply(it)).isBefore(at.position()))
                .collect(Collectors.toCollection(HashSet::new));
        Stream.<List<? extends Destination>>concat(linked.stream(), Stream.of(whole))
                .filter(together -> together.stream().anyMatch(late::contains))
                .forEach(late::addAll);
        Map<Destination, String> behind = new LinkedHashMap<>(level);
        behind.keySet().retainAll(late);
        level.keySet().removeAll(late);
        return new Lanes(behind, level);
    }

    Map<Destination, String> all() {
        Map<Destination, String> all = new LinkedHashMap<>(behind);
        all.putAll(level);
        return all;
    }
}
