package io.typedcdc.internal.dialect;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.JdbcValues;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What databases that follow standard SQL and JDBC have in common. */
public abstract class StandardDialect implements Dialect {

    /** The type for text, binary and the times that standard SQL may not hold exactly. */
    protected abstract String vendorTypeFor(SqlType source);

    @Override
    public String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public String defaultSchema(Db db) {
        String schema = db.call(
                "find the target's default schema", () -> db.connection().getSchema());
        if (schema == null) {
            throw new CdcException(
                    Code.TARGET_UNSUITABLE,
                    "The target connection has no current schema. Create it, or correct the search path.");
        }
        return schema;
    }

    @Override
    public Set<String> schemasWith(Db db, String table) {
        return Set.copyOf(db.list(
                "look for " + table,
                "SELECT table_schema FROM information_schema.tables WHERE table_name = ?",
                row -> row.getString(1),
                table));
    }

    @Override
    public Set<TableName> ownTables(Db db) {
        return Set.copyOf(db.list(
                "look for typed-cdc's tables",
                "SELECT table_schema, table_name FROM information_schema.tables WHERE table_name LIKE 'typed_cdc_%'",
                row -> new TableName(row.getString(1), row.getString(2))));
    }

    @Override
    public String user(Db db) {
        return db.list("find the target's user", "SELECT CURRENT_USER", row -> row.getString(1))
                .get(0);
    }

    @Override
    public void createSchemaIfMissing(Db db, String schema) {
        // CREATE SCHEMA IF NOT EXISTS asks for the right even where the schema exists.
        if (db.list(
                        "find schema " + schema,
                        "SELECT 1 FROM information_schema.schemata WHERE schema_name = ?",
                        row -> true,
                        schema)
                .isEmpty()) {
            db.execute("create schema " + schema, "CREATE SCHEMA " + quote(schema));
        }
    }

    @Override
    public String typeFor(CatalogColumn source) {
        SqlType type = source.type();
        return switch (type.kind()) {
            case BIT -> "boolean";
            case TINYINT, SMALLINT -> "smallint";
            case INT -> "integer";
            case BIGINT -> "bigint";
            case DECIMAL, NUMERIC -> "numeric(" + type.size() + "," + type.scale() + ")";
            case SMALLMONEY -> "numeric(10,4)";
            case MONEY -> "numeric(19,4)";
            case REAL -> "real";
            case FLOAT -> "double precision";
            case UNIQUEIDENTIFIER -> "uuid";
            case DATE -> "date";
            case SMALLDATETIME -> "timestamp(0)";
            case DATETIME -> "timestamp(3)";
            default -> vendorTypeFor(type);
        };
    }

    @Override
    public String createWorkTable(TableName table, TableLayout original, List<CatalogColumn> flags) {
        String flagColumns = flags.stream()
                .map(flag -> ", CAST(0 AS smallint) AS " + quote(flag.name()))
                .collect(joining());
        return "CREATE TABLE " + quote(table) + " AS SELECT "
                + original.columns().stream().map(this::workColumn).collect(joining(", ")) + flagColumns
                + " FROM "
                + quote(original.name()) + " WHERE 1 = 0; "
                + original.keyColumns().stream()
                        .map(key -> "ALTER TABLE " + quote(table) + " ALTER COLUMN " + quote(key.name())
                                + " SET NOT NULL; ")
                        .collect(joining())
                + "ALTER TABLE " + quote(table) + " ADD PRIMARY KEY (" + names("", original.keyColumns()) + ")";
    }

    /** Selects a column for a work table, which must take NULL in it. */
    protected String workColumn(CatalogColumn column) {
        return quote(column.name());
    }

    @Override
    public String placeholder(CatalogColumn column, @Nullable Object value) {
        int digits = column.type().scale();
        return switch (column.type().family()) {
            case GUID -> "CAST(? AS uuid)";
            case DATE -> "CAST(? AS date)";
            case TIME -> "CAST(? AS time(" + digits + "))";
            case DATETIME -> "CAST(? AS timestamp(" + digits + "))";
            case DATETIMEOFFSET -> "CAST(? AS timestamp(" + digits + ") with time zone)";
            default -> "?";
        };
    }

    @Override
    public void bind(PreparedStatement statement, int index, CatalogColumn column, @Nullable Object value)
            throws SQLException {
        JdbcValues.bind(statement, index, column.type().family(), value, PreparedStatement::setString);
    }

    @Override
    public Selection select(List<CatalogColumn> columns) {
        return new Selection(columns.stream().map(this::selected).collect(joining(", ")), row -> {
            @Nullable Object[] values = new Object[columns.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = JdbcValues.read(row, i + 1, columns.get(i).type().family());
            }
            return values;
        });
    }

    protected String selected(CatalogColumn column) {
        return "t." + quote(column.name());
    }

    @Override
    public String insertInto(TableLayout table) {
        return Dialect.super.insertInto(table) + (table.hasIdentity() ? " OVERRIDING SYSTEM VALUE" : "");
    }

    @Override
    public String updateFrom(TableLayout table, TableName work, String condition) {
        List<CatalogColumn> columns = table.updatableColumns();
        String assignments = "(" + names("", columns) + ") = (SELECT " + names("w.", columns) + " FROM " + quote(work)
                + " w WHERE " + sameKey(table, "w", "t") + ")";
        return update(table.name(), "t", assignments, hasRowIn(table, work, condition));
    }
}
