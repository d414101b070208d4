package io.typedcdc.internal.sync;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Difference;
import io.typedcdc.Lsn;
import io.typedcdc.SyncResult;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.Threads;
import io.typedcdc.internal.Waiting;
import io.typedcdc.internal.engine.Clock;
import io.typedcdc.internal.engine.Engine;
import io.typedcdc.internal.engine.Lease;
import io.typedcdc.internal.engine.OwnRequests;
import io.typedcdc.internal.engine.Progress;
import io.typedcdc.internal.engine.ReloadRequest;
import io.typedcdc.internal.engine.Sink;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.sink.DatabaseSink;
import io.typedcdc.internal.sink.StorageSink;
import io.typedcdc.internal.source.Source;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Steps an engine, once to its end or on a thread until it is closed, and tries again after failures that may pass. */
public final class Supervisor {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final SyncConfig config;
    private final Clock clock;
    private final Progress progress;
    private final OwnRequests ownRequests = new OwnRequests();
    private final Consumer<List<ReloadRequest>> storeRequests;
    private final @Nullable DatabaseSink database;
    private final Engine engine;

    /** Ends a pause early. */
    private final Semaphore wakeUps = new Semaphore(0);

    /** Held by whoever runs the sync: a caller of {@link #runOnce}, or the started thread. */
    private final Semaphore turn = new Semaphore(1);

    private volatile @Nullable Thread thread;
    private volatile boolean aborted;

    /** Whether the last turn was a started thread's. */
    private volatile boolean wasStarted;

    public Supervisor(SyncConfig config, Clock clock) {
        this.config = config;
        this.clock = clock;
        this.progress = new Progress(
                config.name(), config.sink().tables(), config.listeners(), config.timeout(), config.retention(), clock);
        Source source = new Source(config.source(), config.sink().tables(), config.timeout());
        Sink sink;
        if (config.storage() == null) {
            database = new DatabaseSink(config.sink(), source::db, clock, wakeUps::release);
            storeRequests = database::store;
            sink = database;
        } else {
            StorageSink stored = new StorageSink(config.sink(), config.storage());
            database = null;
            storeRequests = stored::store;
            sink = stored;
        }
        this.engine = new Engine(
                new Engine.Settings(
                        config.name(),
                        new StartPoints(config.startPoint()),
                        config.windowSize(),
                        config.windowsGrow(),
                        config.loadConnections()),
                source,
                sink,
                ownRequests,
                progress,
                clock);
    }

    /** For a caller that takes the steps itself, in place of {@link #runOnce} and {@link #start}. */
    public Engine engine() {
        return engine;
    }

    public SyncStatus status() {
        return progress.status();
    }

    public SyncResult runOnce() {
        return runOnce(RetryPolicy.NO_DEADLINE).orElseThrow();
    }

    /** Empty if the time ran out first. */
    private Optional<SyncResult> runOnce(Supplier<Duration> timeLeft) {
        takeTurn();
        wasStarted = false;
        engine.setStarted(false);
        // A reload that was asked of this instance must not be carried on by one that is started.
        Lease lease = ownRequests.open().isEmpty() ? Lease.NONE : newLease();
        try {
            SyncStatus before = progress.status();
            Optional<SyncResult.Outcome> outcome;
            try {
                outcome = retrying(RetryPolicy.within(timeLeft), () -> run(lease, timeLeft));
            } catch (CdcException e) {
                if (e.code() != Code.SUPERSEDED) {
                    throw e;
                }
                outcome = Optional.of(SyncResult.Outcome.STANDING_BY);
                progress.ended(SyncStatus.Phase.STANDING_BY, null);
            }
            SyncStatus after = progress.status();
            return outcome.map(it -> new SyncResult(
                    it,
                    after.rowsLoaded() - before.rowsLoaded(),
                    after.changesApplied() - before.changesApplied(),
                    after.checkpoint()));
        } finally {
            endTurn(lease);
        }
    }

    public void start() {
        takeTurn();
        try {
            retrying(RetryPolicy.limited(), () -> {
                engine.check();
                return true;
            });
            Thread started = new Thread(this::keepRunning, "typed-cdc " + config.name());
            thread = started;
            wasStarted = true;
            engine.setStarted(true);
            started.start();
        } catch (RuntimeException | Error e) {
            endTurn(Lease.NONE);
            throw e;
        }
    }

    /** It uses a connection of its own and waits for no window, so any thread may call it, a handler's too. */
    public void reload(List<CdcTable<?, ?>> tables) {
        progress.requireOpen();
        List<ReloadRequest> requests = tables.stream().map(this::requestFor).toList();
        ownRequests.add(requests, () -> RetryPolicy.persist(() -> storeRequests.accept(requests)));
        wakeUps.release();
    }

    /** If nobody runs this instance, the caller does. */
    public boolean awaitApplied(Duration timeout) {
        long began = clock.now();
        Supplier<Duration> timeLeft = () -> timeout.minus(clock.since(began));
        return CutOver.await(config, progress, timeLeft, () -> runIfNobodyDoes(timeLeft));
    }

    private synchronized void runIfNobodyDoes(Supplier<Duration> timeLeft) {
        if (turn.availablePermits() > 0) {
            Optional<CdcException> stoppedBy = progress.status().failure();
            if (wasStarted && stoppedBy.isPresent()) {
                throw stoppedBy.get();
            }
            runOnce(timeLeft);
        }
    }

    public List<Difference> verify(int limit) {
        if (database == null) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "Sync " + config.name()
                            + " has no target, so there is nothing to verify. To renew what its handlers keep, call reload().");
        }
        return Verification.run(config, database::home, limit);
    }

    private ReloadRequest requestFor(CdcTable<?, ?> table) {
        if (!config.sink().tables().contains(table)) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "Sync " + config.name() + " cannot reload " + table.name() + ". Name one of its own tables.");
        }
        TableSpec spec = EntityMapping.of(table).spec();
        return ReloadRequest.forEntity(spec.entity(), spec.table());
    }

    public void close() {
        progress.close();
        wakeUps.release();
        if (Thread.currentThread().equals(thread) || awaitTurn()) {
            return;
        }
        aborted = true;
        Optional.ofNullable(thread).ifPresent(Thread::interrupt);
        // A driver's abort can itself block on a dead network.
        Threads.daemon("abort", engine::abort).start();
        if (!awaitTurn()) {
            LOG.warn(
                    "Sync {} is closed, but a handler or a driver has not returned. It will commit nothing more",
                    config.name());
        }
    }

    private void keepRunning() {
        Lease lease = newLease();
        Pace pace = new Pace(Pace.shorter(config.pollInterval(), lease.renewalInterval()));
        try {
            while (!progress.isClosed()) {
                Lsn before = progress.shared();
                long began = clock.now();
                retrying(RetryPolicy.endless(), () -> run(lease, RetryPolicy.NO_DEADLINE));
                pause(pace.after(clock.since(began), progress.shared().equals(before)));
            }
        } catch (CdcException e) {
            if (!progress.isClosed()) {
                LOG.error("Sync {} has stopped: {}", config.name(), e.getMessage());
            }
        } finally {
            thread = null;
            endTurn(lease);
        }
    }

    private Optional<SyncResult.Outcome> run(Lease lease, Supplier<Duration> timeLeft) {
        Optional<SyncResult.Outcome> outcome = engine.step(lease);
        while (outcome.isEmpty()) {
            if (timeLeft.get().isNegative()) {
                progress.ended(progress.status().phase(), null);
                return outcome;
            }
            outcome = engine.step(lease);
        }
        progress.ended(
                switch (outcome.get()) {
                    case CAUGHT_UP, CAPTURE_STALLED -> SyncStatus.Phase.STREAMING;
                    case CAPTURE_NOT_READY -> SyncStatus.Phase.WAITING_FOR_CAPTURE;
                    case LOAD_SETTLING -> SyncStatus.Phase.LOADING;
                    case STANDING_BY -> SyncStatus.Phase.STANDING_BY;
                },
                null);
        return outcome;
    }

    private <T> T retrying(RetryPolicy retries, Supplier<T> work) {
        while (true) {
            long commits = progress.commits();
            CdcException failure;
            try {
                return work.get();
            } catch (CdcException e) {
                failure = e;
            } catch (RuntimeException e) {
                // Handlers' exceptions have their own code by now, so this is a driver's or a pool's.
                failure = unexpected(Code.DATABASE, e);
            } catch (Error e) {
                progress.ended(SyncStatus.Phase.FAILED, unexpected(Code.HANDLER_FAILED, e));
                throw e;
            }
            progress.requireOpen();
            Optional<Duration> pause = retries.after(failure, progress.commits() > commits);
            progress.ended(pause.isPresent() ? SyncStatus.Phase.RETRYING : SyncStatus.Phase.FAILED, failure);
            if (pause.isEmpty()) {
                throw failure;
            }
            LOG.warn(
                    "Sync {} will try again in {} ms: {}",
                    config.name(),
                    pause.get().toMillis(),
                    failure.getMessage());
            pause(pause.get());
        }
    }

    private CdcException unexpected(Code code, Throwable cause) {
        return new CdcException(
                code, "Sync " + config.name() + " met " + cause.getClass().getName() + ". See its cause.", cause);
    }

    private Lease newLease() {
        return Lease.forNewInstance(config.takeoverAfter(), clock);
    }

    private void takeTurn() {
        progress.requireOpen();
        if (!turn.tryAcquire()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "Sync " + config.name() + " is running already. Use either start() or one runOnce() at a time.");
        }
    }

    private void endTurn(Lease lease) {
        try {
            // After an abort the server may still be at the broken-off work, with the checkpoint locked.
            if (!lease.equals(Lease.NONE) && !aborted) {
                engine.release(lease);
            }
        } catch (RuntimeException e) {
            LOG.debug(
                    "Sync {} could not give up its lease, which will run out instead: {}",
                    config.name(),
                    e.getMessage());
        } finally {
            try {
                engine.disconnect();
            } finally {
                turn.release();
            }
        }
    }

    /** Waits a little for whoever runs the sync to stop. */
    private boolean awaitTurn() {
        try {
            boolean stopped = turn.tryAcquire(GRACE.toMillis(), TimeUnit.MILLISECONDS);
            if (stopped) {
                turn.release();
            }
            return stopped;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void pause(Duration duration) {
        try {
            if (wakeUps.tryAcquire(duration.toMillis(), TimeUnit.MILLISECONDS)) {
                wakeUps.drainPermits();
                progress.requireOpen();
            }
        } catch (InterruptedException e) {
            throw Waiting.interrupted(e);
        }
    }
}
