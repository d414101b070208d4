package io.typedcdc.contract.server;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.TestDatabase;
import org.junit.jupiter.api.Test;

/** The mask is big-endian: ordinal 1 is the lowest bit of the last byte. Ten columns are needed to see it. */
@ContractTest
class UpdateMaskTest {
    private final TestDatabase db;
    private final ServerCdc cdc;

    UpdateMaskTest(TestDatabase db) {
        this.db = db;
        cdc = new ServerCdc(db);
        cdc.track("c1 int, c2 int, c3 int, c4 int, id int PRIMARY KEY, c6 int, c7 int, c8 int, c9 int, c10 int");
        cdc.commit("INSERT INTO t (id) VALUES (1)");
    }

    @Test
    void bothRowsOfAnUpdateFlagTheChangedColumns() {
        cdc.commit("UPDATE t SET c1 = 1", "UPDATE t SET c8 = 1", "UPDATE t SET c9 = 1", "UPDATE t SET c2 = 1, c10 = 1");

        assertThat(cdc.changes("__$operation, __$update_mask").subList(1, 9))
                .containsExactly(
                        row(3, "0x0001"),
                        row(4, "0x0001"),
                        row(3, "0x0080"),
                        row(4, "0x0080"),
                        row(3, "0x0100"),
                        row(4, "0x0100"),
                        row(3, "0x0202"),
                        row(4, "0x0202"));
    }

    @Test
    void aMaskAsANumberHasOrdinalOneInItsLowestBit() {
        cdc.commit("UPDATE t SET c2 = 1, c10 = 1");

        assertThat(db.column("SELECT CAST(__$update_mask AS bigint) FROM cdc.dbo_t_CT WHERE __$operation = 3"))
                .containsExactly(0x0202L);
    }

    @Test
    void aKeyThatIsOnlySpelledDifferentlyIsFlaggedOrDeletedAndInserted() {
        db.execute("CREATE TABLE codes (code varchar(5) PRIMARY KEY, v int NULL)");
        cdc.enable("codes", "@supports_net_changes = 0");
        cdc.commit("INSERT INTO codes VALUES ('a', 1)", "UPDATE codes SET code = 'A', v = 2");

        assertThat(cdc.changes("dbo_codes", "__$operation, __$update_mask, code")
                        .get(1))
                .isIn(row(3, "0x03", "a"), row(1, "0x03", "a"));
    }

    @Test
    void insertsAndDeletesSetEveryDefinedBit() {
        cdc.commit("DELETE FROM t");

        assertThat(cdc.changes("__$operation, __$update_mask")).containsExactly(row(2, "0x03FF"), row(1, "0x03FF"));
    }

    @Test
    void theMaskFunctionsAgreeWithTheLayout() {
        cdc.commit("UPDATE t SET c9 = 1");

        assertThat(db.query("""
                        SELECT sys.fn_cdc_get_column_ordinal(N'dbo_t', N'c9'),
                               sys.fn_cdc_is_bit_set(9, __$update_mask),
                               sys.fn_cdc_is_bit_set(1, __$update_mask),
                               sys.fn_cdc_has_column_changed(N'dbo_t', N'c9', __$update_mask),
                               sys.fn_cdc_has_column_changed(N'dbo_t', N'c1', __$update_mask)
                        FROM cdc.dbo_t_CT WHERE __$operation = 4
                        """)).containsExactly(row(9, true, false, true, false));
    }
}
