package io.typedcdc.internal.control;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import io.typedcdc.internal.engine.Start;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Gaps;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.Timeline;
import java.util.Optional;

/** Starts a sync where a batch job or an SSIS package has got to. */
public record JobStart(ControlJob job) implements Start {
    @Override
    public boolean loads() {
        return false;
    }

    @Override
    public Optional<Point> find(Poll.Commit head, Timeline timeline, Gaps gaps) {
        Optional<StoredJob> stored = job.stored();
        ControlState state = ControlState.parse(stored.map(StoredJob::text).orElse(""));
        Lsn processed = state.processed()
                .orElseThrow(
                        () -> new CdcException(
                                Code.INVALID_ARGUMENT,
                                "A sync cannot go on from the state " + state.stage()
                                        + ", in which no load has ended and no start is marked. Finish the load, or start with StartPoint.load()."));
        stored.orElseThrow().requireChangesAfter(processed, gaps, "Start the sync with a load.");
        return processed.isAfter(head.lsn())
                ? Optional.empty()
                : Optional.of(new Point(
                        new Bookmark(processed, timeline.timeOf(processed).orElse(null)),
                        state.mayHaveWorkedAhead() ? timeline.overlapEndingNow() : null));
    }
}
