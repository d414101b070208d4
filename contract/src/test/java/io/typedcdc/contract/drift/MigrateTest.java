package io.typedcdc.contract.drift;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcSync;
import io.typedcdc.contract.engine.Rows;
import io.typedcdc.contract.engine.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URLClassLoader;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A column is added in three steps: edit, migrate, deploy. */
class MigrateTest extends ProjectCase {
    private TestDatabase target;

    @BeforeEach
    void deployTheFirstVersion(TestDatabase warehouse) throws Exception {
        target = warehouse;
        project.useTarget(target);
        installCustomer();
        project.cli("snapshot").expect(0);
        alter("INSERT INTO customers (id, name) VALUES (1, 'a')");
        deploy();
    }

    private void edit(String column, String member) throws IOException {
        alter("ALTER TABLE customers ADD " + column);
        project.edit("Customer", ") {}", ", " + member + ") {}");
        assertThat(project.compile().expect(1)).contains("typed-cdc migrate");
    }

    private void deploy() throws Exception {
        project.compile().expect(0);
        db.awaitCapture();
        try (URLClassLoader classes = project.deploy();
                CdcSync sync = CdcSync.builder("warehouse")
                        .source(db.dataSource())
                        .target(target.dataSource())
                        .createMissingTables()
                        .replicate(Project.table(classes, "Customer"))
                        .build()) {
            sync.runOnce();
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void twoColumnsWithoutDeclaredTypesAreAddedInTurn() throws Exception {
        edit("bonus decimal(7,3)", "BigDecimal bonus");
        alter("UPDATE customers SET bonus = 1.125");
        project.cli("migrate", "--yes").expect(0);
        deploy();
        project.cli("check", "--strict").expect(0);

        edit("email varchar(90)", "String email");
        assertThat(project.cli("migrate", "--yes").expect(2)).contains("consumer");
        assertThat(project.cli("migrate", "--consumer", "warehouse", "--yes").expect(0))
                .contains("Dropped dbo_customers.");
        deploy();

        assertThat(target.query("SELECT bonus, email FROM customers"))
                .containsExactly(Rows.row(new BigDecimal("1.125"), null));
        assertThat(instances()).containsExactly("dbo_customers_v2", "dbo_customers_v3");
        project.cli("check", "--strict").expect(0);
        assertThat(project.cli("migrate").expect(0)).contains("Nothing to run");
    }

    @Test
    void withoutConsentItOnlyShowsTheScriptsHoweverOftenItIsRun() throws Exception {
        edit("tier int", "Integer tier");
        String snapshot = Files.readString(project.snapshot);

        project.cli("migrate").expect(2);
        assertThat(project.cli("migrate").expect(2)).contains("sp_cdc_enable_table", "ADD [tier] int", "--yes");

        assertThat(instances()).containsExactly("dbo_customers");
        assertThat(project.snapshot).hasContent(snapshot);
    }

    @Test
    void reviewedScriptsRunAsTheyWereEditedButNotOnceTheyAreStale() throws Exception {
        edit("tier int", "Integer tier");
        project.cli("migration").expect(0);
        edit("region int", "Integer region");
        project.cli("migrate").expect(2);

        project.cli("migration").expect(0);
        Files.writeString(
                project.migration.resolve("3-target.sql"),
                project.script("3-target.sql")
                        .replace("[tier] int NULL", "[tier] int NULL; ALTER TABLE customers ADD remark int NULL")
                        .replace("\n", "\r\n"));
        project.cli("migrate").expect(0);
        deploy();

        assertThat(target.query("SELECT tier, region, remark FROM customers")).hasSize(1);
    }

    @Test
    void theWrappersCanStayOnTheOldInstanceUntilTheNextRun() throws Exception {
        edit("tier int", "Integer tier");

        project.cli("migrate", "--yes", "--keep-wrappers").expect(0);
        deploy();
        assertThat(project.cli("check", "--strict").expect(1)).contains("WRAPPER_STALE");

        project.cli("migrate", "--yes").expect(0);
        project.cli("check", "--strict").expect(0);
    }
}
