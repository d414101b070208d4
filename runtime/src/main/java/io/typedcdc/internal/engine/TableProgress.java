package io.typedcdc.internal.engine;

import io.typedcdc.CdcTable;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.CapturedTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;

/** How far each table has got, for the status. It only keeps references until it is asked. */
final class TableProgress {
    private final List<CdcTable<?, ?>> tables;
    private final Map<CdcTable<?, ?>, Long> expected = new HashMap<>();
    private final Map<CdcTable<?, ?>, Long> loaded = new HashMap<>();
    private Map<Destination, String> ids = Map.of();
    private Checkpoint checkpoint = Checkpoint.none(List.of());

    TableProgress(List<CdcTable<?, ?>> tables) {
        this.tables = tables;
    }

    synchronized void at(Map<Destination, String> present, Checkpoint stored) {
        ids = present;
        checkpoint = stored;
    }

    /** @param rows by object id */
    synchronized void expect(List<CapturedTable<?, ?>> loading, Map<Integer, Long> rows) {
        loading.forEach(table -> expected.compute(
                table.source().table(), (it, old) -> rows.get(table.identity().objectId())));
    }

    synchronized void loaded(CapturedTable<?, ?> table, long rows) {
        loaded.put(table.source().table(), rows);
        expected.put(table.source().table(), rows);
    }

    /** A table with several destinations is as far as the last of them. */
    synchronized List<SyncStatus.Table> statuses(SyncStatus.Phase ofSync, Function<Bookmark, Duration> lag) {
        Map<CdcTable<?, ?>, List<String>> idsByTable = new HashMap<>();
        Map<CdcTable<?, ?>, Long> rejected = new HashMap<>();
        ids.forEach((destination, id) -> {
            rejected.merge(destination.source().source().table(), (long) destination.rejected(), Long::sum);
            if (checkpoint.states().containsKey(id)) {
                idsByTable
                        .computeIfAbsent(destination.source().source().table(), it -> new ArrayList<>())
                        .add(id);
            }
        });
        return tables.stream()
                .map(table -> statusOf(
                        table,
                        idsByTable.getOrDefault(table, List.of()),
                        ofSync,
                        lag,
                        rejected.getOrDefault(table, 0L)))
                .toList();
    }

    private SyncStatus.Table statusOf(
            CdcTable<?, ?> table,
            List<String> own,
            SyncStatus.Phase ofSync,
            Function<Bookmark, Duration> lag,
            long rejected) {
        List<DestinationState> states = own.stream().map(checkpoint::stateOf).toList();
        long rows = states.stream()
                .flatMap(state -> state.phase() instanceof DestinationState.Loading loading
                        ? Stream.of(loading.rows())
                        : Stream.empty())
                .min(Long::compare)
                .orElse(loaded.getOrDefault(table, 0L));
        boolean loads = states.stream().anyMatch(state -> state.isLoading() || state.isReplacing());
        Long estimate = expected.get(table);
        return new SyncStatus.Table(
                table,
                ofSync == SyncStatus.Phase.LOADING && !loads && !own.isEmpty() ? SyncStatus.Phase.STREAMING : ofSync,
                rows,
                estimate == null ? OptionalLong.empty() : OptionalLong.of(Math.max(rows, estimate)),
                lag.apply(checkpoint.earliest(own)),
                rejected);
    }
}
