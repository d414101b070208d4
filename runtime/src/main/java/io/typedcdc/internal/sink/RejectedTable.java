package io.typedcdc.internal.sink;

import io.typedcdc.Position;
import io.typedcdc.RejectedChange;
import io.typedcdc.internal.Names;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.engine.ReloadRequest;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.value.ValueText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A sync's rows in the table of changes that were set aside. */
public final class RejectedTable {
    static final String TABLE = "typed_cdc_rejected";
    static final String RETRY = "retry ";
    static final String DISCARD = "discard ";

    private static final String OPEN = "open";
    private static final String SETTLED = "settled";

    /**
     * What the sync keeps in memory of an entry that is open.
     *
     * @param destination the id of its state
     * @param key empty if no later change can be told to be of the same row
     */
    record Open(String id, String destination, String key, Position position) {}

    /** A whole row of the table. */
    record Entry(Open head, String label, String table, String reason, Instant at, Fields values, boolean settled) {
        Entry asSettled() {
            return new Entry(head, label, table, reason, at, values, true);
        }
    }

    private final OwnTable table;
    private final TableName name;
    private final String sync;

    RejectedTable(Target target, String sync) {
        this.sync = sync;
        this.name = new TableName(target.defaultSchema(), TABLE);
        this.table = new OwnTable(
                target,
                name,
                2,
                "sync nvarchar(" + Names.LONGEST + ")",
                "id nvarchar(36)",
                "destination_id nvarchar(max)",
                "row_key nvarchar(max)",
                "change_position nvarchar(80)",
                "destination nvarchar(max)",
                "source_table nvarchar(max)",
                "reason nvarchar(max)",
                "rejected_at nvarchar(40)",
                "row_values nvarchar(max)",
                "state nvarchar(10)");
    }

    /** All entries of a sync that need not run in this process, in the order of their changes. It creates nothing. */
    public static List<RejectedChange> list(Db db, String sync) {
        Target target = new Target(db, HomeSchema.of(db, sync).schema());
        RejectedTable rows = new RejectedTable(target, sync);
        if (!rows.exists()) {
            Checkpoints.requireVisible(target, sync);
        }
        return !rows.exists()
                ? List.of()
                : rows.table.select(Map.of("sync", sync), RejectedTable::entry).stream()
                        .map(it -> new RejectedChange(
                                it.head.id,
                                it.label,
                                it.table,
                                it.head.key,
                                it.head.position,
                                it.reason,
                                StoredValues.shown(it.values),
                                it.at,
                                it.settled,
                                !it.settled && StoredValues.areWhole(it.values)))
                        .sorted(Comparator.comparing(RejectedChange::position).thenComparing(RejectedChange::key))
                        .toList();
    }

    /** Stores a request for each of these entries. */
    public static void request(Db db, String sync, boolean retry, List<String> ids) {
        new RequestRows(new Target(db, HomeSchema.of(db, sync).schema()), sync)
                .add(ids.stream()
                        .map(id -> new ReloadRequest(UUID.randomUUID().toString(), (retry ? RETRY : DISCARD) + id))
                        .toList());
    }

    boolean exists() {
        return table.exists();
    }

    void createIfMissing() {
        table.createIfMissing(CheckpointRow.TABLE);
    }

    List<Open> readOpen() {
        return table.selectFirst(5, Map.of("sync", sync, "state", OPEN), RejectedTable::head);
    }

    Optional<Entry> read(String id) {
        return table.select(Map.of("sync", sync, "id", id), RejectedTable::entry).stream()
                .findFirst();
    }

    void insert(Collection<Entry> entries) {

        if (!entries.isEmpty()) {
            try {
                table.insert(entries.stream()
                        .map(it -> List.<Object>of(
                                sync,
                                it.head.id,
                                it.head.destination,
                                it.head.key,
                                it.head.position.toString(),
                                it.label,
                                it.table,
                                it.reason,
                                it.at.toString(),
                                it.values.toString(),
                                it.settled ? SETTLED : OPEN))
                        .toList());
            } catch (DatabaseException e) {
                throw e.redacted("write to " + name);
            }
        }
    }

    void markSettled(String id) {
        table.update(Map.of("state", SETTLED), Map.of("sync", sync, "id", id));
    }

    void delete(Collection<String> ids) {
        table.delete(ids.stream().map(id -> List.<Object>of(sync, id)).toList());
    }

    private static Open head(ResultSet row) throws SQLException {
        return new Open(
                row.getString(2), row.getString(3), row.getString(4), ValueText.parsePosition(row.getString(5)));
    }

    private static Entry entry(ResultSet row) throws SQLException {
        return new Entry(
                head(row),
                row.getString(6),
                row.getString(7),
                row.getString(8),
                Instant.parse(row.getString(9)),
                Fields.parse(row.getString(10)),
                row.getString(11).equals(SETTLED));
    }
}
