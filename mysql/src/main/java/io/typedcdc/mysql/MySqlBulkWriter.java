package io.typedcdc.mysql;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.dialect.BulkWriter;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Pipeline;
import io.typedcdc.internal.model.SqlType;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes with statements of many rows, or by MariaDB's bulk protocol. Neither needs a setting of the driver or the server. */
final class MySqlBulkWriter implements BulkWriter {
    /** From 1,000 values on, MariaDB turns a list into a subquery, for which a DELETE reads the whole table. */
    private static final int MOST_ROWS = 500;

    private final MySqlDialect dialect;
    private final TableLayout table;
    private final String name;

    MySqlBulkWriter(MySqlDialect dialect, TableLayout table) {
        this.dialect = dialect;
        this.table = table;
        this.name = dialect.quote(table.name());
    }

    @Override
    public boolean worksOn(Db db, int rows) {
        return true;
    }

    @Override
    public void insert(Pipeline pipeline, List<@Nullable Object[]> rows) {
        Db db = pipeline.db();
        if (table.keyEnforced()
                && Session.of(db).hasBulkProtocol()
                && table.columns().stream().allMatch(MySqlValues::suitsBatch)) {
            inserting(pipeline, () -> batch(db, rows));
        } else {
            insert(pipeline, rows, this::values);
        }
    }

    @Override
    public void upsert(Pipeline pipeline, List<@Nullable Object[]> rows) {
        Optional<String> onConflict = dialect.onConflict(table);
        if (onConflict.isPresent()) {
            insert(pipeline, rows, count -> values(count) + onConflict.get());
            return;
        }
        if (!table.updatable().isEmpty()) {
            update(pipeline, rows, table.updatable(), "");
        }
        insertMissing(pipeline, rows);
    }

    void insertMissing(Pipeline pipeline, List<@Nullable Object[]> rows) {
        insert(
                pipeline,
                rows,
                count -> " SELECT * FROM " + derived(table.all(), count) + " WHERE NOT EXISTS (SELECT 1 FROM " + name
                        + " t WHERE " + dialect.sameKey(table, "t", "w") + ")");
    }

    @Override
    public void delete(Pipeline pipeline, List<@Nullable Object[]> rows) {
        String isKey = table.keyColumns().stream()
                .map(column -> dialect.quote(column.name()) + " = ?")
                .collect(joining(" AND "));
        IntFunction<String> condition = table.key().size() == 1
                ? count -> dialect.names("", table.keyColumns()) + " IN (" + repeated("?", count, ",") + ")"
                : count -> repeated(isKey, count, " OR ");
        pipeline.then(() -> run(
                pipeline.db(), rows, table.key(), count -> "DELETE FROM " + name + " WHERE " + condition.apply(count)));
    }

    @Override
    public void end(Pipeline pipeline, List<@Nullable Object[]> rows) {
        update(
                pipeline,
                rows,
                table.ending(),
                " WHERE t." + dialect.quote(table.end().name()) + " IS NULL");
    }

    private void update(Pipeline pipeline, List<@Nullable Object[]> rows, List<Integer> set, String where) {
        List<Integer> sent =
                Stream.concat(table.key().stream(), set.stream()).distinct().toList();
        List<CatalogColumn> assigned = set.stream().map(table.columns()::get).toList();
        pipeline.then(() -> run(
                pipeline.db(), rows, sent, count -> dialect.updateFrom(table, derived(sent, count), assigned) + where));
    }

    private void insert(Pipeline pipeline, List<@Nullable Object[]> rows, IntFunction<String> source) {
        inserting(
                pipeline,
                () -> run(pipeline.db(), rows, table.all(), count -> dialect.insertInto(table) + source.apply(count)));
    }

    private void inserting(Pipeline pipeline, Db.Call<Integer> inserts) {
        Db db = pipeline.db();
        pipeline.then(() -> dialect.inserting(db, table, () -> db.call("write to " + table.name(), inserts)));
    }

    /** The server then parses no values, which halves its work. */
    private int batch(Db db, List<@Nullable Object[]> rows) throws SQLException {
        CatalogColumn[] columns = table.columns().toArray(CatalogColumn[]::new);
        try (PreparedStatement statement = db.connection().prepareStatement(dialect.insertInto(table) + values(1))) {
            for (List<@Nullable Object[]> part : dialect.inRequests(db, rows, table.all())) {
                for (@Nullable Object[] row : part) {
                    for (int i = 0; i < columns.length; i++) {
                        MySqlValues.bindInBatch(statement, i + 1, columns[i], row[i]);
                    }
                    statement.addBatch();
                }
                statement.executeBatch();
            }
        }
        return rows.size();
    }

    private int run(Db db, List<@Nullable Object[]> rows, List<Integer> columns, IntFunction<String> sql)
            throws SQLException {
        int[] indexes = columns.stream().mapToInt(Integer::intValue).toArray();
        SqlType[] types =
                columns.stream().map(i -> table.columns().get(i).type()).toArray(SqlType[]::new);
        int most = Math.min(MOST_ROWS, dialect.mostParameters() / indexes.length);
        for (List<@Nullable Object[]> part : Requests.split(Session.of(db), rows, columns, most)) {
            try (PreparedStatement statement = db.connection().prepareStatement(sql.apply(part.size()))) {
                int parameter = 1;
                for (@Nullable Object[] row : part) {
                    for (int i = 0; i < indexes.length; i++) {
                        MySqlValues.bind(statement, parameter++, types[i], row[indexes[i]]);
                    }
                }
                statement.executeUpdate();
            }
        }
        return rows.size();
    }

    private String values(int rows) {
        return " VALUES " + repeated("(" + repeated("?", table.columns().size(), ",") + ")", rows, ",");
    }

    private String derived(List<Integer> columns, int rows) {
        return dialect.derived(
                columns.stream().map(table.columns()::get).toList(),
                Collections.nCopies(rows, Collections.nCopies(columns.size(), "?")));
    }

    private static String repeated(String text, int times, String separator) {
        return String.join(separator, Collections.nCopies(times, text));
    }
}
