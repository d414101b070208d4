package io.typedcdc.internal.engine;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcGapException;
import io.typedcdc.internal.source.Bookmark;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The state that one destination goes on in, given what is stored of it and what the source and the target are now. */
final class Transitions {
    private final String sync;
    private final GapCheck gapCheck;
    private final Bookmark head;
    private final Map<Destination, String> reasons = new HashMap<>();

    Transitions(String sync, GapCheck gapCheck, Bookmark head) {
        this.sync = sync;
        this.gapCheck = gapCheck;
        this.head = head;
    }

    /** For a destination that starts with no load. */
    static DestinationState follow(Destination destination, Start.Point from) {
        return new DestinationState(
                destination.identity(),
                from.position(),
                new DestinationState.Streaming(from.overlap()),
                null,
                false,
                false);
    }

    /** @param mayReplace whether the rows that a replica's table has are the sync's own, or the user has given them up */
    DestinationState load(Destination destination, boolean mayReplace) {

        DestinationState.Holding holding = null;
        if (destination instanceof TableCopy copy && !copy.isEmpty()) {
            if (!mayReplace) {
                throw new CdcException(
                        Code.TARGET_UNSUITABLE,
                        "Target table "
                                + requireNonNull(copy.identity().target()).name() + " has rows that sync "
                                + sync
                                + " did not load into it, or wrote in another mode or scope. If they may go, "
                                + Remedies.reload(
                                        copy.identity().source().name().toString())
                                + " to replace them. If they are current and the sync is"
                                + " new, choose a StartPoint. Otherwise name another table with Replica.into.");
            }
            holding = copy.isAppendedTo() ? null : new DestinationState.Holding(copy.workTable(), true);
        }
        return new DestinationState(
                destination.identity(), head, DestinationState.Loading.FROM_THE_START, holding, false, false);
    }

    /** For a replica that is still to get the changes after its position. */
    private DestinationState reloadFrom(Bookmark position, Destination copy) {
        return load(copy, true).loadingFrom(position);
    }

    /**
     * @param known with its position filled in
     * @param requested whether a reload has just been asked for, which accepts a gap. One that was put off does not
     * @param behind whether other destinations went on without it
     */
    DestinationState resume(Destination destination, DestinationState known, boolean requested, boolean behind) {
        Bookmark position = requireNonNull(known.position());
        Optional<CdcGapException> otherSource = gapCheck.otherSource(destination, known.identity(), position);
        Optional<CdcGapException> missing = gapCheck.missingChanges(destination, known.identity(), position);
        boolean lost = otherSource.isPresent() || missing.isPresent();
        boolean skips = destination instanceof TableCopy copy && !copy.needsEveryChange();
        boolean replaced = destination instanceof TableCopy copy
                && copy.isAnotherThan(requireNonNull(known.identity().target()));
        Optional<String> stale = whyStale(destination, known, behind);
        when(replaced, "its table is new")
                .or(() -> when(requested, "a reload was asked for"))
                .or(() -> stale)
                .ifPresent(reason -> reasons.put(destination, reason));
        if (requested && (destination instanceof TableCopy || lost)) {
            return skips || lost ? load(destination, true) : reloadFrom(position, destination);
        }
        // No reload that the user has not asked for may put another table's rows in the place of these.
        if (otherSource.isPresent()) {
            throw otherSource.get();
        }
        if (destination instanceof TableCopy copy) {
            if (replaced && (skips || !lost)) {
                return skips ? load(copy, false) : load(copy, false).loadingFrom(position);
            }
            if (stale.isPresent() && (skips || !lost)) {
                return skips ? load(copy, true) : reloadFrom(position, copy);
            }
        }
        if (missing.isPresent()) {
            throw missing.get();
        }
        boolean reloads = requested
                || known.reloadRequested()
                || conversion(destination, known).isPresent();
        DestinationState state =
                new DestinationState(destination.identity(), position, known.phase(), known.holding(), reloads, false);
        boolean loadsNow = reloads && (known.isLoading() || !position.isBefore(head));
        return loadsNow || lostItsPlace(destination, known) ? state.loadingFrom(position) : state;
    }

    /** Why {@link #resume} has had a destination loaded again, if it has. */
    Optional<String> reasonToReload(Destination destination) {
        return Optional.ofNullable(reasons.get(destination));
    }

    /** Why changes alone cannot make the destination right; empty if they can. */
    private static Optional<String> whyStale(Destination destination, DestinationState known, boolean behind) {
        Optional<String> reason = conversion(destination, known)
                .map(words -> "a column of its source was " + words)
                .or(() -> when(lostItsPlace(destination, known), "its load cannot go on in the key's new order"));
        if (!(destination instanceof TableCopy copy)) {
            return reason;
        }
        boolean redefined = !copy.agreesWith(
                        requireNonNull(known.identity().target()).content())
                || (known.holding() != null && !known.holding().workTable().equals(copy.workTable()));
        return reason.or(() -> when(known.reloadRequested(), "an earlier run left a reload to do"))
                .or(() -> when(redefined, "its columns, filter, masks or revision have changed"))
                // Its parents' deletes may have removed rows that the source had given other parents.
                .or(() -> when(behind && copy.isCascadedTo(), "deletes could cascade to it while it was absent"));
    }

    private static Optional<String> conversion(Destination destination, DestinationState known) {
        return destination.identity().source().conversionSince(known.identity().source());
    }

    private static Optional<String> when(boolean condition, String reason) {
        return condition ? Optional.of(reason) : Optional.empty();
    }

    /** Whether a load's last key is a place in another order than it would now go on in. */
    private static boolean lostItsPlace(Destination destination, DestinationState known) {
        return known.isLoading()
                && !destination
                        .identity()
                        .source()
                        .isScannedLike(known.identity().source());
    }
}
