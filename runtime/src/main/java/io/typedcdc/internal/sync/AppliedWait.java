package io.typedcdc.internal.sync;

import io.typedcdc.CdcException;
import io.typedcdc.Lsn;
import io.typedcdc.internal.Waiting;
import io.typedcdc.internal.engine.Progress;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.sink.DatabaseSink;
import io.typedcdc.internal.source.LogEnd;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits until all that the source has committed so far has been captured, and then until it has been applied. */
final class AppliedWait {
    private static final Duration ASK_EVERY = Duration.ofMillis(100);

    private AppliedWait() {}

    /** @param run runs the sync, unless somebody else does, for as long as there is time left */
    static boolean await(SyncConfig config, Progress progress, Supplier<Duration> timeLeft, Runnable run) {
        DatabaseSink.refuseInHandler("awaitApplied");
        // A reload or a restore may have come since.
        progress.applied(Lsn.ZERO);
        try {
            return RetryPolicy.within(timeLeft)
                    .persistFor(() -> captured(config, progress, timeLeft.get()))
                    .filter(end -> ask(progress, timeLeft.get(), () -> {
                        run.run();
                        return progress.hasApplied(end);
                    }))
                    .isPresent();
        } catch (CdcException e) {
            if (e.isTransient() && timeLeft.get().isNegative()) {
                return false;
            }
            throw e;
        }
    }

    private static Optional<Lsn> captured(SyncConfig config, Progress progress, Duration timeout) {
        try (Db source = Db.open(config.source(), "source", config.timeout())) {
            LogEnd end = new LogEnd(source);
            return ask(progress, timeout, () -> end.captured().isPresent()) ? end.captured() : Optional.empty();
        }
    }

    private static boolean ask(Progress progress, Duration timeout, BooleanSupplier question) {
        return Waiting.until(
                () -> {
                    progress.requireOpen();
                    return question.getAsBoolean();
                },
                ASK_EVERY,
                timeout);
    }
}
