package io.typedcdc.internal.apply;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.model.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Sorts and groups replicas by the foreign keys between them. */
final class ReplicaOrder {
    private ReplicaOrder() {}

    /** Refuses two that write to one table. */
    static List<ReplicaWriter> parentsFirst(List<ReplicaWriter> writers) {
        Map<TableName, ReplicaWriter> unplaced = new HashMap<>();
        for (ReplicaWriter writer : writers) {
            if (unplaced.put(writer.table().name(), writer) != null) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        "Two replicas write to " + writer.table().name()
                                + ". Give one another table with Replica.into.");
            }
        }
        List<ReplicaWriter> sorted = new ArrayList<>();
        writers.forEach(writer -> addAfterParents(writer.table().name(), unplaced, sorted));
        return sorted;
    }

    private static void addAfterParents(
            TableName name, Map<TableName, ReplicaWriter> unplaced, List<ReplicaWriter> sorted) {
        ReplicaWriter writer = unplaced.remove(name);
        if (writer != null) {
            writer.table().catalog().foreignKeys().stream()
                    .filter(key -> key.child().equals(name))
                    .forEach(key -> addAfterParents(key.parent(), unplaced, sorted));
            sorted.add(writer);
        }
    }

    /** The same replicas, with those that foreign keys link in one list. */
    static List<List<ReplicaWriter>> linked(List<ReplicaWriter> parentsFirst) {
        Map<TableName, ReplicaWriter> unplaced = new HashMap<>();
        parentsFirst.forEach(writer -> unplaced.put(writer.table().name(), writer));
        Map<ReplicaWriter, ReplicaWriter> firstOfGroup = new HashMap<>();
        for (ReplicaWriter first : parentsFirst) {
            Deque<TableName> reached = new ArrayDeque<>(List.of(first.table().name()));
            while (!reached.isEmpty()) {
                ReplicaWriter writer = unplaced.remove(reached.pop());
                if (writer != null) {
                    firstOfGroup.put(writer, first);
                    writer.table()
                            .catalog()
                            .foreignKeys()
                            .forEach(key -> reached.addAll(List.of(key.child(), key.parent())));
                }
            }
        }
        return List.copyOf(parentsFirst.stream()
                .collect(Collectors.groupingBy(
                        writer -> requireNonNull(firstOfGroup.get(writer)), LinkedHashMap::new, Collectors.toList()))
                .values());
    }
}
