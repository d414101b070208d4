package io.typedcdc.internal;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;

/** Waits for something that can only be asked about. */
public final class Waiting {
    private Waiting() {}

    /** Asks until the answer is yes, and tells whether it came before the timeout. */
    public static boolean until(BooleanSupplier condition, Duration delay, Duration timeout) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            Duration left = timeout.minusNanos(System.nanoTime() - start);
            if (left.isNegative()) {
                return false;
            }
            sleep(left.compareTo(delay) < 0 ? left : delay);
        }
        return true;
    }

    /** Throws what the work threw. */
    public static <T> T forResult(Future<T> work) {
        try {
            return work.get();
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) requireNonNull(e.getCause());
        }
    }

    public static void sleep(Duration duration) {
        try {
            Thread.sleep(Math.max(1, duration.toMillis()));
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    public static CdcException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new CdcException(Code.CANCELLED, "The thread was interrupted while it waited.", cause);
    }
}
