package io.typedcdc.internal.apply;

import static java.util.stream.Collectors.joining;

import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.drift.Findings.Sides;
import io.typedcdc.internal.drift.Findings.Subject;
import io.typedcdc.internal.model.TableName;
import java.util.List;

/** Checks that a target's column holds every value of the source's, and says how to widen one that does not. */
final class WidthComparison {
    private final Dialect dialect;
    private final RowShape<?, ?> shape;
    private final CatalogTable catalog;
    private final TableName name;
    private final TargetFindings findings;

    WidthComparison(Dialect dialect, RowShape<?, ?> shape, CatalogTable catalog, TargetFindings findings) {
        this.dialect = dialect;
        this.shape = shape;
        this.catalog = catalog;
        this.name = catalog.name();
        this.findings = findings;
    }

    void compare(Subject subject, CatalogColumn wanted, CatalogColumn found) {
        List<String> companions = shape.lackingCompanions(shape.columns().indexOf(wanted));
        boolean narrow = !companions.isEmpty() || !dialect.stores(found, wanted);
        boolean refusesNull = wanted.nullable() && !found.nullable();
        if (narrow || refusesNull) {
            String remedy;
            String suitable = dialect.typeFor(narrow ? wanted : found) + (refusesNull ? " NULL" : "");
            if (found.traits().domain() != null) {
                // An ALTER would drop the domain's checks.
                remedy = "Its type is the domain " + found.traits().domain() + ". Make it "
                        + (found.traits().isPlain() ? suitable : found.traits().type() + " NULL")
                        + ", or a domain over that.";
            } else if (!companions.isEmpty()) {
                String additions = companions.stream()
                        .map(it -> " ADD " + dialect.quote(it) + " smallint NOT NULL DEFAULT 0")
                        .collect(joining(","));
                boolean coarse = found.type().scale() < Math.min(wanted.type().scale(), dialect.secondDigits());
                remedy = findings.run(
                        "Call truncateTimes() to do without what it cannot hold, or run: ",
                        "ALTER TABLE " + dialect.quote(name) + additions
                                + TimeColumns.nanosOf(dialect, wanted)
                                        .flatMap(it -> dialect.addToKey(catalog, found.name(), it))
                                        .map(it -> "; " + it)
                                        .orElse("")
                                + (coarse || refusesNull
                                        ? "; " + dialect.alterColumn(name, found, coarse ? wanted : found, refusesNull)
                                        : ""));
            } else if (narrow && catalog.partitionedBy().contains(found.name())) {
                remedy = "The table is partitioned by it, which rules out an ALTER. Create the table anew, with "
                        + suitable + ".";
            } else if (refusesNull
                    && catalog.uniqueKeys().stream()
                            .anyMatch(key -> key.primary() && key.columns().contains(found.name()))) {
                remedy = "Replace the primary key with a UNIQUE constraint, and make the column " + suitable + ".";
            } else if (!narrow) {
                remedy = findings.run(dialect.alterColumn(name, found, found, true));
            } else if (convertsExactly(found, wanted)) {
                remedy = findings.run(dialect.alterColumn(name, found, wanted, wanted.nullable() || found.nullable()));
            } else {
                // An ALTER could change the values that the table has.
                remedy = "Make it " + dialect.typeFor(wanted) + ".";
            }
            findings.add(
                    Kind.TARGET_COLUMN_TOO_NARROW,
                    subject,
                    new Sides(TargetFindings.describe(wanted), TargetFindings.describe(found)),
                    "Column " + found.name() + " of the target cannot hold "
                            + (narrow ? "every " + wanted.type() + " value." : "NULL."),
                    remedy);
        }
    }

    private boolean convertsExactly(CatalogColumn found, CatalogColumn wanted) {
        // Only SQL Server has code pages.
        CatalogColumn altered =
                dialect.isSqlServer() ? wanted : CatalogColumn.plain(wanted.name(), wanted.type(), true);
        return TypeCoverage.stores(altered, found);
    }
}
