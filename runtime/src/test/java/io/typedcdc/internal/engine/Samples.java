package io.typedcdc.internal.engine;

import io.typedcdc.Lsn;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Overlap;
import io.typedcdc.internal.source.TableIdentity;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Positions, identities and states for tests of the engine. */
final class Samples {
    static final LocalDateTime NOON = LocalDateTime.of(2026, 3, 1, 12, 0);
    static final Overlap OVERLAP = new Overlap(at(9).lsn(), NOON, null);

    private Samples() {}

    static Bookmark at(int commit) {
        return new Bookmark(Lsn.parse("0x" + Integer.toHexString(commit)), NOON.plusSeconds(commit));
    }

    static TableIdentity table(String name, int objectId) {
        return new TableIdentity(new TableName("dbo", name), objectId, Set.of("instance " + objectId), "id", Map.of());
    }

    static FakeHandlers handlers(String table, int objectId) {
        return new FakeHandlers(new Identity(table(table, objectId), "app." + table, null));
    }

    static FakeReplica replica(String table) {
        return replica(table, "content", 100, 200);
    }

    static FakeReplica replica(String table, String content, long objectId, long checkpointId) {
        return new FakeReplica(new Identity(
                table(table, 1),
                "app." + table,
                new Identity.Table(new TableName("public", table), content, objectId, checkpointId)));
    }

    /** Exact, and in step. */
    static DestinationState streaming(Destination destination) {
        return new DestinationState(destination.identity(), null, DestinationState.Streaming.EXACT, null, false, false);
    }

    static DestinationState loading(Destination destination, int from, String... lastKey) {
        return streaming(destination).at(at(from)).in(DestinationState.Loading.after(List.of(lastKey)));
    }

    static DestinationState absent(DestinationState state) {
        return new DestinationState(
                state.identity(), state.position(), state.phase(), state.holding(), state.reloadRequested(), true);
    }

    /** The states have the ids a, b, c and so on. */
    static Checkpoint checkpoint(int position, DestinationState... states) {
        Map<String, DestinationState> byId = new HashMap<>();
        for (DestinationState state : states) {
            byId.put(idOf(byId.size()), state);
        }
        return new Checkpoint(7, at(position), "", byId, List.of(), false);
    }

    /** Gives them the ids that {@link #checkpoint} gives their states. */
    static Map<Destination, String> ids(Destination... destinations) {
        Map<Destination, String> ids = new LinkedHashMap<>();
        for (Destination destination : destinations) {
            ids.put(destination, idOf(ids.size()));
        }
        return ids;
    }

    private static String idOf(int index) {
        return Character.toString('a' + index);
    }
}
