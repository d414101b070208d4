package io.typedcdc.internal.engine;

import io.typedcdc.internal.model.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds the stored state of each destination that a program has. */
final class Matching {
    /**
     * What a destination and its state can have in common, the surest first. Each gives the keys of an identity. A match
     * by name alone may be another table, which {@link GapCheck} then reports.
     */
    private static final List<Function<Identity, List<Object>>> MATCH_KEYS = List.of(
            replica(TableName::quoted),
            replica(Matching::inAnyCase),
            handlers(it -> List.of(List.of(it.entity(), it.source().objectId()))),
            handlers(it -> List.of(List.of(it.entity(), inAnyCase(it.source().name())))),
            handlers(it -> List.of(it.source().objectId())),
            handlers(it -> List.copyOf(it.source().instances())),
            handlers(it -> List.of(inAnyCase(it.source().name()))),
            handlers(it -> List.of(it.entity())));

    private Matching() {}

    /** The id of each destination's state, in their order. One that has no state yet gets an id that was never used. */
    static Map<Destination, String> of(List<Destination> destinations, Checkpoint stored) {
        Map<Destination, String> found = new HashMap<>();
        // Of two that fit equally well, the one that was in use last is meant.
        List<String> free = stored.states().keySet().stream()
                .sorted(Comparator.comparing((String id) -> stored.stateOf(id).absent())
                        .thenComparing(Comparator.naturalOrder()))
                .collect(Collectors.toCollection(ArrayList::new));
        for (Function<Identity, List<Object>> keys : MATCH_KEYS) {
            Map<Object, List<String>> byKey = new HashMap<>();
            free.forEach(id -> keys.apply(stored.stateOf(id).identity())
                    .forEach(key ->
                            byKey.computeIfAbsent(key, it -> new ArrayList<>()).add(id)));
            Set<String> taken = new HashSet<>();
            for (Destination destination : destinations) {
                if (!found.containsKey(destination)) {
                    keys.apply(destination.identity()).stream()
                            .flatMap(key -> byKey.getOrDefault(key, List.of()).stream())
                            .filter(id -> !taken.contains(id))
                            .findFirst()
                            .ifPresent(id -> {
                                taken.add(id);
                                found.put(destination, id);
                            });
                }
            }
            free.removeAll(taken);
        }
        Map<Destination, String> ids = new LinkedHashMap<>();
        for (Destination destination : destinations) {
            ids.put(destination, found.getOrDefault(destination, (stored.revision() + 1) + "." + ids.size()));
        }
        return ids;
    }

    private static Function<Identity, List<Object>> replica(Function<TableName, String> key) {
        return it ->
                it.target() == null ? List.of() : List.of(key.apply(it.target().name()));
    }

    private static Function<Identity, List<Object>> handlers(Function<Identity, List<Object>> keys) {
        return it -> it.target() == null ? keys.apply(it) : List.of();
    }

    private static String inAnyCase(TableName name) {
        return name.quoted().toLowerCase(Locale.ROOT);
    }
}
