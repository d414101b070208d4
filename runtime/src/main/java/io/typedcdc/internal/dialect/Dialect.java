package io.typedcdc.internal.dialect;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.model.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One kind of target database: here its types, its DDL and its sessions. It has no state, and must load where its driver is absent. */
public interface Dialect extends CatalogDialect, StatementDialect {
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

    /** Selects the columns from the table called {@code t}, to be read as raw rows. */
    Selection select(List<CatalogColumn> columns);

    /** What makes the driver hold only one row of a query at a time; empty if it cannot. */
    default Optional<Db.Binder> rowByRow() {
        return Optional.empty();
    }

    /** A select list and the way to read it. */
    record Selection(String sql, Results.RowReader<@Nullable Object[]> reader) {}

    /** Statements that this dialect has written with semicolons between them, in pieces that a connection takes. */
    default List<String> piecesOf(String script) {
        return List.of(script);
    }

    /** Whether one text may have several statements. */
    default boolean takesScripts() {
        return true;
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
