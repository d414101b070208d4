package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A change, or a loaded row, that a sync has set aside because a replica or a handler refused it. Only the library
 * constructs it, in {@link RejectedChanges#list()}.
 *
 * @param id what to pass to {@link RejectedChanges#retry} or {@link RejectedChanges#discard}
 * @param destination what refused it, named as in messages, such as {@code replica public.orders}
 * @param table the source table
 * @param key the key's values with commas between them, or an empty string if there is none that may be shown
 * @param position the change's place in the source's log
 * @param reason why it was refused. The text quotes no value
 * @param values the row as text by column name, without NULLs. For a replica these are the values that it would have
 *     written
 * @param rejectedAt when it was set aside
 * @param settled whether a later change has overtaken it, so that it is kept only to show what a history or a change
 *     log lacks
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
    /** Only the library calls this, since a later version may add components. */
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
