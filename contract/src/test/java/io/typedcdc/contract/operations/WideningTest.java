package io.typedcdc.contract.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.CdcWrappers;
import io.typedcdc.Replica;
import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.engine.Capability;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The source's columns grow, and nobody deploys or alters the target. */
class WideningTest extends OperationsCase {
    @CdcEntity(table = "memo")
    record Memo(
            @CdcKey int id,
            @CdcColumn(sqlType = "nvarchar(4)") String body,
            int n) {}

    @CdcEntity(table = "memo")
    @CdcWrappers(schema = "brief")
    record Brief(@CdcKey int id) {}

    private static final CdcTable<Memo, WideningTest_MemoCdc.Key> MEMOS = WideningTest_MemoCdc.TABLE;

    @BeforeEach
    void createMemos() {
        install(
                "CREATE TABLE memo (id int PRIMARY KEY, body nvarchar(4), n int NOT NULL); INSERT INTO memo VALUES (1, N'a', 1)",
                MEMOS);
    }

    private void assumeColumnsCanBeWidened() {
        if (kind == TargetKind.SQL_SERVER) {
            source.assume(Capability.ALTER_COLUMN_OPTIONS);
        }
    }

    private void widen(String column) {
        source.execute("ALTER TABLE memo ALTER COLUMN " + column);
        source.awaitCapture();
    }

    @Test
    void handlersGetWhatTheMemberHoldsAndStopAtWhatItDoesNot() {
        List<Memo> memos = new ArrayList<>();
        try (CdcSync sync = copy(BOXES)
                .onChange(MEMOS, (change, connection) -> change.newRow().ifPresent(memos::add))
                .build()) {
            loadAndSettle(sync);
            widen("body nvarchar(20)");
            widen("n decimal(12,2)");
            commit("INSERT INTO memo VALUES (2, N'longer than four', 2); INSERT INTO box VALUES (3, 30)");
            catchUp(sync);

            assertThat(memos).endsWith(new Memo(2, "longer than four", 2));
            assertCopied("box");
            commit("INSERT INTO memo VALUES (3, N'c', 2.5)");
            assertThat(failure(Code.VALUE_REJECTED, () -> catchUp(sync))).contains("Memo.n", "id=3");
        }
    }

    @Test
    void theWrappersThatWouldCutTheValuesAreStillRefused() {
        widen("body nvarchar(20)");

        assertThat(failure(Code.SCHEMA_MISMATCH, () -> CdcSetup.install(source.dataSource(), MEMOS)))
                .contains("nvarchar(20)");
    }

    @Test
    void aCreatedTableIsWidenedOnRequestOnly() {
        assumeColumnsCanBeWidened();
        settle(copy(MEMOS));
        widen("n bigint");
        commit("INSERT INTO memo VALUES (2, N'b', 2)");
        run(copy(MEMOS));
        assertCopied("memo");

        commit("INSERT INTO memo VALUES (3, N'c', 5000000000)");
        assertThat(refusal(Code.VALUE_REJECTED, copy(MEMOS))).contains("Column n");
        assertThat(run(copy(MEMOS).alterCreatedTables()).rowsLoaded()).isZero();
        assertCopied("memo");
    }

    @Test
    void aRunningSyncWidensItsTable() {
        assumeColumnsCanBeWidened();
        try (CdcSync sync = copy(MEMOS).alterCreatedTables().build()) {
            loadAndSettle(sync);
            widen("body nvarchar(20)");
            commit("INSERT INTO memo VALUES (2, N'longer than four', 2)");
            catchUp(sync);
        }
        assertCopied("memo");
    }

    @Test
    void newMembersGetTheirColumnsAndTheirValues() {
        settle(copy(WideningTest_BriefCdc.TABLE));

        run(copy(MEMOS).alterCreatedTables());

        assertCopied("memo");
    }

    @Test
    void aModesColumnsAreAddedUnlessTheKeyWouldChange() {
        settle(copy(MEMOS));
        assertThat(refusal(
                        Code.TARGET_UNSUITABLE,
                        copy().replicate(Replica.of(MEMOS).keepHistory()).alterCreatedTables()))
                .contains("Replica.into");
        assertCopied("memo");

        CdcSync.Builder soft = copy().replicate(Replica.of(MEMOS).softDelete().metadataColumns())
                .alterCreatedTables();
        settle(soft);
        commit("DELETE FROM memo");
        run(soft);

        assertThat(target.query(
                        "SELECT * FROM \"memo\" WHERE \"cdc_deleted_at\" IS NOT NULL AND \"cdc_lsn\" IS NOT NULL"))
                .hasSize(1);
    }

    @Test
    void aHistoryKeepsItsVersionsWhenItIsWidened() {
        assumeColumnsCanBeWidened();
        CdcSync.Builder history =
                copy().replicate(Replica.of(MEMOS).keepHistory()).alterCreatedTables();
        settle(history);
        widen("body nvarchar(20)");
        commit("UPDATE memo SET body = N'longer than four'");
        run(history);

        assertThat(target.column("SELECT \"body\" FROM \"memo\" ORDER BY \"cdc_valid_from\""))
                .containsExactly("a", "longer than four");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTableOfTheUsersIsNeverAltered(boolean inPlaceOfACreatedOne) {
        if (inPlaceOfACreatedOne) {
            settle(copy(MEMOS));
            target.execute("DROP TABLE \"memo\"");
        }
        target.execute("CREATE TABLE \"memo\" (\"id\" int PRIMARY KEY)");

        assertThat(refusal(Code.TARGET_UNSUITABLE, copy(MEMOS).alterCreatedTables()))
                .contains("no column body");
    }
}
