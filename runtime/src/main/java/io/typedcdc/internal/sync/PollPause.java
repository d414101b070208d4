package io.typedcdc.internal.sync;

import java.time.Duration;

/** How long a started sync rests between runs: hardly at all while the source is busy, and ever longer while it is idle. */
public final class PollPause {
    private static final Duration BUSY = Duration.ofMillis(20);

    private final Duration longest;
    private Duration interval = BUSY;

    public PollPause(Duration longest) {
        this.longest = longest;
    }

    public Duration after(Duration runTime, boolean idle) {
        interval = shorter(idle ? interval.multipliedBy(2) : BUSY, longest);
        // An idle poll's own time counts towards the interval, but the source always gets half of it as a rest.
        return idle ? interval.minus(shorter(runTime, interval.dividedBy(2))) : interval;
    }

    /** Whether the source has been idle for a few polls. */
    boolean hasSlowedDown() {
        return interval.compareTo(shorter(BUSY.multipliedBy(8), longest)) >= 0;
    }

    static Duration shorter(Duration a, Duration b) {
        return a.compareTo(b) < 0 ? a : b;
    }
}
