package io.typedcdc.internal.source;

import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lists a source's tables and capture instances, with one query each. */
public final class TableList {
    private static final String TABLES = """
            SELECT s.name, t.name, t.object_id, t.is_tracked_by_cdc
            FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id
            WHERE t.is_ms_shipped = 0 AND s.name <> N'cdc';
            """;
    private static final String INSTANCES = "SELECT " + CaptureInstance.STORED_COLUMNS
            + ", s.name, o.name FROM cdc.change_tables t JOIN sys.tables o ON o.object_id = t.source_object_id"
            + " JOIN sys.schemas s ON s.schema_id = o.schema_id;";

    public record Table(TableName name, int objectId, boolean captured) {}

    private TableList() {}

    /** The user's tables that the login may see, by name. */
    public static List<Table> tables(Db db) {
        List<Table> tables = new ArrayList<>(db.list(
                "list the tables",
                TABLES,
                row -> new Table(new TableName(row.getString(1), row.getString(2)), row.getInt(3), row.getBoolean(4))));
        tables.sort(Comparator.comparing(table -> table.name().quoted()));
        return tables;
    }

    /** Each with the table that it captures. None if CDC is off. */
    public static Map<CaptureInstance, TableName> instances(Db db) {
        Map<CaptureInstance, TableName> instances = new HashMap<>();
        try {
            db.list(
                            "list the captured tables",
                            INSTANCES,
                            row -> Map.entry(
                                    CaptureInstance.read(row), new TableName(row.getString(7), row.getString(8))))
                    .forEach(entry -> instances.put(entry.getKey(), entry.getValue()));
        } catch (DatabaseException e) {
            if (e.code() != Code.NOT_INSTALLED) {
                throw SchemaReader.withGrant(e);
            }
        }
        return instances;
    }
}
