package io.typedcdc.internal.source;

import io.typedcdc.Lsn;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.SqlServerCatalog;
import java.util.ArrayList;
import java.util.List;

/**
 * What reading described tables relies on, and can end without a trace in the DDL history that a poll watches: access to the
 * instances, the right to see masked values, and a key that is only a unique index.
 */
final class RightsAndKeys {
    private static final String LOST_ACCESS = """
            SELECT 1 FROM cdc.change_tables t
            WHERE t.object_id IN (%s) AND CAST(sys.fn_cdc_get_min_lsn(t.capture_instance) AS binary(10)) = %s
            """;
    private static final String LOST_KEYS = """
            UNION ALL SELECT 1 FROM (VALUES %s) v (id, name) WHERE NOT EXISTS (
                SELECT 1 FROM sys.indexes i WHERE i.object_id = v.id AND i.name = v.name
                AND i.is_unique = 1 AND i.is_disabled = 0 AND i.has_filter = 0)
            """;

    private RightsAndKeys() {}

    /** It takes one query, and another if columns are masked. */
    static boolean areUnchanged(Db db, List<CapturedTable<?, ?>> tables) {
        List<Integer> instances = new ArrayList<>();
        List<String> indexes = new ArrayList<>();
        boolean masks = false;
        for (CapturedTable<?, ?> table : tables) {
            SourceTable<?, ?> source = table.source();
            table.captures().forEach(capture -> instances.add(capture.instance().objectId()));
            source.catalog()
                    .uniqueKeyOn(source.keyColumns().stream()
                            .map(CatalogColumn::name)
                            .toList())
                    .filter(index -> !index.primary())
                    .ifPresent(index ->
                            indexes.add("(" + table.identity().objectId() + ", " + Sql.literal(index.name()) + ")"));
            masks |= source.columns().stream().anyMatch(CatalogColumn::masked);
        }
        String sql = LOST_ACCESS.formatted(SqlServerCatalog.idList(instances), Lsn.ZERO)
                + (indexes.isEmpty() ? "" : LOST_KEYS.formatted(String.join(", ", indexes)));
        try {
            return db.list("check the source's rights and keys", sql, row -> true)
                            .isEmpty()
                    && !(masks && SchemaReader.seesMasks(db));
        } catch (DatabaseException e) {
            if (e.isTransient()) {
                throw e;
            }
            // Describing the tables again gives the reason and its remedy.
            return false;
        }
    }
}
