package io.typedcdc.tools;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.Replica;
import io.typedcdc.StartPoint;
import io.typedcdc.internal.apply.RowShape;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.apply.TargetComparison;
import io.typedcdc.internal.apply.TargetTable;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.Comparison;
import io.typedcdc.internal.drift.Refusal;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.ListTable;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.sink.Checkpoints;
import io.typedcdc.internal.source.CaptureInstance;
import io.typedcdc.internal.source.TableList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The replicas that a command-line sync is to have, as both databases are at present. Making a plan changes neither. */
final class ReplicationPlan {
    private final Replication.Request request;
    private final Checkpoint stored;
    /** How far the sync has read each table that it has a replica of. */
    private final Map<TableName, Lsn> positions = new HashMap<>();

    private final List<Replica<?, ?>> replicas = new ArrayList<>();
    private final List<CdcTable<?, ?>> uncaptured = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> lacks = new ArrayList<>();
    private boolean provisional;
    private List<Object> listing = List.of();

    ReplicationPlan(Replication.Request request) {
        this.request = request;
        try (Db source = Db.open(request.source(), "source");
                Db target = Db.open(request.target(), "target")) {
            stored = Checkpoints.names(target).contains(request.sync())
                    ? Checkpoints.read(target, request.sync())
                    : Checkpoint.none(List.of());
            stored.states()
                    .forEach((id, state) -> positions.merge(
                            state.identity().source().name(),
                            stored.positionOf(id).lsn(),
                            (a, b) -> a.isBefore(b) ? a : b));
            TableSelection.Selected selected =
                    request.entities().map(entities -> select(entities, source)).orElseGet(() -> select(source));
            request.replicas().requireAllIn(selected.schema().tables().values());
            take(selected);
            checkTarget(new Target(target), selected.schema());
        }
    }

    List<Replica<?, ?>> replicas() {
        return replicas;
    }

    /** Those of the replicas' tables that are to be installed. */
    List<CdcTable<?, ?>> uncaptured() {
        return uncaptured;
    }

    /** What the user should know. */
    List<String> notes() {
        return notes;
    }

    /** What the target will lack, or keep stale, until the user acts. */
    List<String> lacks() {
        return lacks;
    }

    /** Whether a sync by the other plan would do the same. */
    boolean isLike(ReplicationPlan other) {
        return uncaptured.isEmpty() && essentials().equals(other.essentials());
    }

    private List<Object> essentials() {
        return replicas.stream()
                .map(replica -> EntityMapping.of(replica.table()).spec())
                .<Object>map(spec -> List.of(spec.table(), spec.capture().instance(), spec.columns(), spec.key()))
                .toList();
    }

    /** False, after two queries, if no table or capture instance has come or gone and capture has recorded no DDL. */
    boolean mayBeOutdated() {
        if (request.entities().isPresent() || provisional) {
            return provisional;
        }
        try (Db source = Db.open(request.source(), "source")) {
            List<TableList.Table> tables = TableList.tables(source);
            return !listing.equals(listing(tables, instancesOf(tables, source)));
        }
    }

    /** Before the first table is captured, CDC may be off. */
    private static Set<CaptureInstance> instancesOf(List<TableList.Table> tables, Db source) {
        return tables.stream().anyMatch(TableList.Table::captured)
                ? TableList.instances(source).keySet()
                : Set.of();
    }

    private static List<Object> listing(List<TableList.Table> tables, Set<CaptureInstance> instances) {
        return List.of(
                tables,
                instances.stream()
                        .map(it -> it.identity() + " " + it.ddlCount())
                        .collect(toSet()));
    }

    private static TableSelection.Selected select(Entities entities, Db source) {
        List<TableSpec> specs = entities.specs();
        SourceSchema schema = SchemaReader.captured(
                source, specs.stream().map(TableSpec::table).toList());
        for (TableSpec spec : specs) {
            Refusal.ofSource(
                    spec,
                    Comparison.of(spec, schema).stream()
                            .filter(it -> !Refusal.awaitsInstall(it))
                            .toList());
        }
        return new TableSelection.Selected(schema, specs, List.of(), List.of(), false);
    }

    private TableSelection.Selected select(Db source) {
        List<TableList.Table> tables = TableList.tables(source);
        Set<CaptureInstance> instances = instancesOf(tables, source);
        listing = listing(tables, instances);
        return request.selection().select(source, tables, positions, instances, request.sync());
    }

    private void take(TableSelection.Selected selected) {
        notes.addAll(selected.notes());
        lacks.addAll(selected.lacks());
        provisional = selected.provisional();
        List<TableName> keyless = new ArrayList<>();
        List<TableName> toInstall = new ArrayList<>();
        List<String> secrets = new ArrayList<>();
        for (TableSpec spec : selected.specs()) {
            TableName name = spec.table();
            boolean lacksKey =
                    spec.key().isEmpty() && request.replicas().modeOf(name) != ReplicaOptions.Mode.CHANGE_LOG;
            boolean isCaptured = selected.schema().current(spec).isPresent();
            if (lacksKey || (!isCaptured && !request.install())) {
                // Somebody's new table must not stop the others.
                if (request.entities().isEmpty() && request.selection().tables().isNewcomer(name, positions.keySet())) {
                    lacks.add("The new table " + name + " is not replicated. "
                            + (lacksKey ? keyless(List.of(name)) : uncaptured(List.of(name))));
                    provisional = true;
                } else {
                    (lacksKey ? keyless : toInstall).add(name);
                }
                continue;
            }
            CdcTable<?, ?> table = ListTable.of(spec);
            replicas.add(request.replicas().replicaOf(table));
            if (!isCaptured) {
                uncaptured.add(table);
            }
            spec.columns().stream()
                    .filter(column -> !positions.containsKey(name)
                            && Secrets.looksLikeOne(column.name(), column.type())
                            && !request.replicas().hides(name, column.name()))
                    .forEach(column -> secrets.add(name + "." + column.name()));
        }
        if (!keyless.isEmpty()) {
            throw new CdcException(Code.INVALID_ARGUMENT, keyless(keyless));
        }
        if (!toInstall.isEmpty()) {
            throw new CdcException(Code.NOT_INSTALLED, uncaptured(toInstall));
        }
        if (!secrets.isEmpty()) {
            notes.add(
                    "These columns look like secrets, and are copied as they are unless --leave-out or --hash names them: "
                            + String.join(", ", secrets) + ".");
        }
    }

    private static String keyless(List<TableName> tables) {
        String first = Hints.quoted(
                NamePattern.naming(tables.get(0).schema(), tables.get(0).name()));
        return "An update or a delete could not find its row in a replica of " + names(tables)
                + ", for want of a primary key or a unique index on NOT NULL columns that are captured and not masked."
                + " Create one, keep the changes with --table-mode " + first + "=change-log, or use --exclude " + first
                + ".";
    }

    private static String uncaptured(List<TableName> tables) {
        return "Capture is not enabled for " + names(tables)
                + ". Add --install to enable it, which needs db_owner, or have a DBA run `typed-cdc install` with the same tables.";
    }

    private static String names(List<TableName> tables) {
        return tables.stream().limit(20).map(TableName::toString).collect(joining(", "))
                + (tables.size() > 20 ? " and " + (tables.size() - 20) + " more" : "");
    }

    private void checkTarget(Target target, SourceSchema schema) {
        List<RowShape<?, ?>> shapes = replicas.stream()
                .map(Replica::table)
                .<RowShape<?, ?>>map(table -> new RowShape<>(
                        request.replicas().specOf(table),
                        schema.mappedColumns(EntityMapping.of(table).spec()).orElseThrow()))
                .toList();
        Comparator<TableName> order =
                Comparator.comparing(TableName::quoted, target.dialect().nameOrder());
        Map<TableName, TableName> sources = new TreeMap<>(order);
        for (RowShape<?, ?> shape : shapes) {
            TableName name = shape.targetName(target.defaultSchema());
            TableName other = sources.put(name, shape.sourceSpec().table());
            if (other != null) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        other + " and " + shape.sourceSpec().table() + " would both be written to " + name
                                + ". Name another table with --into, or select only one.");
            }
            if (request.source().hasUrlOf(request.target())
                    && schema.table(name).isPresent()) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        name
                                + " is both a source and a target. Point the target at another database, or add --into '*.*=copy.*'.");
            }
        }
        Set<TableName> own = new TreeSet<>(order);
        for (DestinationState state : new TreeMap<>(stored.states()).values()) {
            Identity identity = state.identity();
            Optional.ofNullable(identity.target()).ifPresent(table -> own.add(table.name()));
            if (identity.target() == null
                    || !sources.containsKey(identity.target().name())) {
                lacks.add("Sync " + request.sync() + " no longer keeps its " + identity.label() + " up to date: "
                        + identity.source().name()
                        + " is gone, renamed, not selected or written elsewhere. If that is intended, run: "
                        + Hints.command("forget", request.sync(), List.of(identity.label())));
            }
        }
        Map<TableName, CatalogTable> existing = target.describeAll(shapes);
        for (RowShape<?, ?> shape : shapes) {
            Optional.ofNullable(existing.get(shape.targetName(target.defaultSchema())))
                    .filter(table -> own.contains(table.name()))
                    .ifPresent(table -> noteUnwritten(target, table, shape));
        }
        if (!uncaptured.isEmpty()) {
            // The sync checks all this too, but by then the source has been changed.
            TargetTable.definitions(target, shapes, existing);
            List<RowShape<?, ?>> foreign = shapes.stream()
                    .filter(shape -> existing.containsKey(shape.targetName(target.defaultSchema()))
                            && !own.contains(shape.targetName(target.defaultSchema())))
                    .toList();
            refuseUnsuitable(target, foreign, existing);
        }
    }

    private void noteUnwritten(Target target, CatalogTable table, RowShape<?, ?> shape) {
        List<String> unwritten = TargetComparison.unwritten(target, shape, table).stream()
                .map(CatalogColumn::name)
                .toList();
        if (!unwritten.isEmpty()) {
            notes.add("Target table " + table.name() + " has columns that the sync does not write: "
                    + String.join(", ", unwritten)
                    + ". Any values that it wrote earlier stay there until you drop those columns.");
        }
    }

    private void refuseUnsuitable(Target target, List<RowShape<?, ?>> shapes, Map<TableName, CatalogTable> existing) {
        List<TableName> names = new ArrayList<>();
        for (RowShape<?, ?> shape : shapes) {
            names.add(TargetTable.open(target, shape, existing, false).name());
        }
        Set<TableName> filled = request.start() instanceof StartPoint.Load ? target.withRows(names) : Set.of();
        if (!filled.isEmpty()) {
            throw new CdcException(
                    Code.TARGET_UNSUITABLE,
                    "The target has rows that sync " + request.sync() + " did not load, in "
                            + names(names.stream().filter(filled::contains).toList())
                            + ". Empty those tables, or name others with --into.");
        }
        if (!names.isEmpty()) {
            Replicas.syncsIn(target.db())
                    .forEach((sync, checkpoint) -> checkpoint.states().values().stream()
                            .map(DestinationState::identity)
                            .filter(it -> it.target() != null
                                    && names.contains(it.target().name()))
                            .findFirst()
                            .ifPresent(it -> {
                                throw new CdcException(
                                        Code.TARGET_UNSUITABLE,
                                        "Sync " + sync + " has the " + it.label()
                                                + ". Name another table with --into, or stop that sync and run: "
                                                + Hints.command("forget", sync, List.of(it.label())));
                            }));
        }
    }
}
