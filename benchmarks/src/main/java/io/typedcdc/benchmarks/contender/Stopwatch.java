package io.typedcdc.benchmarks.contender;

import java.time.Duration;

/** Runs from when it is made. */
public final class Stopwatch {
    /** Reading the servers' CPU time takes some milliseconds of the time that is measured. */
    public static final boolean CPU = Boolean.getBoolean("bench.cpu");

    private final long began = System.nanoTime();
    private final Duration client = clientCpu();
    private final Duration server = serverCpu();

    public Timing stop() {
        return new Timing(
                Duration.ofNanos(System.nanoTime() - began),
                clientCpu().minus(client),
                serverCpu().minus(server));
    }

    private static Duration clientCpu() {
        return CPU ? ProcessHandle.current().info().totalCpuDuration().orElseThrow() : Duration.ZERO;
    }

    private static Duration serverCpu() {
        return CPU ? ServerCpu.used() : Duration.ZERO;
    }
}
