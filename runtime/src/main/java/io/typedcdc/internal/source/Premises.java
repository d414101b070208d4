package io.typedcdc.internal.source;

import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.jdbc.Db;
import java.util.ArrayList;
import java.util.List;

/**
 * What reading described tables relies on, and can end without a trace in the DDL history that a poll watches: the right to
 * see masked values, and a key that is only a unique index.
 */
final class Premises {
    private Premises() {}

    /** It takes no query if the tables have primary keys and no masks. */
    static boolean hold(Db db, List<CapturedTable<?, ?>> tables) {
        return keysAreUnique(db, tables)
                && (tables.stream()
                                .flatMap(table -> table.source().columns().stream())
                                .noneMatch(CatalogColumn::masked)
                        || !SchemaReader.seesMasks(db));
    }

    private static boolean keysAreUnique(Db db, List<CapturedTable<?, ?>> tables) {
        List<String> indexes = new ArrayList<>();
        for (CapturedTable<?, ?> table : tables) {
            SourceTable<?, ?> source = table.source();
            source.catalog()
                    .uniqueKeyOn(source.keyColumns().stream()
                            .map(CatalogColumn::name)
                            .toList())
                    .filter(index -> !index.primary())
                    .ifPresent(index ->
                            indexes.add("(" + table.identity().objectId() + ", " + Sql.literal(index.name()) + ")"));
        }
        String sql = "SELECT 1 FROM (VALUES " + String.join(", ", indexes) + ") v (id, name) WHERE NOT EXISTS"
                + " (SELECT 1 FROM sys.indexes i WHERE i.object_id = v.id AND i.name = v.name"
                + " AND i.is_unique = 1 AND i.is_disabled = 0 AND i.has_filter = 0);";
        return indexes.isEmpty()
                || db.list("check the tables' keys", sql, row -> true).isEmpty();
    }
}
