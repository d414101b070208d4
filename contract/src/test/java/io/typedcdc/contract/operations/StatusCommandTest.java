package io.typedcdc.contract.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import io.typedcdc.CdcControl;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.Replica;
import io.typedcdc.SyncStatus;
import io.typedcdc.contract.apply.TargetDatabase;
import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.internal.Waiting;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class StatusCommandTest extends CommandCase {
    private final AtomicBoolean down = new AtomicBoolean();

    /** The source, which refuses connections while it is {@link #down}. */
    private DataSource flaky() {
        return (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> {
                    if (down.get() && method.getName().equals("getConnection")) {
                        throw new SQLException("Connection refused", "08001");
                    }
                    return method.invoke(source.dataSource(), arguments);
                });
    }

    private CdcSync.Builder failing() {
        return copy(BOXES).onChange(LIDS, (change, connection) -> {
            throw new IllegalStateException(SECRET);
        });
    }

    @Test
    void theCauseOfAStopStaysUntilTheSyncGetsOn() throws IOException {
        settle(copy(BOXES).onChange(LIDS, this::note));
        assertThat(cli(0, "status"))
                .contains("Sync copy is not running.", "dbo.lid to handlers of dbo.lid", ": streaming");
        commit("INSERT INTO lid VALUES (3, 1)");
        String message = refusal(Code.HANDLER_FAILED, failing());

        assertThat(cli(1, "status"))
                .contains("Sync copy is stopped since ", "with HANDLER_FAILED", "PROBLEM " + message)
                .doesNotContain(SECRET);
        Map<String, Object> json = JSON.std.mapFrom(cli(1, "status", "--format", "json"));
        assertThat(json).containsEntry("healthy", false);
        assertThat(json.get("syncs").toString())
                .contains("state=STOPPED", "code=HANDLER_FAILED", "phase=STREAMING", message);

        run(copy(BOXES).onChange(LIDS, this::note));
        assertThat(cli(0, "status")).doesNotContain("PROBLEM");
    }

    @Test
    void aStopIsClearedByARunThatHasNothingToCommit() {
        settle(copy(BOXES));
        refusal(Code.NOT_INSTALLED, sync(BOXES, LIDS));
        cli(1, "status");

        run(copy(BOXES));

        cli(0, "status");
    }

    @Test
    void aVersionThatCannotStartDoesNotLeaveTheWorkingOneLookingStopped() {
        try (CdcSync working = copy(BOXES).pollInterval(OFTEN).build()) {
            working.start();
            await(working, status -> status.phase() == SyncStatus.Phase.STREAMING);

            refusal(Code.NOT_INSTALLED, sync(BOXES, LIDS));

            assertThat(Waiting.until(
                            () -> target.query("SELECT * FROM \"typed_cdc_stops\"")
                                    .isEmpty(),
                            OFTEN,
                            Duration.ofMinutes(1)))
                    .isTrue();
            assertThat(cli(0, "status")).contains("Sync copy is running.");
        }
    }

    @Test
    void aSyncThatStoppedBeforeItsFirstCommitIsListed() {
        refusal(Code.NOT_INSTALLED, sync(BOXES));

        assertThat(cli(1, "status")).contains("Sync copy is stopped", "NOT_INSTALLED");
    }

    @Test
    void aSourceThatIsDownShowsOnBothSides() {
        settle(copy(BOXES));
        down.set(true);
        try (CdcSync sync = copy(BOXES).source(flaky()).build()) {
            failure(Code.DATABASE, sync::runOnce);

            assertThat(cli(flaky(), 1, "status"))
                    .contains("PROBLEM Could not connect to the source", "Sync copy is stopped", "dbo.box to replica");
            down.set(false);
            catchUp(sync);
        }
        cli(0, "status");
    }

    @Test
    void aSyncThatWaitsAtABadRowIsRetryingUntilTheRowIsCorrected() {
        target.execute(BOX_DDL.replace("NOT NULL", "NOT NULL CHECK (\"qty\" < 100)"));
        settle(copy(BOXES));
        try (CdcSync sync = copy(BOXES).pollInterval(OFTEN).build()) {
            sync.start();
            commit("INSERT INTO box VALUES (3, 777)");
            await(sync, status -> status.phase() == SyncStatus.Phase.FAILED);
            assertThat(cli(1, "status")).contains("Sync copy is retrying since", "VALUE_REJECTED", "id=3");

            commit("UPDATE box SET qty = 7 WHERE id = 3");

            assertThat(Waiting.until(
                            () -> target.query("SELECT * FROM \"typed_cdc_stops\"")
                                    .isEmpty(),
                            OFTEN,
                            Duration.ofMinutes(1)))
                    .isTrue();
            assertThat(cli(0, "status")).contains("Sync copy is running.");
        }
    }

    @Test
    void anInstanceThatDiedIsSilent() {
        String lease;
        try (CdcSync sync = copy(BOXES).build()) {
            sync.start();
            await(sync, status -> status.phase() == SyncStatus.Phase.STREAMING);
            lease = (String) target.column("SELECT \"lease\" FROM \"typed_cdc_checkpoints\"")
                    .get(0);
        }
        long end = Long.parseLong(Remedy.part(lease, "@(\\d+)$"));
        target.execute("UPDATE \"typed_cdc_checkpoints\" SET \"lease\" = '" + lease.replace("@" + end, "@" + (end - 60))
                + "'");

        assertThat(cli(1, "status")).contains("Sync copy is silent.", "Its lease ran out at");

        try (CdcSync sync = copy(BOXES).takeoverAfter(Duration.ofMillis(200)).build()) {
            sync.start();
            await(sync, status -> status.phase() == SyncStatus.Phase.STREAMING);
            cli(0, "status");
        }
    }

    @Test
    void aSyncThatIsBehindIsAProblemUntilItRunsOrIsForgotten() {
        settle(copy(BOXES));
        commit("INSERT INTO box VALUES (3, 30)");
        source.mark();

        cli(0, "status");
        String behind = cli(1, "status", "--max-lag", "0");

        assertThat(behind).contains("s behind, and --max-lag is 0. Start it.");
        follow(behind);
        cli(0, "status", "--max-lag", "0");
        assertThat(rowsOf("box")).hasSize(2);
    }

    @Test
    void aGapShowsBeforeTheSyncHasMetIt() {
        settle(copy(BOXES, LIDS));
        commit("DELETE FROM box WHERE id = 1");
        source.purgeThrough(BOXES.captureInstance());

        String gap = cli(1, "status");

        assertThat(gap).containsPattern("no longer has all changes.*typed-cdc reload --sync copy dbo.box\\R");
        follow(gap);
        assertThat(cli(0, "status")).contains(": reload requested");
        run(copy(BOXES, LIDS));
        cli(0, "status");
        assertCopied("box", "lid");
    }

    @Test
    void eachTableHasItsPhase() {
        settle(copy(BOXES).onChange(LIDS, this::note));
        List<String> during = new ArrayList<>();

        reload(copy(BOXES).windowSize(1).onCommit(commit -> during.add(cli(0, "status"))), BOXES);

        assertThat(during.get(0)).containsPattern("dbo.box to replica .*: loading, 1 rows so far");
        source.mark();
        run(copy(BOXES));
        assertThat(cli(0, "status"))
                .containsPattern("dbo.lid to handlers .*: absent")
                .containsPattern("dbo.box to .*: streaming");
    }

    @Test
    void aSyncOfAnotherSourceIsNotMeasuredAgainstThisOne() {
        settle(copy(BOXES));
        try (TestDatabase other = TestDatabase.create()) {
            other.execute("CREATE TABLE box (id int PRIMARY KEY, qty int NOT NULL)");
            CdcSetup.install(other.dataSource(), BOXES);
            other.mark();

            assertThat(cli(other.dataSource(), 1, "status")).contains("that copy read. Give its own source");
            try (CdcSync own = named("own")
                    .source(other.dataSource())
                    .replicate(Replica.of(BOXES).into("crate"))
                    .build()) {
                own.runOnce();
            }
            commit("INSERT INTO box VALUES (3, 30)");

            assertThat(cli(other.dataSource(), 0, "status")).contains("It reads another source.");
            assertThat(cli(other.dataSource(), 1, "status", "copy")).contains("Give its own source");
        }
    }

    @Test
    void theLossOfTheOnlyCaptureInstanceIsNotTakenForAnotherSource() {
        settle(copy(BOXES));
        CdcControl job = CdcControl.of("nightly", source.dataSource(), target.dataSource(), BOXES);
        job.markCdcStart();
        commit("DELETE FROM box WHERE id = 1");
        source.execute("EXEC sys.sp_cdc_disable_table N'dbo', N'box', N'dbo_box'");
        assertThat(cli(1, "status")).contains("no longer captures dbo.box").doesNotContain("another source");

        CdcSetup.install(source.dataSource(), BOXES);
        source.mark();
        assertThat(cli(1, "status", "nightly")).contains("Load the job's tables again.");
        follow(cli(1, "status", "copy"));
        run(copy(BOXES));

        assertCopied("box");
        cli(0, "status", "copy");
    }

    @Test
    void aReloadDoesNotHideThatATableIsNoLongerCaptured() {
        settle(copy(BOXES, LIDS));
        source.execute("EXEC sys.sp_cdc_disable_table N'dbo', N'box', N'dbo_box'");
        cli(0, "reload", "box");
        assertThat(cli(1, "status")).contains("no longer captures dbo.box");

        run(copy(LIDS));
        cli(0, "status");
    }

    @Test
    void aLoginThatSeesOnlySomeOfTheStateIsNotToldThatAllIsWell() {
        assumeTarget(TargetKind.POSTGRES, TargetKind.MARIADB);
        CdcSync.Builder sync = copy().setAsideRejected().onChange(BOXES, (change, connection) -> {
            throw new IllegalStateException();
        });
        settle(sync);
        refusal(Code.NOT_INSTALLED, sync(LIDS));
        DataSource monitor = target.asNewUser();
        assertThat(cli(source.dataSource(), monitor, 1, "status")).contains("this login may not see their tables");

        target.execute("GRANT SELECT ON typed_cdc_checkpoints TO " + target.user());
        assertThat(cli(source.dataSource(), monitor, 2, "rejected")).contains("typed_cdc_rejected");
        for (String grant : Remedy.part(cli(source.dataSource(), monitor, 2, "status"), "Run: (.*);")
                .split(";", -1)) {
            target.execute(grant);
        }

        assertThat(cli(source.dataSource(), monitor, 1, "status")).contains("Sync copy is stopped", "2 set aside");
    }

    @Test
    void aStopDoesNotKeepTheUrlThatADriverQuotes() {
        DataSource mistyped = (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {DataSource.class},
                (proxy, method, arguments) ->
                        DriverManager.getConnection("jdbc:nosuch://127.0.0.1;password=a " + SECRET));

        assertThat(refusal(Code.DATABASE, copy(BOXES).source(mistyped))).doesNotContain(SECRET);
        assertThat(target.query("SELECT * FROM \"typed_cdc_stops\"").toString())
                .contains("No suitable driver")
                .doesNotContain(SECRET);
    }

    @Test
    void aSingleRunEndsTheSilenceOfAnInstanceThatDied() {
        settle(copy(BOXES));
        target.execute("UPDATE \"typed_cdc_checkpoints\" SET \"lease\" = 'dead/3@1700000000'");
        assertThat(cli(1, "status")).contains("Sync copy is silent.");

        run(copy(BOXES));
        assertThat(cli(0, "status")).contains("Sync copy is not running.");
    }

    @Test
    void aSyncThatIsClosedAtABadRowIsNoLongerRetrying() {
        target.execute(BOX_DDL.replace("NOT NULL", "NOT NULL CHECK (\"qty\" < 100)"));
        settle(copy(BOXES));
        commit("INSERT INTO box VALUES (3, 777)");
        try (CdcSync sync = copy(BOXES).pollInterval(OFTEN).build()) {
            sync.start();
            await(sync, status -> status.phase() == SyncStatus.Phase.FAILED);
        }

        assertThat(Waiting.until(
                        () -> cli(1, "status").contains("Sync copy is stopped since"), OFTEN, Duration.ofMinutes(1)))
                .isTrue();
    }

    @Test
    void aNameThatTheTargetTakesForAnotherIsNoSyncOfItsOwn() {
        assumeTarget(TargetKind.SQL_SERVER);
        settle(copy(BOXES));
        refusal(Code.INVALID_ARGUMENT, named("COPY").replicate(BOXES));

        assertThat(cli(1, "status")).contains("Sync copy is stopped", "Use that spelling");
        run(copy(BOXES));
        cli(0, "status");
    }

    @Test
    void aRunThatFailsBeforeItsSyncIsBuiltShowsAsStopped() {
        cli(0, "run", "--table", "box", "--once");
        cli(2, "run", "--table", "box", "--table", "gone", "--once");
        assertThat(cli(1, "status")).contains("Sync default is stopped", "no table dbo.gone");

        cli(0, "run", "--table", "box", "--once");
        cli(0, "status");
    }

    @Test
    void aSyncInAnotherSchemaDoesNotMakeAnEmptyOneHealthy() {
        // In PostgreSQL, the jobs of other tests' schemas would show.
        assumeTarget(TargetKind.MARIADB);
        settle(copy(BOXES));

        try (TargetDatabase empty = new TargetDatabase(kind)) {
            assertThat(cli(source.dataSource(), empty.dataSource(), 1, "status"))
                    .contains("No sync or batch job has reached");
        }
    }

    @Test
    void aRestoreShowsBeforeTheJobHasRunAgain() {
        CdcControl job = CdcControl.of("nightly", source.dataSource(), target.dataSource(), BOXES);
        source.mark();
        job.markCdcStart();
        // After a restore, another commit has the LSN.
        target.execute(
                "UPDATE \"typed_cdc_jobs\" SET \"details\" = REPLACE(\"details\", 'position.time=2', 'position.time=1')");
        assertThat(cli(1, "status", "nightly")).contains("restored. Load the job's tables again.");

        job.markInitialLoadStart();
        job.markInitialLoadEnd();
        cli(0, "status", "nightly");
    }

    @Test
    void batchJobsAreShown() {
        CdcControl job = CdcControl.of("nightly", source.dataSource(), target.dataSource(), BOXES);
        source.mark();
        job.markCdcStart();
        commit("DELETE FROM box WHERE id = 1");
        source.mark();

        assertThat(cli(0, "status", "--max-lag", "0"))
                .contains("Job nightly is in state TFEND since ", "It reads dbo.box.");
        assertThat(cli(1, "status", "nightly", "--max-job-lag", "0")).contains("--max-job-lag is 0");
        assertThat(cli(2, "status", "weekly")).contains("no sync or batch job weekly. It has: nightly.");
        source.purgeThrough(BOXES.captureInstance());
        assertThat(cli(1, "status")).contains("Load the job's tables again.");
        job.markInitialLoadStart();
        cli(0, "status");
    }
}
