package io.typedcdc.benchmarks.contender;

import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** When a running contender committed its changes to the target. It takes them in the source's order, so a count tells which. */
public final class Arrivals {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final NavigableMap<Long, Long> timeByCount = new TreeMap<>();
    private @Nullable Throwable failure;

    /** With a count of 0, the contender has found that it has nothing to do. */
    synchronized void reached(long count) {
        timeByCount.putIfAbsent(count, System.nanoTime());
        notifyAll();
    }

    synchronized void failed(Throwable cause) {
        failure = cause;
        notifyAll();
    }

    /** Waits until so many changes are in the target, and gives the {@link System#nanoTime()} of their commit. */
    public synchronized long await(long count) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            Map.Entry<Long, Long> first = timeByCount.ceilingEntry(count);
            if (first != null) {
                return first.getValue();
            }
            if (failure != null || System.nanoTime() > deadline) {
                throw new IllegalStateException("Change " + count + " has not arrived", failure);
            }
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }
}
