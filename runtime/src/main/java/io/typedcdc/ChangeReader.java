package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.internal.Waiting;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.source.CaptureBounds;
import io.typedcdc.internal.source.NetMode;
import io.typedcdc.internal.source.RangeReads;
import io.typedcdc.internal.source.WindowBounds;
import io.typedcdc.internal.source.WindowRead;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * Reads one entity's changes. It holds no state and may be shared.
 *
 * <p>Each stream takes a connection until it ends or is closed, so use try-with-resources. It does not hold its
 * elements in memory. A bound outside the captured changes is a {@link CdcRangeException}; so is a cleanup that runs
 * into the read, which is why a stream must be read to its end before its range counts as done.
 */
public final class ChangeReader<E, K> {
    private final CdcTable<E, K> table;
    private final TableSpec spec;
    private final DataSource source;

    ChangeReader(CdcTable<E, K> table, DataSource source) {
        this.table = table;
        this.spec = EntityMapping.of(table).spec();
        this.source = source;
    }

    /** Everything that the server has for this table now. */
    public LsnRange availableRange() {
        try (Db db = Db.open(source, "source")) {
            return RangeReads.available(db, table).range();
        }
    }

    /** Every change in the order in which it must be applied, updates with their old values. */
    public Stream<Change<E, K>> allChanges(LsnRange range) {
        required(range, "range");
        return RangeReads.all(source, table, range);
    }

    /**
     * One change per key that brings a batch job's target up to date. For a range that is {@linkplain ProcessingRange#reprocessing()
     * reprocessing}, they are upserts and deletes, and a row that came and went within it is a delete, since the target may have it.
     */
    public Stream<NetChange<E, K>> netChanges(ProcessingRange range) {
        return required(range, "range").reprocessing()
                ? RangeReads.netForReprocessing(source, table, range.lsns())
                : netChanges(range.lsns());
    }

    /**
     * One change per key, for a target that is as the table was before the range: a row that was inserted and deleted within it
     * does not appear. After a load or a failed run, use {@link #netChanges(ProcessingRange)}.
     */
    public Stream<NetChange<E, K>> netChanges(LsnRange range) {
        required(range, "range");
        return RangeReads.net(source, table, range, NetMode.PLAIN);
    }

    /** Net changes whose updates say which columns changed. */
    public Stream<NetChange<E, K>> netChangesWithMask(LsnRange range) {
        required(range, "range");
        return RangeReads.net(source, table, range, NetMode.WITH_MASK);
    }

    /** Net changes with inserts and updates both as upserts, which is less work for the server. */
    public Stream<NetChange<E, K>> netChangesWithMerge(LsnRange range) {
        required(range, "range");
        return RangeReads.net(source, table, range, NetMode.WITH_MERGE);
    }

    /** Every change, through the all-changes wrapper. */
    public Stream<WindowChange<E, K>> allChanges(TimeWindow window) {
        required(window, "window");
        return WindowRead.all(source, table, window, false);
    }

    /** Every change, through the all-changes wrapper, updates with their old values. */
    public Stream<WindowChange<E, K>> allChangesWithOldValues(TimeWindow window) {
        required(window, "window");
        return WindowRead.all(source, table, window, true);
    }

    /** One change per key, through the net wrapper. */
    public Stream<NetChange<E, K>> netChanges(TimeWindow window) {
        required(window, "window");
        return WindowRead.net(source, table, window, NetMode.PLAIN);
    }

    /** Net changes whose updates say which of the columns with an update flag changed. */
    public Stream<NetChange<E, K>> netChangesWithMask(TimeWindow window) {
        required(window, "window");
        return WindowRead.net(source, table, window, NetMode.WITH_MASK);
    }

    /** Net changes with inserts and updates both as upserts. */
    public Stream<NetChange<E, K>> netChangesWithMerge(TimeWindow window) {
        required(window, "window");
        return WindowRead.net(source, table, window, NetMode.WITH_MERGE);
    }

    /** The latest time at which a window can end now. Capture trails the clock by seconds, or minutes when idle. */
    public LocalDateTime newestWindowEnd() {
        try (Db db = Db.open(source, "source")) {
            return WindowBounds.newestEnd(CaptureBounds.read(db, spec));
        }
    }

    /** Whether the window can be read now. */
    public Readiness readiness(TimeWindow window) {
        required(window, "window");
        try (Db db = Db.open(source, "source")) {
            return CaptureBounds.find(db, spec)
                    .map(new WindowBounds(spec, window)::readiness)
                    .orElse(Readiness.NOT_YET);
        }
    }

    /** Asks every {@code delay} until the answer is no longer {@link Readiness#NOT_YET}, or the time is up. */
    public Readiness awaitReady(TimeWindow window, Duration delay, Duration timeout) {
        required(window, "window");
        required(delay, "delay");
        required(timeout, "timeout");
        return Waiting.until(() -> readiness(window) != Readiness.NOT_YET, delay, timeout)
                ? readiness(window)
                : Readiness.TIMED_OUT;
    }
}
