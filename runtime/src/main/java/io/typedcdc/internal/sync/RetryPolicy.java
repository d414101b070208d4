package io.typedcdc.internal.sync;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.Waiting;
import io.typedcdc.internal.engine.TryAgain;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** Decides whether failed work is tried again, and after how long. It counts the failures since the last progress. */
public final class RetryPolicy {
    private static final int ATTEMPTS = 6;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(20);

    static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final int GROWTH = 4;

    /** As the time that is left. */
    static final Supplier<Duration> NO_DEADLINE = () -> LONGEST_PAUSE;

    private final int attempts;
    private final Supplier<Duration> timeLeft;
    private int failures;
    private int failuresOfTheWork;
    private Duration pause = FIRST_PAUSE;

    private RetryPolicy(int attempts, Supplier<Duration> timeLeft) {
        this.attempts = attempts;
        this.timeLeft = timeLeft;
    }

    /** For a caller who waits. */
    static RetryPolicy limited() {
        return within(NO_DEADLINE);
    }

    /** For a caller who waits for so long. */
    static RetryPolicy within(Supplier<Duration> timeLeft) {
        return new RetryPolicy(ATTEMPTS, timeLeft);
    }

    /** Does a short piece of work for a caller who waits. */
    public static void persist(Runnable work) {
        limited().persistFor(() -> {
            work.run();
            return true;
        });
    }

    <T> T persistFor(Supplier<T> work) {
        while (true) {
            try {
                return work.get();
            } catch (CdcException e) {
                Waiting.sleep(after(e, false).orElseThrow(() -> e));
            }
        }
    }

    /** For a started sync, which waits out an outage of any length. */
    public static RetryPolicy endless() {
        return new RetryPolicy(Integer.MAX_VALUE, NO_DEADLINE);
    }

    /**
     * The pause before the next try; empty if there is to be none.
     *
     * @param advanced whether anything has committed since the failure before
     */
    public Optional<Duration> after(CdcException failure, boolean advanced) {
        // Taking turns with a rival on a busy source is progress too, but a single run would never end.
        failures = advanced && failure.code() != Code.SUPERSEDED ? 1 : failures + 1;
        // An outage fails outside the handlers too. A handler that alone keeps failing has met a bad change.
        boolean ofTheWork = failure.code() == Code.HANDLER_FAILED || failure instanceof TryAgain;
        failuresOfTheWork = !ofTheWork ? 0 : advanced ? 1 : failuresOfTheWork + 1;
        Duration left = timeLeft.get();
        if (left.isNegative() || failures >= attempts || failuresOfTheWork >= ATTEMPTS || !failure.isTransient()) {
            return Optional.empty();
        }
        Duration next = advanced ? FIRST_PAUSE : pause;
        pause = PollPause.shorter(next.multipliedBy(GROWTH), LONGEST_PAUSE);
        return Optional.of(PollPause.shorter(next, left));
    }
}
