package io.typedcdc;

/** Makes the work of a sync's handlers last, before the checkpoint says that it is done. */
@FunctionalInterface
public interface CdcFlush {
    /** Returns once nothing that the handlers have had can be lost. If it throws, the checkpoint stays where it was. */
    void flush() throws Exception;
}
