package io.typedcdc.contract.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSync;
import io.typedcdc.Replica;
import io.typedcdc.contract.sync.Tap;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A window's writes to several tables go together, and the target's objections still name their row. */
class JointWritesTest extends TargetCase {
    @Test
    void aRefusalAmongManyTablesNamesItsTableAndKey() {
        install(Family.SOURCE, Family.tables());
        target.execute(Family.SOURCE + "ALTER TABLE toy ADD CONSTRAINT ck_toy CHECK (child < 100)");
        try (CdcSync sync = sync(Family.tables()).build()) {
            loadAndSettle(sync);
            commit("INSERT INTO parent VALUES (1, '" + SECRET + "', NULL); INSERT INTO child VALUES (1, 1, 1);"
                    + " INSERT INTO node VALUES (1, NULL); INSERT INTO toy VALUES (6, 1), (7, 100), (8, 1)");

            assertStops(sync, Code.VALUE_REJECTED).contains("toy refused", "id=7", "ck_toy");
            assertThat(target.query("SELECT * FROM parent")).isEmpty();

            target.execute("ALTER TABLE toy DROP CONSTRAINT ck_toy");
            catchUp(sync);
            assertSameRows(Family.NAMES);
        }
    }

    @Test
    void rowsThatAreNewOnlyToTheSourceAreOverwritten() {
        install(Family.SOURCE, Family.tables());
        target.execute(Family.SOURCE);
        try (CdcSync sync = sync(Family.tables()).build()) {
            loadAndSettle(sync);
            target.execute("INSERT INTO toy VALUES (7, 0)");
            commit("INSERT INTO toy SELECT n, n FROM " + many() + " WHERE n <= 77;"
                    + " INSERT INTO node SELECT n, NULL FROM " + many());

            catchUp(sync);
            assertSameRows(Family.NAMES);
        }
    }

    @Test
    void aTransactionThatEndsLaterInABatchThatWasRefusedIsTriedAgain() {
        assumeTarget(TargetKind.SQL_SERVER);
        install(Item.DDL, ItemCdc.TABLE);
        target.execute(Item.COPY_DDL);
        AtomicBoolean struck = new AtomicBoolean();
        DataSource deadlocking = new DelegatingDataSource(target.dataSource()) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection real = super.getConnection();
                return Tap.of(new SingleConnectionDataSource(real, false), call -> {
                            if (call.sql().equals("SELECT @@TRANCOUNT") && !struck.getAndSet(true)) {
                                real.rollback();
                            }
                        })
                        .getConnection();
            }
        };
        try (CdcSync sync = sync(ItemCdc.TABLE).target(deadlocking).build()) {
            loadAndSettle(sync);
            target.execute("INSERT INTO item VALUES (7, 'old', 0)");
            commit("INSERT INTO item SELECT n, 'new', n FROM " + many() + " WHERE n <= 30");

            catchUp(sync);
            assertThat(struck).isTrue();
            assertSameRows("item");
        }
    }

    @CdcEntity(table = "amount")
    record Amount(
            @CdcKey int id,
            @CdcColumn(sqlType = "decimal(38,6)") BigDecimal worth) {}

    @Test
    void decimalsOfAnyScaleAreStoredExactly() {
        install("CREATE TABLE amount (id int PRIMARY KEY, worth decimal(38,6))", JointWritesTest_AmountCdc.TABLE);
        target.execute("CREATE TABLE amount (id int PRIMARY KEY, worth decimal(38,6))");
        source.execute("INSERT INTO amount VALUES (1, 0), (2, 1000000000), (3, -0.000001), (4, 99999999999999.9999),"
                + " (5, 100000000000000000000000000), (6, -1234567890123456789012.345678), (7, 10000.5)");
        try (CdcSync sync = sync().replicate(Replica.of(JointWritesTest_AmountCdc.TABLE)
                        .map(
                                JointWritesTest_AmountCdc.TABLE,
                                row -> new Amount(row.id(), row.worth().stripTrailingZeros()),
                                key -> key))
                .build()) {
            catchUp(sync);
            assertSameRows("amount");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"prepareThreshold=-1", "preferQueryMode=simple", "binaryTransfer=false", "autosave=always"})
    void theDriversSettingsChangeNothing(String setting) {
        assumeTarget(TargetKind.POSTGRES);
        install(Item.DDL, ItemCdc.TABLE);
        target.execute(Item.COPY_DDL);
        PGSimpleDataSource configured = new PGSimpleDataSource();
        configured.setURL(target.jdbcUrl() + "&" + setting);
        source.execute("INSERT INTO item VALUES (1, N'é', 1), (2, NULL, NULL)");
        try (CdcSync sync = sync(ItemCdc.TABLE).target(configured).build()) {
            catchUp(sync);
            commit("DELETE FROM item WHERE id = 1; UPDATE item SET qty = 2; INSERT INTO item VALUES (3, 'c', 3)");
            catchUp(sync);
            assertSameRows("item");
        }
    }

    @Test
    void aRuleThatWouldSwallowRowsIsRefused() {
        assumeTarget(TargetKind.POSTGRES);
        install(Item.DDL, ItemCdc.TABLE);
        target.execute(Item.COPY_DDL + "; CREATE RULE swallow AS ON INSERT TO item DO INSTEAD NOTHING");
        source.execute("INSERT INTO item VALUES (1, 'a', 1)");
        try (CdcSync sync = sync(ItemCdc.TABLE).build()) {
            assertStops(sync, Code.TARGET_UNSUITABLE).contains("rule swallow", "disable the rule");

            target.execute("ALTER TABLE item DISABLE RULE swallow");
            catchUp(sync);
            assertSameRows("item");
        }
    }

    @Test
    void enoughRowsForCopyAreStoredLikeFew() {
        assumeTarget(TargetKind.POSTGRES);
        install(Item.DDL, ItemCdc.TABLE);
        target.execute(Item.COPY_DDL);
        String rows = "INSERT INTO item SELECT %d + n + 1000 * k, CONCAT(N'é', n), NULLIF(k, 2) FROM " + many()
                + " CROSS JOIN (VALUES (1), (2), (3), (4), (5)) more (k)";
        source.execute(rows.formatted(0));
        try (CdcSync sync = sync(ItemCdc.TABLE).build()) {
            loadAndSettle(sync);
            commit(rows.formatted(10_000)
                    + "; DELETE FROM item WHERE id < 1100; UPDATE item SET qty = 0 WHERE id < 2100");

            catchUp(sync);
            assertSameRows("item");
        }
    }
}
