package io.typedcdc.internal.engine;

import io.typedcdc.CdcException;
import io.typedcdc.CdcTable;
import io.typedcdc.internal.source.CapturedTable;
import java.util.Map;
import java.util.function.Supplier;

/** Keeps the checkpoint, and commits work together with it. It connects when it is first used, and again after closing. */
public interface Sink extends AutoCloseable {
    Checkpoint read();

    /**
     * Finds the destinations, and creates what they need. Whatever it has to create anew is empty, so it first stores a
     * request to reload what depended on it.
     */
    Destinations open(Map<CdcTable<?, ?>, CapturedTable<?, ?>> tables);

    /**
     * Does {@code work} and stores the checkpoint that it returns, all or nothing.
     *
     * @param from what was read or committed last
     * @throws CdcException with {@code SUPERSEDED} if that is no longer what is stored
     */
    Checkpoint commit(Checkpoint from, Supplier<Checkpoint> work);

    /** Keeps the cause of a stop where an operator can read it, if the sink has such a place. */
    default void storeStop(CdcException cause, boolean retrying) {}

    /** Removes the stop that the last {@link #read} found, if it found one. */
    default void clearStop() {}

    /** Takes the lease from whoever works, as soon as that one's present transaction has ended. */
    void takeLease(String lease);

    /**
     * Gives back a connection that is a pool's, and keeps what it knows of the tables.
     *
     * @param always whether to take any data source for a pool
     */
    default void rest(boolean always) {}

    /** Breaks off what another thread is doing. */
    void abort();

    @Override
    void close();
}
