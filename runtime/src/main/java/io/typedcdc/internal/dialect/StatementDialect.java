package io.typedcdc.internal.dialect;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Pipeline;
import io.typedcdc.internal.model.TableName;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Dialect} that writes the statements on a table's rows, and binds their values. */
public interface StatementDialect extends NameDialect {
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

    /** Follows an {@code ORDER BY}. Under a limit that it cannot see, a planner starts as soon as it can. */
    default String firstRows(int rows) {
        return " OFFSET 0 ROWS FETCH NEXT (SELECT " + rows + ") ROWS ONLY";
    }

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
}
