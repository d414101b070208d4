package io.typedcdc.contract.modes;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSync;
import io.typedcdc.Replica;
import io.typedcdc.contract.apply.TargetKind;
import java.time.LocalDateTime;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SoftDeleteTest extends ModeCase {
    private static final Replica<Part, PartCdc.Key> SOFT = PARTS.softDelete();
    private static final String ROWS =
            "SELECT [id], [qty], CASE WHEN [cdc_deleted_at] IS NULL THEN 'live' ELSE 'gone' END FROM [part] ORDER BY 1";

    @CdcEntity(table = "piece")
    record Piece(@CdcKey int id, Integer part) {}

    @Test
    void aDeletedRowStaysWithItsLastValuesAndComesBack() {
        installParts();
        try (CdcSync sync = syncOf(SOFT)) {
            loadAndSettle(sync);
            commit("UPDATE part SET qty = 11 WHERE id = 1; INSERT INTO part (id, qty) VALUES (3, 30)");
            LocalDateTime deleted = commitAlone("DELETE FROM part");
            catchUp(sync);

            assertThat(lines(ROWS)).containsExactly("1 11 gone", "2 20 gone", "3 30 gone");
            assertThat(column("SELECT DISTINCT [cdc_deleted_at] FROM [part]")).containsExactly(deleted);
            assertThat(sync.verify()).isEmpty();

            commit("INSERT INTO part (id, qty) VALUES (2, 21)");
            catchUp(sync);
            assertThat(lines(ROWS)).containsExactly("1 11 gone", "2 21 live", "3 30 gone");
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void manyRowsGoAndComeBackAtOnce() {
        installParts();
        try (CdcSync sync = syncOf(SOFT.metadataColumns())) {
            commit("INSERT INTO part (id, qty) SELECT 10 + n, 0 FROM " + many());
            loadAndSettle(sync);
            LocalDateTime deleted = commitAlone("DELETE FROM part WHERE id > 10");
            catchUp(sync);
            assertThat(
                            lines(
                                    "SELECT COUNT(*), MIN([cdc_deleted_at]), MIN([cdc_commit_time]) FROM [part] WHERE [id] > 10 AND [cdc_deleted_at] IS NOT NULL"))
                    .containsExactly(MANY + " " + deleted + " " + deleted);

            commit("INSERT INTO part (id, qty) SELECT 10 + n, 1 FROM " + many());
            catchUp(sync);
            assertThat(lines(ROWS)).hasSize(MANY + 2).allMatch(row -> row.endsWith("live"));
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void aReloadMarksWhatHasGoneAndKeepsEarlierMarks() {
        installParts();
        try (CdcSync sync = syncOf(SOFT.metadataColumns())) {
            loadAndSettle(sync);
            LocalDateTime deleted = commitAlone("DELETE FROM part WHERE id = 1");
            catchUp(sync);
            commit("DELETE FROM part WHERE id = 2; INSERT INTO part (id, qty) VALUES (3, 30)");
            source.purgeThrough("dbo_part");
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);

            assertThat(lines(ROWS)).containsExactly("1 10 gone", "2 20 gone", "3 30 live");
            assertThat(column("SELECT [cdc_deleted_at] FROM [part] WHERE [id] = 1"))
                    .containsExactly(deleted);
        }
    }

    @Test
    void aReloadKeepsTheDeletesThatWereUnread() {
        installParts();
        try (CdcSync sync = syncOf(SOFT)) {
            loadAndSettle(sync);
            commit("INSERT INTO part (id, qty) VALUES (3, 30)");
            LocalDateTime deleted = commitAlone("DELETE FROM part WHERE id > 1");
            source.mark();
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);

            assertThat(lines(ROWS)).containsExactly("1 10 live", "2 20 gone", "3 30 gone");
            assertThat(column("SELECT DISTINCT [cdc_deleted_at] FROM [part] WHERE [id] > 1"))
                    .containsExactly(deleted);
        }
    }

    @Test
    void aRowThatStopsPassingTheFilterIsMarkedOnce() {
        installParts();
        try (CdcSync sync = syncOf(SOFT.where(part -> part.qty() < 100))) {
            loadAndSettle(sync);
            LocalDateTime left = commitAlone("UPDATE part SET qty = 100 WHERE id = 1");
            commitAlone("UPDATE part SET qty = 101 WHERE id = 1");
            catchUp(sync);
            commitAlone("UPDATE part SET qty = 102 WHERE id = 1");
            catchUp(sync);

            assertThat(lines("SELECT [qty], [cdc_deleted_at] FROM [part] WHERE [id] = 1"))
                    .containsExactly("10 " + left);
        }
    }

    @Test
    void aKeyThatComesBackInAnotherSpellingIsLive() {
        install(Voucher.DDL + "; INSERT INTO voucher VALUES ('a', 1), ('b', 1)", VoucherCdc.TABLE);
        try (CdcSync sync = syncOf(Replica.of(VoucherCdc.TABLE).softDelete())) {
            loadAndSettle(sync);
            commit("UPDATE voucher SET qty = 2 WHERE code = 'a'; INSERT INTO voucher VALUES ('c', 1)");
            commit("DELETE FROM voucher");
            commit("INSERT INTO voucher VALUES ('A', 3), ('B', 3), ('C', 3)");
            catchUp(sync);

            assertThat(lines("SELECT [code], [qty] FROM [voucher] WHERE [cdc_deleted_at] IS NULL ORDER BY 1"))
                    .containsExactly("A 3", "B 3", "C 3");
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void tablesThatReferToEachOtherKeepTheirRows() {
        installParts();
        install(
                "CREATE TABLE piece (id int PRIMARY KEY, part int); INSERT INTO piece VALUES (1, 1)",
                SoftDeleteTest_PieceCdc.TABLE);
        Supplier<CdcSync> both =
                () -> sync().replicate(Replica.of(SoftDeleteTest_PieceCdc.TABLE).softDelete())
                        .replicate(SOFT)
                        .createMissingTables()
                        .build();
        try (CdcSync sync = both.get()) {
            loadAndSettle(sync);
        }
        execute("ALTER TABLE [piece] ADD FOREIGN KEY ([part]) REFERENCES [part] ([id]) ON DELETE CASCADE");
        try (CdcSync sync = both.get()) {
            commit(
                    "INSERT INTO piece VALUES (2, 3); INSERT INTO part (id, qty) VALUES (3, 30); DELETE FROM piece WHERE id = 2");
            commit("DELETE FROM part WHERE id <> 2; DELETE FROM piece");
            catchUp(sync);
            commit("INSERT INTO piece VALUES (3, 2)");
            commit("DELETE FROM piece; DELETE FROM part");
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);

            assertThat(lines(ROWS)).containsExactly("1 10 gone", "2 20 gone", "3 30 gone");
            assertThat(lines("SELECT [id], [part] FROM [piece] WHERE [cdc_deleted_at] IS NOT NULL ORDER BY 1"))
                    .containsExactly("1 1", "2 3", "3 2");
        }
    }

    @Test
    void aDeletedRowFreesItsValueInAnIndexOfLiveRows() {
        assumeTarget(TargetKind.POSTGRES);
        installParts();
        target.execute("CREATE TABLE part (id int PRIMARY KEY, name text, qty int, cdc_deleted_at timestamp);"
                + " CREATE UNIQUE INDEX ON part (name) WHERE cdc_deleted_at IS NULL");
        try (CdcSync sync = syncOf(SOFT)) {
            loadAndSettle(sync);
            commit("UPDATE part SET qty = 21 WHERE id = 2");
            commit(
                    "INSERT INTO part (id, name, qty) VALUES (3, 'bolt', 30), (4, 'nut', 40); DELETE FROM part WHERE id < 3");
            catchUp(sync);

            assertThat(lines(ROWS)).containsExactly("1 10 gone", "2 21 gone", "3 30 live", "4 40 live");
        }
    }

    @Test
    void aProgramWithoutTheModeRemovesDeletedRowsOnlyOnRequest() {
        installParts();
        try (CdcSync sync = syncOf(SOFT)) {
            loadAndSettle(sync);
            commit("DELETE FROM part WHERE id = 1");
            catchUp(sync);
        }
        try (CdcSync sync = syncOf(PARTS)) {
            assertStops(sync, Code.TARGET_UNSUITABLE).contains("another mode", "reload()");
            assertThat(lines(ROWS)).containsExactly("1 10 gone", "2 20 live");
            sync.reload(PartCdc.TABLE);
            catchUp(sync);
            assertThat(lines(ROWS)).containsExactly("2 20 live");
        }
    }

    @Test
    void aMirrorBecomesOneWithTheColumnThatTheCheckAsksFor() {
        installParts();
        try (CdcSync sync = syncOf(PARTS)) {
            loadAndSettle(sync);
        }
        commit("DELETE FROM part WHERE id = 1");
        followRemedy(SOFT);
        try (CdcSync sync = syncOf(SOFT)) {
            loadAndSettle(sync);
            assertThat(lines(ROWS)).containsExactly("1 10 gone", "2 20 live");
        }
    }
}
