package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Replica;
import io.typedcdc.StartPoint;
import io.typedcdc.internal.apply.RowShape;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.apply.TargetComparison;
import io.typedcdc.internal.apply.TargetTable;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.ListTable;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.sink.ReplicaDefinition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The target tables of a {@link ReplicationPlan}, checked against each other, the target and what the sync has written before. */
final class PlannedTargets {
    private final Replication.Request request;
    private final Checkpoint stored;
    private final Target target;
    private final Consumer<String> notes;
    /** The source table of each target table. */
    private final SortedMap<TableName, TableName> sources;
    /** The target tables that the sync has written. */
    private final Map<TableName, Identity.Table> own;

    PlannedTargets(Replication.Request request, Checkpoint stored, Target target, Consumer<String> notes) {
        this.request = request;
        this.stored = stored;
        this.target = target;
        this.notes = notes;
        Comparator<TableName> order =
                Comparator.comparing(TableName::quoted, target.dialect().nameOrder());
        sources = new TreeMap<>(order);
        own = new TreeMap<>(order);
        stored.states().values().stream()
                .flatMap(state -> Optional.ofNullable(state.identity().target()).stream())
                .forEach(table -> own.put(table.name(), table));
    }

    /**
     * Takes all of the replicas, or refuses them.
     *
     * @param thoroughly whether to make the checks that the sync will make too
     */
    void add(SourceSchema schema, List<Replica<?, ?>> more, boolean thoroughly) {
        List<RowShape<?, ?>> shapes = more.stream()
                .map(Replica::table)
                .<RowShape<?, ?>>map(table -> new RowShape<>(
                        request.replicas().specOf(table),
                        schema.mappedColumns(EntityMapping.of(table).spec()).orElseThrow()))
                .toList();
        Map<TableName, TableName> claimed = new TreeMap<>(sources);
        for (RowShape<?, ?> shape : shapes) {
            TableName name = shape.targetName(target.defaultSchema());
            TableName other = claimed.put(name, shape.sourceSpec().table());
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
        Map<TableName, CatalogTable> existing = target.describeAll(shapes);
        List<RowShape<?, ?>> foreign = new ArrayList<>();
        for (RowShape<?, ?> shape : shapes) {
            Optional.ofNullable(existing.get(shape.targetName(target.defaultSchema())))
                    .ifPresent(table -> Optional.ofNullable(own.get(table.name()))
                            .ifPresentOrElse(
                                    was -> compareWithPast(table, shape, new ReplicaDefinition(was)),
                                    () -> foreign.add(shape)));
        }
        if (thoroughly) {
            TargetTable.definitions(target, shapes, existing);
            refuseUnsuitable(foreign, existing);
        }
        sources.putAll(claimed);
    }

    /** A sentence for each of the sync's destinations that has not been added. */
    List<String> abandoned() {
        List<String> lacks = new ArrayList<>();
        for (DestinationState state : new TreeMap<>(stored.states()).values()) {
            Identity identity = state.identity();
            if (identity.target() == null
                    || !sources.containsKey(identity.target().name())) {
                lacks.add("Sync " + request.sync() + " no longer keeps its " + identity.label() + " up to date: "
                        + identity.source().name()
                        + " is gone, renamed, not selected or written elsewhere. If that is intended, run: "
                        + Hints.command("forget", request.sync(), List.of(identity.label())));
            }
        }
        return lacks;
    }

    private void compareWithPast(CatalogTable table, RowShape<?, ?> shape, ReplicaDefinition was) {
        TableName source = shape.sourceSpec().table();
        List<String> unwritten = TargetComparison.unwritten(target, shape, table).stream()
                .map(CatalogColumn::name)
                .toList();
        ReplicaOptions.Mode mode = ReplicaOptions.Mode.of(was.mode());
        boolean otherOptions = mode != request.replicas().modeOf(source)
                || was.naming() != request.replicas().naming();
        // The sync would ask for another unique key, which leads nowhere.
        if (otherOptions
                && !table.uniqueKeys().isEmpty()
                && table.uniqueKeys().stream().noneMatch(key -> Collections.disjoint(key.columns(), unwritten))) {
            throw new CdcException(
                    Code.TARGET_UNSUITABLE,
                    "Target table " + table.name() + " was written with --mode " + optionValue(mode)
                            + " --target-naming " + optionValue(was.naming())
                            + ", and its key suits no others. Give those again, or name a new table with --into.");
        }
        if (mode == ReplicaOptions.Mode.SOFT_DELETE
                && mode != request.replicas().modeOf(source)) {
            notes.accept("Target table " + table.name() + " has been written with --mode soft-delete so far.");
        }
        if (!unwritten.isEmpty()) {
            notes.accept("Target table " + table.name() + " has columns that the sync does not write: "
                    + String.join(", ", unwritten)
                    + ". Any values that it wrote earlier stay there until you drop those columns.");
        }
        Set<String> newlyHashed = new TreeSet<>(request.replicas()
                .specOf(ListTable.of(shape.sourceSpec()))
                .masks()
                .keySet());
        newlyHashed.removeAll(was.hidden());
        if (mode != ReplicaOptions.Mode.MIRROR && !newlyHashed.isEmpty()) {
            notes.accept("The old versions, log entries or deleted rows in " + table.name()
                    + " keep any real values that they have of " + String.join(", ", newlyHashed)
                    + ". Clear those yourself.");
        }
    }

    private static String optionValue(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private void refuseUnsuitable(List<RowShape<?, ?>> shapes, Map<TableName, CatalogTable> existing) {
        List<TableName> names = new ArrayList<>();
        for (RowShape<?, ?> shape : shapes) {
            names.add(TargetTable.open(target, shape, existing, false).name());
        }
        Set<TableName> filled =
                request.start() instanceof StartPoint.Load || stored.hasBegun() ? target.withRows(names) : Set.of();
        if (!filled.isEmpty()) {
            throw new CdcException(
                    Code.TARGET_UNSUITABLE,
                    "The target has rows that sync " + request.sync() + " did not load, in "
                            + ReplicationPlan.names(
                                    names.stream().filter(filled::contains).toList())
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
