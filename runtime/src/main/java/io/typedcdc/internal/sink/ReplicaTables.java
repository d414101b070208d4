package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.apply.ReplicaWriter;
import io.typedcdc.internal.apply.RowShape;
import io.typedcdc.internal.apply.Scope;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.apply.TargetRights;
import io.typedcdc.internal.apply.TargetTable;
import io.typedcdc.internal.apply.WorkTable;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.ReloadRequest;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.CapturedTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds a sync's target tables, takes them as its own, and creates those that are missing. */
final class ReplicaTables {
    /** A replica, and the table that it is written to. */
    record Opened(ReplicaSpec<?, ?> spec, CapturedTable<?, ?> source, ReplicaWriter writer, boolean hasState) {}

    private final SinkConfig config;
    private final Target target;
    private final CheckpointStore store;
    private final Owners owners;
    private final TableWatch watch;

    ReplicaTables(SinkConfig config, Target target, CheckpointStore store, Owners owners, TableWatch watch) {
        this.watch = watch;
        this.config = config;
        this.target = target;
        this.store = store;
        this.owners = owners;
    }

    List<Opened> open(Map<CdcTable<?, ?>, CapturedTable<?, ?>> tables, Supplier<Db> source, boolean checkRights) {
        if (config.replicas().isEmpty()) {
            return List.of();
        }
        List<RowShape<?, ?>> shapes = config.replicas().stream()
                .<RowShape<?, ?>>map(spec -> new RowShape<>(
                        spec, requireNonNull(tables.get(spec.source())).source().columns()))
                .toList();
        Map<TableName, CatalogTable> existing = watch.describe(shapes);
        refuseOwnSource(tables.values(), source.get(), existing.values());
        List<TableName> missing = shapes.stream()
                .map(shape -> shape.targetName(target.defaultSchema()))
                .filter(name -> config.createMissingTables() && !existing.containsKey(name))
                .toList();
        Map<TableName, DestinationState> states = storedReplicas();
        Map<TableName, String> scopes = new LinkedHashMap<>();
        for (RowShape<?, ?> shape : shapes) {
            TableName name = shape.targetName(target.defaultSchema());
            CatalogTable found = existing.get(name);
            if (found != null || config.createMissingTables()) {
                scopes.put(
                        found == null ? name : found.name(),
                        shape.scope().map(Scope::text).orElse(Owners.WHOLE_TABLE));
            }
        }
        claim(scopes, states.keySet());
        requestReloads(states.keySet().stream()
                .filter(known -> missing.stream().anyMatch(name -> name.quoted().equalsIgnoreCase(known.quoted()))));

        Map<TableName, CatalogTable> described = existing;
        CreatedTables created = new CreatedTables(target, watch);
        List<TableName> altered = config.alterCreatedTables() ? created.alter(shapes, existing) : List.of();
        if (!altered.isEmpty() || !missing.isEmpty()) {
            target.tryToCreate(TargetTable.definitions(target, missing.isEmpty() ? List.of() : shapes, existing));
            described = watch.describe(shapes);
            Map<TableName, CatalogTable> found = described;
            // In MySQL an empty table has another number once it is altered.
            created.record(Stream.concat(
                            altered.stream(),
                            missing.stream()
                                    .filter(found::containsKey)
                                    .map(name -> requireNonNull(found.get(name)).name()))
                    .distinct()
                    .toList());
        }

        List<Opened> opened = new ArrayList<>();
        for (int i = 0; i < shapes.size(); i++) {
            ReplicaSpec<?, ?> spec = config.replicas().get(i);
            TargetTable table = TargetTable.open(target, shapes.get(i), described, config.createMissingTables());
            if (!described.containsKey(shapes.get(i).targetName(target.defaultSchema()))) {
                created.record(List.of(table.name()));
            }
            opened.add(new Opened(
                    spec,
                    requireNonNull(tables.get(spec.source())),
                    new ReplicaWriter(table, config.name()),
                    states.containsKey(table.name())));
        }
        opened.forEach(it -> it.writer().watchKeys(it.source().source(), source));
        List<ReplicaWriter> writers = opened.stream().map(Opened::writer).toList();
        if (checkRights) {
            TargetRights.require(
                    target, writers.stream().map(it -> it.table().layout()).toList());
        }
        createWorkTables(writers, states);
        watch.watch(writers.stream().map(it -> it.table().name()).toList());
        return opened;
    }

    private Map<TableName, DestinationState> storedReplicas() {
        Map<TableName, DestinationState> states = new HashMap<>();
        for (DestinationState state : store.readWithoutRequests().states().values()) {
            if (state.identity().target() != null) {
                states.put(state.identity().target().name(), state);
            }
        }
        return states;
    }

    /** Also takes the tables of absent replicas, which format 1 had no owner for. */
    private void claim(Map<TableName, String> scopes, Set<TableName> stored) {
        Set<TableName> wanted = new LinkedHashSet<>(scopes.keySet());
        if (!wanted.containsAll(stored)) {
            Set<TableName> taken = owners.taken();
            stored.stream().filter(table -> !taken.contains(table)).forEach(wanted::add);
        }
        owners.claim(
                Owner.sync(config.name()), wanted, table -> scopes.getOrDefault(table, Owners.WHOLE_TABLE), stored);
    }

    private void createWorkTables(List<ReplicaWriter> writers, Map<TableName, DestinationState> states) {
        List<WorkTable> missing = new ArrayList<>();
        List<TableName> lostRows = new ArrayList<>();
        for (ReplicaWriter writer : writers) {
            DestinationState state = states.get(writer.table().name());
            boolean holdsRows = state != null && state.holding() != null;
            if (holdsRows || writer.table().isConstrained()) {
                watch.watchWorkTable(writer.work().name());
                if (!writer.work().exists()) {
                    missing.add(writer.work());
                    // Other columns give another work table. That reloads too, but no request may stand in for the
                    // user's consent.
                    if (state != null
                            && state.holding() != null
                            && state.holding()
                                    .workTable()
                                    .equals(writer.work().name().name())) {
                        lostRows.add(writer.table().name());
                    }
                }
            }
        }
        requestReloads(lostRows.stream());
        target.tryToCreate(missing.stream().collect(toMap(WorkTable::name, WorkTable::definition, (a, b) -> a)));
        missing.forEach(WorkTable::create);
    }

    /** Stored before the table is created, since nothing shows afterwards that it was ever gone. */
    private void requestReloads(Stream<TableName> replicas) {
        store.requests().add(replicas.map(ReloadRequest::forReplica).toList());
    }

    private void refuseOwnSource(Collection<CapturedTable<?, ?>> tables, Db source, Collection<CatalogTable> written) {
        Set<TableName> read =
                tables.stream().map(table -> table.identity().name()).collect(toSet());
        List<TableName> alike =
                written.stream().map(CatalogTable::name).filter(read::contains).toList();
        List<TableName> shared = alike.isEmpty() ? alike : target.dialect().sharedWith(source, target.db(), alike);
        if (!shared.isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    shared.get(0)
                            + " is both a source and a target of this sync. Point the target at another database, or name another table with Replica.into.");
        }
    }
}
