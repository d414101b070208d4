package io.typedcdc.internal.engine;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.CommitSummary;
import io.typedcdc.Lsn;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Poll;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the working thread tells other threads and the listeners, and whether it has been told to stop. */
public final class Progress {
    private static final Logger LOG = LoggerFactory.getLogger(Progress.class);

    /** SQL Server's default. */
    private static final Duration ASSUMED_RETENTION = Duration.ofDays(3);

    /**
     * Who is told what.
     *
     * @param flushes called before a checkpoint that follows rows or changes. Unlike the others, they can fail the commit
     */
    public record Listeners(
            List<Consumer<SyncStatus>> progress, List<Consumer<CommitSummary>> commits, List<Runnable> flushes) {
        public Listeners(List<Consumer<SyncStatus>> progress, List<Consumer<CommitSummary>> commits) {
            this(progress, commits, List.of());
        }
    }

    private final String sync;
    private final TableProgress tables;
    private final Listeners listeners;
    private final Duration timeout;
    private final @Nullable Duration retention;
    private final Clock clock;
    private volatile boolean closed;
    private SyncStatus.Phase phase = SyncStatus.Phase.NOT_STARTED;
    private Bookmark position = Bookmark.NONE;
    private Lsn shared = Lsn.ZERO;
    private Lsn applied = Lsn.ZERO;
    private @Nullable Poll poll;
    private @Nullable LocalDateTime loadedAt;
    private @Nullable CdcException failure;
    private long rowsLoaded;
    private long changesApplied;
    private long commits;
    private boolean working;

    /** Whether it stays failed while it tries again, until a try gets somewhere. */
    private boolean awaitsCorrection;

    private long lastSignOfLife;
    private long sourceSeenAt;
    private @Nullable Long dueAt;
    private final Set<String> warnings = new HashSet<>();

    /** @param retention null for that of the source's cleanup job */
    public Progress(
            String sync,
            List<CdcTable<?, ?>> tables,
            Listeners listeners,
            Duration timeout,
            @Nullable Duration retention,
            Clock clock) {
        this.sync = sync;
        this.tables = new TableProgress(tables);
        this.listeners = listeners;
        this.timeout = timeout;
        this.retention = retention;
        this.clock = clock;
        this.sourceSeenAt = clock.now();
    }

    public synchronized SyncStatus status() {
        Poll.Commit head = poll == null ? null : poll.head();
        LocalDateTime newest = head == null ? null : head.time();
        Duration lag = behind(position, newest);
        Long since = working ? Long.valueOf(lastSignOfLife) : dueAt;
        boolean stalled = since != null && clock.since(since).compareTo(timeout) > 0;
        SyncStatus.Phase shown = closed
                ? SyncStatus.Phase.CLOSED
                : stalled ? SyncStatus.Phase.STALLED : awaitsCorrection ? SyncStatus.Phase.FAILED : phase;
        // Cleanup goes on while this instance does not poll. One that stands by leaves that to another.
        Duration unseen = shown == SyncStatus.Phase.STANDING_BY
                ? Duration.ZERO
                : clock.since(sourceSeenAt).truncatedTo(ChronoUnit.MINUTES);
        return new SyncStatus(
                shown,
                Optional.of(position.lsn()).filter(lsn -> !lsn.equals(Lsn.ZERO)),
                lag,
                retention()
                        .minus(loadedAt == null ? lag : behind(position, loadedAt))
                        .minus(unseen),
                poll != null && poll.isCaptureStalled(),
                rowsLoaded,
                changesApplied,
                Optional.ofNullable(failure),
                tables.statuses(shown, reached -> behind(reached, newest)));
    }

    TableProgress tables() {
        return tables;
    }

    synchronized Duration retention() {
        return Objects.requireNonNullElse(knownRetention(), ASSUMED_RETENTION);
    }

    /** The position of the destinations that are in step. */
    public synchronized Lsn shared() {
        return shared;
    }

    private @Nullable Duration knownRetention() {
        return retention != null || poll == null ? retention : poll.settings().retention();
    }

    private static Duration behind(Bookmark position, @Nullable LocalDateTime time) {
        LocalDateTime reached = position.time();
        return time == null || reached == null || time.isBefore(reached)
                ? Duration.ZERO
                : Duration.between(reached, time);
    }

    /** How many chunks and windows have committed. */
    public synchronized long commits() {
        return commits;
    }

    /** A sync that gets no turn for longer than its timeout after this is stalled too; null if it waits for none. */
    public synchronized void expectWorkIn(@Nullable Duration pause) {
        dueAt = pause == null ? null : clock.now() + pause.toNanos();
    }

    void began() {
        setWorking(true);
    }

    /** Tells whether it was. */
    private synchronized boolean setWorking(boolean now) {
        boolean was = working;
        working = now;
        lastSignOfLife = clock.now();
        return was;
    }

    /** A load polls seldom, so each chunk brings the time on the source's clock. */
    synchronized void sourceTimeIs(LocalDateTime time) {
        // It may have been read ahead, before the last poll.
        loadedAt = loadedAt != null && loadedAt.isAfter(time) ? loadedAt : time;
        sourceSeenAt = clock.now();
    }

    synchronized void entered(SyncStatus.Phase next) {
        phase = next;
        loadedAt = next == SyncStatus.Phase.LOADING ? loadedAt : null;
        applied = next == SyncStatus.Phase.LOADING ? Lsn.ZERO : applied;
    }

    synchronized void at(Map<Destination, String> ids, Checkpoint checkpoint) {
        position = checkpoint.earliest(ids.values());
        shared = checkpoint.position().lsn();
        tables.at(ids, checkpoint);
    }

    /** Every destination shows the commits up to this one. */
    public synchronized void applied(Lsn lsn) {
        applied = lsn;
    }

    public synchronized boolean hasApplied(Lsn lsn) {
        return !applied.isBefore(lsn);
    }

    synchronized void polled(Poll latest) {
        poll = latest;
        sourceSeenAt = clock.now();
        loadedAt = phase == SyncStatus.Phase.LOADING ? latest.now() : null;
        if (knownRetention() == null) {
            warn(
                    "assumes that the source keeps changes for three days, as this login finds no cleanup job that it may read."
                            + " retentionLeft relies on that. Ask the DBA, and set sourceRetention.");
        }
    }

    void beforeCheckpoint() {
        listeners.flushes().forEach(Runnable::run);
    }

    void advanced(CommitSummary summary) {
        synchronized (this) {
            rowsLoaded += summary.rowsLoaded();
            changesApplied += summary.changesApplied();
            commits++;
            failure = null;
            awaitsCorrection = false;
            lastSignOfLife = clock.now();
        }
        tell(listeners.commits(), summary);
        report();
    }

    public void ended(SyncStatus.Phase next, @Nullable CdcException cause) {
        synchronized (this) {
            working = false;
            awaitsCorrection &= next == SyncStatus.Phase.FAILED && cause == null;
            if (!awaitsCorrection) {
                phase = next;
                failure = cause;
            }
        }
        report();
    }

    public void stoppedUntilCorrected(CdcException cause) {
        synchronized (this) {
            working = false;
            phase = SyncStatus.Phase.FAILED;
            failure = cause;
            awaitsCorrection = true;
        }
        report();
    }

    void report() {
        if (!listeners.progress().isEmpty()) {
            tell(listeners.progress(), status());
        }
    }

    public void close() {
        closed = true;
    }

    public boolean isClosed() {
        return closed;
    }

    public void requireOpen() {
        if (closed) {
            throw new CdcException(Code.CANCELLED, "Sync " + sync + " is closed. Build a new one to go on.");
        }
    }

    /** Logs something that the sync goes on with, once. */
    synchronized void warn(String warning) {
        if (warnings.add(warning)) {
            LOG.warn("Sync {} {}", sync, warning);
        }
    }

    private <T> void tell(List<Consumer<T>> receivers, T news) {
        for (Consumer<T> listener : receivers) {
            // A listener that blocks holds the sync up like any other work.
            boolean wasWorking = setWorking(true);
            try {
                listener.accept(news);
            } catch (RuntimeException e) {
                LOG.warn("A listener of sync {} failed", sync, e);
            } finally {
                setWorking(wasWorking);
            }
        }
    }
}
