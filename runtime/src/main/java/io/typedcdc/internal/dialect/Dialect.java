package io.typedcdc.internal.dialect;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.Digests;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Pipeline;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.model.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** One kind of target database. It has no state, and must load where its driver is absent. */
public interface Dialect {
    static Dialect of(Db db) {
        return named(db.product());
    }

    /** Takes the product name that a JDBC driver reports. */
    static Dialect named(String product) {
        return Dialects.named(product);
    }

    /** The product name that this database's JDBC driver reports. */
    String product();

    default boolean isSqlServer() {
        return false;
    }

    String quote(String name);

    default String quote(TableName table) {
        return quote(table.schema()) + "." + quote(table.name());
    }

    default String names(String prefix, List<CatalogColumn> columns) {
        return columns.stream().map(column -> prefix + quote(column.name())).collect(joining(", "));
    }

    /** Whether a name is short enough. */
    boolean holdsName(String name);

    /** The name and the suffix. Where they are too long, a digest of the name stands for its end. */
    default String shortened(String name, String suffix) {
        String whole = name + suffix;
        for (int end = name.length(); !holdsName(whole); end = name.offsetByCodePoints(end, -1)) {
            whole = name.substring(0, end) + "_" + Digests.shortHex(name).substring(0, 8) + suffix;
        }
        return whole;
    }

    /** The most digits that its times have after the second. */
    default int secondDigits() {
        return 7;
    }

    default boolean keepsOffsets() {
        return true;
    }

    /** The statements that turn a column of ISO 8601 text into a time and its companions, where the database needs those. */
    default String timeFromText(
            CatalogTable table, String column, String type, Optional<String> nanos, Optional<String> offset) {
        throw new UnsupportedOperationException();
    }

    /** The statement that adds a time's companion to the primary key; empty if the time is not in it. */
    default Optional<String> addToKey(CatalogTable table, String column, String companion) {
        return Optional.empty();
    }

    /** Whether every table has a column of this name, so that none can be given one. */
    default boolean isSystemColumn(String name) {
        return false;
    }

    /** Orders the names of tables, so that those which the database takes for one are equal. */
    default Comparator<String> nameOrder() {
        return Comparator.naturalOrder();
    }

    /** A text in a statement that a message shows. */
    default String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** A text as a parameter of {@link Db}. */
    default Object text(String text) {
        return text;
    }

    /** The schema that stands in for {@code dbo}. */
    String defaultSchema(Db db);

    /**
     * Where the connection looks for a table that is named without a schema.
     *
     * @param schemas those that exist, the default one first
     * @param setting what they follow from, which stays the same when one is created
     */
    record SearchPath(List<String> schemas, String setting) {}

    default SearchPath searchPath(Db db) {
        return new SearchPath(List.of(defaultSchema(db)), "");
    }

    /** False where what stands in for a schema is another database, and so another target. */
    default boolean hasSchemas() {
        return true;
    }

    /** The schemas in which the user can see a table of this name. */
    Set<String> schemasWith(Db db, String table);

    /** The tables in all schemas that the user can see and whose name begins as those of typed-cdc do. */
    Set<TableName> ownTables(Db db);

    /**
     * What can be found out about a table at little cost.
     *
     * @param objectId a table keeps its own through a rename, and one made anew has another
     * @param definition changes with its columns, indexes, constraints, triggers and partitions, if {@link #stampsDefinitions}
     */
    record Stamp(long objectId, String definition) {}

    /** Of those tables that exist under just these names. */
    Map<TableName, Stamp> stamps(Db db, List<TableName> tables);

    default boolean stampsDefinitions() {
        return true;
    }

    /** Those of the tables for which the catalog shows all the rights that a replica needs. Others may have them too. */
    default Set<TableName> writable(Db db, List<TableLayout> tables) {
        return Set.of();
    }

    /** Gives tables a number where the database has none that serves. Called outside a transaction. */
    default void assignObjectIds(Db db, List<TableName> tables) {}

    /** Calls {@link #resetSession} until the connection is closed. One that was set up with a timeout needs no such call. */
    default void prepareSession(Db db) {}

    /** Makes a caller's connection store values as they are written, until it is closed. */
    default void prepareBorrowed(Db db) {}

    /** Undoes session settings that would hide update counts, cut statements short or make every error fatal. */
    default void resetSession(Db db) {}

    /** Stands for the open transaction, which has written something. After a commit or a rollback it is another. */
    String transactionId(Db db);

    /** Called each time that handlers are given the transaction, and {@link #isSameTransaction} when it is taken back. */
    default void markTransaction(Db db) {}

    default boolean isSameTransaction(Db db, String id) {
        return transactionId(db).equals(id);
    }

    default Optional<CatalogTable> describe(Db db, TableName table) {
        return Optional.ofNullable(describeAll(db, List.of(table)).get(table));
    }

    /** Those of the tables that exist, by the names as they were given. */
    Map<TableName, CatalogTable> describeAll(Db db, List<TableName> tables);

    /** Those of the target's tables that the source database captures, and that are no copies. */
    default List<TableName> sharedWith(Db source, Db target, List<TableName> tables) {
        return List.of();
    }

    /** Why two texts that differ in column {@code source} may be equal in {@code column}; empty if they cannot. */
    Optional<String> mergesKeys(Db db, TableName table, CatalogColumn column, CatalogColumn source);

    /** See {@link TableLayout#keyEnforced}. */
    default boolean enforces(CatalogTable table, List<String> key) {
        return table.enforces(key);
    }

    /** Whether a column of this database gives back every value of another column. */
    default boolean stores(CatalogColumn target, CatalogColumn source) {
        return TypeCoverage.stores(target, source);
    }

    /** Whether a unique index takes only one NULL. */
    default boolean nullsCollide() {
        return false;
    }

    void createSchemaIfMissing(Db db, String schema);

    /** The statement that lets a user create tables in a schema. */
    String grantCreate(String schema, String quotedUser);

    /** Lets those who may read or write {@code model} do the same with a table that the connection's user has just created. */
    default void grantLike(Db db, TableName table, TableName model) {}

    /** The name that grants know the connection's user by. */
    String user(Db db);

    default String quotedUser(Db db) {
        return quote(user(db));
    }

    /** A type that holds every value of the source column exactly. */
    String typeFor(CatalogColumn source);

    default String createTable(TableName table, List<CatalogColumn> columns, List<CatalogColumn> key) {
        return columns.stream()
                .map(column ->
                        quote(column.name()) + " " + typeFor(column) + (column.nullable() ? " NULL" : " NOT NULL"))
                .collect(joining(
                        ", ", "CREATE TABLE " + quote(table) + " (", ", PRIMARY KEY (" + names("", key) + "))"));
    }

    /** Gives a column the type that suits {@code like}. */
    default String alterColumn(TableName table, CatalogColumn column, CatalogColumn like, boolean nullable) {
        String alter = "ALTER TABLE " + quote(table) + " ALTER COLUMN " + quote(column.name());
        StringJoiner statements = new StringJoiner("; ");
        if (!like.equals(column)) {
            statements.add(alter + " SET DATA TYPE " + typeFor(like));
        }
        if (nullable && !column.nullable()) {
            statements.add(alter + " DROP NOT NULL");
        }
        return statements.toString();
    }

    /** What creates a table with the types of some columns of {@code original}, small integer flags, and only a key. */
    String createWorkTable(TableName table, TableLayout original, List<CatalogColumn> flags);

    /**
     * A value of the column's family that fits its size, as it is to be written.
     *
     * @throws IllegalArgumentException with what keeps the database from storing it, which does not quote it
     */
    default Object stored(CatalogColumn column, Object value, boolean inKey) {
        return value;
    }

    /** A text's length, as the sizes of Unicode columns count it. */
    default int length(String text) {
        return text.length();
    }

    String placeholder(CatalogColumn column, @Nullable Object value);

    /** A placeholder to compare a key column with. */
    default String keyPlaceholder(CatalogColumn column, @Nullable Object value) {
        return placeholder(column, value);
    }

    void bind(PreparedStatement statement, int index, CatalogColumn column, @Nullable Object value) throws SQLException;

    /** A value to compare a key column with. */
    default Clause keyValue(CatalogColumn column, @Nullable Object value) {
        return new Clause(
                keyPlaceholder(column, value), List.of((statement, index) -> bind(statement, index, column, value)));
    }

    /** The condition that the row called {@code t} is equal to {@code row} in those of its columns that have these indexes. */
    default Clause equalTo(List<CatalogColumn> columns, List<Integer> compared, @Nullable Object[] row) {
        return compared.stream()
                .map(i -> {
                    String name = "t." + quote(columns.get(i).name());
                    return row[i] == null
                            ? Clause.of(name + " IS NULL")
                            : Clause.of(name + " = ").then(keyValue(columns.get(i), row[i]));
                })
                .reduce((left, right) -> left.then(" AND ").then(right))
                .orElse(Clause.of("1 = 1"));
    }

    /** A derived table called {@code w}, of rows that are each a list of expressions. */
    default String derived(List<CatalogColumn> columns, List<List<String>> rows) {
        return rows.stream()
                .map(row -> "(" + String.join(", ", row) + ")")
                .collect(joining(", ", "(VALUES ", ") w (" + names("", columns) + ")"));
    }

    /** Joins each row called {@code w} with that row of its key, called {@code t}, which is highest in a column. It only seeks. */
    default String joinNewest(TableLayout table, String column) {
        String name = quote(table.name());
        return " JOIN " + name + " t ON " + sameKey(table, "t", "w") + " AND t." + column + " = (SELECT MAX(x." + column
                + ") FROM " + name + " x WHERE " + sameKey(table, "x", "w") + ")";
    }

    /** Selects the columns from the table called {@code t}, to be read as raw rows. */
    Selection select(List<CatalogColumn> columns);

    /** What makes the driver hold only one row of a query at a time; empty if it cannot. */
    default Optional<Db.Binder> rowByRow() {
        return Optional.empty();
    }

    /** Follows an {@code ORDER BY}. Under a limit that it cannot see, a planner starts as soon as it can. */
    default String firstRows(int rows) {
        return " OFFSET 0 ROWS FETCH NEXT (SELECT " + rows + ") ROWS ONLY";
    }

    /** A select list and the way to read it. */
    record Selection(String sql, Results.RowReader<@Nullable Object[]> reader) {}

    /** {@code INSERT INTO t (columns)}, which lets the statement supply identity values. */
    default String insertInto(TableLayout table) {
        return "INSERT INTO " + quote(table.name()) + " (" + names("", table.columns()) + ")";
    }

    /** Runs statements that start with {@link #insertInto}, and passes on their count. */
    default int inserting(Db db, TableLayout table, IntSupplier inserts) {
        return inserts.getAsInt();
    }

    /** How many one request may have. */
    default int mostParameters() {
        return Short.MAX_VALUE;
    }

    /** Runs statements that this dialect has written, with semicolons between them. */
    default void runScript(Db db, String what, String script) {
        db.execute(what, script);
    }

    /** Whether one text may have several statements. */
    default boolean takesScripts() {
        return true;
    }

    /**
     * Splits rows into as many as one request may carry of some of their columns.
     *
     * @throws SQLException if one alone is too large
     */
    default List<List<@Nullable Object[]>> inRequests(Db db, List<@Nullable Object[]> rows, List<Integer> columns)
            throws SQLException {
        return List.of(rows);
    }

    /** Inserts those of the rows whose key the table lacks. False if that is left to a batch of {@code INSERT ... SELECT}. */
    default boolean insertMissing(Pipeline pipeline, TableLayout table, List<@Nullable Object[]> rows) {
        return false;
    }

    /** Runs a delete of rows that only they themselves refer to, if the database objects to that otherwise. Passes on the count. */
    default int deletingOwnParents(Db db, IntSupplier delete) {
        return 0;
    }

    /** Empty if there is no faster way than a statement for each row. */
    default Optional<BulkWriter> bulkWriter(TableLayout table) {
        return Optional.empty();
    }

    /** Deletes the rows that qualify, which the condition calls {@code alias}. */
    default String delete(TableLayout table, String alias, String condition) {
        return "DELETE FROM " + quote(table.name()) + " " + alias + " WHERE " + condition;
    }

    /** Updates the rows that qualify, which the condition calls {@code alias}. */
    default String update(TableName table, String alias, String assignments, String condition) {
        return "UPDATE " + quote(table) + " " + alias + " SET " + assignments + " WHERE " + condition;
    }

    /** What turns an insert into an upsert, where the database has such a clause and the key allows it. */
    default Optional<String> onConflict(TableLayout table) {
        return Optional.empty();
    }

    /** One statement that overwrites the table's rows with those rows of {@code work}, called {@code w}, that qualify. */
    String updateFrom(TableLayout table, TableName work, String condition);

    /** Gives the updatable columns the values of the row called {@code alias}. */
    default String assignments(TableLayout table, String alias) {
        return table.updatableColumns().stream()
                .map(column -> quote(column.name()) + " = " + alias + "." + quote(column.name()))
                .collect(joining(", "));
    }

    /** The condition that the row called {@code left} has the key of the one called {@code right}. */
    default String sameKey(TableLayout table, String left, String right) {
        return table.keyColumns().stream()
                .map(column -> left + "." + quote(column.name()) + " = " + right + "." + quote(column.name()))
                .collect(joining(" AND "));
    }

    /** Limits the table's rows, called {@code t}, to those with a qualifying row in {@code work}, in a way that uses the table's index. */
    default String hasRowIn(TableLayout table, TableName work, String condition) {

        return "EXISTS (SELECT 1 FROM " + quote(work) + " w WHERE " + sameKey(table, "w", "t") + " AND " + condition
                + ")";
    }

    /** Whether the transaction outlived an error, so that a rollback to a savepoint means anything. */
    default boolean isInTransaction(Db db) {
        return true;
    }

    /** The statements for a savepoint that costs no round trip. The transaction must have written something. */
    record SavepointSql(String set, String rollBack, Optional<String> release) {}

    default SavepointSql savepoint(String name) {
        return new SavepointSql(
                "SAVEPOINT " + name,
                "ROLLBACK TO SAVEPOINT " + name + "; RELEASE SAVEPOINT " + name,
                Optional.of("RELEASE SAVEPOINT " + name));
    }

    default void release(Connection connection, Savepoint savepoint) throws SQLException {
        connection.releaseSavepoint(savepoint);
    }
}
