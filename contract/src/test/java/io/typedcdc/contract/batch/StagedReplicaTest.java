package io.typedcdc.contract.batch;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcControl;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.ProcessingRange;
import io.typedcdc.Replica;
import io.typedcdc.StagedChanges;
import io.typedcdc.StagingTables;
import io.typedcdc.contract.apply.Item;
import io.typedcdc.contract.apply.ItemCdc;
import io.typedcdc.contract.apply.TargetKind;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Staging with the rows as a replica has them, and into tables that a job already has. */
class StagedReplicaTest extends JobCase {
    @CdcEntity(table = "stock")
    record Stock(@CdcKey long number, Integer doubled) {}

    private static final Replica<Item, ItemCdc.Key> ITEMS = Replica.of(ItemCdc.TABLE);

    @BeforeEach
    void start() {
        job.markCdcStart();
    }

    private List<List<Object>> rows(StagedChanges.Table table, String columns) {
        return target.query(
                "SELECT " + columns + " FROM \"" + table.schema() + "\".\"" + table.name() + "\" ORDER BY 1");
    }

    private StagingTables jobsOwnTables() {
        target.execute("CREATE SCHEMA \"" + target.spareSchema() + "\"");
        for (String table : List.of("stg_ins", "stg_upd", "stg_del")) {
            target.execute("CREATE TABLE \"" + target.spareSchema() + "\".\"" + table
                    + "\" (\"note\" int, \"qty\" int, \"name\" varchar(200), \"id\" int)");
        }
        return new StagingTables(target.spareSchema(), "stg_ins", "stg_upd", "stg_del");
    }

    @Test
    void aRowThatEntersTheFilterIsAnInsertAndOneThatLeavesItADelete() {
        commit("INSERT INTO item VALUES (3, N'c', 1), (4, N'd', 4)");
        commit("UPDATE item SET qty = 3 - qty WHERE id < 3; UPDATE item SET name = N'e' WHERE id = 3");

        StagedChanges staged = job.stage(nextRange(), ITEMS.where(item -> item.qty() > 1));

        assertThat(rows(staged.inserts(), "*")).containsExactly(row(1, "a", 2), row(4, "d", 4));
        assertThat(rows(staged.updates(), "*")).isEmpty();
        assertThat(rows(staged.deletes(), "*")).containsExactly(row(2));
    }

    @Test
    void columnsAreRenamedMaskedAndLeftOut() {
        commit("UPDATE item SET name = N'" + SECRET + "' WHERE id = 1; DELETE FROM item WHERE id = 2");

        StagedChanges staged = job.stage(
                nextRange(),
                ITEMS.into("goods")
                        .column(ItemCdc.Columns.ID, "item_no")
                        .mask(ItemCdc.Columns.NAME, name -> "***")
                        .leaveOut(ItemCdc.Columns.QTY));

        assertThat(staged.updates().name()).isEqualTo("goods_updates");
        assertThat(rows(staged.updates(), "*")).containsExactly(row(1, "***"));
        assertThat(rows(staged.deletes(), "\"item_no\"")).containsExactly(row(2));
    }

    @Test
    void aMappedReplicaIsStagedWithTheOtherEntitysColumns() {
        commit("INSERT INTO item VALUES (3, N'c', 3); DELETE FROM item WHERE id = 2");

        StagedChanges staged = job.stage(
                nextRange(),
                ITEMS.map(
                        StagedReplicaTest_StockCdc.TABLE,
                        item -> new Stock(100 + item.id(), 2 * item.qty()),
                        key -> new StagedReplicaTest_StockCdc.Key(100L + key.id())));

        assertThat(rows(staged.inserts(), "*").toString()).isEqualTo("[[103, 6]]");
        assertThat(rows(staged.deletes(), "*").toString()).isEqualTo("[[102]]");
    }

    @Test
    void aJobsOwnTablesNeedNoKeyAndMayHaveFurtherColumns() {
        StagingTables tables = jobsOwnTables();
        commit("INSERT INTO item SELECT 100 + n, N'many', n FROM " + many());
        commit("UPDATE item SET qty = 7 WHERE id = 1; DELETE FROM item WHERE id = 2");

        job.stage(nextRange(), ITEMS, tables);
        StagedChanges staged = job.stage(nextRange(), ITEMS, tables);

        assertThat(staged.inserts().name()).isEqualTo("stg_ins");
        assertThat(rows(staged.inserts(), "*")).hasSize(MANY);
        assertThat(rows(staged.updates(), "*")).containsExactly(row(null, 7, "a", 1));
        assertThat(rows(staged.deletes(), "*")).containsExactly(row(null, null, null, 2));
    }

    @Test
    void whatMakesNoSenseIsRefused() {
        ProcessingRange range = nextRange();
        StagingTables tables = jobsOwnTables();
        String schema = tables.schema();
        target.execute("CREATE TABLE \"" + schema + "\".\"narrow\" (\"id\" smallint)");

        assertFails(Code.INVALID_ARGUMENT, "CdcSync", () -> job.stage(range, ITEMS.keepHistory()));
        assertFails(Code.INVALID_ARGUMENT, "scope()", () -> job.stage(range, ITEMS.scope("tenant", 1)));
        assertFails(Code.INVALID_ARGUMENT, "Leave one out", () -> job.stage(range, ITEMS.into("x"), tables));
        assertFails(
                Code.INVALID_ARGUMENT,
                "three different",
                () -> job.stage(range, ITEMS, new StagingTables(schema, "stg_ins", "stg_ins", "stg_del")));
        assertFails(
                Code.NOT_INSTALLED,
                "stg_udp",
                () -> job.stage(range, ITEMS, new StagingTables(schema, "stg_ins", "stg_udp", "stg_del")));
        assertFails(
                Code.TARGET_UNSUITABLE,
                "keys of deleted rows",
                () -> job.stage(range, ITEMS, new StagingTables(schema, "stg_ins", "stg_upd", "narrow")));
        assertThat(job.stage(range, ITEMS, tables).inserts().rows()).isZero();
    }

    @Test
    void theSourceTableIsNeverTakenForAStagingTable() {
        assumeTarget(TargetKind.SQL_SERVER);
        source.execute(
                "CREATE TABLE a (id int, name nvarchar(200), qty int); CREATE TABLE b (id int, name nvarchar(200), qty int)");
        job = CdcControl.of("beside", source.dataSource(), source.dataSource(), ItemCdc.TABLE);
        job.markCdcStart();

        assertFails(
                Code.INVALID_ARGUMENT,
                "is the source table",
                () -> job.stage(nextRange(), ITEMS, new StagingTables("dbo", "a", "b", "item")));
        assertThat(source.query("SELECT * FROM item")).hasSize(2);
    }
}
