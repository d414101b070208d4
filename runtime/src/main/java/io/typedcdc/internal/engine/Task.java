package io.typedcdc.internal.engine;

import java.util.function.Supplier;

/** Work that takes one commit after another. */
interface Task {
    boolean isDone();

    /** Reads what it can of the next piece, and returns the rest of that piece, to be done in the sink's transaction. */
    Supplier<Checkpoint> next(Checkpoint from, CommitCounts counts);
}
