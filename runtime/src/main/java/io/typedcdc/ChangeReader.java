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
 * Reads one entity's changes between two points, which are log sequence numbers or times. It does not remember what it
 * has read, as a {@link CdcSync} or a {@link CdcControl} does. Get one from {@link CdcTable#reader}.
 *
 * <pre>{@code
 * ChangeReader<Customer, CustomerCdc.Key> reader = CustomerCdc.TABLE.reader(source);
 * try (Stream<Change<Customer, CustomerCdc.Key>> changes = reader.allChanges(reader.availableRange())) {
 *     changes.forEach(change -> System.out.println(change.operation() + " " + change.key()));
 * }
 * }</pre>
 *
 * <p>A stream does not hold its elements in memory. It holds a connection until it ends or is closed, so use
 * try-with-resources. A bound outside the captured changes gives a {@link CdcRangeException}. So does a cleanup that
 * overtakes the read, which is why a range counts as done only when its stream has been read to the end.
 *
 * <p>A reader is immutable and thread-safe. Each stream is for one thread.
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

    /**
     * Returns the commits whose changes the server has now, from the oldest that cleanup has left to the newest
     * captured.
     */
    public LsnRange availableRange() {
        try (Db db = Db.open(source, "source")) {
            return RangeReads.available(db, table).range();
        }
    }

    /**
     * Reads every change in the range, in the order in which they must be applied. Updates come with their old values.
     */
    public Stream<Change<E, K>> allChanges(LsnRange range) {
        required(range, "range");
        return RangeReads.all(source, table, range);
    }

    /**
     * Reads one change per key, which together bring a batch job's target up to date. If the range is
     * {@linkplain ProcessingRange#reprocessing() reprocessing}, they are all upserts and deletes. A row that was inserted
     * and deleted within such a range comes as a delete, since the target may have it.
     */
    public Stream<NetChange<E, K>> netChanges(ProcessingRange range) {
        return required(range, "range").reprocessing()
                ? RangeReads.netForReprocessing(source, table, range.lsns())
                : netChanges(range.lsns());
    }

    /**
     * Reads one change per key, for a target that is as the table was before the range. A row that was inserted and
     * deleted within the range does not appear. After a load or a failed run, use {@link #netChanges(ProcessingRange)}.
     */
    public Stream<NetChange<E, K>> netChanges(LsnRange range) {
        required(range, "range");
        return RangeReads.net(source, table, range, NetMode.PLAIN);
    }

    /** Does the same as {@link #netChanges(LsnRange)}, with updates that tell which columns changed. */
    public Stream<NetChange<E, K>> netChangesWithMask(LsnRange range) {
        required(range, "range");
        return RangeReads.net(source, table, range, NetMode.WITH_MASK);
    }

    /**
     * Does the same as {@link #netChanges(LsnRange)}, but gives inserts and updates both as upserts, which is less work
     * for the server.
     */
    public Stream<NetChange<E, K>> netChangesWithMerge(LsnRange range) {
        required(range, "range");
        return RangeReads.net(source, table, range, NetMode.WITH_MERGE);
    }

    /**
     * Reads every change that was committed in the window, through the entity's {@linkplain CdcWrappers wrapper}. Updates
     * come without old values.
     */
    public Stream<WindowChange<E, K>> allChanges(TimeWindow window) {
        required(window, "window");
        return WindowRead.all(source, table, window, false);
    }

    /** Does the same as {@link #allChanges(TimeWindow)}, with the old values of updates. */
    public Stream<WindowChange<E, K>> allChangesWithOldValues(TimeWindow window) {
        required(window, "window");
        return WindowRead.all(source, table, window, true);
    }

    /**
     * Reads one change per key for the commits in the window. A row that was inserted and deleted within it does not
     * appear.
     */
    public Stream<NetChange<E, K>> netChanges(TimeWindow window) {
        required(window, "window");
        return WindowRead.net(source, table, window, NetMode.PLAIN);
    }

    /**
     * Does the same as {@link #netChanges(TimeWindow)}, with updates that tell which of the columns with an
     * {@linkplain CdcColumn#updateFlag() update flag} changed.
     */
    public Stream<NetChange<E, K>> netChangesWithMask(TimeWindow window) {
        required(window, "window");
        return WindowRead.net(source, table, window, NetMode.WITH_MASK);
    }

    /** Does the same as {@link #netChanges(TimeWindow)}, but gives inserts and updates both as upserts. */
    public Stream<NetChange<E, K>> netChangesWithMerge(TimeWindow window) {
        required(window, "window");
        return WindowRead.net(source, table, window, NetMode.WITH_MERGE);
    }

    /**
     * Returns the latest time at which a window can end now. Capture trails the server's clock by seconds, or by
     * minutes when the source is idle.
     */
    public LocalDateTime newestWindowEnd() {
        try (Db db = Db.open(source, "source")) {
            return WindowBounds.newestEnd(CaptureBounds.read(db, spec));
        }
    }

    /** Returns whether the window can be read now, and if not, why. */
    public Readiness readiness(TimeWindow window) {
        required(window, "window");
        try (Db db = Db.open(source, "source")) {
            return CaptureBounds.find(db, spec)
                    .map(new WindowBounds(spec, window)::readiness)
                    .orElse(Readiness.NOT_YET);
        }
    }

    /**
     * Waits for capture to pass the window's end, asking the server every {@code delay}.
     *
     * @return the first answer of {@link #readiness} other than {@code NOT_YET}, or {@code TIMED_OUT}
     */
    public Readiness awaitReady(TimeWindow window, Duration delay, Duration timeout) {
        required(window, "window");
        required(delay, "delay");
        required(timeout, "timeout");
        return Waiting.until(() -> readiness(window) != Readiness.NOT_YET, delay, timeout)
                ? readiness(window)
                : Readiness.TIMED_OUT;
    }
}
