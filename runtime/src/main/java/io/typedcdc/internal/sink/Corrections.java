package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;

import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.ChangeFeed;
import io.typedcdc.internal.source.RawChange;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Searches the changes that are yet to come for those that correct or delete bad rows. Each search goes on from the last. */
final class Corrections {
    /** A conflict can also be ended by another row. So many changes of the linked tables are tried together with it. */
    private static final int TRIED_WITH_A_CONFLICT = 100_000;

    /** By label and key, the last change that may be good. */
    private final Map<List<String>, Position> found = new HashMap<>();

    private final Map<String, Lsn> searchedTo = new HashMap<>();
    private Lsn last = Lsn.ZERO;
    private long triedWithConflicts;

    /** Whether a later change of the row takes the place of this one. */
    boolean replace(String label, String key, Position position) {
        Position correction = found.get(List.of(label, key));
        return correction != null && position.operation() != RawChange.LOADED && position.compareTo(correction) < 0;
    }

    /**
     * Returns the last commit that corrects something.
     *
     * @param positions of the replicas to search for
     * @param inConflict those of them whose every change counts
     */
    Lsn search(
            Map<ReplicaRowFilter, Lsn> positions,
            Set<ReplicaRowFilter> inConflict,
            Lsn head,
            Function<Map<CapturedTable<?, ?>, Lsn>, ChangeFeed> feeds) {
        Map<ReplicaRowFilter, Lsn> after = new HashMap<>();
        Map<CapturedTable<?, ?>, Lsn> tables = new LinkedHashMap<>();
        positions.forEach((filter, position) -> {
            Lsn from = Collections.max(List.of(position, searchedTo.getOrDefault(filter.label, position)));
            if (from.isBefore(head)) {
                after.put(filter, from);
                tables.merge(filter.source(), from, (a, b) -> a.isBefore(b) ? a : b);
            }
        });
        ChangeFeed feed = feeds.apply(tables);
        for (Lsn commit = feed.nextCommit(); commit != null; commit = feed.nextCommit()) {
            RawChange<?, ?> change = requireNonNull(feed.nextOf(commit));
            for (Map.Entry<ReplicaRowFilter, Lsn> replica : after.entrySet()) {
                ReplicaRowFilter filter = replica.getKey();
                if (filter.source().equals(change.table()) && commit.isAfter(replica.getValue())) {
                    List<String> keys = filter.correctedBy(change);
                    keys.forEach(key -> found.put(List.of(filter.label, key), change.position()));
                    if (!keys.isEmpty()
                            || (inConflict.contains(filter) && triedWithConflicts++ < TRIED_WITH_A_CONFLICT)) {
                        last = Collections.max(List.of(last, commit));
                    }
                }
            }
        }
        after.keySet().forEach(filter -> searchedTo.put(filter.label, head));
        return last;
    }
}
