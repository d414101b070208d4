package io.typedcdc.internal.engine;

import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.RawChange;
import java.util.List;

/** Where one table's rows and changes go: a replica, or that table's handlers. */
public interface Destination {
    Identity identity();

    CapturedTable<?, ?> source();

    /** Whether it needs masks, whole old rows and commit times. Otherwise it gets new rows and old keys. */
    default boolean needsDetails() {
        return true;
    }

    /**
     * Takes a chunk of a load that began after the commit {@code began}.
     *
     * @param followed whether it has had changes during the load, and so may have some of the rows already
     */
    void load(Poll.Commit began, List<RawChange<?, ?>> rows, boolean followed);

    /** Whether it gets each source transaction whole, together with all others that say so. */
    default boolean takesWholeTransactions() {
        return false;
    }

    /** Takes a change; {@code reprocessing} if it may have had its effect already. */
    void accept(RawChange<?, ?> change, boolean reprocessing);
}
