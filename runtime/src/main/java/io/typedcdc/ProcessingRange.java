package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

/**
 * The commits that a batch job is to process.
 *
 * @param reprocessing whether they overlap the initial load, or an earlier run that was not marked processed; expect
 *     inserts of rows that exist and deletes of rows that do not, and read net changes with {@link ChangeReader#netChanges(ProcessingRange)}
 */
public record ProcessingRange(LsnRange lsns, boolean reprocessing) {
    public ProcessingRange {
        required(lsns, "lsns");
    }
}
