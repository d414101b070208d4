package io.typedcdc.contract.drift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcSync;
import io.typedcdc.Change;
import io.typedcdc.Lsn;
import io.typedcdc.StartPoint;
import io.typedcdc.contract.engine.Rows;
import io.typedcdc.contract.engine.TestDatabase;
import java.io.IOException;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The generated scripts, run as a reviewer would run them. */
class MigrationTest extends ProjectCase {
    @Test
    void twoColumnsAreAddedInTurnUnderContinuousWrites(TestDatabase target) throws Exception {
        project.useTarget(target);
        installCustomer();
        Lsn start = head();
        AtomicBoolean stop = new AtomicBoolean();
        AtomicInteger written = new AtomicInteger();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            while (!stop.get()) {
                int id = written.get() + 1;
                db.execute(
                        "INSERT INTO customers (id, name) VALUES (%d, 'n'); UPDATE customers SET credit = %1$d WHERE id = %d"
                                .formatted(id, id / 2));
                written.set(id);
                LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            }
        });
        List<Integer> inserts = new CopyOnWriteArrayList<>();
        try (URLClassLoader first = project.deploy();
                CdcSync audit = CdcSync.builder("audit")
                        .source(db.dataSource())
                        .target(target.dataSource())
                        .pollInterval(Duration.ofMillis(20))
                        .onChange(Project.table(first, "Customer"), (change, connection) -> {
                            if (change instanceof Change.Insert<?, ?> insert) {
                                inserts.add(
                                        Integer.valueOf(insert.key().toString().replaceAll("\\D", "")));
                            }
                        })
                        .startFrom(StartPoint.after(start))
                        .build()) {
            // It runs the first build throughout, and is never restarted.
            audit.start();
            runWarehouse(target);

            addColumn("tier", "dbo_customers", audit, target);
            addColumn("region", "dbo_customers_v2", audit, target);

            stop.set(true);
            writer.get();
            db.awaitCapture();
            awaitCaughtUp(audit);
            runWarehouse(target);
        } finally {
            stop.set(true);
        }

        assertThat(inserts)
                .isEqualTo(IntStream.rangeClosed(1, written.get()).boxed().toList());
        assertThat(target.query("SELECT tier, region FROM customers WHERE id = 1"))
                .containsExactly(Rows.row(7, 7));
        project.cli("verify").expect(0);
        project.cli("install").expect(0);
        assertThat(instances()).containsExactly("dbo_customers_v3");
        project.cli("check", "--strict").expect(0);
    }

    private void addColumn(String column, String old, CdcSync audit, TestDatabase target) throws Exception {
        // This value is in neither instance, so only the backfill can bring it to the target.
        alter("ALTER TABLE customers ADD " + column + " int", "UPDATE customers SET " + column + " = 7 WHERE id = 1");
        project.edit("Customer", ") {}", ", Integer " + column + ") {}");
        project.cli("snapshot").expect(0);
        assertThat(project.compile().expect(1)).contains("COLUMN_NOT_CAPTURED Customer." + column);

        assertThat(project.cli("migration", "--consumer", "warehouse").expect(0))
                .contains("backfills", "dbo.customers." + column);
        alter(project.script("2-capture.sql"));
        target.execute(project.script("3-target.sql"));
        assertThat(retire().expect(2)).contains("a wrapper or another module still reads it");
        alter(project.script("4-wrappers.sql"));
        assertThatThrownBy(() -> db.execute(project.script("5-retire.sql")))
                .hasMessageContaining("how far warehouse has got");
        assertThat(retire().expect(2)).contains("warehouse still needs it");

        project.cli("snapshot").expect(0);
        project.compile().expect(0);
        awaitCaughtUp(audit);
        runWarehouse(target);
        assertThat(retire().expect(0)).contains("Dropped " + old);
        assertThat(db.query("SELECT TOP (1) " + column + " FROM dbo.fn_all_changes_dbo_customers(NULL, NULL, N'all')"))
                .hasSize(1);
    }

    private Project.Run retire() {
        return project.cli("retire", "--consumer", "warehouse", "--consumer", "audit");
    }

    private void runWarehouse(TestDatabase target) throws Exception {
        try (URLClassLoader deployed = project.deploy();
                CdcSync sync = CdcSync.builder("warehouse")
                        .source(db.dataSource())
                        .target(target.dataSource())
                        .replicate(Project.table(deployed, "Customer"))
                        .createMissingTables()
                        .build()) {
            sync.runOnce();
        }
    }

    private Lsn head() {
        return Lsn.parse((String) db.scalar("SELECT CAST(sys.fn_cdc_get_max_lsn() AS binary(10))"));
    }

    private void awaitCaughtUp(CdcSync sync) {
        db.heartbeat();
        Lsn head = head();
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        while (sync.status().checkpoint().filter(lsn -> !lsn.isBefore(head)).isEmpty()) {
            assertThat(deadline - System.nanoTime()).as("%s", sync.status()).isPositive();
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
    }

    @Test
    void theNewInstanceKeepsTheRoleAndLeavesOutWhatWasLeftOut() throws IOException {
        db.execute("EXEC sys.sp_cdc_enable_db");
        alter(
                """
                EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'customers', @role_name = N'auditors',
                    @supports_net_changes = 0, @captured_column_list = N'id, name';
                """,
                "ALTER TABLE customers ADD added decimal(9,2)",
                "ALTER TABLE customers ADD CONSTRAINT positive CHECK (id > 0 AND credit IS NOT NULL)");
        project.write("Customer", "@CdcEntity(table = \"customers\") record Customer(@CdcKey int id) {}");
        project.compile().expect(0);

        project.cli("migration").expect(0);
        alter(project.script("2-capture.sql"), project.script("2-capture.sql"), project.script("4-wrappers.sql"));

        String ofNew = " WHERE object_id = OBJECT_ID(N'cdc.dbo_customers_v2_CT')";
        assertThat(db.query("SELECT role_name, supports_net_changes FROM cdc.change_tables" + ofNew))
                .containsExactly(Rows.row("auditors", true));
        assertThat(db.column("SELECT column_name FROM cdc.captured_columns" + ofNew))
                .containsExactlyInAnyOrder("id", "name", "added");
    }

    @Test
    void withBothSlotsTakenItSaysWhichToRecycle() throws IOException {
        installCustomer();
        Entities.enable(db, "customers", "reporting", "@supports_net_changes = 1");
        alter("ALTER TABLE customers ADD tier int");
        assertThat(project.cli("migration").expect(2)).contains("Recycle reporting");

        alter(
                "EXEC sys.sp_cdc_disable_table @source_schema = N'dbo', @source_name = N'customers', @capture_instance = N'reporting'");
        project.cli("migration").expect(0);
        alter(project.script("2-capture.sql"), "ALTER TABLE customers ADD region int");
        project.cli("install").expect(0);

        assertThat(project.cli("migration").expect(0))
                .contains("1-recycle.sql", "dbo_customers, which dbo_customers_v2 replaces");
        assertThatThrownBy(() -> db.execute(project.script("2-capture.sql")))
                .hasMessageContaining("two capture instances");

        alter(
                project.script("1-recycle.sql").replace("binary(10) = NULL", "binary(10) = " + head()),
                project.script("2-capture.sql"));
        assertThat(instances()).containsExactly("dbo_customers_v2", "dbo_customers_v3");
    }

    @Test
    void aWiderColumnNeedsNewWrappersButNoNewInstance() throws IOException {
        installCustomer();
        assertThat(project.cli("migration").expect(0)).isEqualTo("Nothing to migrate.\n");
        alter("ALTER TABLE customers ALTER COLUMN name varchar(80)");
        assertThat(project.cli("migration").expect(0)).contains("4-wrappers.sql");
        assertThat(project.script("4-wrappers.sql")).contains("varchar(80)");

        project.cli("snapshot").expect(0);
        project.compile().expect(0);
        assertThat(project.cli("check").expect(1)).contains("WRAPPER_STALE");
        assertThat(project.cli("migration").expect(0)).doesNotContain("2-capture.sql");
        alter(project.script("4-wrappers.sql"));

        project.cli("check", "--strict").expect(0);
    }
}
