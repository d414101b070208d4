package io.typedcdc.internal.sync;

import io.typedcdc.Lsn;
import io.typedcdc.StartPoint;
import io.typedcdc.internal.engine.Start;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Gaps;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.Timeline;
import java.util.Optional;

/** Finds a {@link StartPoint} in the source's log, unless it is a batch job's. */
public record StartPoints(StartPoint point) implements Start {
    private static final String REMEDY = "Start later, or with a load.";

    @Override
    public boolean loads() {
        return point instanceof StartPoint.Load;
    }

    @Override
    public Optional<Point> find(Poll.Commit head, Timeline timeline, Gaps gaps) {
        Optional<Lsn> processed;
        if (point instanceof StartPoint.AfterLsn after) {
            processed = Optional.of(after.processed());
        } else if (point instanceof StartPoint.AfterTime after) {
            // With no earlier commit on record, nothing shows that capture was running at that time.
            processed = timeline.firstLaterThan(after.time())
                    .map(first -> timeline.lastAtOrBefore(first.lsn().previous())
                            .map(Poll.Commit::lsn)
                            .orElse(Lsn.ZERO));
        } else {
            return Optional.of(new Point(Bookmark.of(head), null));
        }
        if (processed.isEmpty()) {
            return Optional.empty();
        }
        Lsn lsn = processed.get();
        gaps.requireChangesAfter(lsn, null, REMEDY);
        return lsn.isAfter(head.lsn())
                ? Optional.empty()
                : Optional.of(new Point(new Bookmark(lsn, timeline.timeOf(lsn).orElse(null)), null));
    }
}
