package io.typedcdc.internal.sink;

import io.typedcdc.internal.Names;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.model.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The table of stops. It is apart from the checkpoints, which may be what is damaged, and which a failure must not change. */
final class StopRows {
    static final String TABLE = "typed_cdc_stops";

    private final OwnTable table;

    StopRows(Target target) {
        this.table = new OwnTable(
                target,
                new TableName(target.defaultSchema(), TABLE),
                1,
                "sync nvarchar(" + Names.LONGEST + ")",
                "cause nvarchar(max)");
    }

    OwnTable table() {
        return table;
    }

    void createIfMissing() {
        table.createIfMissing(CheckpointRow.TABLE);
    }

    /** It includes the syncs that stopped before their first commit. */
    List<String> syncs() {
        return table.exists() ? table.selectFirst(1, Map.of(), row -> row.getString(1)) : List.of();
    }

    Optional<Stop> read(String sync) {
        return !table.exists()
                ? Optional.empty()
                : table.select(Map.of("sync", sync), row -> Fields.parse(row.getString(2))).stream()
                        .findFirst()
                        .map(fields -> new Stop(
                                Instant.parse(fields.get("since")),
                                fields.get("code"),
                                fields.get("message"),
                                Boolean.parseBoolean(fields.get("retrying"))));
    }

    /** One that has the same cause as the stored one keeps that one's time. */
    void write(String sync, Stop stop) {
        Optional<Stop> stored = read(sync);
        if (stored.filter(it -> it.message().equals(stop.message()) && it.retrying() == stop.retrying())
                .isPresent()) {
            return;
        }
        String cause = new Fields()
                .put("since", stop.since().toString())
                .put("code", stop.code())
                .put("message", stop.message())
                .put("retrying", stop.retrying())
                .toString();
        if (stored.isPresent()) {
            table.update(Map.of("cause", cause), Map.of("sync", sync));
        } else {
            table.insert(List.of(List.of(sync, cause)));
        }
    }

    void remove(String sync) {
        table.delete(List.of(List.of(sync)));
    }
}
