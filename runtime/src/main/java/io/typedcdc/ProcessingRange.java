package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

/**
 * The commits that one run of a batch job is to process. {@link CdcControl#getProcessingRange()} gives it, and a job
 * that keeps its own checkpoint can construct one.
 *
 * @param lsns the first and the last LSN
 * @param reprocessing whether the commits overlap the initial load, or an earlier run that was not marked as processed.
 *     If so, expect inserts of rows that the target has and deletes of rows that it lacks.
 *     {@link ChangeReader#netChanges(ProcessingRange)} allows for that
 */
public record ProcessingRange(LsnRange lsns, boolean reprocessing) {
    /** Refuses null for {@code lsns}. */
    public ProcessingRange {
        required(lsns, "lsns");
    }
}
