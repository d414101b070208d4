package io.typedcdc.internal.dialect.sqlserver;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.dialect.BulkWriter;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.JdbcValues;
import io.typedcdc.internal.jdbc.SelectList;
import io.typedcdc.internal.jdbc.SqlServerCatalog;
import io.typedcdc.internal.jdbc.SqlServerValues;
import io.typedcdc.internal.model.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

public final class SqlServerDialect implements Dialect {

    private static final int LONGEST_NAME = 128;

    private static final int MOST_STAMPS = 1024;

    private static final String TRACKED = """
            SELECT s.name, t.name, @@SERVERNAME, DB_NAME(), t.object_id, t.create_date
              FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id WHERE t.is_tracked_by_cdc = 1
            """;

    /** The date moves with each ALTER TABLE, and with each index that is created or altered. */
    private static final String STAMPS = """
            SELECT v.n, t.object_id, t.modify_date,
                   (SELECT COUNT(*) FROM sys.triggers g WHERE g.parent_id = t.object_id AND g.is_disabled = 0),
                   (SELECT SUM(CAST(f.object_id AS bigint)) FROM sys.foreign_keys f
                     WHERE f.referenced_object_id = t.object_id AND f.is_disabled = 0)
              FROM (VALUES %s) v (n, id) JOIN sys.tables t ON t.object_id = v.id
            """;

    @Override
    public String product() {
        return SqlServer.PRODUCT;
    }

    @Override
    public boolean isSqlServer() {
        return true;
    }

    @Override
    public String quote(String name) {
        return Sql.identifier(name);
    }

    @Override
    public Object text(String text) {
        return new SqlServerValues.Unicode(text);
    }

    @Override
    public String defaultSchema(Db db) {
        return "dbo";
    }

    @Override
    public Comparator<String> nameOrder() {
        return String.CASE_INSENSITIVE_ORDER;
    }

    @Override
    public String literal(String text) {
        return Sql.literal(text);
    }

    @Override
    public Set<String> schemasWith(Db db, String table) {
        return Set.copyOf(db.list(
                "look for " + table,
                "SELECT s.name FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id WHERE t.name = ?",
                row -> row.getString(1),
                text(table)));
    }

    @Override
    public Set<TableName> ownTables(Db db) {
        return Set.copyOf(db.list(
                "look for typed-cdc's tables",
                "SELECT s.name, t.name FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id WHERE t.name LIKE N'typed_cdc_%'",
                row -> new TableName(row.getString(1), row.getString(2))));
    }

    @Override
    public Map<TableName, Stamp> stamps(Db db, List<TableName> tables) {
        Map<TableName, Stamp> stamps = new HashMap<>();
        for (int first = 0; first < tables.size(); first += MOST_STAMPS) {
            List<TableName> some = tables.subList(first, Math.min(tables.size(), first + MOST_STAMPS));
            // Filled up to a power of two, so that there are few texts to compile.
            int size = Integer.highestOneBit(2 * some.size() - 1);
            db.list(
                            "check the target's tables",
                            STAMPS.formatted(IntStream.range(0, size)
                                    .mapToObj(i -> "(" + i + ", OBJECT_ID(?))")
                                    .collect(joining(", "))),
                            row -> Map.entry(
                                    some.get(row.getInt(1)),
                                    new Stamp(
                                            row.getInt(2),
                                            JdbcValues.time(row, 3) + " " + row.getInt(4) + " " + row.getLong(5))),
                            IntStream.range(0, size)
                                    .mapToObj(i -> text(i < some.size() ? quote(some.get(i)) : ""))
                                    .toArray())
                    .forEach(entry -> stamps.put(entry.getKey(), entry.getValue()));
        }
        return stamps;
    }

    @Override
    public Set<TableName> writable(Db db, List<TableLayout> tables) {
        String rows = IntStream.range(0, tables.size())
                .mapToObj(i -> "(" + i + ", " + literal(quote(tables.get(i).name())) + ", "
                        + (tables.get(i).hasIdentity() ? "'ALTER')" : "'INSERT')"))
                .collect(joining(", "));
        return Set.copyOf(db.list(
                "check the rights on the target's tables",
                Stream.of("'SELECT'", "'INSERT'", "'UPDATE'", "'DELETE'", "v.further")
                        .map(right -> "HAS_PERMS_BY_NAME(v.name, 'OBJECT', " + right + ") = 1")
                        .collect(joining(
                                " AND ", "SELECT v.n FROM (VALUES " + rows + ") v (n, name, further) WHERE ", "")),
                row -> tables.get(row.getInt(1)).name()));
    }

    @Override
    public void prepareSession(Db db) {
        SqlServer.prepare(db, "");
    }

    @Override
    public void resetSession(Db db) {
        db.execute("set up the target's session", SqlServer.USUAL_SETTINGS);
    }

    /** With its depth: after a BEGIN TRANSACTION that was never ended, a commit would commit nothing. */
    @Override
    public String transactionId(Db db) {
        return db.list(
                        "check the transaction",
                        "SELECT CURRENT_TRANSACTION_ID(), @@TRANCOUNT",
                        row -> row.getLong(1) + "/" + row.getInt(2))
                .get(0);
    }

    @Override
    public boolean holdsName(String name) {
        return name.length() <= LONGEST_NAME;
    }

    @Override
    public Map<TableName, CatalogTable> describeAll(Db db, List<TableName> tables) {
        return SqlServerCatalog.describe(db, tables);
    }

    @Override
    public String alterColumn(TableName table, CatalogColumn column, CatalogColumn like, boolean nullable) {
        return "ALTER TABLE " + quote(table) + " ALTER COLUMN " + quote(column.name()) + " " + typeFor(like)
                + (nullable ? " NULL" : " NOT NULL");
    }

    @Override
    public List<TableName> sharedWith(Db source, Db target, List<TableName> tables) {
        Map<TableName, String> tracked = tracked(target);
        if (tables.stream().noneMatch(tracked::containsKey)) {
            return List.of();
        }
        tracked.entrySet().retainAll(tracked(source).entrySet());
        return tables.stream().filter(tracked::containsKey).toList();
    }

    /** The tables that a database captures, each with what tells it from a copy. */
    private static Map<TableName, String> tracked(Db db) {
        Map<TableName, String> tables = new HashMap<>();
        db.list(
                        "list the captured tables",
                        TRACKED,
                        row -> Map.entry(
                                new TableName(row.getString(1), row.getString(2)),
                                row.getString(3) + "/" + row.getString(4) + "/" + row.getInt(5) + "/"
                                        + JdbcValues.time(row, 6)))
                .forEach(entry -> tables.put(entry.getKey(), entry.getValue()));
        return tables;
    }

    @Override
    public String grantCreate(String schema, String quotedUser) {
        return "GRANT CREATE TABLE TO " + quotedUser + "; GRANT ALTER, SELECT, INSERT, UPDATE, DELETE ON SCHEMA::"
                + quote(schema) + " TO " + quotedUser + ";";
    }

    @Override
    public String user(Db db) {
        return db.list("find the target's user", "SELECT USER_NAME()", row -> row.getString(1))
                .get(0);
    }

    @Override
    public Optional<String> mergesKeys(Db db, TableName table, CatalogColumn column, CatalogColumn source) {
        Collation mine = column.collation();
        Collation theirs = source.collation();
        if (mine == null || theirs == null) {
            return Optional.empty();
        }
        if (!mine.distinguishesAllOf(theirs)) {
            return Optional.of("its collation is " + mine.name() + ". Give it the source's, " + theirs.name());
        }
        // A SQL collation has other rules for nvarchar than for varchar: there 'ss' equals the German sharp s.
        String name = mine.name().toUpperCase(Locale.ROOT);
        return name.startsWith("SQL_")
                        && !name.contains("_BIN")
                        && source.type().isCodePageText()
                        && !column.type().isCodePageText()
                ? Optional.of(mine.name() + " compares Unicode text by other rules. Make it " + source.type())
                : Optional.empty();
    }

    @Override
    public boolean nullsCollide() {
        return true;
    }

    @Override
    public void createSchemaIfMissing(Db db, String schema) {
        db.execute("create schema " + schema, Sql.createSchemaIfMissing(schema));
    }

    @Override
    public String typeFor(CatalogColumn source) {
        return source.type().stored() + collate(source);
    }

    static String collate(CatalogColumn column) {
        return column.collation() == null
                ? ""
                : " COLLATE " + column.collation().name();
    }

    @Override
    public String createWorkTable(TableName table, TableLayout original, List<CatalogColumn> flags) {
        List<CatalogColumn> key = original.keyColumns();
        List<CatalogColumn> columns = Stream.concat(
                        original.columns().stream().map(column -> column.copyAs(column.name(), !key.contains(column))),
                        flags.stream())
                .toList();
        return createTable(table, columns, key);
    }

    @Override
    public String placeholder(CatalogColumn column, @Nullable Object value) {
        return SqlServerValues.placeholder(column.type(), value);
    }

    @Override
    public String keyPlaceholder(CatalogColumn column, @Nullable Object value) {
        return SqlServerValues.keyPlaceholder(column, value);
    }

    @Override
    public void bind(PreparedStatement statement, int index, CatalogColumn column, @Nullable Object value)
            throws SQLException {
        SqlServerValues.bind(statement, index, column.type().family(), value);
    }

    @Override
    public Selection select(List<CatalogColumn> columns) {
        SelectList list = new SelectList("t", columns);
        return new Selection(list.sql(), row -> list.read(row, 1));
    }

    @Override
    public int inserting(Db db, TableLayout table, IntSupplier inserts) {
        if (!table.hasIdentity()) {
            return inserts.getAsInt();
        }
        String what = "supply identity values to " + table.name() + ", which needs ALTER on it";
        String setting = "SET IDENTITY_INSERT " + quote(table.name());
        db.execute(what, setting + " ON;");
        // A rollback does not undo the setting, and a session can have it on for one table only.
        Undo undo = () -> db.execute(what, setting + " OFF;");
        try (undo) {
            return inserts.getAsInt();
        }
    }

    private interface Undo extends AutoCloseable {
        @Override
        void close();
    }

    /** Of the 2,100, the driver needs a few for itself. */
    @Override
    public int mostParameters() {
        return 2090;
    }

    @Override
    public Optional<BulkWriter> bulkWriter(TableLayout table) {
        return table.hasVariant() ? Optional.empty() : Optional.of(new SqlServerBulkWriter(this, table));
    }

    @Override
    public Optional<Db.Binder> rowByRow() {
        return Optional.of(statement -> {});
    }

    @Override
    public String delete(TableLayout table, String alias, String condition) {
        return "DELETE " + alias + " FROM " + quote(table.name()) + " " + alias + " WHERE " + condition;
    }

    @Override
    public String update(TableName table, String alias, String assignments, String condition) {
        return "UPDATE " + alias + " SET " + assignments + " FROM " + quote(table) + " " + alias + " WHERE "
                + condition;
    }

    @Override
    public String updateFrom(TableLayout table, TableName work, String condition) {
        return "UPDATE t SET " + assignments(table, "w") + " FROM "
                + quote(table.name()) + " t JOIN " + quote(work) + " w ON " + sameKey(table, "w", "t") + " WHERE "
                + condition;
    }

    /** An error in a trigger ends the transaction, and the driver then skips the rollback to a savepoint silently. */
    @Override
    public boolean isInTransaction(Db db) {
        return db.list("check the transaction", "SELECT @@TRANCOUNT", row -> row.getInt(1))
                        .get(0)
                > 0;
    }

    @Override
    public SavepointSql savepoint(String name) {
        return new SavepointSql("SAVE TRANSACTION " + name, "ROLLBACK TRANSACTION " + name, Optional.empty());
    }

    /** SQL Server keeps savepoints until the transaction ends. */
    @Override
    public void release(Connection connection, Savepoint savepoint) {}
}
