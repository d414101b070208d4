package io.typedcdc.internal.sink;

import io.typedcdc.Lsn;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Overlap;
import io.typedcdc.internal.source.TableIdentity;
import io.typedcdc.internal.source.TableScan;
import java.time.LocalDateTime;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A destination's state as checkpoint format 2 stores it. */
final class StateFormat {
    private StateFormat() {}

    static String write(DestinationState state) {
        return fieldsOf(state).toString();
    }

    static Fields fieldsOf(DestinationState state) {
        TableIdentity source = state.identity().source();
        Fields fields = new Fields()
                .put("entity", state.identity().entity())
                .put("source.schema", source.name().schema())
                .put("source.table", source.name().name())
                .put("source.objectId", source.objectId())
                .putList("source.instance", new TreeSet<>(source.instances()))
                .put("source.scanOrder", source.scanOrder())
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
                new TableIdentity(
                        new TableName(fields.get("source.schema"), fields.get("source.table")),
                        Integer.parseInt(fields.get("source.objectId")),
                        Set.copyOf(fields.list("source.instance")),
                        fields.get("source.scanOrder")),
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

    private static @Nullable Overlap overlap(Fields fields) {
        return fields.has("overlap.captured")
                ? new Overlap(
                        Lsn.parse(fields.get("overlap.captured")),
                        LocalDateTime.parse(fields.get("overlap.clock")),
                        fields.time("overlap.setBackFrom"))
                : null;
    }
}
