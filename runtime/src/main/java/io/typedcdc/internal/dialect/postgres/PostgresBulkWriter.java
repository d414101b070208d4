package io.typedcdc.internal.dialect.postgres;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.dialect.BulkWriter;
import io.typedcdc.internal.dialect.Drivers;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Pipeline;
import io.typedcdc.internal.model.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;
import org.postgresql.copy.CopyIn;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PreferQueryMode;

/**
 * Sends each column as one array parameter, and very many new rows by COPY. Columns that are not plain go as text in arrays: each
 * has a binary form of its own, and that of xml obeys a declared encoding.
 */
final class PostgresBulkWriter implements BulkWriter {
    private static final int SEND_BYTES = 1 << 16;

    /** COPY costs the server less for each row, but has two round trips of its own. */
    private static final int FEWEST_COPIED = 2500;

    private final PostgresDialect dialect;
    private final TableLayout table;
    private final List<Integer> all;
    private final boolean plain;
    private final String insert;
    private final String delete;
    private final List<String> upsert = new ArrayList<>();

    PostgresBulkWriter(PostgresDialect dialect, TableLayout table) {
        this.dialect = dialect;
        this.table = table;
        this.all = table.all();
        this.plain = table.columns().stream().allMatch(column -> column.traits().isPlain());
        String name = dialect.quote(table.name());
        String sameKey = " WHERE " + dialect.sameKey(table, "t", "w");
        this.insert = dialect.insertInto(table) + " SELECT * FROM " + rows(all);
        this.delete = "DELETE FROM " + name + " t USING " + rows(table.key()) + sameKey;
        if (!table.keyEnforced() && !table.updatable().isEmpty()) {
            upsert.add("UPDATE " + name + " t SET " + dialect.assignments(table, "w") + " FROM " + rows(all) + sameKey);
        }
        upsert.add(insert
                + dialect.onConflict(table).orElse(" WHERE NOT EXISTS (SELECT 1 FROM " + name + " t" + sameKey + ")"));
    }

    /** The arrays as rows called {@code w}. The planner cannot see how many there are, and so seeks each key. */
    private String rows(List<Integer> columns) {
        return columns.stream()
                .map(table.columns()::get)
                .map(column ->
                        PostgresDialect.fromText(column, "unnest((SELECT ?))") + " AS " + dialect.quote(column.name()))
                .collect(joining(", ", "(SELECT ", ") w"));
    }

    @Override
    public boolean worksOn(Db db, int rows) {
        return Drivers.unwrap(db, BaseConnection.class)
                .filter(driver -> driver.getPreferQueryMode() != PreferQueryMode.SIMPLE)
                .isPresent();
    }

    @Override
    public void insert(Pipeline pipeline, List<@Nullable Object[]> rows) {
        if (plain && rows.size() >= FEWEST_COPIED) {
            pipeline.then(() -> copy(driver(pipeline.db()), rows));
        } else {
            pipeline.add(insert, arrays(pipeline.db(), all, rows));
        }
    }

    @Override
    public void upsert(Pipeline pipeline, List<@Nullable Object[]> rows) {
        upsert.forEach(statement -> pipeline.add(statement, arrays(pipeline.db(), all, rows)));
    }

    @Override
    public void delete(Pipeline pipeline, List<@Nullable Object[]> rows) {
        pipeline.add(delete, arrays(pipeline.db(), table.key(), rows));
    }

    @Override
    public void end(Pipeline pipeline, List<@Nullable Object[]> rows) {
        String assignments = table.ending().stream()
                .map(i -> dialect.quote(table.columns().get(i).name()))
                .map(column -> column + " = w." + column)
                .collect(joining(", "));
        pipeline.add(
                "UPDATE " + dialect.quote(table.name()) + " t SET " + assignments + " FROM "
                        + rows(table.keyAndEnding()) + " WHERE " + dialect.sameKey(table, "t", "w") + " AND t."
                        + dialect.quote(table.end().name()) + " IS NULL",
                arrays(pipeline.db(), table.keyAndEnding(), rows));
    }

    @Override
    public Optional<Clause> derived(Db db, List<@Nullable Object[]> rows) {
        return worksOn(db, rows.size()) ? Optional.of(new Clause(rows(all), arrays(db, all, rows))) : Optional.empty();
    }

    private List<Pipeline.Parameter> arrays(Db db, List<Integer> columns, List<@Nullable Object[]> rows) {
        PostgresBinary data = db.attachment(PostgresBinary.class, PostgresBinary::new);
        return columns.stream()
                .<Pipeline.Parameter>map(column -> (statement, index) -> {
                    if (index == 1) {
                        // A plan that was kept from when the table was small would go on scanning it.
                        statement.unwrap(PGStatement.class).setPrepareThreshold(0);
                    }
                    statement.setArray(
                            index,
                            data.array(driver(db), table.columns().get(column).type(), column, rows));
                })
                .toList();
    }

    private static BaseConnection driver(Db db) throws SQLException {
        return db.connection().unwrap(BaseConnection.class);
    }

    private void copy(BaseConnection driver, List<@Nullable Object[]> rows) throws SQLException {
        SqlType[] types = table.columns().stream().map(CatalogColumn::type).toArray(SqlType[]::new);
        PostgresBinary data = new PostgresBinary();
        CopyIn copy = driver.getCopyAPI()
                .copyIn("COPY " + dialect.quote(table.name()) + " (" + dialect.names("", table.columns())
                        + ") FROM STDIN (FORMAT binary)");
        try {
            data.beginCopy();
            for (@Nullable Object[] row : rows) {
                data.add(types, row);
                if (data.size() >= SEND_BYTES) {
                    data.send(copy);
                }
            }
            data.endCopy();
            data.send(copy);
            copy.endCopy();
        } finally {
            // While a copy is open, the driver makes every other use of the connection wait, even of a dead one.
            if (copy.isActive()) {
                Db.quietly(copy::cancelCopy);
            }
        }
    }
}
