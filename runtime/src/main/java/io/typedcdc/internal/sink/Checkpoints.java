package io.typedcdc.internal.sink;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.dialect.CatalogDialect;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.engine.ReloadRequest;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What can be asked of, and done to, the checkpoint of a sync that need not run in this process. */
public final class Checkpoints {
    private Checkpoints() {}

    /** The syncs whose checkpoint a connection like this one would find. */
    public static List<String> names(Db db) {
        Target target = new Target(db);
        CatalogDialect.SearchPath path = target.dialect().searchPath(db);
        return path.schemas().stream()
                .filter(target.dialect().schemasWith(db, CheckpointRow.TABLE)::contains)
                .flatMap(schema -> CheckpointRow.tableIn(target, schema).select(Map.of(), CheckpointRow::read).stream()
                        .filter(row -> HomeSchema.isFor(row, schema, path)))
                .map(CheckpointRow::name)
                .distinct()
                .sorted()
                .toList();
    }

    /** It creates nothing. */
    public static Checkpoint read(Db db, String sync) {
        HomeSchema home = HomeSchema.of(db, sync);
        return read(new Target(db, home.schema()), sync, home);
    }

    static Checkpoint read(Target target, String sync, HomeSchema home) {
        try {
            return new CheckpointStore(target, sync, home).readWithoutRequests();
        } catch (DatabaseException e) {
            throw e.code() != Code.ACCESS_DENIED
                    ? e
                    : new CdcException(
                            e.code(),
                            e.getMessage() + grants(target, List.of(CheckpointRow.TABLE, StateRows.TABLE)),
                            e);
        }
    }

    /** A catalog hides a table from a user who has no right on it. Taken for missing, it would say that all is well. */
    static void requireVisible(Target target, String sync) {
        OwnTable checkpoints = CheckpointRow.tableIn(target, target.defaultSchema());
        List<String> hidden = (checkpoints.exists()
                        ? CheckpointRow.find(checkpoints, sync).stream()
                        : Stream.<CheckpointRow>empty())
                .flatMap(CheckpointStore::tablesBeside)
                .filter(table -> !target.hasOwnTable(new TableName(target.defaultSchema(), table)))
                .toList();
        if (!hidden.isEmpty()) {
            throw new CdcException(
                    Code.ACCESS_DENIED,
                    "Sync " + sync + " keeps state in " + String.join(", ", hidden) + ", which this login does not see."
                            + grants(target, hidden));
        }
    }

    private static String grants(Target target, List<String> tables) {
        return tables.stream()
                .map(table -> " GRANT SELECT ON " + target.dialect().quote(new TableName(target.defaultSchema(), table))
                        + " TO " + target.dialect().quotedUser(target.db()) + ";")
                .collect(joining("", " Run:", ""));
    }

    static void request(Target target, String sync, List<ReloadRequest> requests) {
        CheckpointRow.tableIn(target, target.defaultSchema()).createIfMissing(CheckpointRow.TABLE);
        RequestRows rows = new RequestRows(target, sync);
        rows.createIfMissing();
        rows.add(requests);
    }

    /** Removes the states of destinations, and gives up the tables of those that are replicas. */
    public static void forget(Db db, String sync, List<String> labels) {
        HomeSchema home = HomeSchema.of(db, sync);
        Target target = new Target(db, home.schema());
        target.dialect().prepareSession(db);
        CheckpointStore store = new CheckpointStore(target, sync, home);
        Owners owners = Owners.ofSyncs(target);
        store.createIfMissing();
        owners.createIfMissing();
        db.inTransaction(() -> {
            store.takeOver(null);
            Checkpoint stored = store.read();
            List<TableName> owned = owners.tablesOf(Owner.sync(sync));
            Set<String> named = new TreeSet<>(target.dialect().nameOrder());
            named.addAll(labels);
            Set<String> known = new TreeSet<>(target.dialect().nameOrder());
            known.addAll(labels(stored, owned));
            requireKnown(sync, labels, known);
            owners.release(
                    Owner.sync(sync),
                    owned.stream()
                            .filter(table -> named.contains(Identity.labelOf(table)))
                            .toList());
            if (stored.revision() > 0) {
                store.open(stored);
                store.close(stored, without(stored, named));
            }
            return true;
        });
    }

    /** A sync can own a table of which it has no state yet. */
    static List<String> labels(Checkpoint stored, List<TableName> owned) {
        return Stream.concat(
                        stored.states().values().stream()
                                .map(state -> state.identity().label()),
                        owned.stream().map(Identity::labelOf))
                .distinct()
                .sorted()
                .toList();
    }

    static void requireKnown(String sync, List<String> labels, Set<String> known) {
        for (String label : labels) {
            if (!known.contains(label)) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        "Nothing was forgotten, as sync " + sync + " has no destination '" + label + "'. "
                                + (known.isEmpty()
                                        ? "It has none in this target."
                                        : "It has: " + String.join(", ", known) + "."));
            }
        }
    }

    static Checkpoint without(Checkpoint stored, Collection<String> labels) {
        Map<String, DestinationState> kept = new HashMap<>(stored.states());
        kept.values().removeIf(state -> labels.contains(state.identity().label()));
        // One that stayed would let a later destination of that name replace rows that nobody has given up.
        return stored.withStates(kept)
                .withRequests(stored.requests().stream()
                        .filter(request -> isForAny(request, kept) || !isForAny(request, stored.states()))
                        .toList());
    }

    private static boolean isForAny(ReloadRequest request, Map<String, DestinationState> states) {
        return states.values().stream().anyMatch(state -> request.isFor(state.identity()));
    }
}
