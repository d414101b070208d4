package io.typedcdc.internal.sync;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.apply.ColumnFit;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.model.SqlType;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads all rows of a target table, in no order. Some drivers hold many rows at once whatever their size, so
 * rows with large values are read one at a time.
 */
record TargetScan(Db db, Dialect dialect, TableLayout table) implements TableComparison.Rows {
    private static final int LARGE_BYTES = 8000;

    @Override
    public void forEach(Consumer<@Nullable Object[]> taker) {
        Consumer<@Nullable Object[]> rows = ColumnFit.respelling(dialect, table).andThen(taker);
        String size = table.columns().stream()
                .filter(column -> column.type().isLarge() || column.type().size() > LARGE_BYTES)
                .map(this::bytes)
                .collect(joining(" + "));
        // PostgreSQL's driver streams only inside a transaction.
        db.inTransaction(() -> {
            if (size.isEmpty() || dialect.rowByRow().isPresent()) {
                read(table.columns(), "1 = 1", dialect.rowByRow().orElse(statement -> {}), rows);
            } else {
                read(table.columns(), size + " <= " + LARGE_BYTES, statement -> {}, rows);
                read(table.keyColumns(), size + " > " + LARGE_BYTES, statement -> {}, key -> readRow(key, rows));
            }
            return true;
        });
    }

    private String bytes(CatalogColumn column) {
        String name = "t." + dialect.quote(column.name());
        return "COALESCE(OCTET_LENGTH("
                + (column.type().family() == SqlType.Family.BINARY ? name : "CAST(" + name + " AS varchar)") + "), 0)";
    }

    private void readRow(@Nullable Object[] values, Consumer<@Nullable Object[]> rows) {
        List<CatalogColumn> key = table.keyColumns();
        read(
                table.columns(),
                IntStream.range(0, key.size())
                        .mapToObj(i -> "t." + dialect.quote(key.get(i).name()) + " = "
                                + dialect.keyPlaceholder(key.get(i), values[i]))
                        .collect(joining(" AND ")),
                statement -> {
                    for (int i = 0; i < key.size(); i++) {
                        dialect.bind(statement, i + 1, key.get(i), values[i]);
                    }
                },
                rows);
    }

    private void read(
            List<CatalogColumn> columns, String condition, Db.Binder parameters, Consumer<@Nullable Object[]> rows) {
        Dialect.Selection selection = dialect.select(columns);
        String sql = "SELECT " + selection.sql() + " FROM " + dialect.quote(table.name()) + " t WHERE " + condition;
        try (Results results = db.stream("read " + table.name(), sql, parameters)) {
            results.eachRow(row -> {
                rows.accept(selection.reader().read(row));
                return true;
            });
        }
    }
}
