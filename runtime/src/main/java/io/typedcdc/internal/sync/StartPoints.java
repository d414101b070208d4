package io.typedcdc.internal.sync;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import io.typedcdc.StartPoint;
import io.typedcdc.internal.control.ControlState;
import io.typedcdc.internal.engine.Start;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Gaps;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.Timeline;
import java.time.LocalDateTime;
import java.util.Optional;

/** Finds a {@link StartPoint} in the source's log. */
public record StartPoints(StartPoint point) implements Start {
    private static final String REMEDY = "Start later, or with a load.";

    @Override
    public boolean loads() {
        return point instanceof StartPoint.Load;
    }

    @Override
    public Optional<Point> find(Poll.Commit head, Timeline timeline, Gaps gaps) {
        Optional<Lsn> processed;
        LocalDateTime written = null;
        boolean workedAhead = false;
        if (point instanceof StartPoint.AfterLsn after) {
            processed = Optional.of(after.processed());
        } else if (point instanceof StartPoint.AfterTime after) {
            // With no earlier commit on record, nothing shows that capture was running at that time.
            processed = timeline.firstLaterThan(after.time())
                    .map(first -> timeline.lastAtOrBefore(first.lsn().previous())
                            .map(Poll.Commit::lsn)
                            .orElse(Lsn.ZERO));
        } else if (point instanceof StartPoint.FromControl from) {
            ControlState state = ControlState.parse(from.control().state());
            processed = Optional.of(processedBy(state));
            written = state.updated();
            workedAhead = state.mayHaveWorkedAhead();
        } else {
            return Optional.of(new Point(Bookmark.of(head), null));
        }
        if (processed.isEmpty()) {
            return Optional.empty();
        }
        Lsn lsn = processed.get();
        gaps.requireChangesAfter(lsn, written, REMEDY);
        return lsn.isAfter(head.lsn())
                ? Optional.empty()
                : Optional.of(new Point(
                        new Bookmark(lsn, timeline.timeOf(lsn).orElse(null)),
                        workedAhead ? timeline.overlapEndingNow() : null));
    }

    private static Lsn processedBy(ControlState state) {
        return state.processed()
                .orElseThrow(
                        () -> new CdcException(
                                Code.INVALID_ARGUMENT,
                                "A sync cannot go on from the state " + state.stage()
                                        + ", in which no load has ended and no start is marked. Finish the load, or start with StartPoint.load()."));
    }
}
