package io.typedcdc.internal.control;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.internal.drift.SourceSettings;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.sink.JobDetails;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.CaptureBounds;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.Gaps;
import io.typedcdc.internal.source.Overlap;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.Timeline;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** The source as one operation finds it. */
record SourceView(Poll poll, Timeline timeline) {
    /** A state may have been written by another machine, so only a larger difference shows a clock that was set back. */
    private static final Duration CLOCKS_DIFFER = Duration.ofMinutes(5);

    static SourceView read(Db source, List<? extends CdcTable<?, ?>> tables) {
        List<CapturedTable<?, ?>> captured =
                List.copyOf(CapturedTable.describeAll(source, tables).values());
        return new SourceView(Poll.read(source, captured, Lsn.ZERO, SourceSettings.read(source)), new Timeline(source));
    }

    Lsn head() {
        return poll.readyHead()
                .orElseThrow(() -> CaptureBounds.notReady(poll.tables().get(0).spec()))
                .lsn();
    }

    Gaps gaps() {
        return new Gaps(poll, timeline);
    }

    LocalDateTime nowUtc() {
        return timeline.now().withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
    }

    /** Whether capture has passed all that a load saw. The LSN that marked its end trails that; the clock does not. */
    boolean isPastLoad(Lsn loadEnd, LocalDateTime endedUtc) {
        LocalDateTime ended = timeline.onSourceClock(endedUtc);
        LocalDateTime setBackFrom = timeline.lastAtOrBefore(loadEnd)
                .map(Poll.Commit::time)
                .filter(time -> time.isAfter(ended.plus(CLOCKS_DIFFER)))
                .orElse(null);
        return !new Overlap(loadEnd.previous(), ended, setBackFrom).covers(requireNonNull(poll.head()), poll.now());
    }

    JobDetails detailsOf(ControlState state) {
        return new JobDetails(
                state.toString(),
                timeline.lastAtOrBefore(state.newest()).map(Bookmark::of).orElse(Bookmark.NONE),
                poll.tables().stream()
                        .collect(toMap(table -> table.spec().entity(), CapturedTable::identity, (a, b) -> a)));
    }
}
