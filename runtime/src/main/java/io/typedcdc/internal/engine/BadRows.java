package io.typedcdc.internal.engine;

import io.typedcdc.Lsn;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.ChangeFeed;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an engine must know of the rows that its destinations did not take. By default a sink just stops at them. */
public interface BadRows {
    BadRows NONE = new BadRows() {};

    /** The commits from a bad row to its correction. They are applied as one, so that no state without the row shows. */
    record Span(Lsn from, Lsn to) {
        public static final Span NONE = new Span(Lsn.ZERO, Lsn.ZERO);

        /** Whether a commit belongs to the one before it. */
        boolean joins(@Nullable Lsn commit) {
            return commit != null && commit.isAfter(from) && !commit.isAfter(to);
        }
    }

    /** Whether a replica's bad row has stopped the sync. The next window is then for the replicas alone. */
    default boolean areInTheWay() {
        return false;
    }

    /**
     * Looks for the corrections, and readies the replicas to pass over what those replace.
     *
     * @param positions of the replicas that take changes now
     * @param feeds gives each table's changes after an LSN, up to {@code head}
     */
    default Span lookAhead(
            Map<Destination, Lsn> positions, Lsn head, Function<Map<CapturedTable<?, ?>, Lsn>, ChangeFeed> feeds) {
        return Span.NONE;
    }

    /** The requests to retry or discard a change that these destinations can carry out. */
    default List<ReloadRequest> due(List<ReloadRequest> requests, Set<Destination> ready) {
        return List.of();
    }

    /** Called in a transaction that does nothing else. */
    default void carryOut(List<ReloadRequest> due) {}
}
