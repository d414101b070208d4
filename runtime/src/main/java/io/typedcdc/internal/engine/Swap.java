package io.typedcdc.internal.engine;

import java.util.Optional;

/** Linked replicas' held rows on their way into their tables, in a transaction beside the sync's own. */
public interface Swap {
    /** How far it has got. */
    enum State {
        RUNNING,
        /** It waits, for a short while, to be committed. */
        READY,
        /** It was undone, and may succeed another time. */
        REFUSED,
        /** It was undone, and is better done in the sync's own transaction, which can also say why. */
        FAILED
    }

    State state();

    /** As {@link Sink#commit}. Empty if it had stopped waiting, and nothing was stored. */
    Optional<Checkpoint> commit(Checkpoint from, Checkpoint next);

    /** Undoes it, unless it was committed. Any thread may call it. */
    void cancel();
}
