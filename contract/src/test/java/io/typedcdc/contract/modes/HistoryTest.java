package io.typedcdc.contract.modes;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcCapture;
import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcWrappers;
import io.typedcdc.DriftCheck;
import io.typedcdc.Replica;
import io.typedcdc.contract.apply.TargetKind;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest extends ModeCase {
    private static final Replica<Part, PartCdc.Key> HISTORY = PARTS.keepHistory();
    private static final String VERSIONS =
            "SELECT [id], [name], [qty], CASE WHEN [cdc_valid_to] IS NULL THEN 'now' ELSE 'past' END FROM [part] ORDER BY [id], [cdc_valid_from]";

    @CdcEntity(table = "part")
    @CdcCapture(instance = "part_v2")
    @CdcWrappers(allChanges = "wider_all", netChanges = "wider_net")
    record WiderPart(
            @CdcKey int id,
            @CdcColumn(sqlType = "nvarchar(40)") String name,
            Integer qty,
            Integer extra) {}

    @CdcEntity(table = "essay")
    record Essay(
            @CdcKey int id,
            @CdcColumn(sqlType = "nvarchar(max)") String body) {}

    @Test
    void aVersionLastsFromItsCommitUntilTheNext() {
        installParts();
        try (CdcSync sync = syncOf(HISTORY)) {
            loadAndSettle(sync);
            LocalDateTime first = commitAlone("UPDATE part SET qty = 11 WHERE id = 1");
            LocalDateTime second = commitAlone("UPDATE part SET qty = 12 WHERE id = 1");
            catchUp(sync);
            LocalDateTime deleted = commitAlone("DELETE FROM part WHERE id = 1");
            LocalDateTime back = commitAlone("INSERT INTO part (id, name, qty) VALUES (1, 'bolt', 12)");
            catchUp(sync);

            assertThat(
                            lines(
                                    "SELECT [qty], [cdc_valid_from], [cdc_valid_to] FROM [part] WHERE [id] = 1 AND [qty] > 10 ORDER BY 2"))
                    .containsExactly(
                            "11 " + first + " " + second, "12 " + second + " " + deleted, "12 " + back + " null");
            assertThat(column("SELECT [cdc_valid_to] FROM [part] WHERE [qty] = 10"))
                    .containsExactly(first);
            assertThat(sync.verify()).isEmpty();
            assertThat(DriftCheck.run(source.dataSource(), target.dataSource(), List.of(HISTORY))
                            .findings())
                    .isEmpty();
        }
    }

    @Test
    void aCommitGivesOneVersionAndOnlyIfAMappedColumnDiffers() {
        installParts();
        try (CdcSync sync = syncOf(HISTORY)) {
            loadAndSettle(sync);
            commit("UPDATE part SET unmapped = 1");
            commit("UPDATE part SET qty = 0 WHERE id = 2; UPDATE part SET qty = 20 WHERE id = 2");
            commit("INSERT INTO part (id) VALUES (3); DELETE FROM part WHERE id = 3");
            commit("UPDATE part SET qty = 11 WHERE id = 1; UPDATE part SET name = 'BOLT' WHERE id = 1");
            commit("UPDATE part SET name = 'Bolt' WHERE id = 1");
            catchUp(sync);

            assertThat(lines(VERSIONS))
                    .containsExactly("1 bolt 10 past", "1 BOLT 11 past", "1 Bolt 11 now", "2 nut 20 now");
            assertNoPeriodsOverlap("part", "id");
        }
    }

    @Test
    void manyRowsAtOnceGetTheirVersions() {
        installParts();
        try (CdcSync sync = syncOf(HISTORY)) {
            loadAndSettle(sync);
            commit("INSERT INTO part (id, qty) SELECT 10 + n, 0 FROM " + many() + " UNION ALL SELECT 1000, 0");
            catchUp(sync);
            commit("UPDATE part SET qty = 1 WHERE id > 10");
            commit("UPDATE part SET qty = 2 WHERE id > 10");
            catchUp(sync);
            commit("DELETE FROM part WHERE id > 10");
            catchUp(sync);

            assertThat(
                            lines(
                                    "SELECT [qty], COUNT(*), COUNT([cdc_valid_to]) FROM [part] WHERE [id] > 10 GROUP BY [qty] ORDER BY 1"))
                    .containsExactly("0 513 513", "1 513 513", "2 513 513");
            assertNoPeriodsOverlap("part", "id");
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void periodsDoNotOverlapIfTheClockIsBehindTheNewestVersion() {
        installParts();
        try (CdcSync sync = syncOf(HISTORY)) {
            loadAndSettle(sync);
            execute("UPDATE [part] SET [cdc_valid_from] = '2999-01-01 00:00:00'");
            commit("UPDATE part SET qty = 11 WHERE id = 1");
            commit("DELETE FROM part WHERE id = 2");
            catchUp(sync);
            commit("INSERT INTO part (id, qty) VALUES (2, 21)");
            catchUp(sync);

            assertThat(lines(VERSIONS))
                    .containsExactly("1 bolt 10 past", "1 bolt 11 now", "2 nut 20 past", "2 null 21 now");
            assertNoPeriodsOverlap("part", "id");
        }
    }

    @Test
    void aReloadKeepsTheUnreadChangesAndAddsNothingForEqualRows() {
        installParts();
        try (CdcSync sync = syncOf(HISTORY)) {
            loadAndSettle(sync);
            LocalDateTime first = commitAlone("UPDATE part SET qty = 11 WHERE id = 1");
            commit("UPDATE part SET qty = 12 WHERE id = 1");
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);

            assertThat(lines(VERSIONS))
                    .containsExactly("1 bolt 10 past", "1 bolt 11 past", "1 bolt 12 now", "2 nut 20 now");
            assertThat(column("SELECT [cdc_valid_from] FROM [part] WHERE [qty] = 11"))
                    .containsExactly(first);
        }
    }

    @Test
    void aReloadAfterAGapAddsWhatDiffersAndClosesWhatHasGone() {
        installParts();
        try (CdcSync sync = syncOf(HISTORY)) {
            commit("INSERT INTO part (id, qty) SELECT 10 + n, 0 FROM " + many());
            loadAndSettle(sync);
            commit(
                    "UPDATE part SET qty = 11 WHERE id = 1; DELETE FROM part WHERE id = 2; INSERT INTO part (id) VALUES (3)");
            source.purgeThrough("dbo_part");
            assertStops(sync, Code.GAP).contains("reload");
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);

            assertThat(lines(VERSIONS))
                    .hasSize(4 + MANY)
                    .startsWith("1 bolt 10 past", "1 bolt 11 now", "2 nut 20 past", "3 null null now");
            assertNoPeriodsOverlap("part", "id");
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void aNewRevisionDoesNotPassOverAGap() {
        installParts();
        try (CdcSync sync = syncOf(HISTORY)) {
            loadAndSettle(sync);
        }
        commit("UPDATE part SET qty = 11 WHERE id = 1");
        source.purgeThrough("dbo_part");
        try (CdcSync sync = syncOf(HISTORY.revision(1))) {
            assertStops(sync, Code.GAP);
        }
    }

    @Test
    void aColumnThatIsAddedLeavesTheHistoryAsItIs() {
        installParts();
        try (CdcSync sync = syncOf(HISTORY)) {
            loadAndSettle(sync);
            source.execute("ALTER TABLE part ADD extra int");
            commit("UPDATE part SET qty = 11, extra = 7 WHERE id = 1");
            catchUp(sync);
        }
        CdcSetup.install(source.dataSource(), HistoryTest_WiderPartCdc.TABLE);
        source.mark();
        try (CdcSync sync = sync().replicate(
                        Replica.of(HistoryTest_WiderPartCdc.TABLE).keepHistory())
                .alterCreatedTables()
                .build()) {
            loadAndSettle(sync);

            assertThat(lines("SELECT [id], [qty], [extra] FROM [part] ORDER BY [id], [cdc_valid_from]"))
                    .containsExactly("1 10 null", "1 11 null", "1 11 7", "2 20 null");
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void changesFromBeforeAColumnWasCapturedDoNotGetItsLaterValue() {
        installParts();
        try (CdcSync sync = syncOf(HISTORY)) {
            loadAndSettle(sync);
        }
        source.execute("ALTER TABLE part ADD extra int");
        commit("UPDATE part SET qty = 11, extra = 5");
        source.awaitCapture();
        CdcSetup.install(source.dataSource(), HistoryTest_WiderPartCdc.TABLE);
        source.mark();
        commit("UPDATE part SET extra = 9 WHERE id = 1");
        try (CdcSync sync = sync().replicate(
                        Replica.of(HistoryTest_WiderPartCdc.TABLE).keepHistory())
                .alterCreatedTables()
                .build()) {
            loadAndSettle(sync);

            assertThat(lines("SELECT [id], [qty], [extra] FROM [part] ORDER BY [id], [cdc_valid_from]"))
                    .containsExactly("1 10 null", "1 11 null", "1 11 9", "2 20 null", "2 11 null", "2 11 5");
        }
    }

    @Test
    void periodsThatTheTableCannotHoldAreRefusedUntilItIsAltered() {
        assumeTarget(TargetKind.POSTGRES);
        installParts();
        target.execute(
                "CREATE TABLE part (id int, name text, qty int, cdc_valid_from timestamp(3), cdc_valid_to timestamp NOT NULL, cdc_lsn bytea, PRIMARY KEY (id, cdc_valid_from))");
        try (CdcSync sync = syncOf(HISTORY.truncateTimes())) {
            assertStops(sync, Code.TARGET_UNSUITABLE)
                    .contains("cdc_valid_from cannot hold the", "cdc_valid_to cannot hold null");
            followRemedy(HISTORY);
            followRemedy(HISTORY);
            catchUp(sync);
            assertThat(lines(VERSIONS)).hasSize(2);
        }
    }

    @Test
    void aReloadTakesNoRespelledValueForAChangeAndLetsRowsSwapUniqueOnes() {
        assumeTarget(TargetKind.POSTGRES);
        installParts();
        commit("DELETE FROM part; INSERT INTO part (id, name, qty) SELECT n, '{\"b\":1,\"a\":2}', n FROM " + many());
        target.execute(
                "CREATE TABLE part (id int, name jsonb, qty int, cdc_valid_from timestamp, cdc_valid_to timestamp, cdc_lsn bytea, PRIMARY KEY (id, cdc_valid_from));"
                        + " CREATE UNIQUE INDEX ON part (qty) WHERE cdc_valid_to IS NULL");
        source.mark();
        try (CdcSync sync = syncOf(HISTORY)) {
            loadAndSettle(sync);
            commit("UPDATE part SET qty = " + (MANY + 1) + " - qty WHERE id IN (1, " + MANY + ")");
            source.purgeThrough("dbo_part");
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);

            assertThat(column("SELECT id FROM part")).hasSize(MANY + 2);
            assertThat(sync.verify()).isEmpty();
            assertNoPeriodsOverlap("part", "id");
        }
    }

    @Test
    void aReloadRepairsWhatVerifyFinds() {
        installParts();
        try (CdcSync sync = syncOf(HISTORY)) {
            loadAndSettle(sync);
            execute("UPDATE [part] SET [name] = 'BOLT' WHERE [id] = 1");
            assertThat(sync.verify()).hasSize(1);
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);

            assertThat(sync.verify()).isEmpty();
            assertThat(lines(VERSIONS)).containsExactly("1 BOLT 10 past", "1 bolt 10 now", "2 nut 20 now");
        }
    }

    @Test
    void aKeyInAnotherSpellingClosesTheOldOne() {
        install(Voucher.DDL + "; INSERT INTO voucher VALUES ('a', 1)", VoucherCdc.TABLE);
        try (CdcSync sync = syncOf(Replica.of(VoucherCdc.TABLE).keepHistory())) {
            loadAndSettle(sync);
            commit("UPDATE voucher SET code = 'A', qty = 2");
            commit("INSERT INTO voucher VALUES ('b', 3)");
            commit("DELETE FROM voucher WHERE qty = 3");
            commit("INSERT INTO voucher VALUES ('B', 4)");
            catchUp(sync);
            commit("UPDATE voucher SET code = 'b', qty = 5 WHERE qty = 4");
            catchUp(sync);

            assertThat(
                            lines(
                                    "SELECT [code], [qty], CASE WHEN [cdc_valid_to] IS NULL THEN 'now' ELSE 'past' END FROM [voucher] ORDER BY 2"))
                    .containsExactly("a 1 past", "A 2 now", "b 3 past", "B 4 past", "b 5 now");
            assertNoPeriodsOverlap("voucher", "code");
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void aCommitThatMemoryDoesNotHoldStillGivesOneVersion() {
        install(
                "CREATE TABLE essay (id int PRIMARY KEY, body nvarchar(max)); INSERT INTO essay VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')",
                HistoryTest_EssayCdc.TABLE);
        try (CdcSync sync = syncOf(Replica.of(HistoryTest_EssayCdc.TABLE).keepHistory())) {
            loadAndSettle(sync);
            String large = "REPLICATE(CAST('x' AS nvarchar(max)), 1500000)";
            commit(
                    "UPDATE essay SET body = 'early' WHERE id < 4; DELETE FROM essay WHERE id = 4; INSERT INTO essay VALUES (5, 'e');"
                            + " INSERT INTO essay VALUES (11, " + large + "), (12, " + large + "), (13, " + large
                            + "), (14, " + large + ");"
                            + " UPDATE essay SET body = 'late' WHERE id = 1; UPDATE essay SET body = 'b' WHERE id = 2;"
                            + " DELETE FROM essay WHERE id IN (3, 5); INSERT INTO essay VALUES (4, 'd')");
            catchUp(sync);

            assertThat(
                            lines(
                                    "SELECT [id], [body], CASE WHEN [cdc_valid_to] IS NULL THEN 'now' ELSE 'past' END FROM [essay] WHERE [id] < 10 ORDER BY [id], [cdc_valid_from]"))
                    .containsExactly("1 a past", "1 late now", "2 b now", "3 c past", "4 d now");
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void aDimensionCanHaveASurrogateKeyThatFactsReferTo() {
        assumeTarget(TargetKind.POSTGRES);
        installParts();
        target.execute("""
                CREATE TABLE part (sk int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, id int NOT NULL, name text, qty int,
                    cdc_valid_from timestamp NOT NULL, cdc_valid_to timestamp, cdc_lsn bytea, UNIQUE (id, cdc_valid_from));
                CREATE UNIQUE INDEX ON part (id) WHERE cdc_valid_to IS NULL;
                CREATE TABLE sale (sk int REFERENCES part)""");
        try (CdcSync sync = syncOf(HISTORY)) {
            loadAndSettle(sync);
            target.execute("INSERT INTO sale SELECT sk FROM part");
            commit("UPDATE part SET qty = qty + 1");
            commit("UPDATE part SET qty = qty + 1");
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);

            assertThat(target.column("SELECT qty FROM part JOIN sale USING (sk) ORDER BY 1"))
                    .containsExactly(10L, 20L);
            assertThat(lines(VERSIONS)).hasSize(6);
        }
    }

    @Test
    void aMirrorsTableIsRefusedAndLeftAsItIs() {
        installParts();
        try (CdcSync sync = syncOf(PARTS)) {
            loadAndSettle(sync);
        }
        try (CdcSync sync = syncOf(HISTORY)) {
            assertStops(sync, Code.TARGET_UNSUITABLE).contains("cdc_valid_from", "replica.into");
        }
        try (CdcSync sync = syncOf(HISTORY.into("dim_part"))) {
            catchUp(sync);
            assertThat(column("SELECT [qty] FROM [dim_part] UNION ALL SELECT [qty] FROM [part]"))
                    .hasSize(4);
        }
    }

    private void assertNoPeriodsOverlap(String table, String key) {
        assertThat(
                        query(
                                "SELECT a.[" + key + "] FROM [" + table + "] a JOIN [" + table + "] b ON a.[" + key
                                        + "] = b.[" + key
                                        + "] AND a.[cdc_valid_from] < b.[cdc_valid_from] WHERE a.[cdc_valid_to] IS NULL OR a.[cdc_valid_to] > b.[cdc_valid_from]"))
                .isEmpty();
        assertThat(query("SELECT 1 FROM [" + table + "] WHERE [cdc_valid_to] <= [cdc_valid_from]"))
                .isEmpty();
    }
}
