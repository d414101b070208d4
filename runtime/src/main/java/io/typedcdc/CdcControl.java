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
 * Remembers how far a batch job has got, and gives each run the range of commits that it is to process. Use it when the
 * job writes its target with its own SQL. Otherwise {@link CdcSync#runOnce()} is simpler.
 *
 * <pre>{@code
 * CdcControl job = CdcControl.of("nightly", source, target, CustomerCdc.TABLE);
 *
 * // Once:
 * job.markInitialLoadStart();
 * // ... copy the table ...
 * job.markInitialLoadEnd();
 *
 * // Every night:
 * job.getProcessingRange().ifPresent(range -> {
 *     StagedChanges staged = job.stage(range, CustomerCdc.TABLE);
 *     // ... merge the three staging tables into the warehouse ...
 *     job.markProcessedRange(range);
 * });
 * }</pre>
 *
 * <p>It has the six operations of the CDC Control Task of SQL Server Integration Services (SSIS), and keeps its state
 * in a table {@code cdc_states(name, state)} in SSIS's format. So a job can take turns with an SSIS package, or hand
 * over to a sync through {@link StartPoint#from}.
 *
 * <p>An instance is immutable and thread-safe, since the job's state is in the database. Two runs of one job that
 * overlap can be given the same range, so schedule them one after the other.
 */
public final class CdcControl implements CdcConsumer {
    private final ControlJob job;

    private CdcControl(ControlJob job) {
        this.job = job;
    }

    /**
     * Describes a job, without connecting to a database.
     *
     * @param name the name of the job's row in the state table
     * @param states the database that keeps the state, usually the job's target. The table {@code cdc_states} is in its
     *     default schema, and is created if it is missing
     * @param tables all tables that the job reads. The job is stopped when any of them has lost changes
     */
    public static CdcControl of(String name, DataSource source, DataSource states, CdcTable<?, ?>... tables) {
        List<CdcTable<?, ?>> all = allRequired(tables, "tables");
        if (all.isEmpty()) {
            throw new CdcException(Code.INVALID_ARGUMENT, "Job " + name + " has no tables. Name those that it reads.");
        }
        return new CdcControl(new ControlJob(
                Names.requireValid(name), required(source, "source"), required(states, "states"), null, all));
    }

    /** Returns the same job with its state in another table. */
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

    /** Records that your own copy of the tables begins. Call it before the copy reads anything. */
    public void markInitialLoadStart() {
        job.markInitialLoadStart();
    }

    /**
     * Records that your copy has read everything. The changes that were made meanwhile then come in a range that is
     * marked as {@linkplain ProcessingRange#reprocessing() reprocessing}.
     */
    public void markInitialLoadEnd() {
        job.markInitialLoadEnd();
    }

    /** Has the job begin without a load, after everything that has been captured so far. */
    public void markCdcStart() {
        job.startAfter(null);
    }

    /** Has the job begin without a load, after the given commit. */
    public void markCdcStart(Lsn processed) {
        job.startAfter(required(processed, "processed"));
    }

    /**
     * Fixes and returns the commits that this run is to process. If the last range was not marked as processed, it is
     * returned again. The result is empty while capture has not passed the end of the initial load, which can take five
     * minutes on an idle source.
     *
     * @throws CdcGapException if changes after the last processed range are gone, if the source was restored, or if a
     *     name now stands for another table than the job has read
     * @throws CdcException with {@code SCHEMA_MISMATCH} if a column was converted in a way that can change its values
     */
    public Optional<ProcessingRange> getProcessingRange() {
        return job.nextRange();
    }

    /**
     * Records that the range is done, so that the next one follows it. Mark a range that had no changes too.
     *
     * @throws CdcException with {@code SUPERSEDED} if the range is not the job's current one
     */
    public void markProcessedRange(ProcessingRange range) {
        job.markProcessed(required(range, "range"));
    }

    /**
     * Records that the range is done, within your own transaction on the database that keeps the state. If you write
     * the range's changes in that transaction too, they take effect exactly once. You commit it.
     */
    public void markProcessedRange(ProcessingRange range, Connection states) {
        job.markProcessed(required(range, "range"), Db.borrow(required(states, "states")));
    }

    /** Skips all changes that the job has not read, so that it goes on after everything captured so far. */
    public void resetCdcState() {
        job.startAfter(null);
    }

    /**
     * Writes the range's {@linkplain NetChange net changes} to three staging tables, for your own SQL to merge. The
     * tables are {@code <job>_<table>_inserts}, {@code _updates} and {@code _deletes}, beside the state table. They are
     * filled in one transaction, and keep these rows until the range is marked as processed and the next one is staged.
     *
     * <p>Apply the deletes first. If the range is reprocessing, treat both inserts and updates as upserts.
     */
    public StagedChanges stage(ProcessingRange range, CdcTable<?, ?> table) {
        return stage(range, Replica.of(table));
    }

    /**
     * Does the same as {@link #stage(ProcessingRange, CdcTable)}, with the rows shaped as the replica describes. A name
     * given to {@link Replica#into} takes the place of {@code <job>_<table>}. The replica must be a mirror without
     * metadata columns or a scope.
     */
    public StagedChanges stage(ProcessingRange range, Replica<?, ?> replica) {
        return job.stage(required(range, "range"), required(replica, "replica").spec(), null);
    }

    /**
     * Does the same as {@link #stage(ProcessingRange, Replica)} with tables that you have created, <b>whose rows it
     * replaces</b>. They need no key.
     */
    public StagedChanges stage(ProcessingRange range, Replica<?, ?> replica, StagingTables tables) {
        return job.stage(required(range, "range"), required(replica, "replica").spec(), required(tables, "tables"));
    }

    /** Returns the stored state in the form that SSIS writes, or an empty string if there is none. */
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
