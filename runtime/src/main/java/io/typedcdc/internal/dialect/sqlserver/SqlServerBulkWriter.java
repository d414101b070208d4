package io.typedcdc.internal.dialect.sqlserver;

import static java.util.stream.Collectors.joining;

import com.microsoft.sqlserver.jdbc.ISQLServerConnection;
import com.microsoft.sqlserver.jdbc.SQLServerConnection;
import io.typedcdc.internal.Digests;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.dialect.BulkWriter;
import io.typedcdc.internal.dialect.Drivers;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Pipeline;
import io.typedcdc.internal.model.SqlType;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives ordinary statements a few rows as parameters, and many in a temporary table that bulk copy fills. Bulk copy into the
 * table itself would treat defaults, constraints and triggers differently, and convert values by the driver's rules.
 */
final class SqlServerBulkWriter implements BulkWriter {
    /** About where the fixed cost of a temporary table starts to pay. */
    private static final int FEWEST_COPIED = 200;

    private static final int MOST_IN_A_STATEMENT = 32;

    /** The statements for so many rows, which they call {@code w}. */
    @FunctionalInterface
    private interface Statements {
        String on(String from, int rows);
    }

    private final SqlServerDialect dialect;
    private final TableLayout table;
    private final String name;

    SqlServerBulkWriter(SqlServerDialect dialect, TableLayout table) {
        this.dialect = dialect;
        this.table = table;
        this.name = dialect.quote(table.name());
    }

    @Override
    public boolean worksOn(Db db, int rows) {
        return rows < FEWEST_COPIED || driver(db).isPresent();
    }

    private static Optional<Connection> driver(Db db) {
        // A proxying pool yields only the class; the driver's own pooled connection, only the interface.
        return Drivers.unwrap(db, SQLServerConnection.class)
                .<Connection>map(driver -> driver)
                .or(() -> Drivers.unwrap(db, ISQLServerConnection.class));
    }

    @Override
    public void insert(Pipeline pipeline, List<@Nullable Object[]> rows) {
        // An index with IGNORE_DUP_KEY drops a duplicate instead of failing.
        write(
                pipeline,
                table.all(),
                rows,
                (from, count) ->
                        insertFrom(from + "; IF @@ROWCOUNT < " + count + " RAISERROR('A key exists.', 16, 1)"));
    }

    @Override
    public void upsert(Pipeline pipeline, List<@Nullable Object[]> rows) {
        String assignments = assignments(table.updatable());
        write(
                pipeline,
                table.all(),
                rows,
                (from, count) -> (assignments.isEmpty() ? "" : "UPDATE t SET " + assignments + joinedTo(from) + "; ")
                        + insertFrom(
                                from + " WHERE NOT EXISTS (SELECT 1 FROM " + name + " t WHERE " + sameKey() + ")"));
    }

    @Override
    public void delete(Pipeline pipeline, List<@Nullable Object[]> rows) {
        write(pipeline, table.key(), rows, (from, count) -> "DELETE t" + joinedTo(from) + ";");
    }

    @Override
    public void end(Pipeline pipeline, List<@Nullable Object[]> rows) {
        String open = " WHERE t." + dialect.quote(table.end().name()) + " IS NULL;";
        write(
                pipeline,
                table.keyAndEnding(),
                rows,
                (from, count) -> "UPDATE t SET " + assignments(table.ending()) + joinedTo(from) + open);
    }

    private String assignments(List<Integer> columns) {
        return columns.stream()
                .map(i -> dialect.quote(table.columns().get(i).name()) + " = " + value(i))
                .collect(joining(", "));
    }

    private String joinedTo(String from) {
        return " FROM " + name + " t JOIN " + from + " ON " + sameKey();
    }

    /** Both ways run it in a scope of its own, which IDENTITY_INSERT does not outlast even after an error. */
    private String insertFrom(String rest) {
        String insert = table.all().stream()
                .map(this::value)
                .collect(joining(", ", dialect.insertInto(table) + " SELECT ", " FROM " + rest + ";"));
        String setting = " SET IDENTITY_INSERT " + name;
        return table.hasIdentity() ? setting + " ON; " + insert + setting + " OFF;" : insert;
    }

    private void write(Pipeline pipeline, List<Integer> columns, List<@Nullable Object[]> rows, Statements statements) {
        SqlServerBulkData data = new SqlServerBulkData(table, columns, rows);
        if (rows.size() >= FEWEST_COPIED) {
            String definition = data.definition();
            // The driver may cache a destination's columns by its name.
            String stage = "#typed_cdc_" + Digests.shortHex(definition);
            pipeline.sendAsWritten(
                    "DROP TABLE IF EXISTS " + stage + "; CREATE TABLE " + stage + " (" + definition + ")");
            Db db = pipeline.db();
            pipeline.then(() -> db.attachment(SqlServerCopiers.class, SqlServerCopiers::new)
                    .copy(driver(db).orElseThrow(), stage, data));
            pipeline.add("EXEC (" + Sql.literal(statements.on(stage + " w", rows.size())) + "); DROP TABLE " + stage);
            return;
        }
        // Only powers of two, so that a table has few texts, each with a plan that the server keeps whatever it is sent
        // with.
        int most = Math.min(MOST_IN_A_STATEMENT, (dialect.mostParameters() - 2) / columns.size());
        for (int left = rows.size(); left > 0; ) {
            int count = Integer.highestOneBit(Math.min(left, most));
            List<Pipeline.Parameter> parameters = data.arguments(statements.on(data.values(count), count), count);
            pipeline.add("EXEC sp_executesql ?" + ", ?".repeat(parameters.size() - 1), parameters);
            left -= count;
        }
    }

    /** The conversion that a plain statement's parameter gets, so that all ways store the same. */
    private String value(int column) {
        return fill(dialect.placeholder(table.columns().get(column), null), column);
    }

    private String sameKey() {
        return table.key().stream()
                .map(i -> "t." + dialect.quote(table.columns().get(i).name()) + " = "
                        + fill(dialect.keyPlaceholder(table.columns().get(i), null), i))
                .collect(joining(" AND "));
    }

    private String fill(String placeholder, int column) {
        SqlType type = table.columns().get(column).type();
        String value = "w." + SqlServerBulkData.nameOf(column);
        return placeholder.replace(
                "?",
                switch (type.kind()) {
                    case DECIMAL, NUMERIC, MONEY, SMALLMONEY -> "CAST(" + value + " AS " + type + ")";
                    // The same value, without the old types' parser and its many formats.
                    case DATETIME, SMALLDATETIME -> "CAST(" + value + " AS datetime2(3))";
                    default -> value;
                });
    }
}
