package io.typedcdc.internal.sink;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.typedcdc.Lsn;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Overlap;
import io.typedcdc.internal.source.TableIdentity;
import io.typedcdc.internal.source.TableScan;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A destination's state as checkpoint format 2 stores it. */
final class StateFormat {
    private StateFormat() {}

    static String write(DestinationState state) {
        return fieldsOf(state).toString();
    }

    static Fields fieldsOf(DestinationState state) {
        Fields fields = new Fields()
                .put("entity", state.identity().entity())
                .putAll("source", fieldsOf(state.identity().source()))
                .put("loading", state.isLoading())
                .put("reloadRequested", state.reloadRequested())
                .put("absent", state.absent());
        Identity.Table target = state.identity().target();
        if (target != null) {
            fields.put("target.schema", target.name().schema())
                    .put("target.table", target.name().name())
                    .put("target.content", target.content())
                    .put("target.objectId", target.objectId())
                    .put("target.checkpointId", target.checkpointId())
                    .putAll("definition", Fields.parse(target.definition()));
        }
        if (state.position() != null) {
            fields.put("position.lsn", state.position().lsn())
                    .put("position.time", state.position().time());
        }
        if (state.phase() instanceof DestinationState.Loading loading) {
            fields.putList("loadKey", loading.place().after())
                    .putList("loadEnd", loading.place().end())
                    .put("loadRows", loading.rows() > 0 ? loading.rows() : null)
                    .put("loadFollowed", loading.followed() ? true : null);
        } else if (state.phase() instanceof DestinationState.Streaming streaming && streaming.overlap() != null) {
            fields.put("overlap.captured", streaming.overlap().captured())
                    .put("overlap.clock", streaming.overlap().clock())
                    .put("overlap.setBackFrom", streaming.overlap().setBackFrom());
        }
        if (state.holding() != null) {
            fields.put("holding.workTable", state.holding().workTable())
                    .put("holding.replacing", state.holding().replacing());
        }
        return fields;
    }

    static Fields fieldsOf(TableIdentity source) {
        return new Fields()
                .put("schema", source.name().schema())
                .put("table", source.name().name())
                .put("objectId", source.objectId())
                .putList("instance", new TreeSet<>(source.instances()))
                .put("scanOrder", source.scanOrder())
                .put("types", write(source.columnTypes()));
    }

    static TableIdentity sourceOf(Fields fields) {
        return new TableIdentity(
                new TableName(fields.get("schema"), fields.get("table")),
                Integer.parseInt(fields.get("objectId")),
                Set.copyOf(fields.list("instance")),
                fields.get("scanOrder"),
                columnTypes(fields.get("types", "")));
    }

    /** @throws IllegalArgumentException if the text is damaged */
    static DestinationState read(String text) {
        return read(Fields.parse(text));
    }

    static DestinationState read(Fields fields) {
        return new DestinationState(
                identity(fields),
                fields.has("position.lsn")
                        ? new Bookmark(Lsn.parse(fields.get("position.lsn")), fields.time("position.time"))
                        : null,
                Boolean.parseBoolean(fields.get("loading"))
                        ? new DestinationState.Loading(
                                new TableScan.Place(fields.list("loadKey"), fields.list("loadEnd")),
                                Long.parseLong(fields.get("loadRows", "0")),
                                Boolean.parseBoolean(fields.get("loadFollowed", "")))
                        : new DestinationState.Streaming(overlap(fields)),
                fields.has("holding.workTable")
                        ? new DestinationState.Holding(
                                fields.get("holding.workTable"), Boolean.parseBoolean(fields.get("holding.replacing")))
                        : null,
                Boolean.parseBoolean(fields.get("reloadRequested")),
                Boolean.parseBoolean(fields.get("absent")));
    }

    private static Identity identity(Fields fields) {
        return new Identity(
                sourceOf(fields.part("source")),
                fields.get("entity"),
                fields.has("target.table")
                        ? new Identity.Table(
                                new TableName(fields.get("target.schema"), fields.get("target.table")),
                                fields.get("target.content"),
                                Long.parseLong(fields.get("target.objectId")),
                                Long.parseLong(fields.get("target.checkpointId")),
                                fields.part("definition").toString())
                        : null);
    }

    /** As in {@code 1 int;2 varchar(50)}. */
    private static @Nullable String write(Map<Integer, SqlType> columnTypes) {
        return columnTypes.isEmpty()
                ? null
                : new TreeMap<>(columnTypes)
                        .entrySet().stream()
                                .map(column -> column.getKey() + " " + column.getValue())
                                .collect(joining(";"));
    }

    private static Map<Integer, SqlType> columnTypes(String text) {
        return text.isEmpty()
                ? Map.of()
                : Stream.of(text.split(";", -1))
                        .map(column -> column.split(" ", 2))
                        .collect(toMap(
                                parts -> Integer.valueOf(parts[0]), parts -> SqlType.parse(parts[parts.length - 1])));
    }

    private static @Nullable Overlap overlap(Fields fields) {
        return fields.has("overlap.captured")
                ? new Overlap(
                        Lsn.parse(fields.get("overlap.captured")),
                        LocalDateTime.parse(fields.get("overlap.clock")),
                        fields.time("overlap.setBackFrom"))
                : null;
    }
}
