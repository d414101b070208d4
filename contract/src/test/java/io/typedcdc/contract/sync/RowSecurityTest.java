package io.typedcdc.contract.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcWrappers;
import io.typedcdc.DriftCheck;
import io.typedcdc.DriftFinding;
import io.typedcdc.DriftReport;
import io.typedcdc.SyncResult;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.Pretend;
import io.typedcdc.internal.drift.RowSecurity;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.script.Scripts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A security policy filters a table silently, and not its changes. */
class RowSecurityTest extends SyncCase {
    /** The catalog of a policy on a table, which is enabled while the table {@code hidden} has rows. */
    private static final String PREDICATES =
            "(SELECT 1 AS object_id, OBJECT_ID('%s') AS target_object_id, 0 AS predicate_type)";

    private static final String POLICIES =
            "(SELECT 1 AS object_id, SCHEMA_ID('dbo') AS schema_id, N'tenants' AS name, CASE WHEN EXISTS (SELECT 1 FROM hidden) THEN 1 ELSE 0 END AS is_enabled)";

    @CdcEntity(table = "items")
    @CdcWrappers(allChanges = "all_priced_items", netChanges = "net_priced_items")
    record Priced(@CdcKey int id, Integer price) {}

    @CdcEntity(table = "keyless_items")
    record Keyless(int id) {}

    @BeforeEach
    void fill() {
        source.execute("CREATE TABLE hidden (id int PRIMARY KEY)");
        insertItems(1, 10);
        install();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFilteredLoadStopsBeforeItsFirstRowAndRunsOnceTheLoginIsLetThrough(boolean seesPolicies) {
        List<String> handled = new ArrayList<>();
        CdcSync.Builder sync =
                filtered(seesPolicies).onChange(ItemCdc.TABLE, (change, connection) -> handled.add(describe(change)));
        hide("id > 0");

        assertStops(() -> run(sync), 0)
                .hasMessageContaining(seesPolicies ? "ALTER SECURITY POLICY [dbo].[tenants]" : "GRANT VIEW DEFINITION");
        assertThat(handled).isEmpty();

        letThrough();
        assertThat(run(sync).outcome()).isEqualTo(SyncResult.Outcome.CAUGHT_UP);
        assertThat(handled).hasSize(10);
        assertConverged("items");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneHiddenRowStopsAReloadAndVerifyAndStaysInTheReplica(boolean seesPolicies) {
        try (CdcSync sync = filtered(seesPolicies).build()) {
            sync.runOnce();
            hide("id = 7");

            assertStops(sync::verify, 9);
            sync.reload(ItemCdc.TABLE);
            assertStops(sync::runOnce, 9);
            assertConverged("items");

            letThrough();
            assertThat(sync.runOnce().rowsLoaded()).isEqualTo(10);
            assertThat(sync.verify()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPolicyThatComesDuringALoadMakesItStartOver(boolean reloading) {
        insertItems(11, 30);
        Set<Integer> handled = new HashSet<>();
        if (reloading) {
            try (CdcSync sync = filtered(false)
                    .onChange(ItemCdc.TABLE, (change, connection) -> {})
                    .build()) {
                source.awaitCapture();
                sync.runOnce();
                sync.reload(ItemCdc.TABLE);
            }
        }
        CdcSync.Builder sync = filtered(false).windowSize(3).onChange(ItemCdc.TABLE, (change, connection) -> {
            // Beyond the chunks that have been read ahead.
            if (handled.add(change.key().id()) && handled.size() == 1) {
                hide("id IN (16, 17)");
            }
        });

        assertThatThrownBy(() -> run(sync)).hasMessageContaining("sees 28 of the 30 rows");
        assertThat(handled).contains(18).doesNotContain(16);
        assertThat(target.column("SELECT id FROM items").contains(16L)).isEqualTo(reloading);

        letThrough();
        run(sync);
        assertConverged("items");
        assertThat(handled).hasSize(30);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTableWithoutAKeyIsCountedToo(boolean seesPolicies) {
        source.execute("CREATE TABLE keyless_items (id int NOT NULL); INSERT INTO keyless_items SELECT id FROM items");
        CdcSetup.install(source.dataSource(), RowSecurityTest_KeylessCdc.TABLE);
        source.awaitCapture();
        CdcSync.Builder sync = sync().source(login("keyless_items", seesPolicies))
                .onChange(RowSecurityTest_KeylessCdc.TABLE, (change, connection) -> {});
        hide("id = 7");

        assertThatThrownBy(() -> run(sync)).hasMessageContaining("sees 9 of the 10 rows of dbo.keyless_items");
        assertThat(DriftCheck.run(login("keyless_items", true), RowSecurityTest_KeylessCdc.TABLE)
                        .findings())
                .anyMatch(finding -> finding.kind() == DriftFinding.Kind.ROWS_HIDDEN);

        letThrough();
        assertThat(run(sync).rowsLoaded()).isEqualTo(10);
    }

    @Test
    void changesOfHiddenRowsAreStillApplied() {
        run(filtered(false));
        hide("id > 0");
        source.execute("UPDATE items SET v = 0");

        assertThat(run(filtered(false)).changesApplied()).isEqualTo(10);
        assertConverged("items");
    }

    @Test
    void aNewColumnIsNotReadAsNullFromAHiddenRow() {
        run(sync().onChange(ItemCdc.TABLE, (change, connection) -> {}));
        source.execute("ALTER TABLE items ADD price int");
        source.execute("UPDATE items SET v = 0, price = 5 WHERE id = 7");
        source.execute(
                "EXEC sys.sp_cdc_enable_table @source_schema = 'dbo', @source_name = 'items', @role_name = NULL, @capture_instance = 'dbo_items_v2'");
        List<Priced> rows = new ArrayList<>();
        CdcSync.Builder sync = sync().source(login(false))
                .onChange(
                        RowSecurityTest_PricedCdc.TABLE,
                        (change, connection) -> rows.add(change.newRow().orElseThrow()));
        hide("id = 7");

        assertStops(() -> run(sync), 9);

        letThrough();
        run(sync);
        assertThat(rows).containsExactly(new Priced(7, 5));
    }

    @Test
    void aCountThatAWriterUpsetIsMadeAgain() {
        AtomicInteger counts = new AtomicInteger();
        hide("id = 7");
        DataSource busy = Tap.once(
                login(false),
                call -> call.isAboutToExecute("COUNT_BIG") && counts.incrementAndGet() == 3,
                this::letThrough);

        assertThat(run(filtered(false).source(busy)).rowsLoaded()).isEqualTo(10);
    }

    @Test
    void aWrongStoredCountDoesNotStopALoginThatSeesThereIsNoPolicy() {
        DataSource miscounted = Pretend.that(source.dataSource(), "SUM(p.rows)", "SUM(p.rows) + 1");
        CdcSync.Builder sync = sync().replicate(ItemCdc.TABLE);

        assertThatThrownBy(() -> run(sync.source(Pretend.leastRights(miscounted))))
                .hasMessageContaining("If there is none, run: GRANT VIEW DEFINITION");

        run(sync.source(miscounted));
        assertConverged("items");
    }

    @Test
    void theCheckWarnsOfAPolicyOnlyWhileItHidesRows() {
        hide("id = 7");
        assertThat(DriftCheck.run(login(true), ItemCdc.TABLE).findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.kind()).isEqualTo(DriftFinding.Kind.ROWS_HIDDEN);
                    assertThat(finding.message())
                            .contains("dbo.tenants", "9 of the 10", "IS_MEMBER(N'dbo_items_sync')");
                });

        letThrough();
        DriftReport report = DriftCheck.run(login(true), ItemCdc.TABLE);
        assertThat(report.findings()).isEmpty();
        assertThat(report.notes()).anyMatch(note -> note.contains("dbo.tenants"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRealPolicyStopsALoad(boolean seesPolicies) {
        source.hideOddIds("items");
        DataSource login = seesPolicies ? source.dataSource() : Pretend.leastRights(withoutPolicies());

        assertStops(() -> run(sync().source(login).replicate(ItemCdc.TABLE)), 5)
                .hasMessageContaining(seesPolicies ? "even_ids" : "<policy>");
    }

    @Test
    void theStatementInTheMessageLetsTheLoginThroughARealPolicy() {
        source.assume(Capability.PERMISSIONS);
        source.hideOddIds("items");
        String message = assertStops(() -> run(sync().replicate(ItemCdc.TABLE)), 5)
                .actual()
                .getMessage();

        source.execute("CREATE FUNCTION dbo.lets_through(@id int) RETURNS TABLE WITH SCHEMABINDING AS"
                + " RETURN SELECT 1 AS shown WHERE @id % 2 = 0 OR USER_NAME() = N'dbo'");
        source.execute(message.substring(message.indexOf("ALTER SECURITY POLICY"))
                .replace("<copy>(<columns>)", "dbo.lets_through(id)"));

        assertThat(run(sync().replicate(ItemCdc.TABLE)).rowsLoaded()).isEqualTo(10);
    }

    @Test
    void aMemberOfTheSyncRoleAloneCanCountBothWays() {
        source.assume(Capability.PERMISSIONS);
        Scripts.grants(EntityMapping.of(ItemCdc.TABLE).spec()).forEach(source::execute);
        source.execute("CREATE USER sam WITHOUT LOGIN; ALTER ROLE dbo_items_sync ADD MEMBER sam;");
        source.hideOddIds("items");

        try (Db db = Db.open(source.dataSource(), "source")) {
            db.execute("become sam", "EXECUTE AS USER = 'sam'");
            Optional<CdcException> hidden =
                    RowSecurity.hiddenRows(db, EntityMapping.of(ItemCdc.TABLE).spec());
            db.execute("revert", "REVERT");
            assertThat(hidden.orElseThrow()).hasMessageContaining("sees 5 of the 10 rows");
        }
    }

    private DataSource withoutPolicies() {
        return Pretend.that(source.dataSource(), "p.predicate_type = 0", "1 = 0");
    }

    private CdcSync.Builder filtered(boolean seesPolicies) {
        return sync().source(login(seesPolicies)).replicate(ItemCdc.TABLE);
    }

    private DataSource login(boolean seesPolicies) {
        return login("items", seesPolicies);
    }

    private DataSource login(String table, boolean seesPolicies) {
        DataSource filtered = Pretend.matching(
                source.dataSource(),
                "\\[dbo]\\.\\[" + table + "] t\\b( WITH \\(\\w+\\))?",
                "(SELECT * FROM " + table + " WHERE id NOT IN (SELECT id FROM hidden)) t");
        return seesPolicies
                ? Pretend.that(
                        Pretend.that(filtered, "JOIN sys.security_predicates", "JOIN " + PREDICATES.formatted(table)),
                        "sys.security_policies",
                        POLICIES)
                : Pretend.leastRights(filtered);
    }

    private void hide(String condition) {
        source.execute("INSERT INTO hidden SELECT id FROM items WHERE " + condition);
    }

    /** The policy stays enabled. */
    private void letThrough() {
        source.execute("DELETE FROM hidden; INSERT INTO hidden VALUES (-1)");
    }

    private static AbstractThrowableAssert<?, ?> assertStops(Runnable work, int seen) {
        return assertThatThrownBy(work::run)
                .isInstanceOfSatisfying(
                        CdcException.class, e -> assertThat(e.code()).isEqualTo(CdcException.Code.ACCESS_DENIED))
                .hasMessageContaining("sees " + seen + " of the 10 rows of dbo.items");
    }
}
