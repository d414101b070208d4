package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/**
 * An interval of commit times on the server's clock. It is (start, end], or [start, end) for an entity whose wrappers
 * have an open high end point. Windows that share a bound neither skip nor repeat a change.
 *
 * @param start null for the oldest change that the server still has
 * @param end null for the newest change captured; such a window cannot be chained
 */
public record TimeWindow(
        @Nullable LocalDateTime start, @Nullable LocalDateTime end) {
    public TimeWindow {
        if (start != null && end != null && start.isAfter(end)) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The window starts at " + start + ", after its end " + end + ". Swap the bounds.");
        }
    }

    public static TimeWindow between(LocalDateTime start, LocalDateTime end) {
        required(start, "start");
        required(end, "end");
        return new TimeWindow(start, end);
    }

    /**
     * For instants: the server records local times without a zone, so the caller must know it. An instant in the second pass of the
     * hour that the end of summer time repeats stands for the end of that hour.
     */
    public static TimeWindow between(Instant start, Instant end, ZoneId serverZone) {
        required(start, "start");
        required(end, "end");
        required(serverZone, "serverZone");
        return between(onServerClock(start, serverZone), onServerClock(end, serverZone));
    }

    /** A wrapper takes a repeated time for its first pass, so a later instant must never give an earlier time. */
    private static LocalDateTime onServerClock(Instant instant, ZoneId zone) {
        LocalDateTime time = LocalDateTime.ofInstant(instant, zone);
        ZoneOffsetTransition repeat = zone.getRules().getTransition(time);
        return repeat == null || instant.isBefore(repeat.getInstant()) ? time : repeat.getDateTimeBefore();
    }

    public static TimeWindow until(LocalDateTime end) {
        required(end, "end");
        return new TimeWindow(null, end);
    }

    public static TimeWindow since(LocalDateTime start) {
        required(start, "start");
        return new TimeWindow(start, null);
    }

    public static TimeWindow everything() {
        return new TimeWindow(null, null);
    }

    /** The window that starts where this one ends. */
    public TimeWindow next(LocalDateTime nextEnd) {
        required(nextEnd, "nextEnd");
        if (end == null) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "No window can follow one without an end. Give the first window an end time.");
        }
        return between(end, nextEnd);
    }
}
