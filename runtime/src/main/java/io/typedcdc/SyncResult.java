package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import java.util.Optional;

/**
 * What one call of {@link CdcSync#runOnce()} did. Only the library constructs it.
 *
 * @param outcome why the run ended
 * @param rowsLoaded how many rows loads copied in this run
 * @param changesApplied how many source changes it delivered. Each counts once, however many replicas and handlers got
 *     it
 * @param checkpoint the last commit that the sync has delivered, or nothing if it has not begun
 */
public record SyncResult(Outcome outcome, long rowsLoaded, long changesApplied, Optional<Lsn> checkpoint) {
    /** Only the library calls this, since a later version may add components. */
    public SyncResult {
        required(outcome, "outcome");
        required(checkpoint, "checkpoint");
    }

    /** Why the run ended. */
    public enum Outcome {
        /** The target has everything that was captured when the run began. */
        CAUGHT_UP,
        /** Capture has not reached a table, or the start point, yet. Or the source is a secondary that lags behind the checkpoint. */
        CAPTURE_NOT_READY,
        /** The target has everything captured, but capture has not moved for ten minutes beyond its polling interval. Check SQL Server Agent. */
        CAPTURE_STALLED,
        /** Loaded rows are ahead of capture and do not satisfy the target's constraints yet. A later run shows them. */
        LOAD_SETTLING,
        /** Another instance with the same name is doing the work. */
        STANDING_BY
    }
}
