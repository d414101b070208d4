package io.typedcdc.contract.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import io.typedcdc.Difference;
import io.typedcdc.DriftCheck;
import io.typedcdc.Replica;
import io.typedcdc.contract.apply.TargetKind;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ChangeLogTest extends ModeCase {
    private static final Replica<Part, PartCdc.Key> LOG = PARTS.changeLog();
    private static final String IN_ORDER =
            " ORDER BY [cdc_load], [cdc_lsn], [cdc_command_id], [cdc_sequence], [cdc_operation]";
    private static final String ENTRIES = "SELECT [cdc_load], [cdc_operation], [id], [qty] FROM [part]" + IN_ORDER;

    @CdcEntity(table = "ping")
    record Ping(
            Integer gate,
            @CdcColumn(sqlType = "nvarchar(max)") String note) {}

    @Test
    void everyChangeIsAnEntryInItsOrder() {
        installParts();
        try (CdcSync sync = syncOf(LOG)) {
            loadAndSettle(sync);
            commit(
                    "UPDATE part SET qty = 11 WHERE id = 1; UPDATE part SET qty = 12 WHERE id = 1; INSERT INTO part (id) VALUES (3)");
            LocalDateTime deleted = commitAlone("DELETE FROM part WHERE id = 2");
            catchUp(sync);

            assertThat(lines(ENTRIES))
                    .containsExactly(
                            "1 load 1 10",
                            "1 load 2 20",
                            "1 update 1 11",
                            "1 update 1 12",
                            "1 insert 3 null",
                            "1 delete 2 20");
            assertThat(column("SELECT [cdc_commit_time] FROM [part] WHERE [cdc_operation] = 'delete'"))
                    .containsExactly(deleted);
            assertThat(sync.verify()).isEmpty();
            assertThat(DriftCheck.run(source.dataSource(), target.dataSource(), List.of(LOG))
                            .findings())
                    .isEmpty();

            execute("DELETE FROM [part] WHERE [cdc_operation] = 'delete' OR [qty] = 12");
            assertThat(sync.verify())
                    .extracting(Difference::kind)
                    .containsExactlyInAnyOrder(Difference.Kind.DIFFERENT, Difference.Kind.EXTRA);
        }
    }

    @Test
    void manyChangesAtOnceAndALoadInChunksAreAllThere() {
        installParts();
        commit("INSERT INTO part (id, qty) SELECT 10 + n, 0 FROM " + many());
        source.mark();
        try (CdcSync sync =
                sync().replicate(LOG).createMissingTables().windowSize(250).build()) {
            loadAndSettle(sync);
            commit("UPDATE part SET qty = 1; DELETE FROM part");
            catchUp(sync);

            assertThat(
                            lines(
                                    "SELECT [cdc_load], [cdc_operation], COUNT(*) FROM [part] GROUP BY [cdc_load], [cdc_operation] ORDER BY 2"))
                    .containsExactly("1 delete 514", "1 load 514", "1 update 514");
        }
    }

    @Test
    void aReloadIsAppendedUnderTheNextNumberAndSkipsNoChange() {
        installParts();
        try (CdcSync sync = syncOf(LOG)) {
            loadAndSettle(sync);
            commit("DELETE FROM part WHERE id = 2");
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);
            commit("DELETE FROM part; INSERT INTO part (id, qty) VALUES (3, 30)");
            source.purgeThrough("dbo_part");
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);

            assertThat(lines(ENTRIES))
                    .containsExactly("1 load 1 10", "1 load 2 20", "2 load 1 10", "2 delete 2 20", "3 load 3 30");
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void aReloadThatBeginsWithNoRowStillTakesTheNextNumber() {
        installParts();
        try (CdcSync sync = syncOf(LOG)) {
            loadAndSettle(sync);
            commit("DELETE FROM part");
            source.purgeThrough("dbo_part");
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);
            assertThat(sync.verify()).isEmpty();
            commit("INSERT INTO part (id) VALUES (3)");
            catchUp(sync);

            assertThat(lines(ENTRIES))
                    .containsExactly("1 load 1 10", "1 load 2 20", "2 reset null null", "2 insert 3 null");
        }
    }

    @Test
    void aTableThatTakesTheLogsPlaceGetsTheUnreadChanges() {
        assumeTarget(TargetKind.POSTGRES);
        installParts();
        try (CdcSync sync = syncOf(LOG)) {
            loadAndSettle(sync);
            commit("DELETE FROM part WHERE id = 2");
            target.execute("ALTER TABLE part RENAME TO archive; CREATE TABLE part (LIKE archive INCLUDING ALL)");
            catchUp(sync);

            assertThat(lines(ENTRIES)).containsExactly("1 load 1 10", "1 delete 2 20");
        }
    }

    @Test
    void aFilterDecidesWhatAChangeIsAndHidesTheOtherRows() {
        installParts();
        try (CdcSync sync = syncOf(LOG.where(part -> part.qty() < 15))) {
            loadAndSettle(sync);
            commit("UPDATE part SET qty = qty + 1");
            commit("UPDATE part SET qty = 33 - qty");
            commit("DELETE FROM part");
            catchUp(sync);

            assertThat(lines(ENTRIES))
                    .containsExactly("1 load 1 10", "1 update 1 11", "1 delete 1 11", "1 insert 2 12", "1 delete 2 12");
        }
    }

    @Test
    void aTableWithoutAKeyIsLoadedAndItsUpdatesNameTheOldRow() {
        install(
                "CREATE TABLE ping (gate int, note nvarchar(max)); INSERT INTO ping VALUES (1, 'a'), (1, 'a')",
                ChangeLogTest_PingCdc.TABLE);
        try (CdcSync sync = syncOf(Replica.of(ChangeLogTest_PingCdc.TABLE).changeLog())) {
            loadAndSettle(sync);
            commit("INSERT INTO ping VALUES (2, 'b')");
            commit("UPDATE ping SET gate = 3 WHERE gate = 2");
            catchUp(sync);

            assertThat(lines("SELECT [cdc_operation], [gate], [note] FROM [ping]" + IN_ORDER))
                    .containsExactly("load 1 a", "load 1 a", "insert 2 b", "delete 2 b", "insert 3 b");
        }
        assertThatThrownBy(() -> syncOf(Replica.of(ChangeLogTest_PingCdc.TABLE).keepHistory()))
                .hasMessageContaining("changeLog()");
    }

    @Test
    void aLinkToAnotherReplicaIsRefusedUntilItIsDropped() {
        installParts();
        Supplier<CdcSync> both = () -> sync().replicate(PARTS)
                .replicate(LOG.into("part_log"))
                .createMissingTables()
                .build();
        try (CdcSync sync = both.get()) {
            loadAndSettle(sync);
        }
        execute(
                "ALTER TABLE [part_log] ADD CONSTRAINT [link] FOREIGN KEY ([id]) REFERENCES [part] ([id]) ON DELETE CASCADE");
        commit("DELETE FROM part");
        try (CdcSync sync = both.get()) {
            assertStops(sync, Code.TARGET_UNSUITABLE).contains("link", "drop it");
            execute("ALTER TABLE [part_log] DROP CONSTRAINT [link]");
            catchUp(sync);
            assertThat(column("SELECT [id] FROM [part_log]")).hasSize(4);
        }
    }
}
