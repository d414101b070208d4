package io.typedcdc.internal.source;

import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import io.typedcdc.internal.drift.SourceSettings;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import java.util.List;
import java.util.Optional;

/** How far capture has got in a whole database, whoever reads it. */
public record CaptureState(Poll poll, List<Instance> instances) {
    private static final String INSTANCES =
            "SELECT " + CaptureInstance.COLUMNS + ", s.name, o.name FROM cdc.change_tables t"
                    + " JOIN sys.tables o ON o.object_id = t.source_object_id JOIN sys.schemas s ON s.schema_id = o.schema_id"
                    + " ORDER BY s.name, o.name, t.create_date, t.object_id";

    /** A capture instance with the name of its table. */
    public record Instance(TableName table, CaptureInstance capture) {}

    /** Empty if CDC is not enabled. */
    public static Optional<CaptureState> read(Db db) {
        List<Instance> instances;
        try {
            instances = db.list(
                    "list the capture instances",
                    INSTANCES,
                    row -> new Instance(new TableName(row.getString(7), row.getString(8)), CaptureInstance.read(row)));
        } catch (DatabaseException e) {
            if (e.code() == Code.NOT_INSTALLED) {
                return Optional.empty();
            }
            throw e;
        }
        return Optional.of(new CaptureState(Poll.read(db, List.of(), Lsn.ZERO, SourceSettings.read(db)), instances));
    }

    /** Whether the table is one of this database's. Another database can have the same object ids, but not the same instances. */
    public boolean has(TableIdentity table) {
        return instances.stream()
                .anyMatch(it -> table.instances().contains(it.capture().identity()));
    }

    /** Whether the table, or one that has taken its name, has an instance that this login may see. */
    public boolean captures(TableIdentity table) {
        return instances.stream()
                .anyMatch(it -> isOf(it.capture(), table) || it.table().equals(table.name()));
    }

    /** Whether cleanup or the drop of an instance has taken changes of one of this database's tables. */
    public boolean lacksChangesAfter(Lsn processed, TableIdentity table) {
        // Without a floor that this login may see, nothing is known.
        return instances.stream()
                .map(Instance::capture)
                .filter(it -> isOf(it, table))
                .allMatch(it -> it.floor() != null && it.floor().isAfter(processed.next()));
    }

    private static boolean isOf(CaptureInstance instance, TableIdentity table) {
        return instance.tableId() == table.objectId() || table.instances().contains(instance.identity());
    }
}
