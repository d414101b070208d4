package io.typedcdc.internal.source;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.SelectList;
import io.typedcdc.internal.value.RowKey;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What stops a sync when a key that only the user vouches for turns out to be none. */
public final class AssumedKey {
    /** The change stays in the log, whatever becomes of the row. */
    private static final String RELOAD = "call reload() with this table, and ";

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
            RowKey culprit = RowKey.of(
                    found.get(0), IntStream.range(0, names.size()).boxed().toList());
            throw broken(
                    table.spec().table() + " with key " + culprit.describe(table.keyColumns()),
                    Arrays.asList(found.get(0)).contains(null),
                    table,
                    "");
        }
    }

    /** Refuses a change of a row that has a NULL in its key. */
    public static void requireNotNull(RawChange<?, ?> change) {
        SourceTable<?, ?> table = change.table().source();
        if (table.spec().key().stream().anyMatch(i -> change.keyRow()[i] == null)) {
            throw broken(change.describe(), true, table, RELOAD);
        }
    }

    /** For a change that gives a row the key of another. */
    public static CdcException duplicate(RawChange<?, ?> change) {
        return broken(change.describe(), false, change.table().source(), RELOAD);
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
