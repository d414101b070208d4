package io.typedcdc.internal.engine;

import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.RawChange;

/** Where one table's rows and changes go: a replica, or that table's handlers. */
public interface Destination {
    Identity identity();

    CapturedTable<?, ?> source();

    /** Whether it needs masks, whole old rows and commit times. Otherwise it gets new rows and old keys. */
    default boolean needsDetails() {
        return true;
    }

    /** Whether it needs commit times, even without the other details. */
    default boolean needsTimes() {
        return needsDetails();
    }

    void load(LoadedRows chunk);

    /** Whether it gets each source transaction whole, together with all others that say so. */
    default boolean takesWholeTransactions() {
        return false;
    }

    /** How many of its changes have been set aside and are not settled. Any thread may ask. */
    default int rejected() {
        return 0;
    }

    /** Takes a change; {@code reprocessing} if it may have had its effect already. */
    void accept(RawChange<?, ?> change, boolean reprocessing);
}
