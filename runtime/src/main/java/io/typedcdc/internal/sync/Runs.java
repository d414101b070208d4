package io.typedcdc.internal.sync;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.SyncResult;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.engine.Engine;
import io.typedcdc.internal.engine.Lease;
import io.typedcdc.internal.engine.Progress;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes an engine's steps, tells its {@link Progress} how they ended, and says whether a failure is to be tried again. */
public record Runs(String name, Engine engine, Progress progress) {
    private static final Logger LOG = LoggerFactory.getLogger(Runs.class);

    /** The pause from which on a failure that is tried again is stored too. A deadlock is over sooner. */
    private static final Duration WORTH_TELLING = Duration.ofSeconds(1);

    /** Empty if {@code stop} said so, between two steps, before the run had ended. */
    public Optional<SyncResult.Outcome> run(Lease lease, BooleanSupplier stop) {
        Optional<SyncResult.Outcome> outcome = engine.step(lease);
        while (outcome.isEmpty()) {
            if (stop.getAsBoolean()) {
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

    /** For a caller who waits. */
    <T> T retrying(RetryPolicy retries, Supplier<T> work, Consumer<Duration> pause) {
        while (true) {
            long commits = progress.commits();
            try {
                return work.get();
            } catch (RuntimeException | Error e) {
                pause.accept(pauseAfter(e, retries, commits));
            }
        }
    }

    /**
     * Throws if there is to be no further try.
     *
     * @param commits how many there were when the try began
     */
    Duration pauseAfter(Throwable thrown, RetryPolicy retries, long commits) {
        if (thrown instanceof Error error) {
            CdcException cause = unexpected(Code.HANDLER_FAILED, error);
            storeStop(cause, false);
            progress.ended(SyncStatus.Phase.FAILED, cause);
            throw error;
        }
        // Handlers' exceptions have their own code by now, so any other is a driver's or a pool's.
        CdcException failure = thrown instanceof CdcException own ? own : unexpected(Code.DATABASE, thrown);
        progress.requireOpen();
        Optional<Duration> pause = retries.after(failure, progress.commits() > commits);
        if (pause.filter(it -> it.compareTo(WORTH_TELLING) < 0).isEmpty()) {
            storeStop(failure, pause.isPresent());
        }
        progress.ended(pause.isPresent() ? SyncStatus.Phase.RETRYING : SyncStatus.Phase.FAILED, failure);
        if (pause.isEmpty()) {
            throw failure;
        }
        LOG.warn("Sync {} will try again in {} ms: {}", name, pause.get().toMillis(), failure.getMessage());
        return pause.get();
    }

    /** The failure that it stores counts for more than a failure to store it. */
    void storeStop(CdcException cause, boolean retrying) {
        if (cause.code() != Code.SUPERSEDED && cause.code() != Code.CANCELLED && !progress.isClosed()) {
            try {
                engine.storeStop(cause, retrying);
            } catch (RuntimeException e) {
                LOG.debug("Sync {} could not store why it stopped: {}", name, e.getMessage());
            }
        }
    }

    private CdcException unexpected(Code code, Throwable cause) {
        return new CdcException(
                code, "Sync " + name + " met " + cause.getClass().getName() + ". See its cause.", cause);
    }
}
