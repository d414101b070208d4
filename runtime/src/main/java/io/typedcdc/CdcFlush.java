package io.typedcdc;

/**
 * Makes the output of a sync's handlers durable before the checkpoint moves. See
 * {@link CdcSync.Builder#beforeCheckpoint}.
 */
@FunctionalInterface
public interface CdcFlush {
    /** Returns once nothing that the handlers have had can be lost. If it throws, the checkpoint stays where it was. */
    void flush() throws Exception;
}
