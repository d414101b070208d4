package io.typedcdc.internal.sync;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.SyncResult;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.Threads;
import io.typedcdc.internal.Waiting;
import io.typedcdc.internal.engine.Clock;
import io.typedcdc.internal.engine.Engine;
import io.typedcdc.internal.engine.Lease;
import io.typedcdc.internal.engine.Progress;
import io.typedcdc.internal.engine.SyncLog;
import io.typedcdc.internal.engine.Turns;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides who runs a sync, a caller or the {@link Workers}, and stops them when it is closed. */
public final class Supervisor implements Workers.Work {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration GRACE = Duration.ofSeconds(1);

    private record Started(Workers.Job job, StartedSync startedSync) {}

    private final SyncConfig config;
    private final Clock clock;
    private final Assembly assembly;
    private final Runs runs;
    private final Progress progress;
    private final Engine engine;
    private final SyncLog log;

    /** Whether the log has told of its start, and not of its end. */
    private final AtomicBoolean announced = new AtomicBoolean();

    /** Ends a caller's pause early. */
    private final Semaphore wakeUps = new Semaphore(0);

    /** Held by whoever runs the sync: a caller of {@link #runOnce}, or the workers for as long as it is started. */
    private final Semaphore runPermit = new Semaphore(1);

    private volatile @Nullable Started started;
    private volatile boolean aborted;

    /** Whether a sync that a bad row has stopped is to give up waiting, because it is being run or started again. */
    private volatile boolean yielding;

    /** Whether the workers had it last. */
    private volatile boolean wasStarted;

    public Supervisor(SyncConfig config, Clock clock) {
        this.config = config;
        this.clock = clock;
        this.assembly = new Assembly(config, clock, () -> wake(false));
        this.runs = assembly.runs();
        this.progress = runs.progress();
        this.engine = runs.engine();
        this.log = new SyncLog(config.name());
    }

    public Assembly assembly() {
        return assembly;
    }

    /** For a caller that takes the steps itself, in place of {@link #runOnce} and {@link #start}. */
    public Engine engine() {
        return engine;
    }

    /** A started sync that has got past a bad row by itself is not running for this call alone, and goes on after it. */
    public SyncResult runOnce() {
        Started before = started;
        boolean goesOn = before != null && before.startedSync().hasRecovered();
        SyncResult result = runOnce(RetryPolicy.NO_DEADLINE).orElseThrow();
        if (before != null && goesOn) {
            start();
            Optional.ofNullable(started).ifPresent(now -> now.startedSync().takeOverFrom(before.startedSync()));
        }
        return result;
    }

    /** Empty if the time ran out first. */
    private Optional<SyncResult> runOnce(Supplier<Duration> timeLeft) {
        acquireRunPermit();
        wasStarted = false;
        engine.setStarted(false);
        // A reload that was asked of this instance must not be carried on by one that is started.
        Lease lease = assembly.wasAskedToReload() ? newLease() : Lease.NONE;
        try {
            SyncStatus before = progress.status();
            Optional<SyncResult.Outcome> outcome;
            try {
                outcome = runs.retrying(
                        RetryPolicy.within(timeLeft),
                        () -> runs.run(lease, () -> timeLeft.get().isNegative()),
                        this::pause);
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
            releaseRunPermit(lease);
        }
    }

    /** In a group the first turn does the check, so that a database that is down holds up the start of no other. */
    public void start() {
        acquireRunPermit();
        try {
            Workers.Job job = config.workers().new Job(config.name(), this);
            if (!job.areLimited()) {
                runs.retrying(
                        RetryPolicy.limited(),
                        () -> {
                            engine.check();
                            return true;
                        },
                        this::pause);
            }
            wasStarted = true;
            engine.setStarted(true);
            engine.setTurns(job);
            started = new Started(
                    job, new StartedSync(runs, newLease(), config.pollInterval(), !job.areLimited(), clock));
            expectTurn(job, Duration.ZERO);
            job.start();
        } catch (RuntimeException | Error e) {
            releaseRunPermit(Lease.NONE);
            throw e;
        }
    }

    @Override
    public Optional<Duration> takeTurn() {
        Started now = requireNonNull(started);
        Optional<Duration> pause = Optional.empty();
        try {
            progress.requireOpen();
            pause = yielding ? pause : Optional.of(now.startedSync().takeTurn(now.job()));
        } catch (CdcException e) {
            if (!progress.isClosed()) {
                announced.set(false);
                LOG.error("Sync {} has stopped: {}", config.name(), e.getMessage());
            }
        } finally {
            if (pause.isEmpty()) {
                releaseRunPermit(now.startedSync().lease());
            }
        }
        pause.ifPresent(it -> expectTurn(now.job(), it));
        return pause;
    }

    private void expectTurn(Workers.Job job, Duration pause) {
        if (job.areLimited()) {
            progress.expectWorkIn(pause);
        }
    }

    /** If nobody runs this instance, the caller does. */
    public boolean awaitApplied(Duration timeout) {
        long began = clock.now();
        Supplier<Duration> timeLeft = () -> timeout.minus(clock.since(began));
        return AppliedWait.await(config, progress, timeLeft, () -> runIfNobodyDoes(timeLeft));
    }

    private synchronized void runIfNobodyDoes(Supplier<Duration> timeLeft) {
        if (runPermit.availablePermits() > 0) {
            Optional<CdcException> stoppedBy = progress.status().failure();
            if (wasStarted && stoppedBy.isPresent()) {
                throw stoppedBy.get();
            }
            runOnce(timeLeft);
        }
    }

    public void close() {
        close(List.of(this));
    }

    /** Closes the syncs that are started on them. */
    public static void closeAll(Workers workers) {
        close(workers.close().stream().map(Supervisor.class::cast).toList());
    }

    /** They share the waits, so many that are blocked take no longer than one. */
    private static void close(List<Supervisor> syncs) {
        syncs.forEach(sync -> sync.progress.close());
        syncs.forEach(sync -> sync.wake(syncs.size() == 1));
        List<Supervisor> left = new ArrayList<>(syncs);
        left.removeIf(sync -> sync.job().filter(Workers.Job::isCurrentThread).isPresent());
        awaitStop(left);
        left.forEach(Supervisor::abort);
        awaitStop(left);
        syncs.stream()
                .filter(sync -> sync.announced.getAndSet(false))
                .forEach(sync -> sync.log.closed(sync.progress.status().checkpoint()));
        left.forEach(sync -> LOG.warn(
                "Sync {} is closed, but a handler or a driver has not returned. It will commit nothing more",
                sync.config.name()));
    }

    /** Removes those that stop, until none has for a moment. */
    private static void awaitStop(List<Supervisor> left) {
        BooleanSupplier anyHasStopped = () -> left.removeIf(sync -> sync.runPermit.availablePermits() > 0);
        try {
            while (!left.isEmpty() && Waiting.until(anyHasStopped, Duration.ofMillis(1), GRACE)) {}
        } catch (CdcException e) {
            // The caller was interrupted, and stays so.
        }
    }

    private void abort() {
        aborted = true;
        if (job().map(Workers.Job::interrupt).orElse(true)) {
            // A driver's abort can itself block on a dead network.
            Threads.daemon("abort", engine::abort).start();
        }
    }

    private Optional<Workers.Job> job() {
        return Optional.ofNullable(started).map(Started::job);
    }

    private void wake(boolean atOnce) {
        job().ifPresentOrElse(job -> job.wake(atOnce), wakeUps::release);
    }

    private Lease newLease() {
        return Lease.forNewInstance(config.takeoverAfter(), clock);
    }

    private void acquireRunPermit() {
        progress.requireOpen();
        Started now = started;
        if (now != null && now.startedSync().hasStoppedAtABadRow()) {
            yielding = true;
            try {
                wake(true);
                Waiting.until(() -> runPermit.availablePermits() > 0, Duration.ofMillis(1), GRACE.multipliedBy(10));
            } finally {
                yielding = false;
            }
        }
        if (!runPermit.tryAcquire()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "Sync " + config.name() + " is running already. Use either start() or one runOnce() at a time.");
        }
        if (!announced.getAndSet(true)) {
            log.started(config.sink().tables().size());
        }
    }

    private void releaseRunPermit(Lease lease) {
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
                engine.setTurns(Turns.OWN);
                progress.expectWorkIn(null);
                started = null;
                runPermit.release();
            }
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
