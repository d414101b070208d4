package io.typedcdc.internal.apply;

import static java.util.stream.Collectors.joining;

import io.typedcdc.DriftFinding;
import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.drift.Findings;
import io.typedcdc.internal.drift.Findings.Sides;
import io.typedcdc.internal.drift.Findings.Subject;
import io.typedcdc.internal.drift.Refusal;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.util.ArrayList;
import java.util.HashMap;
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
    private final Findings findings;
    private final Map<String, String> statementsByRemedy = new HashMap<>();
    private final List<CatalogColumn> matched = new ArrayList<>();
    private final Map<String, String> conversions = new LinkedHashMap<>();
    private boolean namesSuit = true;

    private TargetComparison(Target target, RowShape<?, ?> shape, Optional<CatalogTable> catalog) {
        this.target = target;
        this.dialect = target.dialect();
        this.shape = shape.in(dialect, catalog);
        this.name = catalog.map(CatalogTable::name).orElse(shape.targetName(target.defaultSchema()));
        this.findings = new Findings(shape.writtenSpec().entity(), name, List.of());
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
                .withKeyEnforced(target.dialect().enforces(catalog, names(comparison.matchedKey())))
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

    /** The statements that add and widen a table's columns, and lose nothing. */
    public static List<String> alterations(Target target, RowShape<?, ?> shape, CatalogTable catalog) {
        TargetComparison comparison = new TargetComparison(target, shape, Optional.of(catalog));
        // A table that the sync will refuse all the same stays as it is.
        return comparison.findings().stream()
                        .anyMatch(it -> it.kind() != Kind.TARGET_COLUMN_TOO_NARROW
                                && comparison.statement(it).isEmpty())
                ? List.of()
                : comparison.findings().stream()
                        .filter(it ->
                                it.kind() == Kind.TARGET_COLUMN_MISSING || it.kind() == Kind.TARGET_COLUMN_TOO_NARROW)
                        .flatMap(it -> comparison.statement(it).stream())
                        .toList();
    }

    public List<DriftFinding> findings() {
        return findings.list();
    }

    /** The target's own DDL for one of the findings, if a statement can settle it without a loss. */
    public Optional<String> statement(DriftFinding finding) {
        return Optional.ofNullable(statementsByRemedy.get(finding.remedy()));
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
            findings.breaking(
                    Kind.TARGET_TABLE_MISSING,
                    Subject.ENTITY,
                    new Sides("table " + name, "none"),
                    "The name " + name + " is too long for " + dialect.product() + ".",
                    "Choose a shorter one with Replica.into.");
        }
        for (int i = 0; i < shape.columns().size(); i++) {
            String column = shape.columns().get(i).name();
            canBeAdded(subject(i), column);
            if (names(shape.columns().subList(0, i)).stream()
                    .anyMatch(other -> dialect.nameOrder().compare(other, column) == 0)) {
                namesSuit = false;
                takenTwice(subject(i), column);
            }
        }
        if (!namesSuit) {
            return;
        }

        findings.breaking(
                Kind.TARGET_TABLE_MISSING,
                Subject.ENTITY,
                new Sides("table " + name, "none"),
                "The target has no table " + name + " that this login may see.",
                run(
                        "Grant access to it, call createMissingTables(), or run: ",
                        dialect.createTable(name, shape.columns(), shape.keyColumns())));
    }

    private void compare(CatalogTable catalog) {
        for (int i = 0; i < shape.columns().size(); i++) {
            CatalogColumn wanted = shape.columns().get(i);
            Subject subject = subject(i);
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
                        new Sides("no such column", describe(column)),
                        "Column " + column.name() + " is left out, and cannot be NULL.",
                        run(
                                "Drop it, which also removes its old values, or run: ",
                                dialect.alterColumn(name, column, column, true))));
        if (matched.size() == shape.columns().size()) {
            key(catalog);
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
            findings.breaking(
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
                        () -> findings.breaking(
                                Kind.TARGET_COLUMN_MISSING,
                                subject,
                                new Sides(suitable, "no such column"),
                                "There is no column " + wanted.name() + ".",
                                // Nullable, because the rows that exist get their values only from the reload.
                                run("ALTER TABLE " + dialect.quote(name) + " ADD " + dialect.quote(wanted.name()) + " "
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
                    new Sides(describe(wanted), describe(found)),
                    "Column " + found.name() + " cannot hold "
                            + (narrow
                                    ? "the " + wanted.type() + " values that the sync writes."
                                    : "NULL, as it must for a current row."),
                    run(dialect.alterColumn(name, found, narrow ? wanted : found, isEnd || found.nullable())));
        } else if (index < shape.valueColumns() && !shape.isMapped()) {
            // Nothing says which values a mapping function gives.
            width(subject, wanted, found, catalog);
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

    private void width(Subject subject, CatalogColumn wanted, CatalogColumn found, CatalogTable catalog) {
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
                remedy = run(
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
                remedy = run(dialect.alterColumn(name, found, found, true));
            } else if (convertsExactly(found, wanted)) {
                remedy = run(dialect.alterColumn(name, found, wanted, wanted.nullable() || found.nullable()));
            } else {
                // An ALTER could change the values that the table has.
                remedy = "Make it " + dialect.typeFor(wanted) + ".";
            }
            findings.breaking(
                    Kind.TARGET_COLUMN_TOO_NARROW,
                    subject,
                    new Sides(describe(wanted), describe(found)),
                    "Column " + found.name() + " of the target cannot hold "
                            + (narrow ? "every " + wanted.type() + " value." : "NULL."),
                    remedy);
        }
    }

    private boolean convertsExactly(CatalogColumn found, CatalogColumn wanted) {
        // Only SQL Server has code pages.
        CatalogColumn altered = isSqlServer() ? wanted : CatalogColumn.plain(wanted.name(), wanted.type(), true);
        return TypeCoverage.stores(altered, found);
    }

    private void key(CatalogTable catalog) {
        List<CatalogColumn> key = matchedKey();
        if (key.stream().allMatch(column -> column.traits().canBeKey())) {
            keyIndex(catalog, names(key));
        }
        for (int index : shape.key()) {
            CatalogColumn column = matched.get(index);
            CatalogColumn source = shape.columns().get(index);
            Collation collation = source.collation();
            // Without a collation nothing is known of the source's keys, but for a mapping its author vouches.
            if (collation != null || (!column.traits().isPlain() && !shape.isMapped())) {
                dialect.mergesKeys(target.db(), name, column, source)
                        .ifPresent(reason -> findings.breaking(
                                Kind.TARGET_KEY_UNSUITABLE,
                                subject(index),
                                new Sides(
                                        collation == null ? "an exact comparison" : collation.name(),
                                        "a looser comparison"),
                                "Key column " + column.name() + " could merge keys that differ in the source: " + reason
                                        + ".",
                                "Then check again."));
            }
        }
    }

    /** A partitioned table's unique indexes must have its partitioning columns, so an index that begins with the key will do. */
    private void keyIndex(CatalogTable catalog, List<String> key) {
        List<List<String>> wider = catalog.uniqueKeys().stream()
                .filter(unique -> !unique.partial()
                        && names(matched).containsAll(unique.columns())
                        && unique.columns().containsAll(key))
                .map(CatalogTable.UniqueKey::columns)
                .toList();
        if (Stream.concat(wider.stream(), catalog.partitionIndexes().stream())
                .anyMatch(index -> index.stream().limit(key.size()).toList().containsAll(key))) {
            return;
        }
        boolean partitioned = !catalog.partitionedBy().isEmpty();
        String columns = Stream.concat(
                        key.stream(), wider.stream().limit(partitioned ? 0 : 1).flatMap(List::stream))
                .distinct()
                .map(dialect::quote)
                .collect(joining(", ", " (", ")"));
        findings.breaking(
                Kind.TARGET_KEY_UNSUITABLE,
                Subject.ENTITY,
                new Sides((partitioned ? "an index on " : "a unique index on ") + key, "none"),
                partitioned || !wider.isEmpty() ? "No index begins with the key." : "Nothing makes the key unique.",
                partitioned
                        ? run("CREATE INDEX ON " + dialect.quote(name) + columns)
                        : "Run: ALTER TABLE " + dialect.quote(name)
                                + (catalog.uniqueKeys().isEmpty() ? " ADD PRIMARY KEY" : " ADD UNIQUE") + columns
                                + ";");
    }

    private List<CatalogColumn> matchedKey() {
        return shape.key().stream().map(matched::get).toList();
    }

    private static List<String> names(List<CatalogColumn> columns) {
        return columns.stream().map(CatalogColumn::name).toList();
    }

    private void unsuitable(Subject subject, Sides sides, String problem, String remedy) {
        findings.breaking(Kind.TARGET_COLUMN_UNSUITABLE, subject, sides, problem, remedy);
    }

    private Subject subject(int index) {
        return new Subject(
                shape.member(index).orElse(null), shape.columns().get(index).name());
    }

    private String run(String statement) {
        return run("Run: ", statement);
    }

    private String run(String advice, String statement) {
        String remedy = advice + statement + ";";
        statementsByRemedy.put(remedy, statement);
        return remedy;
    }

    private static String describe(CatalogColumn column) {
        return column.type() + (column.nullable() ? " NULL" : " NOT NULL");
    }
}
