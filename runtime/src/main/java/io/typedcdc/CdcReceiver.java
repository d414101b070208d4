package io.typedcdc;

/**
 * A handler that needs no connection to a target. {@code T} is a {@link Change} for
 * {@link CdcSync.Builder#forEachChange}, and a {@link SourceTransaction} for
 * {@link CdcSync.Builder#forEachTransaction}. A sync makes one call at a time.
 */
@FunctionalInterface
public interface CdcReceiver<T> {
    /**
     * Handles one change or transaction. After a failure or a crash, all that came since the last checkpoint come
     * again, in the same order.
     */
    void receive(T received) throws Exception;
}
