package io.typedcdc.mysql;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.catalog.ColumnTraits;
import io.typedcdc.internal.dialect.BulkWriter;
import io.typedcdc.internal.dialect.StandardDialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Pipeline;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL that MySQL 8 and MariaDB both take. What other servers call a schema is a database here. */
public class MySqlDialect extends StandardDialect {
    /** Adding 1 to it is an error in every mode. */
    static final String OVERFLOWS = "18446744073709551615";

    private static final int LONGEST_NAME = 64;
    private static final Pattern STATEMENT = Pattern.compile("(?s)(?:`[^`]*+`|'(?:[^'\\\\]|\\\\.)*+'|[^;`'])++");
    private static final String HANDLER_SAVEPOINT = "typed_cdc_handler";
    private final Definitions definitions = new Definitions(this);

    @Override
    public String product() {
        return "MySQL";
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public boolean holdsName(String name) {
        return name.length() <= LONGEST_NAME
                && !name.endsWith(" ")
                && name.chars().noneMatch(it -> Character.isSurrogate((char) it));
    }

    @Override
    public boolean isSystemColumn(String name) {
        return Set.of("DB_ROW_ID", "DB_TRX_ID", "DB_ROLL_PTR").contains(name.toUpperCase(Locale.ROOT));
    }

    /** Whether case matters depends on the server's {@code lower_case_table_names}. */
    @Override
    public Comparator<String> nameOrder() {
        return String.CASE_INSENSITIVE_ORDER;
    }

    /** What a backslash means depends on the mode of the session that runs it. */
    @Override
    public String literal(String text) {
        return text.contains("\\")
                ? "_utf8mb4 x'" + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + "'"
                : string(text);
    }

    /** For the places that take only quoted text. It ends at its last quote in every mode. */
    static String string(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    @Override
    public boolean hasSchemas() {
        return false;
    }

    @Override
    public String defaultSchema(Db db) {
        return db.list(
                        "find the target's database",
                        "SELECT DATABASE() LIMIT 1",
                        row -> Optional.ofNullable(row.getString(1)))
                .get(0)
                .orElseThrow(() -> new CdcException(
                        Code.TARGET_UNSUITABLE,
                        "The target connection has no database. Name one in its URL, after the host."));
    }

    @Override
    public Set<TableName> ownTables(Db db) {
        db.list(
                "check the engines of typed-cdc's tables",
                "SELECT table_schema, table_name, engine FROM information_schema.tables"
                        + " WHERE table_schema = DATABASE() AND table_name LIKE 'typed_cdc_%' AND table_type = 'BASE TABLE'",
                row -> {
                    MySqlCatalog.requireTransactions(
                            new TableName(row.getString(1), row.getString(2)), row.getString(3));
                    return true;
                });
        return super.ownTables(db);
    }

    @Override
    public Map<TableName, CatalogTable> describeAll(Db db, List<TableName> tables) {
        return MySqlCatalog.describe(db, tables);
    }

    /** A foreign key from another table shows only in a search of all tables, which would be too slow for every commit. */
    @Override
    public boolean stampsDefinitions() {
        return false;
    }

    @Override
    public Map<TableName, Stamp> stamps(Db db, List<TableName> tables) {
        return new TableMarks(this, db).stamps(tables);
    }

    @Override
    public void assignObjectIds(Db db, List<TableName> tables) {
        new TableMarks(this, db).assign(tables);
    }

    @Override
    public void prepareBorrowed(Db db) {
        Session.of(db);
    }

    @Override
    public void resetSession(Db db) {
        Session.of(db).reset();
    }

    /** No number is shown without further rights. A savepoint serves instead, since it ends with its transaction. */
    @Override
    public String transactionId(Db db) {
        return HANDLER_SAVEPOINT;
    }

    @Override
    public void markTransaction(Db db) {
        db.execute("mark the transaction", "SAVEPOINT " + HANDLER_SAVEPOINT);
    }

    @Override
    public boolean isSameTransaction(Db db, String id) {
        try {
            db.execute("check the transaction", "RELEASE SAVEPOINT " + HANDLER_SAVEPOINT);
            return true;
        } catch (DatabaseException e) {
            if (e.failure().getErrorCode() == MySqlServer.NO_SUCH_SAVEPOINT) {
                return false;
            }
            throw e;
        }
    }

    /** Releasing it would take a round trip. */
    @Override
    public SavepointSql savepoint(String name) {
        return new SavepointSql("SAVEPOINT " + name, "ROLLBACK TO SAVEPOINT " + name, Optional.empty());
    }

    @Override
    public Optional<String> mergesKeys(Db db, TableName table, CatalogColumn column, CatalogColumn source) {
        if (column.traits().form() == ColumnTraits.Form.ENUM) {
            return Optional.of("an enum sorts otherwise than it compares. Make it " + typeFor(source));
        }
        // A GUID or a time has one spelling.
        boolean isText =
                source.type().family() == SqlType.Family.TEXT || source.type().family() == SqlType.Family.VARIANT;
        return Optional.ofNullable(column.traits().looseCollation())
                .filter(collation -> isText)
                .map(collation -> "its collation " + collation + " takes different letters for one. Run: "
                        + definitions.makeExact(table, column) + "; That makes it exact");
    }

    /** ON DUPLICATE KEY acts on any unique index, and fires the triggers of an insert for a row that it then updates. */
    @Override
    public boolean enforces(CatalogTable table, List<String> key) {
        return table.enforces(key)
                && !table.hasTriggers()
                && table.uniqueKeys().stream()
                        .allMatch(it -> !it.loose() && it.columns().containsAll(key));
    }

    /** The first assignment fails if an index that was added a moment ago has led to another row. */
    @Override
    public Optional<String> onConflict(TableLayout table) {
        if (!table.keyEnforced()) {
            return Optional.empty();
        }
        String first = quote(table.keyColumns().get(0).name());
        String otherKey = table.keyColumns().stream()
                .map(it -> quote(it.name()))
                .map(it -> it + " <> VALUES(" + it + ")")
                .collect(joining(" OR "));
        return Optional.of(" ON DUPLICATE KEY UPDATE " + first + " = IF(" + OVERFLOWS + " + (" + otherKey + "), VALUES("
                + first + "), " + first + ")"
                + table.updatableColumns().stream()
                        .map(it -> quote(it.name()))
                        .filter(it -> !it.equals(first))
                        .map(it -> ", " + it + " = VALUES(" + it + ")")
                        .collect(joining()));
    }

    @Override
    public void createSchemaIfMissing(Db db, String schema) {
        // This comes before every table that is created.
        if (!db.call("read the auto-commit mode", db.connection()::getAutoCommit)) {
            throw new CdcException(
                    Code.NOT_INSTALLED,
                    "A table is missing in " + schema
                            + ", and creating it would commit the open transaction. Make the call with auto-commit on.");
        }
        super.createSchemaIfMissing(db, schema);
    }

    @Override
    public String grantCreate(String schema, String quotedUser) {
        // In a grant, a database's name is a pattern.
        return "GRANT CREATE, ALTER, SELECT, INSERT, UPDATE, DELETE ON "
                + quote(schema.replaceAll("[_%\\\\]", "\\\\$0")) + ".* TO " + quotedUser + ";";
    }

    @Override
    public String quotedUser(Db db) {
        String account = user(db);
        int at = account.lastIndexOf('@');
        return quote(account.substring(0, at)) + "@" + quote(account.substring(at + 1));
    }

    @Override
    public int secondDigits() {
        return MySqlTypes.SECOND_DIGITS;
    }

    @Override
    public boolean keepsOffsets() {
        return false;
    }

    @Override
    public String timeFromText(
            CatalogTable table, String column, String type, Optional<String> nanos, Optional<String> offset) {
        return definitions.timeFromText(table, table.column(column).orElseThrow(), type, nanos, offset);
    }

    @Override
    public Optional<String> addToKey(CatalogTable table, String column, String companion) {
        return definitions.addToKey(table, column, companion);
    }

    @Override
    public String typeFor(CatalogColumn source) {
        return vendorTypeFor(source.type());
    }

    @Override
    protected String vendorTypeFor(SqlType source) {
        return MySqlTypes.typeFor(source);
    }

    @Override
    public boolean stores(CatalogColumn target, CatalogColumn source) {
        return MySqlTypes.stores(target, source);
    }

    @Override
    public String createTable(TableName table, List<CatalogColumn> columns, List<CatalogColumn> key) {
        return definitions.createTable(table, columns, key);
    }

    @Override
    public String createWorkTable(TableName table, TableLayout original, List<CatalogColumn> flags) {
        return definitions.createWorkTable(table, original, flags);
    }

    @Override
    public String alterColumn(TableName table, CatalogColumn column, CatalogColumn like, boolean nullable) {
        return definitions.alterColumn(table, column, like, nullable);
    }

    @Override
    public Object stored(CatalogColumn column, Object value, boolean inKey) {
        String objection = MySqlTypes.objection(column, value);
        if (objection != null) {
            throw new IllegalArgumentException(objection);
        }
        return value;
    }

    @Override
    public int length(String text) {
        return text.codePointCount(0, text.length());
    }

    @Override
    public String placeholder(CatalogColumn column, @Nullable Object value) {
        return "?";
    }

    @Override
    public void bind(PreparedStatement statement, int index, CatalogColumn column, @Nullable Object value)
            throws SQLException {
        MySqlValues.bind(statement, index, column.type(), value);
    }

    /** Each value gets its column's collation, or a join could not use that column's index. */
    @Override
    public String derived(List<CatalogColumn> columns, List<List<String>> rows) {
        StringBuilder sql = new StringBuilder("(");
        for (int row = 0; row < rows.size(); row++) {
            sql.append(row == 0 ? "SELECT " : " UNION ALL SELECT ");
            for (int i = 0; i < columns.size(); i++) {
                Collation collation = columns.get(i).collation();
                String value = rows.get(row).get(i);
                sql.append(i == 0 ? "" : ", ")
                        .append(
                                collation == null
                                        ? value
                                        : "CONVERT(" + value + " USING " + MySqlTypes.charset(collation) + ")")
                        .append(collation == null || row > 0 ? "" : " COLLATE " + collation.name())
                        .append(row > 0 ? "" : " AS " + quote(columns.get(i).name()));
            }
        }
        return sql + ") w";
    }

    @Override
    public Selection select(List<CatalogColumn> columns) {
        return new Selection(
                columns.stream()
                        .map(it -> MySqlValues.selected(selected(it), it.type().family()))
                        .collect(joining(", ")),
                row -> {
                    @Nullable Object[] values = new Object[columns.size()];
                    for (int i = 0; i < values.length; i++) {
                        values[i] = MySqlValues.read(
                                row, i + 1, columns.get(i).type().family());
                    }
                    return values;
                });
    }

    @Override
    public Optional<Db.Binder> rowByRow() {
        return Optional.of(statement ->
                statement.setFetchSize(Session.isMySqlDriver(statement.getConnection()) ? Integer.MIN_VALUE : 1));
    }

    @Override
    public String firstRows(int rows) {
        return " LIMIT " + rows;
    }

    /** Otherwise the server would take a 0 for the wish for a new number. Handlers may rely on just that. */
    @Override
    public int inserting(Db db, TableLayout table, IntSupplier inserts) {
        if (table.columns().stream().noneMatch(it -> it.traits().attributes().contains(" AUTO_INCREMENT"))) {
            return inserts.getAsInt();
        }
        Session session = Session.of(db);
        return session.with(Session.MODE, session.mode() + ",NO_AUTO_VALUE_ON_ZERO", inserts);
    }

    @Override
    public List<String> piecesOf(String script) {
        return STATEMENT.matcher(script).results().map(it -> it.group().strip()).toList();
    }

    @Override
    public boolean takesScripts() {
        return false;
    }

    @Override
    public List<List<@Nullable Object[]>> inRequests(Db db, List<@Nullable Object[]> rows, List<Integer> columns)
            throws SQLException {
        return Requests.split(Session.of(db), rows, columns, Integer.MAX_VALUE);
    }

    @Override
    public Optional<BulkWriter> bulkWriter(TableLayout table) {
        return Optional.of(new MySqlBulkWriter(this, table));
    }

    /** MariaDB's driver would send the batch by its bulk protocol, which takes no SELECT. */
    @Override
    public boolean insertMissing(Pipeline pipeline, TableLayout table, List<@Nullable Object[]> rows) {
        new MySqlBulkWriter(this, table).insertMissing(pipeline, rows);
        return true;
    }

    /** InnoDB takes a row for its own child. */
    @Override
    public int deletingOwnParents(Db db, IntSupplier delete) {
        return Session.of(db).with("foreign_key_checks", "0", delete);
    }

    /** The condition may read the table itself only from within a derived table, which DISTINCT keeps apart. */
    @Override
    public String delete(TableLayout table, String alias, String condition) {
        String rows = quote(table.name()) + " " + alias;
        return "DELETE " + alias + " FROM (SELECT DISTINCT " + names(alias + ".", table.keyColumns()) + " FROM " + rows
                + " WHERE " + condition + ") doomed STRAIGHT_JOIN " + rows + " ON " + sameKey(table, alias, "doomed");
    }

    @Override
    public String updateFrom(TableLayout table, TableName work, String condition) {
        return updateFrom(table, quote(work) + " w", table.updatableColumns()) + " WHERE " + condition;
    }

    String updateFrom(TableLayout table, String rows, List<CatalogColumn> columns) {
        return "UPDATE " + rows + " STRAIGHT_JOIN " + quote(table.name()) + " t ON " + sameKey(table, "t", "w")
                + " SET "
                + columns.stream()
                        .map(it -> "t." + quote(it.name()) + " = w." + quote(it.name()))
                        .collect(joining(", "));
    }
}
