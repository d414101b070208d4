package io.typedcdc.tools;

import static java.util.stream.Collectors.toSet;

import io.typedcdc.CdcException;
import io.typedcdc.Lsn;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.sink.ReplicaDefinition;
import io.typedcdc.internal.source.TableList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What a sync has done so far with each of the source's tables, as its checkpoint says. */
final class Replicated {
    static final Replicated NOTHING = new Replicated(Checkpoint.none(List.of()), List.of());

    private final Checkpoint stored;
    private final Map<TableName, Integer> objectIds = new HashMap<>();
    private final Map<TableName, Lsn> positions = new HashMap<>();

    Replicated(Checkpoint stored, List<TableList.Table> listed) {
        this.stored = stored;
        listed.forEach(table -> objectIds.put(table.name(), table.objectId()));
        stored.states()
                .forEach((id, state) -> positions.merge(
                        state.identity().source().name(),
                        stored.positionOf(id).lsn(),
                        (a, b) -> a.isBefore(b) ? a : b));
    }

    static List<Replicated> allIn(DataSource target, List<TableList.Table> listed) {
        try (Db db = Db.open(target, "target")) {
            return Replicas.syncsIn(db).values().stream()
                    .map(it -> new Replicated(it, listed))
                    .toList();
        } catch (CdcException e) {
            if (e.isTransient()) {
                throw e;
            }
            // A command that needs the checkpoints says so itself, and retire can do without an unreadable one.
            return List.of();
        }
    }

    /** Also those that it no longer keeps up to date. */
    Set<TableName> tables() {
        return positions.keySet();
    }

    /** Those that its last run had. */
    Set<TableName> current() {
        return stored.states().values().stream()
                .filter(state -> !state.absent())
                .map(state -> state.identity().source().name())
                .collect(toSet());
    }

    @Nullable
    Lsn position(TableName table) {
        return positions.get(table);
    }

    /** Whether it has been reading the column. */
    boolean reads(TableName table, int columnId) {
        return identities(table)
                .filter(it -> isOf(table, it))
                .anyMatch(it -> it.source().columnTypes().containsKey(columnId));
    }

    /** The columns that it has left out or hashed, in this table or in one that had its name. */
    Set<String> hidden(TableName table) {
        Set<String> hidden = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        identities(table)
                .flatMap(it -> Optional.ofNullable(it.target()).stream())
                .forEach(it -> hidden.addAll(new ReplicaDefinition(it).hidden()));
        return hidden;
    }

    /** A rename keeps the object id, and a table that is made again keeps the name. What the last run had comes first. */
    private Stream<Identity> identities(TableName table) {
        List<DestinationState> states = stored.states().values().stream()
                .filter(state -> isOf(table, state.identity())
                        || state.identity().source().name().equals(table))
                .toList();
        boolean allAbsent = states.stream().allMatch(DestinationState::absent);
        return states.stream().filter(state -> allAbsent || !state.absent()).map(DestinationState::identity);
    }

    private boolean isOf(TableName table, Identity identity) {
        return Integer.valueOf(identity.source().objectId()).equals(objectIds.get(table));
    }
}
