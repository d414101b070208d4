package io.typedcdc.internal.source;

import io.typedcdc.Lsn;
import java.time.Duration;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The commits that a load, or an earlier run, may have seen already. Capture trails the log, and only a privileged login
 * can ask where the log ends, so those that were not captured yet are known by the source's clock.
 *
 * @param captured the newest commit that had been captured when the load ended
 * @param clock the source's time then
 * @param setBackFrom the time of {@code captured} if that is later than {@code clock}, as when summer time has just ended
 */
public record Overlap(
        Lsn captured, LocalDateTime clock, @Nullable LocalDateTime setBackFrom) {
    /** How much longer than its newest captured commit the source may have run on the old clock. */
    private static final Duration SET_BACK = Duration.ofHours(1);

    /** Takes a reading of the clock that was made after {@code captured} had been read. */
    static Overlap endingAt(Poll.Commit captured, LocalDateTime clock) {
        return new Overlap(captured.lsn(), clock, captured.time().isAfter(clock) ? captured.time() : null);
    }

    /** Takes a reading of the source's clock that was made after the commit had been captured. */
    public boolean covers(Poll.Commit commit, LocalDateTime now) {
        LocalDateTime time = commit.time();
        boolean onOldClock = time.isAfter(now)
                || (setBackFrom != null && !time.isBefore(setBackFrom) && time.isBefore(setBackFrom.plus(SET_BACK)));
        return !commit.lsn().isAfter(captured) || !time.isAfter(clock) || onOldClock;
    }
}
