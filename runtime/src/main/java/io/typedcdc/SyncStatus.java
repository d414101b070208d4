package io.typedcdc;

import static io.typedcdc.internal.Arguments.allRequired;
import static io.typedcdc.internal.Arguments.required;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How an instance of a sync is doing, as of its last poll or commit. Only the library constructs it, for
 * {@link CdcSync#status()} and {@link CdcSync.Builder#onProgress}.
 *
 * @param phase what the sync is doing
 * @param checkpoint the last commit that the sync has delivered, or nothing if that is not known yet
 * @param lag the time between the checkpoint's commit and the newest captured commit
 * @param retentionLeft how much further the sync can fall behind before cleanup may remove changes that it needs
 * @param captureStalled whether the capture job has recorded nothing for ten minutes beyond its polling interval. The
 *     lag does not show that, since it counts only what has been captured
 * @param rowsLoaded how many rows this instance has loaded
 * @param changesApplied how many source changes this instance has delivered
 * @param failure what stopped the sync, or what it is retrying after
 * @param tables the status of each source table, in the order of {@link CdcSync#tables()}
 */
public record SyncStatus(
        Phase phase,
        Optional<Lsn> checkpoint,
        Duration lag,
        Duration retentionLeft,
        boolean captureStalled,
        long rowsLoaded,
        long changesApplied,
        Optional<CdcException> failure,
        List<Table> tables) {
    /** Only the library calls this, since a later version may add components. */
    public SyncStatus {
        required(phase, "phase");
        required(checkpoint, "checkpoint");
        required(lag, "lag");
        required(retentionLeft, "retentionLeft");
        required(failure, "failure");
        tables = allRequired(tables, "tables");
    }

    /**
     * Returns how many changes have been {@linkplain CdcSync.Builder#setAsideRejected() set aside} and are still open, over
     * all tables.
     */
    public long rejected() {
        return tables.stream().mapToLong(Table::rejected).sum();
    }

    /**
     * How one source table is doing. If it has several destinations, this describes the one that is furthest behind.
     * Only the library constructs it.
     *
     * @param table the source table
     * @param phase the sync's phase, except that a table whose rows are in place is {@code STREAMING} while others load
     * @param rowsLoaded how many rows the current load has copied, including those before a restart. If none is going
     *     on, it is the count of this instance's last load of the table
     * @param estimatedRows how many rows that load has in all, by the source's own count. It is empty until this
     *     instance has begun a load
     * @param lag the time between the last commit that was delivered for the table and the newest captured commit
     * @param rejected how many of its changes have been set aside and are still open, in all of its destinations
     */
    public record Table(
            CdcTable<?, ?> table,
            Phase phase,
            long rowsLoaded,
            OptionalLong estimatedRows,
            Duration lag,
            long rejected) {
        /** Only the library calls this, since a later version may add components. */
        public Table {
            required(table, "table");
            required(phase, "phase");
            required(estimatedRows, "estimatedRows");
            required(lag, "lag");
        }
    }

    /** What the sync is doing. */
    public enum Phase {
        /** This instance has not run yet. */
        NOT_STARTED,
        /** The server's capture job has not reached a table or the start point yet. */
        WAITING_FOR_CAPTURE,
        /** The sync is copying the existing rows of at least one table. */
        LOADING,
        /** The sync follows the source's changes, which is its normal state. */
        STREAMING,
        /** Another instance with the same name is doing the work. */
        STANDING_BY,
        /** The sync met a transient failure, such as an outage, and is trying again by itself. */
        RETRYING,
        /**
         * The sync is at work, but has committed nothing for longer than its timeout. A handler or a statement is
         * blocked.
         */
        STALLED,
        /** A failure has stopped the sync. {@link SyncStatus#failure()} gives the cause and the remedy. */
        FAILED,
        /** This instance has been closed. */
        CLOSED
    }
}
