package io.typedcdc.internal.drift;

import io.typedcdc.DriftFinding;
import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.model.TableSpec;
import java.util.List;
import java.util.Optional;

/** Compares an entity with a source: its table, then the table's capture instances, then the wrappers. */
public final class Comparison {
    public static final String INSTALL = "Run CdcSetup.install, or the generated install script, as db_owner.";

    private Comparison() {}

    public static List<DriftFinding> of(TableSpec spec, SourceSchema schema) {
        Findings findings = findings(spec, schema);
        compareTable(spec, schema, findings).ifPresent(table -> {
            new CaptureComparison(spec, schema, table, findings).run();
            new WrapperComparison(spec, schema, table, findings).run();
        });
        return findings.list();
    }

    /** For a table that need not be captured yet. */
    public static List<DriftFinding> ofTable(TableSpec spec, SourceSchema schema) {
        Findings findings = findings(spec, schema);
        compareTable(spec, schema, findings);
        return findings.list();
    }

    private static Findings findings(TableSpec spec, SourceSchema schema) {
        return new Findings(spec.entity(), spec.table(), schema.history(spec));
    }

    private static Optional<CatalogTable> compareTable(TableSpec spec, SourceSchema schema, Findings findings) {
        Optional<CatalogTable> table = schema.table(spec.table());
        table.ifPresentOrElse(
                found -> new ColumnComparison(spec, schema, found, findings).run(),
                () -> findings.breaking(
                        Kind.TABLE_MISSING,
                        Findings.Subject.ENTITY,
                        new Findings.Sides("table " + spec.table(), "none"),
                        "The source has no table " + spec.table() + " that this login may see.",
                        "Check the database and the name in " + spec.entity() + ", or run: GRANT SELECT ON "
                                + spec.table().quoted() + " TO <user>;"
                                + (schema.instance(spec.capture().instance()).isPresent()
                                        ? " Its capture instance exists, so the table may have been renamed."
                                        : "")));
        return table;
    }
}
