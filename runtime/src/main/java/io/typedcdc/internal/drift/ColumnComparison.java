package io.typedcdc.internal.drift;

import static java.util.stream.Collectors.joining;

import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.DriftFinding.Severity;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.drift.Findings.Sides;
import io.typedcdc.internal.drift.Findings.Subject;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Compares an entity's members and key with the source table. */
final class ColumnComparison {
    private static final String ASSUME =
            "If the key is unique and never NULL all the same, say so with @CdcEntity(assumeUniqueKey = true).";

    private final TableSpec spec;
    private final SourceSchema schema;
    private final CatalogTable table;
    private final Findings findings;

    ColumnComparison(TableSpec spec, SourceSchema schema, CatalogTable table, Findings findings) {
        this.spec = spec;
        this.schema = schema;
        this.table = table;
        this.findings = findings;
    }

    void run() {
        for (int i = 0; i < spec.columns().size(); i++) {
            ColumnSpec declared = spec.columns().get(i);
            Optional<CatalogColumn> actual = table.column(declared.name());
            if (actual.isEmpty()) {
                missing(declared);
            } else if (actual.get().origin() == CatalogColumn.Origin.COMPUTED) {
                findings.breaking(
                        Kind.COMPUTED_COLUMN,
                        Subject.of(declared),
                        new Sides("a stored column", "a computed column"),
                        "Column " + declared.name() + " is computed, and CDC records NULL for it.",
                        "Mark member " + declared.member() + " @CdcIgnore and compute it in Java."
                                + (spec.key().contains(i) ? " " + otherKey() : ""));
            } else {
                type(declared, actual.get());
                nullability(declared, actual.get(), spec.key().contains(i));
                mask(declared, actual.get());
                collation(declared, actual.get());
            }
        }
        key();
    }

    private void missing(ColumnSpec declared) {
        Optional<String> type = table.unreadableType(declared.name());
        findings.breaking(
                type.isPresent() ? Kind.TYPE_UNSUPPORTED : Kind.COLUMN_DROPPED,
                Subject.of(declared),
                new Sides(declared.type(), type.orElse("no such column")),
                type.map(name -> "Column " + declared.name() + " has type " + name + ", which is not supported.")
                        .orElse("There is no column " + declared.name() + "."),
                "Remove member " + declared.member() + ", mark it @CdcIgnore, or correct its column name.");
    }

    private void type(ColumnSpec declared, CatalogColumn actual) {
        SqlType type = actual.type();
        if (declared.allows(type)) {
            return;
        }
        Sides sides = new Sides(declared.type(), type);
        String problem = "Column " + actual.name() + " is " + type + ", but member " + declared.member()
                + " maps it as " + declared.type() + ".";
        String declare = "Declare @CdcColumn(sqlType = \"" + type + "\")";
        if (declared.type().family() != type.family()) {
            findings.breaking(
                    Kind.TYPE_CHANGED,
                    Subject.of(declared),
                    sides,
                    problem,
                    "Give it a Java type for " + type + ", which is read as "
                            + type.family().rawClass().getSimpleName() + ". " + declare + " if it has that already.");
        } else if (!TypeCoverage.holds(declared.type(), type)) {
            findings.breaking(
                    TypeCoverage.holds(type, declared.type()) ? Kind.TYPE_WIDENED : Kind.TYPE_CHANGED,
                    Subject.of(declared),
                    sides,
                    problem,
                    declare + (type.family() == SqlType.Family.INTEGER ? ", with a Java type that holds it." : "."));
        } else if (TypeCoverage.isOversized(declared.type(), type)) {
            findings.warning(Kind.TYPE_NARROWED, Subject.of(declared), sides, problem, declare + ".");
        }
    }

    private void nullability(ColumnSpec declared, CatalogColumn actual, boolean isKey) {
        Sides sides = new Sides("NOT NULL", "NULL");
        if (actual.nullable() && isKey && !spec.keyAssumed()) {
            findings.breaking(
                    Kind.KEY_CHANGED,
                    Subject.of(declared),
                    sides,
                    "Key column " + actual.name() + " allows NULL, and CDC loses rows whose key is NULL.",
                    "Make it NOT NULL. " + ASSUME);
        } else if (actual.nullable() && declared.required()) {
            findings.breaking(
                    Kind.NULLABILITY_CHANGED,
                    Subject.of(declared),
                    sides,
                    "Column " + actual.name() + " allows NULL, but member " + declared.member()
                            + " cannot be null, so reading stops at the first NULL.",
                    "Give the member a nullable type, or make the column NOT NULL.");
        }
    }

    private void mask(ColumnSpec declared, CatalogColumn actual) {
        if (actual.masked()) {
            findings.add(
                    schema.seesMasks() ? Severity.BREAKING : Severity.WARNING,
                    Kind.MASKED_COLUMN,
                    Subject.of(declared),
                    new Sides("its values", "a dynamic data mask"),
                    "Column " + actual.name() + " is masked, so "
                            + (schema.seesMasks() ? "this login" : "a login without UNMASK")
                            + " would read the mask for the value.",
                    "Run: GRANT UNMASK TO <user>; or leave the column out.");
        }
    }

    private void collation(ColumnSpec declared, CatalogColumn actual) {
        Collation collation = actual.collation();
        if (actual.type().isCodePageText() && collation != null && collation.codePage() != schema.codePage()) {
            findings.breaking(
                    Kind.FOREIGN_COLLATION,
                    Subject.of(declared),
                    new Sides("code page " + schema.codePage(), "code page " + collation.codePage()),
                    "Column " + actual.name() + " has collation " + collation.name()
                            + ", whose code page is not the database's, so CDC can garble its text.",
                    "Change it to nvarchar.");
        }
    }

    private void key() {
        List<String> key = table.keyOf(spec);
        if (spec.keyAssumed()) {
            spec.key().stream()
                    .map(spec.columns()::get)
                    .forEach(declared -> table.column(declared.name())
                            .filter(actual -> actual.type().isLarge())
                            .ifPresent(actual -> findings.breaking(
                                    Kind.KEY_CHANGED,
                                    Subject.of(declared),
                                    new Sides("a type of limited size", actual.type()),
                                    "Key column " + actual.name() + " is " + actual.type()
                                            + ", which a target cannot index.",
                                    "Give the column a length, or choose another key.")));
        } else if (!key.isEmpty()
                && key.size() == spec.key().size()
                && table.uniqueKeyOn(key).isEmpty()) {
            List<List<String>> unique = table.uniqueKeys().stream()
                    .filter(index -> !index.partial())
                    .map(CatalogTable.UniqueKey::columns)
                    .toList();
            findings.breaking(
                    Kind.KEY_CHANGED,
                    Subject.of(spec.columns().get(spec.key().get(0))),
                    new Sides(
                            key,
                            unique.isEmpty()
                                    ? "no key"
                                    : unique.stream().map(List::toString).collect(joining(" and "))),
                    "No primary key or unique index is on the key " + key + ".",
                    otherKey() + " " + ASSUME);
        }
    }

    /** How to get a key that change data has the values of. */
    private String otherKey() {
        return table.uniqueKeys().stream()
                .filter(index -> !index.partial()
                        && index.columns().stream()
                                .allMatch(name -> table.column(name)
                                        .filter(column ->
                                                !column.nullable() && column.origin() != CatalogColumn.Origin.COMPUTED)
                                        .isPresent()))
                .min(Comparator.comparing(index -> !index.primary()))
                .map(index -> index.primary()
                        ? "Put @CdcKey on the members of the table's key."
                        : "Put @CdcKey on the members for " + index.columns()
                                + ", and name their index in @CdcCapture(index = ...).")
                .orElse(
                        "Create a unique index on NOT NULL columns that are not computed, put @CdcKey on their members, and name it in @CdcCapture(index = ...).");
    }
}
