package io.typedcdc;

/** Takes changes, or source transactions, from a {@link CdcSync} that need not have a target. */
@FunctionalInterface
public interface CdcReceiver<T> {
    /** Takes one. After a failure or a crash, all since the last checkpoint come again, in the same order. */
    void receive(T received) throws Exception;
}
