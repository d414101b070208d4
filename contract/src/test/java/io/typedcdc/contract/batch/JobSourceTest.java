package io.typedcdc.contract.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcCapture;
import io.typedcdc.CdcControl;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSync;
import io.typedcdc.Lsn;
import io.typedcdc.ProcessingRange;
import io.typedcdc.StartPoint;
import io.typedcdc.contract.apply.Item;
import io.typedcdc.contract.apply.ItemCdc;
import io.typedcdc.contract.apply.TargetDatabase;
import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.engine.Pretend;
import io.typedcdc.contract.engine.SqlFailure;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.control.StoredJob;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** What a job notices about its source by the details that it keeps beside its state. */
class JobSourceTest extends JobCase {
    @CdcEntity(table = "item")
    @CdcCapture(instance = "dbo_other")
    record Swapped(@CdcKey int id) {}

    private static final String LOAD_AGAIN = "between markInitialLoadStart() and markInitialLoadEnd()";

    @Test
    void aRestoreThatHasUsedTheLsnAgainStopsTheJobUntilItLoads() {
        runOnce();
        asIfRestored();
        String before = job.state();

        assertFails(Code.GAP, "restored", job::getProcessingRange);
        assertFails(Code.GAP, LOAD_AGAIN, job::getProcessingRange);
        assertThat(job.state()).isEqualTo(before);
        assertGoesOnAfterALoad();
    }

    @Test
    void aSourceThatIsBehindWasRestoredUnlessItIsASecondary() {
        Lsn earlier = head();
        runOnce();
        DataSource behind =
                Pretend.that(source.dataSource(), "sys.fn_cdc_get_max_lsn()", "CAST(" + earlier + " AS binary(10))");

        assertFails(Code.GAP, "restored", jobOn(behind, target.dataSource())::getProcessingRange);
        assertThat(jobOn(Pretend.secondary(behind), target.dataSource()).getProcessingRange())
                .isEmpty();
    }

    @Test
    void aRestoreDuringTheLoadIsNoticedAtItsEnd() {
        job.markInitialLoadStart();
        asIfRestored();

        assertFails(Code.GAP, LOAD_AGAIN, job::markInitialLoadEnd);
    }

    @Test
    void aSyncDoesNotTakeOverFromARestoredSource() {
        target.execute(Item.COPY_DDL);
        runOnce();
        asIfRestored();

        try (CdcSync sync = sync(ItemCdc.TABLE).startFrom(StartPoint.from(job)).build()) {
            assertStops(sync, Code.GAP).contains("restored", "with a load");
        }
    }

    @Test
    void anotherTableInThePlaceOfTheOneThatWasReadStopsTheJob() {
        source.execute("CREATE TABLE other (id int PRIMARY KEY)");
        source.execute(
                "EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'other', @role_name = NULL");
        source.mark();
        runOnce();
        source.execute("EXEC sp_rename 'item', 'old', 'OBJECT'; EXEC sp_rename 'other', 'item', 'OBJECT'");
        job = CdcControl.of("nightly", source.dataSource(), target.dataSource(), JobSourceTest_SwappedCdc.TABLE);

        assertFails(Code.GAP, "not the table that was read so far", job::getProcessingRange);
        load();
        assertThat(job.getProcessingRange()).isPresent();
    }

    @Test
    void aConversionStopsTheJobUntilItLoadsOrAcceptsIt() {
        runOnce();
        commit("ALTER TABLE item ALTER COLUMN name nchar(30)");
        assertFails(Code.SCHEMA_MISMATCH, "converted from nvarchar(40) to nchar(30)", job::getProcessingRange);
        assertGoesOnAfterALoad();

        commit("ALTER TABLE item ALTER COLUMN name nchar(40)");
        commit("DELETE FROM item WHERE id = 3");
        assertFails(Code.SCHEMA_MISMATCH, "job.markCdcStart(job.passed().get())", job::getProcessingRange);
        job.markCdcStart(job.passed().get());
        assertThat(nextRange()).matches(ProcessingRange::reprocessing, "repeats the range that was not marked");
        assertThat(keysIn(nextRange())).containsExactly(2, 3);
    }

    @Test
    void acceptingAConversionKeepsTheOverlapWithTheLoad() {
        job.markInitialLoadStart();
        commit("INSERT INTO item VALUES (3, N'copied', 3)");
        job.markInitialLoadEnd();
        commit("DELETE FROM item WHERE id = 3");
        commit("ALTER TABLE item ALTER COLUMN name nchar(30)");
        source.mark();
        assertFails(Code.SCHEMA_MISMATCH, "job.markCdcStart(job.passed().get())", job::getProcessingRange);

        job.markCdcStart(job.passed().get());

        assertThat(job.stage(nextRange(), ItemCdc.TABLE).deletes().rows()).isOne();
    }

    @Test
    void aConversionDuringTheLoadCanOnlyBeLoadedAgain() {
        job.markInitialLoadStart();
        commit("ALTER TABLE item ALTER COLUMN name nchar(30)");

        assertThatThrownBy(job::markInitialLoadEnd)
                .hasMessageContaining(LOAD_AGAIN)
                .hasMessageNotContaining("markCdcStart");
        assertGoesOnAfterALoad();
    }

    @Test
    void aStateThatAPackageHasWrittenSinceIsNotJudgedByTheOldDetails() {
        runOnce();
        asIfRestored();
        source.mark();
        target.execute("UPDATE \"cdc_states\" SET \"state\" = 'TFEND/CS/" + head() + "/'");
        commit("DELETE FROM item WHERE id = 1");

        assertThat(keysIn(nextRange())).containsExactly(1);
    }

    @Test
    void aUserWhoMayOnlyWriteTheStateKeepsWorking() {
        assumeTarget(TargetKind.POSTGRES, TargetKind.H2, TargetKind.MARIADB);
        storeState("TFEND/CS/" + head() + "/");
        CdcControl privileged = job;
        job = jobOn(source.dataSource(), target.asNewUser());
        target.execute("GRANT SELECT, UPDATE ON cdc_states TO " + target.user());
        commit("DELETE FROM item WHERE id = 1");
        assertThat(keysIn(nextRange())).containsExactly(1);
        assertThatThrownBy(() -> target.query("SELECT * FROM \"typed_cdc_jobs\""))
                .isInstanceOf(SqlFailure.class);

        privileged.getProcessingRange();
        target.execute("GRANT SELECT ON \"typed_cdc_jobs\" TO " + target.user());
        job.markProcessedRange(nextRange());
        assertThat(job.state()).startsWith("TFEND");
    }

    @Test
    void theListOfJobsHasTheirTablesAndAFailureUntilTheStateMoves() {
        runOnce();
        asIfRestored();
        assertFails(Code.GAP, "restored", job::getProcessingRange);

        try (TargetDatabase other = new TargetDatabase(kind == TargetKind.MARIADB ? kind : TargetKind.H2)) {
            jobOn(source.dataSource(), other.dataSource()).markCdcStart();
            assertThat(listed()).singleElement().satisfies(stored -> {
                assertThat(stored.tables()).containsExactly(new TableName("dbo", "item"));
                assertThat(stored.state().processed()).isEqualTo(job.passed());
                assertThat(stored.failure()).get().asString().contains("restored");
            });
        }
        job.markInitialLoadStart();
        assertThat(listed().get(0).failure()).isEmpty();
    }

    /** In PostgreSQL the other tests' schemas are in the same database. */
    private List<StoredJob> listed() {
        try (Db db = Db.open(target.dataSource(), "target")) {
            Target jobs = new Target(db);
            return StoredJob.allIn(jobs).stream()
                    .filter(it -> kind != TargetKind.POSTGRES
                            || it.stateTable().schema().equals(jobs.defaultSchema()))
                    .toList();
        }
    }

    private CdcControl jobOn(DataSource from, DataSource states) {
        return CdcControl.of("nightly", from, states, ItemCdc.TABLE);
    }

    private void runOnce() {
        job.markCdcStart();
        commit("INSERT INTO item VALUES (3, N'c', 3)");
        job.markProcessedRange(nextRange());
    }

    /** After a restore, another commit has the LSN. */
    private void asIfRestored() {
        target.execute(
                "UPDATE \"typed_cdc_jobs\" SET \"details\" = REPLACE(\"details\", 'position.time=2', 'position.time=1')");
    }

    private void load() {
        job.markInitialLoadStart();
        job.markInitialLoadEnd();
        source.mark();
        job.markProcessedRange(nextRange());
    }

    private void assertGoesOnAfterALoad() {
        load();
        commit("DELETE FROM item WHERE id = 2");
        assertThat(keysIn(nextRange())).containsExactly(2);
    }
}
