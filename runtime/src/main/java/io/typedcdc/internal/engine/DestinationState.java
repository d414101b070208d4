package io.typedcdc.internal.engine;

import static java.util.Objects.requireNonNull;

import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Overlap;
import io.typedcdc.internal.source.TableScan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of one destination.
 *
 * @param position null while it is in step, that is, at the checkpoint's position
 * @param holding null while its writes go straight to it
 * @param reloadRequested whether it is to be loaded again. Handlers first get the changes that they have yet to see
 * @param absent whether the program that ran last did not have it
 */
public record DestinationState(
        Identity identity,
        @Nullable Bookmark position,
        Phase phase,
        @Nullable Holding holding,
        boolean reloadRequested,
        boolean absent) {

    /** Whether it takes rows or changes. */
    public sealed interface Phase {}

    /**
     * It goes on from the place that its scan has reached.
     *
     * @param rows how many have been loaded
     * @param followed whether it has also had changes, and so may have rows beyond that place
     */
    public record Loading(TableScan.Place place, long rows, boolean followed) implements Phase {
        static final Loading FROM_THE_START = new Loading(TableScan.Place.START, 0, false);

        /** For a load of which only the last key is known. */
        public static Loading after(List<String> lastKey) {
            return new Loading(new TableScan.Place(lastKey, List.of()), 0, false);
        }
    }

    /** The overlap has the changes whose effect it may have already, and is null once it is past them. */
    public record Streaming(@Nullable Overlap overlap) implements Phase {
        static final Streaming EXACT = new Streaming(null);
    }

    /**
     * A replica's writes are held back in a work table, since its rows are not one state of the source.
     *
     * @param replacing whether the work table gets all rows, so that showing them deletes the others
     */
    public record Holding(String workTable, boolean replacing) {}

    public boolean isLoading() {
        return phase instanceof Loading;
    }

    /** Whether it is to be loaded, and has had no row or change since. */
    public boolean beginsToLoad() {
        return phase.equals(Loading.FROM_THE_START)
                || (isLoading() && identity.source().scanOrder().isEmpty());
    }

    @Nullable
    Overlap overlap() {
        return phase instanceof Streaming streaming ? streaming.overlap() : null;
    }

    /** Whether it shows the source exactly as of its position. */
    boolean isExact() {
        return phase.equals(Streaming.EXACT);
    }

    /** Whether at the position {@code own} it can share the checkpoint's. */
    boolean isInStep(Bookmark own, Bookmark shared) {
        return !absent && !isLoading() && own.lsn().equals(shared.lsn());
    }

    boolean isReplacing() {
        return holding != null && holding.replacing();
    }

    public DestinationState at(@Nullable Bookmark newPosition) {
        return new DestinationState(identity, newPosition, phase, holding, reloadRequested, absent);
    }

    DestinationState in(Phase newPhase) {
        return new DestinationState(identity, position, newPhase, holding, reloadRequested, absent);
    }

    DestinationState holding(@Nullable Holding newHolding) {
        return new DestinationState(identity, position, phase, newHolding, reloadRequested, absent);
    }

    /** Its held rows have been shown. Unless they were exact, the writes that follow are held too. */
    DestinationState shown(boolean exact) {
        return holding(exact ? null : new Holding(requireNonNull(holding).workTable(), false));
    }

    DestinationState withReloadRequested() {
        return new DestinationState(identity, position, phase, holding, true, absent);
    }

    /** Begins a load that leaves it at {@code from}, with the changes after that still to come. */
    DestinationState loadingFrom(Bookmark from) {
        // Without a key it would otherwise be taken for a new one, which needs no change from before its rows.
        boolean hasPast = holding == null && identity.source().scanOrder().isEmpty();
        return new DestinationState(
                identity, from, new Loading(TableScan.Place.START, 0, hasPast), holding, false, absent);
    }
}
