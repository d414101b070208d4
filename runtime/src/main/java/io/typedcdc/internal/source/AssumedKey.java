package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.SelectList;
import io.typedcdc.internal.value.RowKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What stops a sync when a key that only the user vouches for turns out to be none. */
public final class AssumedKey {
    /** The change stays in the log, whatever becomes of the row. */
    private static final String RELOAD = "call reload() with this table, and ";

    private static final int MOST_VALUES = 500;

    private AssumedKey() {}

    /** Whether the entity has a key that its table does not enforce. */
    public static boolean isOf(SourceTable<?, ?> table) {
        return !table.spec().key().isEmpty() && ScanOrder.of(table).isEmpty();
    }

    /** Has the server look for a key that two rows have, or that has a NULL. */
    static void requireInTable(Db db, SourceTable<?, ?> table) {
        if (!isOf(table)) {
            return;
        }
        List<String> names = table.keyColumns().stream()
                .map(column -> "t." + Sql.identifier(column.name()))
                .toList();
        SelectList values = new SelectList("t", table.keyColumns());
        String sql = "SELECT TOP (1) " + values.sql() + " FROM "
                + table.spec().table().quoted() + " t GROUP BY " + String.join(", ", names) + " HAVING COUNT(*) > 1 OR "
                + String.join(" IS NULL OR ", names) + " IS NULL;";
        List<@Nullable Object[]> found =
                db.list("check the key of " + table.spec().table(), sql, row -> values.read(row, 1));
        if (!found.isEmpty()) {
            RowKey key = RowKey.of(
                    found.get(0), IntStream.range(0, names.size()).boxed().toList());
            throw broken(
                    table.spec().table() + " with key " + key.describe(table.keyColumns()),
                    Arrays.asList(found.get(0)).contains(null),
                    table,
                    "");
        }
    }

    /** Refuses a change that leaves a row with a NULL in its key. One that takes the NULL away is a correction. */
    public static void requireNotNull(RawChange<?, ?> change) {
        SourceTable<?, ?> table = change.table().source();
        if (change.after() != null && hasNull(table, change.after())) {
            throw broken(change.describe(), true, table, RELOAD);
        }
    }

    /** The change as if a row with a NULL in its key did not exist; null if that leaves nothing. */
    public static <E, K> @Nullable RawChange<E, K> withoutNullKeys(RawChange<E, K> change) {
        SourceTable<E, K> table = change.table().source();
        @Nullable Object[] before = change.before() == null || hasNull(table, change.before()) ? null : change.before();
        @Nullable Object[] after = change.after() == null || hasNull(table, change.after()) ? null : change.after();
        return before == null && after == null
                ? null
                : new RawChange<>(
                        change.table(),
                        change.capture(),
                        change.position(),
                        change.commitTime(),
                        change.mask(),
                        before,
                        after);
    }

    private static boolean hasNull(SourceTable<?, ?> table, @Nullable Object[] row) {
        return table.spec().key().stream().anyMatch(i -> row[i] == null);
    }

    /** For a change that gives a row the key of another. {@code row} names its table, key and position. */
    public static CdcException duplicate(String row, SourceTable<?, ?> table) {
        return broken(row, false, table, RELOAD);
    }

    /** Reads the rows that the table now has with the keys of these. */
    public static void readAgain(
            Db db, SourceTable<?, ?> table, List<@Nullable Object[]> rows, Consumer<@Nullable Object[]> found) {
        SelectList values = new SelectList("t", table.columns());
        int atOnce = Math.max(1, MOST_VALUES / table.keyColumns().size());
        for (int first = 0; first < rows.size(); first += atOnce) {
            List<Parameter> parameters = new ArrayList<>();
            StringJoiner keys = new StringJoiner(") OR (", "(", ")");
            for (@Nullable Object[] row : rows.subList(first, Math.min(rows.size(), first + atOnce))) {
                StringJoiner key = new StringJoiner(" AND ");
                for (int i : table.spec().key()) {
                    CatalogColumn column = table.columns().get(i);
                    key.add("t." + Sql.identifier(column.name()) + " = "
                            + Parameter.add(parameters, column, requireNonNull(row[i])));
                }
                keys.add(key.toString());
            }
            String sql =
                    "SELECT " + values.sql() + " FROM " + table.spec().table().quoted() + " t WHERE " + keys + ";";
            try (Results results = db.stream("read " + table.spec().table(), sql, Parameter.binder(parameters))) {
                results.eachRow(row -> {
                    found.accept(values.read(row, 1));
                    return true;
                });
            }
        }
    }

    private static CdcException broken(String row, boolean isNull, SourceTable<?, ?> table, String further) {
        return new CdcException(
                Code.SCHEMA_MISMATCH,
                table.spec().entity() + " assumes a unique key, but the row of " + row
                        + (isNull
                                ? " has a NULL in it, so no change could find its copy"
                                : " is not the only one with that key")
                        + ". Correct or delete the row in the source, or give the entity another key. Then " + further
                        + "run again.");
    }
}
