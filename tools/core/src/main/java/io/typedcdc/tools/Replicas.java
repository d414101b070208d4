package io.typedcdc.tools;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.sink.Checkpoints;
import io.typedcdc.internal.sink.ReplicaDefinition;
import io.typedcdc.internal.source.TableIdentity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** The replicas that some entities have in a target, as its syncs have written them down. */
final class Replicas {
    /** One that a sync writes. */
    record Stored(
            String sync, TableIdentity source, TableName table, ReplicaDefinition definition, ReplicaSpec<?, ?> spec) {}

    private final List<Stored> stored = new ArrayList<>();

    /** The entities that have a key, and that no sync is known to replicate. */
    private final List<CdcTable<?, ?>> unknown;

    private Replicas(Entities entities, Map<String, Checkpoint> syncs) {
        this.unknown = new ArrayList<>(entities.keyedTables());
        Map<String, CdcTable<?, ?>> byName = new HashMap<>();
        entities.tables().forEach(table -> byName.put(nameOf(table), table));
        syncs.forEach((sync, checkpoint) -> {
            for (DestinationState state : new TreeMap<>(checkpoint.states()).values()) {
                Identity.Table table = state.identity().target();
                CdcTable<?, ?> entity = byName.get(state.identity().entity());
                // A table that is named by pattern goes by its own name, and stands for whichever entity reads it.
                CdcTable<?, ?> whole =
                        byName.get(state.identity().source().name().toString());
                if (table != null && !state.absent()) {
                    ReplicaDefinition definition = new ReplicaDefinition(table);
                    Optional.ofNullable(entity)
                            .<ReplicaSpec<?, ?>>map(definition::applyTo)
                            .or(() -> Optional.ofNullable(whole).flatMap(definition::applyToTable))
                            .ifPresent(spec -> {
                                stored.add(new Stored(sync, state.identity().source(), table.name(), definition, spec));
                                unknown.removeIf(it -> nameOf(it).equals(nameOf(spec.source())));
                            });
                }
            }
        });
    }

    static Replicas in(Optional<? extends DataSource> target, Entities entities) {
        if (target.isEmpty()) {
            return new Replicas(entities, Map.of());
        }
        try (Db db = Db.open(target.get(), "target")) {
            return new Replicas(entities, syncsIn(db));
        }
    }

    /** By name. A login for checks may see only the replicas, and then finds none. */
    static Map<String, Checkpoint> syncsIn(Db db) {
        Map<String, Checkpoint> syncs = new TreeMap<>();
        try {
            Checkpoints.names(db).forEach(name -> syncs.put(name, Checkpoints.read(db, name)));
        } catch (CdcException e) {
            if (e.code() != Code.ACCESS_DENIED) {
                throw e;
            }
        }
        return syncs;
    }

    List<Stored> stored() {
        return stored;
    }

    /** Each under its own name. */
    List<ReplicaSpec<?, ?>> assumed() {
        return unknown.stream().<ReplicaSpec<?, ?>>map(ReplicaSpec::of).toList();
    }

    /** One for each table whose columns are known without the user's code. */
    List<ReplicaSpec<?, ?>> toCheck() {
        Map<TableName, ReplicaSpec<?, ?>> tables = new LinkedHashMap<>();
        stored.stream()
                .filter(it -> !it.definition().isMapped())
                .forEach(it -> tables.putIfAbsent(it.table(), it.spec()));
        return Stream.concat(tables.values().stream(), assumed().stream()).toList();
    }

    /** What an answer about {@link #toCheck} assumes and leaves out. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (!unknown.isEmpty()) {
            notes.add("No sync is known to replicate "
                    + unknown.stream().map(Replicas::nameOf).collect(joining(", "))
                    + ". Each such table was taken to have its entity's own table and column names.");
        }
        stored.stream()
                .filter(it -> it.definition().isMapped())
                .map(it ->
                        it.table() + " is mapped by code, and was not looked at. Use DriftCheck and CdcSync.verify().")
                .distinct()
                .forEach(notes::add);
        return notes;
    }

    private static String nameOf(CdcTable<?, ?> entity) {
        return EntityMapping.of(entity).spec().entity();
    }
}
