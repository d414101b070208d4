package io.typedcdc.contract.drift;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcControl;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.ProcessingRange;
import io.typedcdc.contract.apply.TargetDatabase;
import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.tools.Migration;
import io.typedcdc.tools.Retire;
import java.io.IOException;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code migration} and {@code retire} make of the batch jobs and syncs that the target has. */
class JobsInTargetTest extends ProjectCase {
    private TestDatabase target;
    private DataSource states;

    @BeforeEach
    void install(TestDatabase database) throws IOException {
        target = database;
        states = target.dataSource();
        project.useTarget(target);
        installCustomer();
        db.awaitCapture();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMigrationAltersTheStagingTables(boolean ownersAreRecorded) throws Exception {
        runJob(job -> job);
        if (!ownersAreRecorded) {
            target.execute("DROP TABLE typed_cdc_staging_owners");
        }
        int length = target.supports(Capability.ALTER_COLUMN_OPTIONS) ? 80 : 20;
        alter("ALTER TABLE customers ALTER COLUMN name varchar(" + length + ")");
        rollOver();

        assertThat(project.script("3-target.sql")).doesNotContain("_deletes");
        target.execute(project.script("3-target.sql"));
        db.execute("INSERT INTO customers (id, name, tier) VALUES (1, REPLICATE('x', " + length + "), 7)");
        runJob(job -> job);

        assertThat(target.query("SELECT LEN(name), tier FROM nightly_customers_inserts"))
                .containsExactly(row(length, 7));
    }

    @Test
    void retireWaitsForAJobWhetherItIsNamedOrNot() throws Exception {
        runJob(job -> job);
        rollOver();
        target.execute(project.script("3-target.sql"));

        assertThat(retire("nightly").expect(2)).contains("nightly still needs it");
        assertThat(retire(upToDate("other")).expect(2))
                .contains("nightly still needs it", "the target has them: nightly");

        runJob(job -> job);
        assertThat(retire("nightly").expect(0)).contains("Dropped dbo_customers");
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRES"})
    void jobsAreFoundInOtherDatabasesToo(TargetKind kind) throws Exception {
        try (TargetDatabase other = new TargetDatabase(kind)) {
            states = other.dataSource();
            runJob(job -> job);
            rollOver();
            io.typedcdc.tools.Entities entities = io.typedcdc.tools.Entities.load(List.of(project.classes), List.of());
            Supplier<String> retire =
                    () -> Retire.run(entities, db.dataSource(), Optional.of(states), List.of("nightly"));

            Migration.plan(entities, db.dataSource(), Optional.of(states), List.of())
                    .writeTo(project.migration);
            other.execute(project.script("3-target.sql"));
            assertThatThrownBy(retire::get).hasMessageContaining("nightly still needs it");

            runJob(job -> job);
            assertThat(retire.get()).contains("Dropped dbo_customers");
        }
    }

    @Test
    void aJobThatReadsOtherTablesCanBeLeftOut() throws Exception {
        runJob(job -> job);
        rollOver();

        assertThat(retire(upToDate("other")).expect(2)).contains("name=none");
        project.cli("retire", "--consumer", upToDate("other"), "--consumer", "nightly=none")
                .expect(0);
    }

    @Test
    void retireWaitsForAJobWithItsOwnStateTable() throws Exception {
        runJob(job -> job.inTable("dbo", "progress"));
        rollOver();

        assertThat(retire(upToDate("other")).expect(2)).contains("nightly still needs it");
    }

    @Test
    void aJobWhoseStateCannotBeFoundMustSayHowFarItHasGot() throws Exception {
        runJob(job -> job.inTable("dbo", "progress"));
        target.execute("DROP TABLE typed_cdc_jobs");
        rollOver();

        assertThat(retire(upToDate("other")).expect(2)).contains("how far nightly has got", "name=LSN");
        retire(upToDate("nightly")).expect(0);
    }

    @Test
    void retireWaitsForASyncThatIsNotNamed() throws Exception {
        try (URLClassLoader deployed = project.deploy();
                CdcSync sync = CdcSync.builder("audit")
                        .source(db.dataSource())
                        .target(target.dataSource())
                        .onChange(Project.table(deployed, "Customer"), (change, connection) -> {})
                        .build()) {
            sync.runOnce();
            rollOver();

            assertThat(retire(upToDate("other")).expect(2)).contains("audit still needs it");

            sync.runOnce();
            retire(upToDate("other")).expect(0);
        }
    }

    @Test
    void retireWaitsForThoseThatHaveNotRunSinceTheTableWasRenamed() throws Exception {
        try (URLClassLoader deployed = project.deploy();
                CdcSync sync = CdcSync.builder("audit")
                        .source(db.dataSource())
                        .target(target.dataSource())
                        .onChange(Project.table(deployed, "Customer"), (change, connection) -> {})
                        .build()) {
            sync.runOnce();
        }
        runJob(job -> job);
        alter(
                "INSERT INTO customers (id) VALUES (1)",
                "EXEC sp_rename 'customers', 'clients', 'OBJECT'",
                "ALTER TABLE clients ADD tier int");
        project.edit("Customer", "\"customers\")", "\"clients\") @CdcCapture(instance = \"dbo_customers\")");
        project.cli("snapshot", "--table", "clients").expect(0);
        project.compile().expect(0);
        project.cli("migrate", "--yes").expect(0);
        db.heartbeat();

        assertThat(retire(upToDate("other")).expect(2)).contains("the target has them: audit, nightly");
        assertThat(instances()).hasSize(2);
    }

    @Test
    void theLibraryAlsoWaitsForAJobThatIsNotListed() throws Exception {
        runJob(job -> job);
        rollOver();
        target.execute(project.script("3-target.sql"));

        try (URLClassLoader deployed = project.deploy()) {
            CdcTable<?, ?> customers = Project.table(deployed, "Customer");
            CdcControl other = CdcControl.of("other", db.dataSource(), states, customers);
            other.markCdcStart();
            Supplier<List<String>> retire = () -> CdcSetup.retire(db.dataSource(), List.of(other), customers);

            assertThatThrownBy(retire::get).hasMessageContaining("nightly still needs it");
            runJob(job -> job);
            assertThat(retire.get()).containsExactly("dbo_customers");
        }
    }

    /** Adds a column, and runs the migration's scripts for the source. */
    private void rollOver() throws IOException {
        alter("ALTER TABLE customers ADD tier int");
        db.heartbeat();
        project.edit("Customer", ") {}", ", Integer tier) {}");
        project.cli("snapshot").expect(0);
        project.compile().expect(1);
        project.cli("migration").expect(0);
        alter(project.script("2-capture.sql"), project.script("4-wrappers.sql"));
        db.heartbeat();
        project.cli("snapshot").expect(0);
        project.compile().expect(0);
    }

    private void runJob(UnaryOperator<CdcControl> setUp) throws Exception {
        db.awaitCapture();
        try (URLClassLoader deployed = project.deploy()) {
            CdcTable<?, ?> customers = Project.table(deployed, "Customer");
            CdcControl job = setUp.apply(CdcControl.of("nightly", db.dataSource(), states, customers));
            if (job.passed().isEmpty()) {
                job.markCdcStart();
            }
            ProcessingRange range = job.getProcessingRange().orElseThrow();
            job.stage(range, customers);
            job.markProcessedRange(range);
        }
    }

    private String upToDate(String consumer) {
        return consumer + "=" + db.scalar("SELECT CAST(sys.fn_cdc_get_max_lsn() AS binary(10))");
    }

    private Project.Run retire(String consumer) {
        return project.cli("retire", "--consumer", consumer);
    }
}
