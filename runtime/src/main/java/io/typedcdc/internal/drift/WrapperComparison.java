package io.typedcdc.internal.drift;

import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.drift.Findings.Sides;
import io.typedcdc.internal.drift.Findings.Subject;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.script.WrapperFunction;
import java.util.Map;
import java.util.Optional;

/** Compares the installed wrappers with those that the entity generates for its newest capture instance. */
final class WrapperComparison {
    private final TableSpec spec;
    private final SourceSchema schema;
    private final CatalogTable table;
    private final Findings findings;

    WrapperComparison(TableSpec spec, SourceSchema schema, CatalogTable table, Findings findings) {
        this.spec = spec;
        this.schema = schema;
        this.table = table;
        this.findings = findings;
    }

    void run() {
        Map<TableName, String> installed = schema.wrappers();
        Optional<InstanceSchema> instance = schema.current(spec);
        if (installed == null || instance.isEmpty()) {
            return;
        }
        for (WrapperFunction function : WrapperFunction.of(spec)) {
            String definition = installed.get(function.name());
            if (definition == null) {
                findings.warning(
                        Kind.WRAPPER_MISSING,
                        Subject.ENTITY,
                        new Sides("function " + function.name(), "none"),
                        "The source has no wrapper " + function.name() + " that this login may see.",
                        Comparison.INSTALL);
            } else if (!harms(function, definition)
                    && !function.isCurrent(definition, instance.get().name())) {
                findings.warning(
                        Kind.WRAPPER_STALE,
                        Subject.ENTITY,
                        new Sides(
                                "the entity's wrapper for " + instance.get().name(),
                                definition.isEmpty() ? "a text that this login may not read" : "another text"),
                        "Wrapper " + function.name() + (definition.isEmpty() ? " may not be" : " is not")
                                + " the one that the entity generates for "
                                + instance.get().name() + ".",
                        definition.isEmpty()
                                ? "Run: GRANT VIEW DEFINITION ON "
                                        + function.name().quoted() + " TO <user>;"
                                : Comparison.INSTALL);
            }
        }
    }

    /** Reports the columns whose values the wrapper gets wrong although the entity's own wrapper would not. */
    private boolean harms(WrapperFunction function, String definition) {
        Optional<InstanceSchema> read = schema.instancesOf(table).stream()
                .filter(instance -> WrapperFunction.reads(definition, instance.name()))
                .findFirst();
        boolean harms = false;
        for (ColumnSpec declared : spec.columns()) {
            SqlType returned =
                    WrapperFunction.returnedType(definition, declared.name()).orElse(null);
            CatalogColumn actual = table.column(declared.name()).orElse(null);
            if (returned == null || actual == null) {
                continue;
            }
            boolean cuts = !TypeCoverage.holds(returned, actual.type())
                    && (TypeCoverage.holds(declared.type(), actual.type()) || declared.allows(actual.type()));
            boolean blanks = read.filter(it -> !it.captures(actual)).isPresent()
                    && schema.current(spec).filter(it -> it.captures(actual)).isPresent();
            if (cuts || blanks) {
                harms = true;
                findings.breaking(
                        Kind.WRAPPER_STALE,
                        Subject.of(declared),
                        new Sides(actual.type(), cuts ? returned : "NULL"),
                        "Wrapper " + function.name() + " returns column " + actual.name() + " as "
                                + (cuts
                                        ? returned + ", but it is " + actual.type()
                                        : "NULL, from an old capture instance")
                                + ".",
                        Comparison.INSTALL);
            }
        }
        return harms;
    }
}
