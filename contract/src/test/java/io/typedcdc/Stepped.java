package io.typedcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.internal.Waiting;
import io.typedcdc.internal.engine.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reaches a sync's engine, so that a test can take its steps on a clock of its own. */
public final class Stepped {
    private Stepped() {}

    public static CdcSync build(CdcSync.Builder builder, Clock clock) {
        return builder.build(clock);
    }

    public static io.typedcdc.internal.engine.Engine engineOf(CdcSync sync) {
        return sync.supervisor().engine();
    }

    public static boolean hasSwap() {
        return !swaps().isEmpty();
    }

    /** Waits until every swap beside a sync has ended or is ready to commit, and tells whether one is. */
    public static boolean awaitSwap() {
        List<Thread> swaps = swaps();
        Predicate<Thread> isReady = thread -> Stream.of(thread.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("join"));
        assertThat(Waiting.until(
                        () -> swaps.stream().allMatch(isReady.or(thread -> !thread.isAlive())),
                        Duration.ofMillis(1),
                        Duration.ofMinutes(1)))
                .isTrue();
        return swaps.stream().anyMatch(isReady);
    }

    private static List<Thread> swaps() {
        Thread[] threads = new Thread[Thread.activeCount() * 2];
        return Stream.of(threads)
                .limit(Thread.enumerate(threads))
                .filter(thread -> thread.getName().equals("typed-cdc swap"))
                .toList();
    }
}
