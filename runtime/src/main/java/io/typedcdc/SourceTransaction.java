package io.typedcdc;

import java.time.LocalDateTime;

/**
 * The changes that one source transaction made to the tables of a {@link TransactionHandler}. Use it only during the
 * handler's call, and on its thread.
 */
public interface SourceTransaction {
    /** Returns the LSN of the transaction's commit, which all of its changes share. */
    Lsn commitLsn();

    /** Returns when the transaction committed, in the server's local time. */
    LocalDateTime commitTime();

    /**
     * Returns the changes in the order in which the source made them. {@link Change#as} gives them their types. The
     * changes of a large transaction are read as you ask for them, so iterate only once.
     */
    Iterable<Change<?, ?>> changes();
}
