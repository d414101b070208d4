package io.typedcdc.contract.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import org.junit.jupiter.api.Test;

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
