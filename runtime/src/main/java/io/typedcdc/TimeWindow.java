package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/**
 * A span of commit times, in the server's local time, whose changes a {@link ChangeReader} can read. It leaves out its
 * start and includes its end, unless {@link CdcWrappers#closedHighEndPoint()} turns that round. So windows that share a
 * bound neither skip nor repeat a change.
 *
 * <pre>{@code
 * ChangeReader<Customer, CustomerCdc.Key> reader = CustomerCdc.TABLE.reader(source);
 * TimeWindow first = TimeWindow.until(reader.newestWindowEnd());
 * // ... read it, and some time later ...
 * TimeWindow second = first.next(reader.newestWindowEnd());
 * }</pre>
 *
 * @param start null to begin with the oldest change that the server still has
 * @param end null to end with the newest captured change. No window can follow such a one
 */
public record TimeWindow(
        @Nullable LocalDateTime start, @Nullable LocalDateTime end) {
    /** Refuses a start that is after the end. */
    public TimeWindow {
        if (start != null && end != null && start.isAfter(end)) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The window starts at " + start + ", after its end " + end + ". Swap the bounds.");
        }
    }

    /** Returns the window between two of the server's local times. */
    public static TimeWindow between(LocalDateTime start, LocalDateTime end) {
        required(start, "start");
        required(end, "end");
        return new TimeWindow(start, end);
    }

    /**
     * Returns the window between two instants. The server records local times without a zone, so you have to name its
     * zone. When summer time ends, an hour is repeated, and an instant in its second pass stands for the end of that
     * hour.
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

    /** Returns the window from the oldest change that the server still has up to {@code end}. */
    public static TimeWindow until(LocalDateTime end) {
        required(end, "end");
        return new TimeWindow(null, end);
    }

    /** Returns the window from {@code start} up to the newest captured change. */
    public static TimeWindow since(LocalDateTime start) {
        required(start, "start");
        return new TimeWindow(start, null);
    }

    /** Returns the window of all changes that the server still has. */
    public static TimeWindow everything() {
        return new TimeWindow(null, null);
    }

    /**
     * Returns the window that starts where this one ends.
     *
     * @throws CdcException if this one has no end
     */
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
