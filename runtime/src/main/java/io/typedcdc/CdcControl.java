package io.typedcdc;

import static io.typedcdc.internal.Arguments.allRequired;
import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.Names;
import io.typedcdc.internal.control.ControlJob;
import io.typedcdc.internal.control.ControlState;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * LSN bookkeeping for batch jobs: the six operations of the SSIS CDC Control Task, over a {@code cdc_states(name, state)}
 * table in SSIS's format. A job can take turns with an SSIS package, or hand over to a {@link CdcSync}.
 */
public final class CdcControl implements CdcConsumer {
    private final ControlJob job;

    private CdcControl(ControlJob job) {
        this.job = job;
    }

    /**
     * Describes a job. Its state is in {@code cdc_states}, in the default schema of {@code states}, which is created if
     * it is missing.
     *
     * @param tables what the job reads; it is told when any of them has lost changes
     */
    public static CdcControl of(String name, DataSource source, DataSource states, CdcTable<?, ?>... tables) {
        List<CdcTable<?, ?>> all = allRequired(tables, "tables");
        if (all.isEmpty()) {
            throw new CdcException(Code.INVALID_ARGUMENT, "Job " + name + " has no tables. Name those that it reads.");
        }
        return new CdcControl(new ControlJob(
                Names.requireValid(name), required(source, "source"), required(states, "states"), null, all));
    }

    /** The same job with its state in another table. */
    public CdcControl inTable(String schema, String table) {
        return new CdcControl(new ControlJob(
                job.name(),
                job.source(),
                job.states(),
                new TableName(required(schema, "schema"), required(table, "table")),
                job.tables()));
    }

    ControlJob job() {
        return job;
    }

    /** Call it before a load reads anything. */
    public void markInitialLoadStart() {
        job.markInitialLoadStart();
    }

    /** Call it when the load has read everything. */
    public void markInitialLoadEnd() {
        job.markInitialLoadEnd();
    }

    /** Starts after everything captured so far, without a load. */
    public void markCdcStart() {
        job.startAfter(null);
    }

    /** Starts after a commit, without a load. */
    public void markCdcStart(Lsn processed) {
        job.startAfter(required(processed, "processed"));
    }

    /**
     * Fixes the next range, or gives the last one again if it was not marked processed. Empty while capture has not
     * passed the end of the initial load, which on an idle source can take five minutes.
     *
     * @throws CdcGapException if changes after the last processed range are gone, the source was restored, or one of the tables is
     *     another than the job has read
     * @throws CdcException with {@code SCHEMA_MISMATCH} if a column was converted in a way that can change its values
     */
    public Optional<ProcessingRange> getProcessingRange() {
        return job.nextRange();
    }

    /** Records the range as done. It fails with {@code SUPERSEDED} unless the range is the job's current one. */
    public void markProcessedRange(ProcessingRange range) {
        job.markProcessed(required(range, "range"));
    }

    /** Marks the range in the job's own transaction on the states' database, so that it takes effect exactly once. */
    public void markProcessedRange(ProcessingRange range, Connection states) {
        job.markProcessed(required(range, "range"), Db.borrow(required(states, "states")));
    }

    /** Starts again after everything captured so far. All that is unread is skipped. */
    public void resetCdcState() {
        job.startAfter(null);
    }

    /**
     * Splits the range's net changes into {@code <job>_<table>_inserts}, {@code _updates} and {@code _deletes}, beside the
     * state table, in one transaction. They keep these rows until the range is marked processed and the next is staged.
     */
    public StagedChanges stage(ProcessingRange range, CdcTable<?, ?> table) {
        return stage(range, Replica.of(table));
    }

    /**
     * As {@link #stage(ProcessingRange, CdcTable)}, with the rows as a replica has them. A name given to {@link Replica#into} takes
     * the place of {@code <job>_<table>}. The replica can have no mode, metadata columns or scope.
     */
    public StagedChanges stage(ProcessingRange range, Replica<?, ?> replica) {
        return job.stage(required(range, "range"), required(replica, "replica").spec(), null);
    }

    /** As {@link #stage(ProcessingRange, Replica)}, into tables that exist, <b>whose rows it replaces</b>. They need no key. */
    public StagedChanges stage(ProcessingRange range, Replica<?, ?> replica, StagingTables tables) {
        return job.stage(required(range, "range"), required(replica, "replica").spec(), required(tables, "tables"));
    }

    /** The stored state, as SSIS writes it; empty if there is none. */
    public String state() {
        return job.state();
    }

    @Override
    public String name() {
        return job.name();
    }

    @Override
    public Optional<Lsn> passed() {
        return ControlState.parse(state()).processed();
    }
}
