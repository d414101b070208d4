package io.typedcdc.internal.engine;

import io.typedcdc.Lsn;
import io.typedcdc.internal.source.Bookmark;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** A sync's destinations, as they were found in the sink. The defaults are for a sink without replicas. */
public interface Destinations {
    /** Reads the source transaction that is ending again, for a destination that could not keep it in memory. */
    @FunctionalInterface
    interface Replay {
        /** The caller must take all of the changes. */
        Iterator<Delivered> changesOf(Set<? extends Destination> destinations);
    }

    /** Replicas first, parents before their children. */
    List<Destination> all();

    /** The replicas, with those that refer to each other in one list. */
    default List<List<TableCopy>> linked() {
        return List.of();
    }

    /** Whether the sink's tables may have changed since these were found. Called outside a transaction. */
    boolean isOutdated();

    default BadRows badRows() {
        return BadRows.NONE;
    }

    /** Follows the last change of each source transaction. */
    void endTransaction(Lsn commit, Replay replay);

    /** Whether the work so far makes further work slower until it is committed, so that the window should end. */
    boolean needCommit();

    /** Writes what is held in memory. */
    default void flush() {}

    /**
     * Shows the rows that linked replicas have held back, and tells whether their constraints allowed it.
     *
     * @param replacing those whose other rows are to go
     * @param exact whether the rows are one state of the source, so that a refusal is an error
     */
    default boolean show(List<TableCopy> linked, List<TableCopy> replacing, Bookmark asOf, boolean exact) {
        throw new IllegalStateException("Only replicas hold rows back");
    }

    /** Begins to {@link #show} on another connection. Until that has ended, the replicas must get nothing. */
    default Swap showBeside(List<TableCopy> linked, List<TableCopy> replacing, Bookmark asOf, boolean exact) {
        throw new IllegalStateException("Only replicas hold rows back");
    }
}
