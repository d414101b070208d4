package io.typedcdc.internal.drift;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.DriftFinding;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.JdbcValues;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.SqlServerCatalog;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.script.WrapperFunction;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a {@link SourceSchema} in at most six round trips, whatever the number of tables. */
public final class SchemaReader {
    private static final String DATABASE = """
            SELECT d.is_cdc_enabled, CAST(COLLATIONPROPERTY(d.collation_name, 'CodePage') AS int),
                   HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'UNMASK')
            FROM sys.databases d WHERE d.name = DB_NAME();
            """;
    private static final String INSTANCES = """
            SELECT c.object_id, c.column_name, c.column_id, c.column_ordinal
            FROM cdc.captured_columns c JOIN cdc.change_tables t ON t.object_id = c.object_id
            WHERE t.source_object_id IN (%1$s) ORDER BY c.object_id, c.column_ordinal;
            SELECT c.object_id, c.column_name
            FROM cdc.index_columns c JOIN cdc.change_tables t ON t.object_id = c.object_id
            WHERE t.source_object_id IN (%1$s) ORDER BY c.object_id, c.index_ordinal;
            SELECT h.object_id, h.ddl_command, h.ddl_time
            FROM cdc.ddl_history h JOIN cdc.change_tables t ON t.object_id = h.object_id
            WHERE t.source_object_id IN (%1$s) ORDER BY h.object_id, h.ddl_lsn;
            SELECT t.object_id, CASE
                WHEN s.is_tracked_by_cdc = 0 THEN 'HALF_ENABLED'
                WHEN NOT EXISTS (SELECT 1 FROM sys.columns c WHERE c.object_id = t.object_id) THEN 'HIDDEN'
                WHEN m.column_id IS NULL THEN 'NO_COMMAND_ID'
                WHEN k.column_id IS NULL THEN 'OLD_INDEX' ELSE 'SOUND' END
            FROM cdc.change_tables t JOIN sys.tables s ON s.object_id = t.source_object_id
            LEFT JOIN sys.columns m ON m.object_id = t.object_id AND m.name = N'__$command_id'
            LEFT JOIN sys.index_columns k ON k.object_id = t.object_id AND k.column_id = m.column_id AND k.key_ordinal = 2
            WHERE t.source_object_id IN (%1$s);
            """;
    private static final String HEADINGS = """
            SELECT t.object_id, t.capture_instance, t.source_object_id,
                   t.supports_net_changes, t.role_name, t.index_name, t.filegroup_name, t.partition_switch
            FROM cdc.change_tables t ORDER BY t.create_date, t.object_id;
            """;

    private record Database(boolean cdcEnabled, int codePage, boolean seesMasks) {}

    private SchemaReader() {}

    /** Tables alone, which needs no right on the CDC tables. */
    public static SourceSchema tables(Db db, List<TableName> names) {
        return read(db, names, false, null);
    }

    /** Tables and capture instances. */
    public static SourceSchema captured(Db db, List<TableName> names) {
        return read(db, names, true, null);
    }

    public static SourceSchema withWrappers(Db db, List<TableSpec> specs) {
        return read(
                db,
                specs.stream().map(TableSpec::table).toList(),
                true,
                specs.stream()
                        .flatMap(spec -> WrapperFunction.of(spec).stream())
                        .map(WrapperFunction::name)
                        .toList());
    }

    private static SourceSchema read(
            Db db, List<TableName> names, boolean withInstances, @Nullable List<TableName> wrappers) {
        Database database = database(db);
        Map<TableName, Integer> found = SqlServerCatalog.find(db, names);

        Map<TableName, CatalogTable> tables = SqlServerCatalog.describe(db, found);
        Map<Integer, CatalogTable> byId = new TreeMap<>();
        tables.forEach((name, table) -> byId.put(requireNonNull(found.get(name)), table));
        return new SourceSchema(
                database.cdcEnabled(),
                database.codePage(),
                database.seesMasks(),
                tables,
                withInstances && database.cdcEnabled() ? instances(db, byId) : List.of(),
                wrappers == null ? null : SqlServerCatalog.definitions(db, SqlServerCatalog.find(db, wrappers)));
    }

    /** Whether the login would read masks for values. */
    public static boolean seesMasks(Db db) {
        return database(db).seesMasks();
    }

    private static Database database(Db db) {
        return db.list(
                        "describe the source database",
                        DATABASE,
                        row -> new Database(row.getBoolean(1), row.getInt(2), row.getInt(3) == 0))
                .get(0);
    }

    /** The CDC metadata need not spell a column in the table's case. */
    private static String spelling(Optional<CatalogTable> table, String column) {
        return table.flatMap(it -> it.column(column)).map(CatalogColumn::name).orElse(column);
    }

    private static List<InstanceSchema> instances(Db db, Map<Integer, CatalogTable> tables) {
        String sql = INSTANCES.formatted(SqlServerCatalog.idList(tables.keySet())) + HEADINGS;
        try (Results results = db.query("read the CDC metadata", sql)) {
            Function<Integer, List<InstanceSchema.Captured>> columns = SqlServerCatalog.byObject(
                    results, row -> new InstanceSchema.Captured(row.getString(2), row.getInt(3), row.getInt(4)));
            Function<Integer, List<String>> keys = SqlServerCatalog.byObject(results, row -> row.getString(2));
            Function<Integer, List<DriftFinding.Ddl>> history = SqlServerCatalog.byObject(
                    results,
                    row -> new DriftFinding.Ddl(
                            Objects.requireNonNullElse(row.getString(2), "")
                                    .strip()
                                    .replaceAll("\\s+", " "),
                            Optional.ofNullable(JdbcValues.time(row, 3))));
            Function<Integer, List<InstanceSchema.Condition>> conditions =
                    SqlServerCatalog.byObject(results, row -> InstanceSchema.Condition.valueOf(row.getString(2)));
            return results.list(row -> {
                int id = row.getInt(1);
                String name = row.getString(2);
                Optional<CatalogTable> table = Optional.ofNullable(tables.get(row.getInt(3)));
                return new InstanceSchema(
                        name,
                        table.map(CatalogTable::name).orElse(null),
                        id,
                        new InstanceSchema.Options(
                                row.getBoolean(4),
                                row.getString(5),
                                row.getString(6),
                                row.getString(7),
                                row.getBoolean(8)),
                        keys.apply(id).stream()
                                .map(column -> spelling(table, column))
                                .toList(),
                        columns.apply(id),
                        conditions.apply(id).stream().findFirst().orElse(InstanceSchema.Condition.HIDDEN),
                        history.apply(id));
            });
        } catch (DatabaseException e) {
            throw withGrant(e);
        }
    }

    /** Adds the remedy to a failure to read the CDC tables, if it is for want of a right. */
    public static CdcException withGrant(DatabaseException e) {
        return e.code() != Code.ACCESS_DENIED
                ? e
                : new CdcException(e.code(), e.getMessage() + " Run: GRANT SELECT ON SCHEMA::cdc TO <user>;", e);
    }
}
