package io.typedcdc.contract.drift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.CdcWrappers;
import io.typedcdc.DriftCheck;
import io.typedcdc.DriftFinding;
import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.DriftReport;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.Pretend;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.contract.operations.Remedy;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.script.Scripts;
import io.typedcdc.testkit.EmbeddedSqlServer;
import io.typedcdc.tools.Check;
import io.typedcdc.tools.Migration;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the check and the install say about a server on which a deployment would fail later. */
class ServerCheckTest extends ProjectCase {
    @CdcEntity(table = "customers")
    @CdcWrappers(allChanges = "all_buyers", netChanges = "net_buyers")
    record Buyer(@CdcKey int id) {}

    private static final CdcTable<?, ?> BUYER = ServerCheckTest_BuyerCdc.TABLE;

    @Test
    void aFitServerIsDescribedInNotesThatFailNoCheck() throws IOException {
        project.write("Customer", CUSTOMER);
        project.cli("snapshot", "--table", "customers").expect(0);
        project.compile().expect(0);

        assertThat(project.cli("install").expect(0))
                .contains("NOTE The server is ", "NOTE Cleanup keeps changes for 72 hours.");
        assertThat(project.cli("check", "--strict").expect(0)).contains("NOTE The server is ", "72 hours");
        assertThat(project.cli("check", "--format", "json").expect(0)).contains("\"notes\"", "72 hours");
        assertThat(project.cli("check", "--format", "sarif").expect(0))
                .contains("toolExecutionNotifications", "72 hours");
    }

    @ParameterizedTest
    @CsvSource({
        "4, Express Edition (64-bit), 16.0.1000.6, NULL, Use Standard",
        "2, Web Edition (64-bit), 15.0.2000.5, NULL, Use Standard",
        "2, Standard Edition (64-bit), 13.0.1601.5, NULL, Service Pack 1",
        "5, SQL Azure, 12.0.2000.8, S2, SERVICE_OBJECTIVE = 'S3'"
    })
    void aServerWithoutCdcIsBreakingAndNothingIsInstalled(
            int engine, String edition, String version, String tier, String remedy) {
        DataSource server = server(engine, edition, version, tier);

        assertThat(only(Kind.SERVER_UNSUITABLE, server).isBreaking()).isTrue();
        assertThatThrownBy(() -> CdcSetup.install(server, BUYER)).hasMessageContainingAll(edition, version, remedy);
        assertThat(db.scalar("SELECT OBJECT_ID('cdc.change_tables')")).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "2, Standard Edition (64-bit), 13.0.4001.0, NULL",
        "5, SQL Azure, 12.0.2000.8, S12",
        "8, SQL Azure, 12.0.2000.8, NULL"
    })
    void aServerWithCdcPasses(int engine, String edition, String version, String tier) {
        DataSource server = server(engine, edition, version, tier);
        CdcSetup.install(server, BUYER);

        DriftReport report = DriftCheck.run(server, BUYER);

        assertThat(report.findings()).isEmpty();
        assertThat(report.notes().get(0)).contains(edition, version);
    }

    @Test
    void aServerTooOldToDescribeIsNamed() {
        DataSource old = Pretend.that(
                server(3, "Enterprise Edition", "12.0.6024.0", "NULL"), "sys.security_predicates", "sys.none");

        assertThatThrownBy(() -> DriftCheck.run(old, BUYER)).hasMessageContainingAll("12.0.6024.0", "2016 SP1");
    }

    @Test
    void shortRetentionIsReportedWithTheStatementThatLengthensIt() throws IOException {
        installCustomer();
        db.execute("EXEC sys.sp_cdc_change_job @job_type = N'cleanup', @retention = 90");

        assertThat(project.cli("install").expect(0)).contains("RETENTION_SHORT", "90 minutes");
        db.execute(statement(only(Kind.RETENTION_SHORT, db.dataSource()).remedy()));

        project.cli("check", "--strict").expect(0);
    }

    @Test
    void silentCaptureIsReportedUnlessTheJobPollsThatRarely() {
        CdcSetup.install(db.dataSource(), BUYER);
        DataSource later = Pretend.that(db.dataSource(), "GETDATE()", "DATEADD(minute, 30, GETDATE())");

        assertThat(only(Kind.CAPTURE_STOPPED, later).remedy()).contains("EXEC sys.sp_cdc_start_job N'capture';");
        assertThat(only(Kind.CAPTURE_STOPPED, Pretend.secondary(later)).remedy())
                .startsWith("This secondary may lag.");

        db.execute("EXEC sys.sp_cdc_change_job @job_type = N'capture', @pollinginterval = 3600");
        assertThat(DriftCheck.run(later, BUYER).findings()).isEmpty();
    }

    @Test
    void captureThatNeverRanIsReportedUntilItIsStarted() {
        try (EmbeddedSqlServer server = EmbeddedSqlServer.start()) {
            server.pauseCapture();
            server.createTables(BUYER);
            assertThatThrownBy(() -> CdcSetup.install(server.dataSource(), Duration.ofMillis(1), BUYER))
                    .hasMessageContaining("sp_cdc_start_job");
            server.advanceClock(Duration.ofHours(1));

            server.execute(
                    Remedy.part(only(Kind.CAPTURE_STOPPED, server.dataSource()).remedy(), "run: (.*?;)"));
            server.heartbeat();

            assertThat(DriftCheck.run(server.dataSource(), BUYER).findings()).isEmpty();
        }
    }

    @Test
    void whatTheLoginMayNotSeeIsSaidAndFailsNoCheck() {
        CdcSetup.install(db.dataSource(), BUYER);

        DriftReport report = DriftCheck.run(Pretend.leastRights(db.dataSource()), BUYER);

        assertThat(report.findings()).isEmpty();
        assertThat(report.toString())
                .contains(
                        "Not checked: row-level security", "GRANT VIEW DEFINITION", "Not checked: the jobs' retention");
    }

    @Test
    void aLoginThatIsNoOwnerReadsTheRetentionInMsdb() {
        db.assume(Capability.PERMISSIONS);
        CdcSetup.install(db.dataSource(), BUYER);
        db.execute("EXEC sys.sp_cdc_change_job @job_type = N'cleanup', @retention = 90");

        DriftReport report = DriftCheck.run(Pretend.that(db.dataSource(), "IS_MEMBER(N'db_owner')", "0"), BUYER);

        assertThat(report.toString()).contains("90 minutes");
    }

    @Test
    void jobsThatCannotBeReadAreNotChecked() {
        CdcSetup.install(db.dataSource(), BUYER);
        DataSource restored = Pretend.matching(
                db.dataSource(), "sys.sp_cdc_help_jobs|\\(N'SELECT job_type.*\\)", "(N'SELECT * FROM dbo.no_jobs')");

        assertThat(DriftCheck.run(restored, BUYER).toString()).contains("Not checked: the jobs' retention");
    }

    @Test
    void aHalfEnabledInstanceStopsTheCheckTheInstallAndASyncUntilItIsDisabled(TestDatabase target) {
        CdcSetup.install(db.dataSource(), BUYER);
        DataSource untracked = Pretend.matching(db.dataSource(), "(s\\.)?is_tracked_by_cdc", "0");
        DriftFinding finding = only(Kind.INSTANCE_HALF_ENABLED, untracked);
        String disable = statement(finding.remedy());

        assertThat(finding.isBreaking()).isTrue();
        assertThatThrownBy(() -> CdcSetup.install(untracked, BUYER)).hasMessageContaining(disable);
        try (Db connection = Db.open(untracked, "source")) {
            assertThatThrownBy(() -> Scripts.install(EntityMapping.of(BUYER).spec())
                            .forEach(batch -> connection.execute("install", batch)))
                    .hasMessageContaining(disable);
        }
        try (CdcSync sync = CdcSync.builder("test")
                .source(untracked)
                .target(target.dataSource())
                .createMissingTables()
                .replicate(BUYER)
                .build()) {
            assertThatThrownBy(sync::runOnce).hasMessageContaining(disable);
        }

        db.execute(disable);
        CdcSetup.install(db.dataSource(), BUYER);
        assertThat(DriftCheck.run(db.dataSource(), BUYER).findings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"k.key_ordinal = 2, false", "m.name = N'__$command_id', true"})
    void anOldChangeTableIsReportedAndMigratedAwayFrom(String lacking, boolean breaking) throws IOException {
        installCustomer();
        DataSource old =
                Pretend.that(db.dataSource(), lacking, lacking + " AND t.capture_instance <> N'dbo_customers'");
        io.typedcdc.tools.Entities entities = io.typedcdc.tools.Entities.load(List.of(project.classes), List.of());

        assertThat(Check.run(entities, old, Optional.empty()).findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.kind()).isEqualTo(Kind.INSTANCE_OUTDATED);
                    assertThat(finding.isBreaking()).isEqualTo(breaking);
                    assertThat(finding.message()).contains("KB 3030352", "typed-cdc migration");
                });
        Migration.plan(entities, old, Optional.empty(), List.of()).writeTo(project.migration);
        db.execute(project.script("2-capture.sql"));
        db.execute(project.script("4-wrappers.sql"));

        assertThat(Check.run(entities, old, Optional.empty()).findings()).isEmpty();
    }

    @Test
    void aRoleThatLostAGrantIsReportedWithTheGrant() {
        db.assume(Capability.FUNCTION_GRANTS);
        CdcSetup.install(db.dataSource(), BUYER);
        Scripts.grants(EntityMapping.of(BUYER).spec()).forEach(db::execute);
        db.execute("REVOKE SELECT ON cdc.fn_cdc_get_net_changes_dbo_customers FROM dbo_customers_reader");

        db.execute(statement(only(Kind.GRANT_MISSING, db.dataSource()).remedy()));

        assertThat(DriftCheck.run(db.dataSource(), BUYER).findings()).isEmpty();
    }

    @Test
    void aLoginThatMayNotReadTheChangesIsToldWhatToGrant() {
        CdcSetup.install(db.dataSource(), BUYER);
        DataSource noChangeTable = Pretend.that(
                db.dataSource(),
                "HAS_PERMS_BY_NAME(v.name, 'OBJECT', 'SELECT')",
                "CASE WHEN v.name = N'cdc.[dbo_customers_CT]' THEN 0 ELSE 1 END");
        DataSource shutOut =
                Pretend.that(db.dataSource(), "fn_cdc_get_min_lsn(v.instance)", "fn_cdc_get_min_lsn(N'none')");

        assertThat(only(Kind.GRANT_MISSING, noChangeTable).remedy())
                .endsWith("GRANT SELECT ON cdc.[dbo_customers_CT] TO <user>;");
        assertThat(only(Kind.GRANT_MISSING, shutOut).remedy()).endsWith("GRANT SELECT ON [dbo].[customers] TO <user>;");
    }

    @Test
    void installGivesUpWhileATransactionHoldsTheTableAndLeavesNoSettingBehind() throws SQLException {
        db.execute("EXEC sys.sp_cdc_enable_db");
        DataSource hasty = Pretend.that(db.dataSource(), "SET LOCK_TIMEOUT 5000", "SET LOCK_TIMEOUT 50");
        try (Connection writer = db.dataSource().getConnection();
                Statement statement = writer.createStatement()) {
            writer.setAutoCommit(false);
            statement.executeUpdate("INSERT INTO customers (id) VALUES (1)");
            assertThatThrownBy(() -> CdcSetup.install(hasty, BUYER))
                    // Babelfish does not give the error SQL Server's number.
                    .hasMessageMatching(
                            "(?s).*(Another transaction holds the table|canceling statement due to lock timeout).*");
            writer.commit();
            writer.setAutoCommit(true);
        }

        assertThat(db.scalar(Scripts.install(EntityMapping.of(BUYER).spec()).get(1) + "SELECT @@LOCK_TIMEOUT"))
                .isEqualTo(db.scalar("SELECT @@LOCK_TIMEOUT"));
        assertThat(instances()).contains("dbo_customers");
    }

    private DataSource server(int engine, String edition, String version, String tier) {
        DataSource server = Pretend.that(db.dataSource(), "SERVERPROPERTY('EngineEdition')", "" + engine);
        server = Pretend.that(server, "SERVERPROPERTY('Edition')", "'" + edition + "'");
        server = Pretend.that(server, "SERVERPROPERTY('ProductVersion')", "'" + version + "'");
        return Pretend.that(
                server,
                "DATABASEPROPERTYEX(DB_NAME(), 'ServiceObjective')",
                tier.equals("NULL") ? tier : "'" + tier + "'");
    }

    private static DriftFinding only(Kind kind, DataSource source) {
        List<DriftFinding> findings = DriftCheck.run(source, BUYER).findings().stream()
                .filter(finding -> finding.kind() == kind)
                .toList();
        assertThat(findings).hasSize(1);
        return findings.get(0);
    }

    private static String statement(String remedy) {
        return Remedy.part(remedy, "[Rr]un: (.*;)$");
    }
}
