package io.typedcdc.benchmarks.contender;

import java.time.Duration;

/** What one run took. The CPU times are zero unless {@code bench.cpu} is set. */
public record Timing(Duration elapsed, Duration clientCpu, Duration serverCpu) {
    public static Timing of(Duration elapsed) {
        return new Timing(elapsed, Duration.ZERO, Duration.ZERO);
    }
}
