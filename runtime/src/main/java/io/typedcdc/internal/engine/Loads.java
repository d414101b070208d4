package io.typedcdc.internal.engine;

import io.typedcdc.internal.source.Poll;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The work on loads that goes on from one cycle to the next. */
final class Loads {
    private final EngineContext context;
    private final Swaps swaps;
    private @Nullable Load load;
    private boolean started;
    private Turns turns = Turns.OWN;

    Loads(EngineContext context) {
        this.context = context;
        this.swaps = new Swaps(context.settings().windowSize());
    }

    Swaps swaps() {
        return swaps;
    }

    /** Whether somebody waits for each change, and not only for the end of the run. */
    boolean isStarted() {
        return started;
    }

    void setStarted(boolean now) {
        started = now;
    }

    Turns turns() {
        return turns;
    }

    void setTurns(Turns now) {
        turns = now;
    }

    boolean areUnderWay() {
        return load != null && load.destinations() > 0;
    }

    Load goingOn(Map<Destination, String> ids, Checkpoint at, Poll poll) {
        if (load == null || !load.goesOnFrom(ids, at)) {
            load = new Load(context, ids, at, poll, started);
        }
        return load;
    }

    void end() {
        load = null;
        context.source().endScans();
    }
}
