package io.typedcdc.internal.apply;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.DatabaseException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Inserts, upserts and deletes rows of one table in JDBC batches. */
final class RowStatements {
    private final Target target;
    private final Dialect dialect;
    private final TableLayout table;
    private final String name;
    private final List<Integer> all;

    RowStatements(Target target, TableLayout table) {
        this.target = target;
        this.dialect = target.dialect();
        this.table = table;
        this.name = dialect.quote(table.name());
        this.all = table.all();
    }

    /** Returns how many rows the database says it added. */
    int insert(List<Write> writes) {
        return insertWith(writes, all, row -> " VALUES (" + placeholders(row) + ")");
    }

    /** Does not go by update counts, which triggers and NOCOUNT falsify. */
    void upsert(List<Write> writes) {
        Optional<String> onConflict = dialect.onConflict(table);
        if (onConflict.isPresent()) {
            insertWith(writes, all, row -> " VALUES (" + placeholders(row) + ")" + onConflict.get());
            return;
        }
        update(writes);
        String what = "write to " + table.name();
        try {
            if (writes.isEmpty()
                    || dialect.insertMissing(
                            target.pipeline(what),
                            table,
                            writes.stream().map(Write::row).toList())) {
                return;
            }
        } catch (DatabaseException e) {
            throw e.redacted(what);
        }
        insertWith(
                writes,
                withKey(all),
                row -> " SELECT " + placeholders(row) + " WHERE NOT EXISTS (SELECT 1 FROM " + name + " WHERE "
                        + isKey(row) + ")");
    }

    void update(List<Write> writes) {
        if (!table.updatable().isEmpty()) {
            update(writes, table.updatable(), "");
        }
    }

    void end(List<Write> writes) {
        update(writes, table.ending(), " AND " + dialect.quote(table.end().name()) + " IS NULL");
    }

    private void update(List<Write> writes, List<Integer> columns, String andCondition) {
        run(
                writes,
                withKey(columns),
                row -> "UPDATE " + name + " SET "
                        + columns.stream()
                                .map(i -> quoted(i) + " = " + placeholder(i, row))
                                .collect(joining(", "))
                        + " WHERE " + isKey(row) + andCondition);
    }

    void delete(List<Write> writes) {
        run(writes, table.key(), row -> "DELETE FROM " + name + " WHERE " + isKey(row));
    }

    /** Deletes the rows that have the key of a write, and another value in one of the columns, none of which is NULL. */
    void deleteIfDifferent(List<Write> writes, List<Integer> columns) {
        run(
                writes,
                withKey(columns),
                row -> columns.stream()
                        .map(i -> quoted(i) + " <> " + placeholder(i, row))
                        .collect(joining(" OR ", "DELETE FROM " + name + " WHERE (", ") AND " + isKey(row))));
    }

    private int insertWith(List<Write> writes, List<Integer> parameters, Function<@Nullable Object[], String> values) {
        return writes.isEmpty()
                ? 0
                : dialect.inserting(
                        target.db(),
                        table,
                        () -> run(writes, parameters, row -> dialect.insertInto(table) + values.apply(row)));
    }

    private int run(List<Write> writes, List<Integer> parameters, Function<@Nullable Object[], String> sql) {
        if (!table.hasVariant()) {
            return writes.isEmpty()
                    ? 0
                    : batch(writes, parameters, sql.apply(writes.get(0).row()));
        }
        Map<String, List<Write>> byText = writes.stream()
                .collect(Collectors.groupingBy(
                        write -> sql.apply(write.row()), LinkedHashMap::new, Collectors.toList()));
        int count = 0;
        for (Map.Entry<String, List<Write>> alike : byText.entrySet()) {
            count += batch(alike.getValue(), parameters, alike.getKey());
        }
        return count;
    }

    private int batch(List<Write> writes, List<Integer> parameters, String sql) {
        String what = "write to " + table.name();
        try (PreparedStatement statement = target.db().connection().prepareStatement(sql)) {
            int count = 0;
            for (List<@Nullable Object[]> rows : dialect.inRequests(
                    target.db(), writes.stream().map(Write::row).toList(), parameters)) {
                for (@Nullable Object[] row : rows) {
                    int index = 1;
                    for (int column : parameters) {
                        dialect.bind(statement, index++, table.columns().get(column), row[column]);
                    }
                    statement.addBatch();
                }
                count += Arrays.stream(statement.executeBatch()).sum();
            }
            return count;
        } catch (SQLException e) {
            throw target.db().failure(what, e).redacted(what);
        }
    }

    private List<Integer> withKey(List<Integer> columns) {
        return Stream.concat(columns.stream(), table.key().stream()).toList();
    }

    private String placeholders(@Nullable Object[] row) {
        return all.stream().map(i -> placeholder(i, row)).collect(joining(", "));
    }

    private String placeholder(int column, @Nullable Object[] row) {
        return dialect.placeholder(table.columns().get(column), row[column]);
    }

    private String isKey(@Nullable Object[] row) {
        return table.key().stream()
                .map(i -> quoted(i) + " = "
                        + dialect.keyPlaceholder(table.columns().get(i), row[i]))
                .collect(joining(" AND "));
    }

    private String quoted(int column) {
        return dialect.quote(table.columns().get(column).name());
    }
}
