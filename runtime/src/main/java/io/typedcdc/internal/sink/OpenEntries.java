package io.typedcdc.internal.sink;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The open entries of {@link RejectedTable}, and what the present transaction does to them. The checkpoint has their digest, so
 * they are read only when another instance has changed them. After a failed transaction this is thrown away.
 */
final class OpenEntries {
    private final RejectedTable table;
    private final boolean tableWasThere;
    private final Map<String, RejectedTable.Open> byId = new HashMap<>();
    private final Map<String, Map<String, List<RejectedTable.Open>>> byDestinationAndKey = new HashMap<>();
    private long digest;

    private final Map<String, RejectedTable.Entry> added = new LinkedHashMap<>();
    private final Set<String> settled = new HashSet<>();
    private final Set<String> removed = new HashSet<>();

    OpenEntries(RejectedTable table) {
        this.table = table;
        this.tableWasThere = table.exists();
    }

    RejectedTable table() {
        return table;
    }

    /** @param isNew whether no checkpoint is stored, so that any entries are left from one that was deleted */
    void readUnless(long storedDigest, boolean isNew) {
        if (storedDigest != digest || (isNew && tableWasThere)) {
            byId.clear();
            byDestinationAndKey.clear();
            digest = 0;
            if (table.exists()) {
                table.readOpen().forEach(this::index);
            }
        }
    }

    int size() {
        return byId.size();
    }

    Collection<RejectedTable.Open> all() {
        return byId.values();
    }

    RejectedTable.@Nullable Open get(String id) {
        return byId.get(id);
    }

    /** By key. */
    Map<String, List<RejectedTable.Open>> of(@Nullable String destination) {
        return byDestinationAndKey.getOrDefault(destination, Map.of());
    }

    Optional<RejectedTable.Entry> read(String id) {
        return Optional.ofNullable(added.get(id)).or(() -> table.read(id));
    }

    void add(RejectedTable.Entry entry) {
        forget(entry.head().id());
        index(entry.head());
        added.put(entry.head().id(), entry);
    }

    /** Keeps it as a trace. */
    void settle(String id) {
        forget(id);
        if (added.computeIfPresent(id, (it, entry) -> entry.asSettled()) == null) {
            settled.add(id);
        }
    }

    void remove(String id) {
        if (added.remove(id) == null) {
            removed.add(id);
        }
        forget(id);
    }

    /** Writes what has changed, and returns the digest. */
    long write() {
        settled.forEach(table::markSettled);
        table.delete(removed);
        table.insert(added.values());
        settled.clear();
        removed.clear();
        added.clear();
        return digest;
    }

    private void index(RejectedTable.Open entry) {
        byId.put(entry.id(), entry);
        byDestinationAndKey
                .computeIfAbsent(entry.destination(), it -> new HashMap<>())
                .computeIfAbsent(entry.key(), it -> new ArrayList<>())
                .add(entry);
        digest ^= UUID.fromString(entry.id()).getMostSignificantBits();
    }

    private void forget(String id) {
        RejectedTable.Open entry = byId.remove(id);
        if (entry != null) {
            of(entry.destination())
                    .computeIfPresent(entry.key(), (key, same) -> same.remove(entry) && same.isEmpty() ? null : same);
            digest ^= UUID.fromString(id).getMostSignificantBits();
        }
    }
}
