package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A change, or a loaded row, that a sync has set aside.
 *
 * @param id what {@link RejectedChanges} knows it by
 * @param destination as messages name it, such as {@code replica public.orders}
 * @param table the source table
 * @param key the key's values, with commas between them; empty if there is none that may be shown
 * @param reason quotes no value
 * @param values as text by column name, without NULLs. A replica's are those that it would have written
 * @param settled whether it is only the trace of a change that a history or a change log lacks
 * @param retriable false if it is settled, or if not all of its values could be stored
 */
public record RejectedChange(
        String id,
        String destination,
        String table,
        String key,
        Position position,
        String reason,
        Map<String, String> values,
        Instant rejectedAt,
        boolean settled,
        boolean retriable) {
    public RejectedChange {
        required(id, "id");
        required(destination, "destination");
        required(table, "table");
        required(key, "key");
        required(position, "position");
        required(reason, "reason");
        values = Collections.unmodifiableMap(new TreeMap<>(required(values, "values")));
        required(rejectedAt, "rejectedAt");
    }

    /** Leaves out the values, which may be personal data. */
    @Override
    public String toString() {
        return id + ": " + destination + ", key " + key + " at position " + position + ": " + reason;
    }
}
