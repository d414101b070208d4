package io.typedcdc;

import static io.typedcdc.internal.Arguments.allRequired;
import static io.typedcdc.internal.Arguments.required;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How a sync is doing, as of its last poll or commit.
 *
 * @param lag the commit time of the newest captured transaction, less that of the checkpoint
 * @param retentionLeft how much further the sync can fall behind before cleanup may remove changes that it needs
 * @param captureStalled whether the capture job has recorded nothing for ten minutes beyond its polling interval
 * @param rowsLoaded by this instance, like {@code changesApplied}
 * @param failure what stopped the sync, or what it is retrying after
 * @param tables in the order of {@link CdcSync#tables()}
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
    public SyncStatus {
        required(phase, "phase");
        required(checkpoint, "checkpoint");
        required(lag, "lag");
        required(retentionLeft, "retentionLeft");
        required(failure, "failure");
        tables = allRequired(tables, "tables");
    }

    /** How many changes have been set aside and are not settled: see {@link CdcSync.Builder#setAsideRejected()}. */
    public long rejected() {
        return tables.stream().mapToLong(Table::rejected).sum();
    }

    /**
     * How one source table is doing. If it has several destinations, this is the one that is furthest behind.
     *
     * @param phase the sync's, except that a table whose rows are in place is {@code STREAMING} while others load
     * @param rowsLoaded by the load that is going on, also before a restart; otherwise by this instance's last load of it
     * @param estimatedRows how many that load has in all, by the source's own count; empty before this instance has begun one
     * @param lag the commit time of the newest captured transaction, less that of the table's position
     * @param rejected how many of its changes have been set aside and are not settled, in all of its destinations
     */
    public record Table(
            CdcTable<?, ?> table,
            Phase phase,
            long rowsLoaded,
            OptionalLong estimatedRows,
            Duration lag,
            long rejected) {
        public Table {
            required(table, "table");
            required(phase, "phase");
            required(estimatedRows, "estimatedRows");
            required(lag, "lag");
        }
    }

    /** What the sync is doing. */
    public enum Phase {
        NOT_STARTED,
        WAITING_FOR_CAPTURE,
        LOADING,
        STREAMING,
        STANDING_BY,
        RETRYING,
        /** At work, but with nothing committed for longer than the timeout: a handler or a statement is blocked. */
        STALLED,
        FAILED,
        CLOSED
    }
}
