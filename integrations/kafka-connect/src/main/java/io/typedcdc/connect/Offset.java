package io.typedcdc.connect;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.sink.CheckpointText;
import io.typedcdc.internal.value.ValueText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * What Connect stores for one database.
 *
 * @param sent by a table's object id, the last change that was sent of a window that has not ended
 * @param keys by a table's object id, the columns of its records' key
 * @param start where to begin, if somebody has said so and there is no checkpoint yet
 * @param reload the tables that somebody has asked to have loaded again
 */
record Offset(
        Checkpoint checkpoint,
        Map<Integer, Position> sent,
        Map<Integer, String> keys,
        @Nullable Lsn start,
        Patterns reload) {
    static final String RELOAD = "reload";

    private static final String FORMAT = "1";
    private static final String VERSION = "version";
    private static final String CHECKPOINT = "checkpoint";
    private static final String SENT = "sent.";
    private static final String KEY = "key.";
    private static final String FORGET = "forget";
    private static final String COMMIT_LSN = "commit_lsn";
    private static final String REMEDY = "Put back the offset as it was, or remove it to have the database begin anew.";

    /** Connect finds an offset by its partition's bytes, so the order of this map must be the one that Debezium's has. */
    static Map<String, String> partition(Settings settings, String database) {
        Map<String, String> partition = new HashMap<>();
        partition.put("server", settings.getString(Settings.PREFIX));
        partition.put("database", database);
        return partition;
    }

    static String keyText(List<String> columns) {
        return columns.stream().map(Sql::identifier).collect(joining(","));
    }

    static Map<String, String> write(
            String sync, Checkpoint checkpoint, Map<Integer, Position> sent, Map<Integer, String> keys) {
        Map<String, String> offset = new HashMap<>();
        offset.put(VERSION, FORMAT);
        offset.put(CHECKPOINT, CheckpointText.write(sync, checkpoint));
        sent.forEach((table, position) -> offset.put(SENT + table, position.toString()));
        keys.forEach((table, key) -> offset.put(KEY + table, key));
        return offset;
    }

    /** Reads one of ours, one of Debezium's, or none. */
    static Offset read(String sync, @Nullable Map<String, ?> stored) {
        Patterns none = new Patterns(List.of());
        if (stored == null) {
            return new Offset(Checkpoint.none(List.of()), Map.of(), Map.of(), null, none);
        }
        try {
            if (stored.containsKey(VERSION) || !stored.containsKey(COMMIT_LSN)) {
                return readOurs(sync, stored);
            }
            if (stored.containsKey(RELOAD) || stored.containsKey(FORGET)) {
                throw new IllegalArgumentException(
                        "Only a checkpoint can have reload or forget. Run the connector from the commit_lsn first.");
            }
            return new Offset(Checkpoint.none(List.of()), Map.of(), Map.of(), startOf(stored), none);
        } catch (IllegalArgumentException | ConfigException e) {
            throw new CdcException(
                    Code.CHECKPOINT_UNREADABLE,
                    "The offset of " + sync + " cannot be used. " + e.getMessage() + " " + REMEDY,
                    e);
        }
    }

    private static Offset readOurs(String sync, Map<String, ?> stored) {
        Object version = stored.get(VERSION);
        if (version != null && !FORMAT.equals(version.toString())) {
            throw new CdcException(
                    Code.CHECKPOINT_UNREADABLE,
                    "The offset of " + sync + " has format " + version + ", and this connector reads formats up to "
                            + FORMAT + ". Upgrade the connector.");
        }
        if (version == null || !(stored.get(CHECKPOINT) instanceof String text)) {
            throw new IllegalArgumentException("It needs a version and a checkpoint, or else a commit_lsn.");
        }
        Map<Integer, Position> sent = new HashMap<>();
        Map<Integer, String> keys = new HashMap<>();
        stored.forEach((field, value) -> {
            if (field.startsWith(SENT)) {
                sent.put(
                        Integer.valueOf(field.substring(SENT.length())),
                        ValueText.parsePosition(String.valueOf(value)));
            } else if (field.startsWith(KEY)) {
                keys.put(Integer.valueOf(field.substring(KEY.length())), String.valueOf(value));
            } else if (!Set.of(VERSION, CHECKPOINT, RELOAD, FORGET).contains(field)) {
                throw new IllegalArgumentException(
                        "It has a field " + field + ". Only reload and forget can be added.");
            }
        });
        Checkpoint checkpoint = CheckpointText.read(sync, text, "the offset of " + sync, REMEDY);
        return new Offset(
                without(checkpoint, Patterns.parse(FORGET, stored.get(FORGET))),
                sent,
                keys,
                null,
                Patterns.parse(RELOAD, stored.get(RELOAD)));
    }

    private static Checkpoint without(Checkpoint checkpoint, Patterns forgotten) {
        Function<DestinationState, String> name =
                state -> state.identity().source().name().toString();
        forgotten
                .unmatched(checkpoint.states().values().stream().map(name).toList())
                .forEach(pattern -> {
                    throw new IllegalArgumentException("It has no table " + pattern + " to forget.");
                });
        Map<String, DestinationState> kept = new HashMap<>(checkpoint.states());
        kept.values().removeIf(state -> forgotten.match(name.apply(state)));
        return checkpoint.withStates(kept);
    }

    /** Null if Debezium had not finished its snapshot. */
    private static @Nullable Lsn startOf(Map<String, ?> stored) {
        Object snapshot = stored.get("snapshot");
        if (snapshot != null
                && !snapshot.toString().equals("false")
                && !String.valueOf(stored.get("snapshot_completed")).equals("true")) {
            return null;
        }
        Lsn commit = Lsn.parse(String.valueOf(stored.get(COMMIT_LSN)));
        Object change = stored.get("change_lsn");
        // It may have stopped inside that transaction, whose sequence values need not rise, so all of it is sent again.
        return change == null || change.equals("NULL") ? commit : commit.previous();
    }
}
