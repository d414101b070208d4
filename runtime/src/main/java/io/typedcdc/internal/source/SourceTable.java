package io.typedcdc.internal.source;

import io.typedcdc.CdcTable;
import io.typedcdc.DriftFinding;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.Comparison;
import io.typedcdc.internal.drift.Refusal;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableSpec;
import java.util.List;

/**
 * An entity together with the real table, which it is known to match.
 *
 * @param columns the real columns, in the entity's order
 */
public record SourceTable<E, K>(
        CdcTable<E, K> table, EntityMapping<E, K> mapping, CatalogTable catalog, List<CatalogColumn> columns) {

    public static <E, K> SourceTable<E, K> describe(Db db, CdcTable<E, K> table) {
        return describe(db, table, false);
    }

    /** @param wrapped whether its rows are to come through the entity's wrappers */
    static <E, K> SourceTable<E, K> describe(Db db, CdcTable<E, K> table, boolean wrapped) {
        TableSpec spec = EntityMapping.of(table).spec();
        SourceSchema schema = SchemaReader.tables(db, List.of(spec.table()));
        List<DriftFinding> findings = Comparison.ofTable(spec, schema);
        if (wrapped) {
            Refusal.ofWrappers(spec, findings);
        }
        return of(schema, table, findings);
    }

    static <E, K> SourceTable<E, K> of(SourceSchema schema, CdcTable<E, K> table, List<DriftFinding> findings) {
        EntityMapping<E, K> mapping = EntityMapping.of(table);
        TableSpec spec = mapping.spec();
        Refusal.ofSource(spec, findings);
        return new SourceTable<>(
                table,
                mapping,
                schema.table(spec.table()).orElseThrow(),
                schema.mappedColumns(spec).orElseThrow());
    }

    public TableSpec spec() {
        return mapping.spec();
    }

    public List<CatalogColumn> keyColumns() {
        return spec().key().stream().map(columns::get).toList();
    }
}
