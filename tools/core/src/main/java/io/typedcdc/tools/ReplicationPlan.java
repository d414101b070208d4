package io.typedcdc.tools;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Replica;
import io.typedcdc.StartPoint;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.drift.Comparison;
import io.typedcdc.internal.drift.Refusal;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.drift.ServerCheck;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.ListTable;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.sink.Checkpoints;
import io.typedcdc.internal.source.CaptureInstance;
import io.typedcdc.internal.source.TableList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The replicas that a command-line sync is to have, as both databases are at present. Making a plan changes neither. */
final class ReplicationPlan {
    private final Replication.Request request;
    private final Checkpoint stored;
    private final Replicated known;

    private final List<Replica<?, ?>> replicas = new ArrayList<>();
    private final List<CdcTable<?, ?>> uncaptured = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> lacks = new ArrayList<>();
    private boolean provisional;
    private List<Object> listing = List.of();

    /** @param failed newcomers that could not be installed just now */
    ReplicationPlan(Replication.Request request, Map<TableName, CdcException> failed) {
        this.request = request;
        try (Db source = Db.open(request.source(), "source");
                Db db = Db.open(request.target(), "target")) {
            stored = Checkpoints.names(db).contains(request.sync())
                    ? Checkpoints.read(db, request.sync())
                    : Checkpoint.none(List.of());
            List<TableList.Table> tables = TableList.tables(source);
            known = new Replicated(stored, tables);
            PlannedTargets targets = new PlannedTargets(request, stored, new Target(db), notes::add);
            TableSelection.Selected selected = request.entities()
                    .map(entities -> select(entities, source))
                    .orElseGet(() -> select(source, tables));
            request.replicas().requireAllIn(selected.schema().tables().values());
            selected.specs().forEach(this::requireStillHidden);
            takeAll(selected, failed, source, targets);
            lacks.addAll(targets.abandoned());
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

    /** In no order, since a newcomer comes last only at first. */
    private Set<Object> essentials() {
        return replicas.stream()
                .map(replica -> EntityMapping.of(replica.table()).spec())
                .<Object>map(spec -> List.of(spec.table(), spec.capture().instance(), spec.columns(), spec.key()))
                .collect(toSet());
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
        return new TableSelection.Selected(schema, specs, List.of(), List.of(), false, Map.of());
    }

    private TableSelection.Selected select(Db source, List<TableList.Table> tables) {
        Set<CaptureInstance> instances = instancesOf(tables, source);
        listing = listing(tables, instances);
        return request.selection().select(source, tables, known, List.of(known), instances, request.sync());
    }

    /** Whether a wildcard has brought in a table that somebody created later. Such a table must not stop the others. */
    boolean isNewcomer(TableName table) {
        return request.entities().isEmpty() && request.selection().tables().isNewcomer(table, known.tables());
    }

    /**
     * A forgotten option, or a table's new name, must not reveal a column. This stops even for a newcomer, since a reload of the table
     * that took its name would leave no trace of what was hidden.
     */
    private void requireStillHidden(TableSpec spec) {
        TableName table = spec.table();
        Set<String> hidden = known.hidden(table);
        for (ColumnSpec column : spec.columns()) {
            if (hidden.contains(column.name())
                    && !request.replicas().hides(table, column.name())
                    && !request.selection().asksFor(table, column.name())) {
                String name = Hints.quoted(NamePattern.naming(table.schema(), table.name(), column.name()));
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        "Sync " + request.sync() + " has hidden " + table + "." + column.name()
                                + " so far, and no option hides it now. Add --hash " + name + " or --leave-out " + name
                                + ". To copy its real values from now on, add --with-column " + name + ".");
            }
        }
    }

    /** Hidden columns that are masked or not captured. That can change, so the sync remembers them until they are asked for. */
    private List<CatalogColumn> hiddenUnread(TableSpec spec, SourceSchema schema) {
        TableName table = spec.table();
        Set<String> hidden = known.hidden(table);
        List<CatalogColumn> read = schema.mappedColumns(spec).orElseThrow();
        return schema.table(table).orElseThrow().columns().stream()
                .filter(column -> read.stream().noneMatch(it -> it.id() == column.id()))
                .filter(column -> request.replicas().hides(table, column.name())
                        || (hidden.contains(column.name())
                                && !request.selection().asksFor(table, column.name())))
                .toList();
    }

    private void takeAll(
            TableSelection.Selected selected, Map<TableName, CdcException> failed, Db source, PlannedTargets targets) {
        notes.addAll(selected.notes());
        lacks.addAll(selected.lacks());
        provisional = selected.provisional();
        selected.refused().forEach(this::passOver);
        SourceSchema schema = selected.schema();
        Map<Boolean, List<TableSpec>> isNew =
                selected.specs().stream().collect(partitioningBy(spec -> isNewcomer(spec.table())));
        take(isNew.getOrDefault(false, List.of()), schema, source, targets);
        for (TableSpec spec : isNew.getOrDefault(true, List.of())) {
            try {
                Optional.ofNullable(failed.get(spec.table()))
                        .ifPresentOrElse(
                                failure -> leave(spec.table(), failure),
                                () -> take(List.of(spec), schema, source, targets));
            } catch (CdcException e) {
                passOver(spec.table(), e);
            }
        }
        if (replicas.isEmpty()) {
            throw new CdcException(Code.INVALID_ARGUMENT, String.join(" ", lacks));
        }
        noteSecrets();
    }

    private void passOver(TableName table, CdcException refusal) {
        if (refusal.isTransient() || !isNewcomer(table)) {
            throw refusal;
        }
        leave(table, refusal);
    }

    private void leave(TableName newcomer, CdcException cause) {
        lacks.add("The new table " + newcomer + " is not replicated. "
                + Hints.withOptions(Failures.describe(cause).replace("\n  - ", " ")));
        provisional = true;
    }

    /** Adds all of the tables to the plan, or refuses them. */
    private void take(List<TableSpec> specs, SourceSchema schema, Db source, PlannedTargets targets) {
        List<TableName> keyless = specs.stream()
                .filter(spec -> spec.key().isEmpty())
                .map(TableSpec::table)
                .filter(name -> request.replicas().modeOf(name) != ReplicaOptions.Mode.CHANGE_LOG)
                .toList();
        if (!keyless.isEmpty()) {
            throw new CdcException(Code.INVALID_ARGUMENT, keyless(keyless));
        }
        List<TableSpec> toInstall =
                specs.stream().filter(spec -> schema.current(spec).isEmpty()).toList();
        if (!toInstall.isEmpty()) {
            requireInstallable(toInstall, schema, source);
        }
        List<Replica<?, ?>> more = specs.stream()
                .<Replica<?, ?>>map(
                        spec -> request.replicas().replicaOf(ListTable.of(spec), hiddenUnread(spec, schema)))
                .toList();
        specs.stream()
                .filter(spec -> isNewcomer(spec.table()) && !toInstall.contains(spec))
                .forEach(spec -> Refusal.ofSource(spec, Comparison.of(spec, schema)));
        // The sync checks the target too, but by then the source has been changed, and a newcomer would stop it.
        targets.add(schema, more, !toInstall.isEmpty() || specs.stream().anyMatch(it -> isNewcomer(it.table())));
        replicas.addAll(more);
        toInstall.forEach(spec -> uncaptured.add(ListTable.of(spec)));
    }

    private void requireInstallable(List<TableSpec> specs, SourceSchema schema, Db source) {
        List<TableName> tables = specs.stream().map(TableSpec::table).toList();
        if (!request.install()) {
            throw new CdcException(Code.NOT_INSTALLED, uncaptured(tables));
        }
        if (!stored.hasBegun()
                && (request.start() instanceof StartPoint.AfterLsn
                        || request.start() instanceof StartPoint.AfterTime)) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "No changes of " + names(tables)
                            + " have been captured, so --start-from cannot go back to them. Give load or now.");
        }
        new ServerCheck(source, specs).refuseInstall(schema);
    }

    private void noteSecrets() {
        List<String> secrets = new ArrayList<>();
        for (Replica<?, ?> replica : replicas) {
            TableSpec spec = EntityMapping.of(replica.table()).spec();
            spec.columns().stream()
                    .filter(column -> !known.tables().contains(spec.table())
                            && Secrets.looksLikeOne(column.name(), column.type())
                            && !request.replicas().hides(spec.table(), column.name()))
                    .forEach(column -> secrets.add(spec.table() + "." + column.name()));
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

    static String names(List<TableName> tables) {
        return tables.stream().limit(20).map(TableName::toString).collect(joining(", "))
                + (tables.size() > 20 ? " and " + (tables.size() - 20) + " more" : "");
    }
}
