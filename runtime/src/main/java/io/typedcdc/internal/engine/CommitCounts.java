package io.typedcdc.internal.engine;

import io.typedcdc.CommitSummary;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.RawChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts and times one window or chunk. */
final class CommitCounts {
    private final Progress progress;
    private final Clock clock;
    private final long began;

    /** By the server's operation code. */
    private final Map<CapturedTable<?, ?>, long[]> byTable = new LinkedHashMap<>();

    private long total;

    CommitCounts(Progress progress, Clock clock) {
        this.progress = progress;
        this.clock = clock;
        this.began = clock.now();
    }

    /** Also lets closing break off a long window. */
    void count(RawChange<?, ?> change) {
        progress.requireOpen();
        total++;
        countsOf(change.table())[change.position().operation()]++;
    }

    void countLoaded(CapturedTable<?, ?> table, int rows) {
        if (rows > 0) {
            total += rows;
            countsOf(table)[RawChange.LOADED] += rows;
        }
    }

    long total() {
        return total;
    }

    Duration elapsed() {
        return clock.since(began);
    }

    CommitSummary summary() {
        List<CommitSummary.Counts> tables = new ArrayList<>();
        byTable.forEach((table, of) -> tables.add(new CommitSummary.Counts(
                table.source().table(),
                of[RawChange.LOADED],
                of[RawChange.INSERT],
                of[RawChange.UPDATE],
                of[RawChange.DELETE])));
        return new CommitSummary(elapsed(), List.copyOf(tables));
    }

    private long[] countsOf(CapturedTable<?, ?> table) {
        return byTable.computeIfAbsent(table, it -> new long[RawChange.UPDATE + 1]);
    }
}
