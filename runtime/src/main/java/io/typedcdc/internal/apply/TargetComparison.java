package io.typedcdc.internal.apply;

import io.typedcdc.DriftFinding;
import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.drift.Findings.Sides;
import io.typedcdc.internal.drift.Findings.Subject;
import io.typedcdc.internal.drift.Refusal;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares the rows that a replica is to hold with its target table. */
public final class TargetComparison {
    private final Target target;
    private final Dialect dialect;
    private final RowShape<?, ?> shape;
    private final TableName name;
    private final TargetFindings findings;
    private final List<CatalogColumn> matched = new ArrayList<>();
    private final Map<String, String> conversions = new LinkedHashMap<>();
    private boolean namesSuit = true;

    private TargetComparison(Target target, RowShape<?, ?> shape, Optional<CatalogTable> catalog) {
        this.target = target;
        this.dialect = target.dialect();
        this.shape = shape.in(dialect, catalog);
        this.name = catalog.map(CatalogTable::name).orElse(shape.targetName(target.defaultSchema()));
        this.findings = new TargetFindings(this.shape, name);
        catalog.ifPresentOrElse(this::compare, this::absent);
    }

    /** Leaves out the replicas whose source lacks a column, so that there is nothing to compare with. */
    public static List<TargetComparison> ofAll(Target target, List<ReplicaSpec<?, ?>> replicas, SourceSchema source) {
        List<RowShape<?, ?>> shapes = new ArrayList<>();
        for (ReplicaSpec<?, ?> replica : replicas) {
            source.mappedColumns(EntityMapping.of(replica.source()).spec())
                    .ifPresent(columns -> shapes.add(new RowShape<>(replica, columns)));
        }
        Map<TableName, CatalogTable> tables = target.describeAll(shapes);
        return shapes.stream()
                .map(shape -> new TargetComparison(
                        target, shape, Optional.ofNullable(tables.get(shape.targetName(target.defaultSchema())))))
                .toList();
    }

    /** The columns to write, of a table that can take the rows. */
    static TableLayout layout(Target target, RowShape<?, ?> shape, CatalogTable catalog) {
        TargetComparison comparison = new TargetComparison(target, shape, Optional.of(catalog));
        Refusal.ofTarget(catalog.name(), shape.sourceSpec().table(), comparison.findings());
        return TableLayout.of(catalog.name(), List.copyOf(comparison.matched), comparison.shape.key())
                .withKeyEnforced(target.dialect().enforces(catalog, CatalogColumn.names(comparison.matchedKey())))
                .withEnding(comparison.shape.ending());
    }

    /** The rows of the table that is to be created; refuses one that cannot be. */
    static RowShape<?, ?> requireCreatable(Target target, RowShape<?, ?> shape) {
        TargetComparison comparison = new TargetComparison(target, shape, Optional.empty());
        if (!comparison.namesSuit) {
            Refusal.ofTarget(comparison.name, shape.sourceSpec().table(), comparison.findings());
        }
        return comparison.shape;
    }

    /** The statements that add and widen a table's columns, and let those that are no longer written be NULL. They lose nothing. */
    public static List<String> alterations(Target target, RowShape<?, ?> shape, CatalogTable catalog) {
        TargetComparison comparison = new TargetComparison(target, shape, Optional.of(catalog));
        // A table that the sync will refuse all the same stays as it is.
        if (comparison.findings().stream()
                .anyMatch(it -> it.kind() != Kind.TARGET_COLUMN_TOO_NARROW
                        && comparison.findings.statement(it).isEmpty())) {
            return List.of();
        }
        return Stream.concat(
                        comparison.findings().stream()
                                .filter(it -> it.kind() == Kind.TARGET_COLUMN_MISSING
                                        || it.kind() == Kind.TARGET_COLUMN_TOO_NARROW)
                                .flatMap(it -> comparison.findings.statement(it).stream()),
                        comparison.unwritten(catalog).stream()
                                .filter(column -> !column.nullable()
                                        && catalog.uniqueKeys().stream()
                                                .noneMatch(key -> key.columns().contains(column.name())))
                                .map(column -> target.dialect().alterColumn(catalog.name(), column, column, true)))
                .toList();
    }

    /** The columns of a replica's table that nothing fills, as after the source has dropped one. */
    public static List<CatalogColumn> unwritten(Target target, RowShape<?, ?> shape, CatalogTable catalog) {
        return new TargetComparison(target, shape, Optional.of(catalog)).unwritten(catalog);
    }

    private List<CatalogColumn> unwritten(CatalogTable catalog) {
        return catalog.columns().stream()
                .filter(column -> column.origin() == CatalogColumn.Origin.WRITTEN && !matched.contains(column))
                .toList();
    }

    public List<DriftFinding> findings() {
        return findings.list();
    }

    /** The target's own DDL for one of the findings, if statements can settle it without a loss. */
    public Optional<List<String>> statements(DriftFinding finding) {
        return findings.statement(finding).map(dialect::piecesOf);
    }

    /** For each column that holds times as text, the statements that give it a time type and lose nothing. */
    public Map<String, String> conversions() {
        return conversions;
    }

    public boolean isSqlServer() {
        return dialect.isSqlServer();
    }

    private void absent() {
        if (!dialect.holdsName(name.schema()) || !dialect.holdsName(name.name())) {
            namesSuit = false;
            findings.add(
                    Kind.TARGET_TABLE_MISSING,
                    Subject.ENTITY,
                    new Sides("table " + name, "none"),
                    "The name " + name + " is too long for " + dialect.product() + ".",
                    "Choose a shorter one with Replica.into.");
        }
        for (int i = 0; i < shape.columns().size(); i++) {
            String column = shape.columns().get(i).name();
            canBeAdded(findings.subject(i), column);
            if (CatalogColumn.names(shape.columns().subList(0, i)).stream()
                    .anyMatch(other -> dialect.nameOrder().compare(other, column) == 0)) {
                namesSuit = false;
                takenTwice(findings.subject(i), column);
            }
        }
        if (!namesSuit) {
            return;
        }

        findings.add(
                Kind.TARGET_TABLE_MISSING,
                Subject.ENTITY,
                new Sides("table " + name, "none"),
                "The target has no table " + name + " that this login may see.",
                findings.run(
                        "Grant access to it, call createMissingTables(), or run: ",
                        dialect.createTable(name, shape.columns(), shape.keyColumns())));
    }

    private void compare(CatalogTable catalog) {
        for (int i = 0; i < shape.columns().size(); i++) {
            CatalogColumn wanted = shape.columns().get(i);
            Subject subject = findings.subject(i);
            catalog.column(wanted.name())
                    .ifPresentOrElse(
                            found -> compare(subject, wanted, found, catalog), () -> missing(subject, wanted, catalog));
        }
        shape.leftOut().stream()
                .flatMap(column -> catalog.column(column).stream())
                .filter(column -> !column.nullable()
                        && column.origin() == CatalogColumn.Origin.WRITTEN
                        && !matched.contains(column))
                .forEach(column -> unsuitable(
                        new Subject(null, column.name()),
                        new Sides("no such column", TargetFindings.describe(column)),
                        "Column " + column.name() + " is left out, and cannot be NULL.",
                        findings.run(
                                "Drop it, which also removes its old values, or run: ",
                                dialect.alterColumn(name, column, column, true))));
        if (matched.size() == shape.columns().size()) {
            new KeyComparison(target, shape, catalog, matched, findings).compare();
        }
    }

    private boolean canBeAdded(Subject subject, String column) {
        if (dialect.holdsName(column) && !dialect.isSystemColumn(column)) {
            return true;
        }
        namesSuit = false;
        unsuitable(
                subject,
                new Sides("column " + column, "no such column"),
                "The name " + column
                        + (dialect.holdsName(column) ? " is that of a system column in " : " is too long for ")
                        + dialect.product() + ".",
                "Write it under another one with Replica.column.");
        return false;
    }

    private void missing(Subject subject, CatalogColumn wanted, CatalogTable catalog) {
        if (!canBeAdded(subject, wanted.name())) {
            return;
        }

        String suitable = dialect.typeFor(wanted);
        int index = shape.columns().indexOf(wanted);
        if (index >= shape.valueColumns() && shape.key().contains(index)) {
            findings.add(
                    Kind.TARGET_COLUMN_MISSING,
                    subject,
                    new Sides(suitable, "no such column"),
                    "There is no column " + wanted.name() + ", which the key needs for the replica's mode or scope.",
                    "Have a new table created: name one with Replica.into.");
            return;
        }
        catalog.unreadableType(wanted.name())
                .ifPresentOrElse(
                        type -> unsuitable(
                                subject,
                                new Sides(suitable, type),
                                "Column " + wanted.name() + " has type " + type + ", which cannot be written.",
                                "Make it " + suitable + "."),
                        () -> findings.add(
                                Kind.TARGET_COLUMN_MISSING,
                                subject,
                                new Sides(suitable, "no such column"),
                                "There is no column " + wanted.name() + ".",
                                // Nullable, because the rows that exist get their values only from the reload.
                                findings.run("ALTER TABLE " + dialect.quote(name) + " ADD "
                                        + dialect.quote(wanted.name()) + " "
                                        + suitable
                                        + (wanted.nullable()
                                                        || shape.member(index).isPresent()
                                                ? " NULL"
                                                : " NOT NULL DEFAULT 0"))));
    }

    private void compare(Subject subject, CatalogColumn wanted, CatalogColumn found, CatalogTable catalog) {
        String suitable = dialect.typeFor(wanted);
        Sides sides = new Sides(wanted.type(), found.type());
        int index = shape.columns().indexOf(wanted);
        boolean isEnd = shape.ending().indexOf(index) == 0;
        if (matched.contains(found)) {
            takenTwice(subject, found.name());
        } else if (found.origin() == CatalogColumn.Origin.COMPUTED
                || found.origin() == CatalogColumn.Origin.PERIOD
                || found.type().kind() == SqlType.Kind.ROWVERSION) {
            unsuitable(
                    subject,
                    new Sides(suitable, "a generated column"),
                    "The database generates column " + wanted.name() + ".",
                    "Make it a plain " + suitable + ".");
        } else if (!ColumnFit.converts(wanted.type().family(), found.type().family())) {
            unsuitable(
                    subject,
                    sides,
                    "Column " + wanted.name() + " cannot hold " + wanted.type() + " values.",
                    "Make it " + suitable + ".");
        } else if (shape.key().contains(index) && !found.traits().canBeKey()) {
            unsuitable(
                    subject,
                    sides,
                    "Key column " + found.name() + " has a type that rows cannot be found by.",
                    "Make it " + suitable + ".");
        } else if (shape.fillsColumn(index) && (!TypeCoverage.stores(found, wanted) || (isEnd && !found.nullable()))) {
            boolean narrow = !TypeCoverage.stores(found, wanted);
            unsuitable(
                    subject,
                    new Sides(TargetFindings.describe(wanted), TargetFindings.describe(found)),
                    "Column " + found.name() + " cannot hold "
                            + (narrow
                                    ? "the " + wanted.type() + " values that the sync writes."
                                    : "NULL, as it must for a current row."),
                    findings.run(dialect.alterColumn(name, found, narrow ? wanted : found, isEnd || found.nullable())));
        } else if (index < shape.valueColumns() && !shape.isMapped()) {
            // Nothing says which values a mapping function gives.
            new WidthComparison(dialect, shape, catalog, findings).compare(subject, wanted, found);
        }
        matched.add(found);
        offerConversion(wanted, found, catalog);
    }

    private void takenTwice(Subject subject, String column) {
        unsuitable(
                subject,
                new Sides("a column of its own", column),
                "Two values are written to column " + column + ".",
                "Give one another name with Replica.column.");
    }

    private void offerConversion(CatalogColumn wanted, CatalogColumn found, CatalogTable catalog) {
        Optional<String> nanos = TimeColumns.nanosOf(dialect, wanted);
        Optional<String> offset = TimeColumns.offsetOf(dialect, wanted);
        if (found.type().family() == SqlType.Family.TEXT && (nanos.isPresent() || offset.isPresent())) {
            conversions.put(
                    name + "." + found.name(),
                    dialect.timeFromText(catalog, found.name(), dialect.typeFor(wanted), nanos, offset));
        }
    }

    private List<CatalogColumn> matchedKey() {
        return shape.key().stream().map(matched::get).toList();
    }

    private void unsuitable(Subject subject, Sides sides, String problem, String remedy) {
        findings.add(Kind.TARGET_COLUMN_UNSUITABLE, subject, sides, problem, remedy);
    }
}
