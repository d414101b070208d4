package io.typedcdc.internal.sync;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.apply.ColumnFit;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.model.SqlType;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the current rows of a target table, in no order. Some drivers hold many rows at once whatever their size, so
 * rows with large values are read one at a time.
 */
record TargetScan(Db db, Dialect dialect, TableLayout table, Clause current) implements TableComparison.Rows {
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
                read(table.columns(), current, rows);
            } else {
                read(table.columns(), current.then(" AND " + size + " <= " + LARGE_BYTES), rows);
                read(table.keyColumns(), current.then(" AND " + size + " > " + LARGE_BYTES), key -> readRow(key, rows));
            }
            return true;
        });
    }

    private String bytes(CatalogColumn column) {
        String name = "t." + dialect.quote(column.name());
        return "COALESCE(OCTET_LENGTH("
                + (column.type().family() == SqlType.Family.BINARY ? name : "CAST(" + name + " AS varchar)") + "), 0)";
    }

    private void readRow(@Nullable Object[] key, Consumer<@Nullable Object[]> rows) {
        Clause hasKey = dialect.equalTo(
                table.keyColumns(), IntStream.range(0, key.length).boxed().toList(), key);
        read(
                table.columns(),
                Clause.of(dialect.quote(table.name()) + " t WHERE ").then(hasKey),
                rows);
    }

    private void read(List<CatalogColumn> columns, Clause from, Consumer<@Nullable Object[]> rows) {
        Dialect.Selection selection = dialect.select(columns);
        try (Results results =
                db.stream("read " + table.name(), "SELECT " + selection.sql() + " FROM " + from.sql(), statement -> {
                    dialect.rowByRow().orElse(it -> {}).bind(statement);
                    from.bind(statement);
                })) {
            results.eachRow(row -> {
                rows.accept(selection.reader().read(row));
                return true;
            });
        }
    }
}
