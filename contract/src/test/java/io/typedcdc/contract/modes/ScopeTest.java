package io.typedcdc.contract.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.Replica;
import io.typedcdc.contract.engine.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScopeTest extends ModeCase {
    private static final String OTHER = "o'brien";

    private CdcSync tenant(String name, TestDatabase from, Replica<?, ?> replica) {
        return CdcSync.builder(name)
                .source(from.dataSource())
                .target(target.dataSource())
                .replicate(replica)
                .createMissingTables()
                .build();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mirror", "soft", "history", "log"})
    void loadsDeletesReloadsAndVerifyStayWithinTheScope(String mode) {
        Replica<?, ?> replica =
                switch (mode) {
                    case "soft" -> PARTS.softDelete();
                    case "history" -> PARTS.keepHistory();
                    case "log" -> PARTS.changeLog();
                    default -> PARTS;
                };
        installParts();
        try (TestDatabase second = TestDatabase.create();
                CdcSync sync = syncOf(replica.scope("tenant", "acme"));
                CdcSync other = tenant("other", second, replica.scope("tenant", OTHER))) {
            second.execute(Part.DDL + "; INSERT INTO part (id, qty) SELECT n, 0 FROM " + many());
            CdcSetup.install(second.dataSource(), PartCdc.TABLE);
            second.awaitCapture();
            other.runOnce();
            String othersRows = "SELECT * FROM [part] WHERE [tenant] <> 'acme' ORDER BY [id]";
            List<String> before = lines(othersRows);

            loadAndSettle(sync);
            commit("DELETE FROM part WHERE id = 1; INSERT INTO part (id, qty) SELECT 2 + n, 1 FROM " + many());
            catchUp(sync);
            commit("DELETE FROM part WHERE id > 100");
            catchUp(sync);
            commit("DELETE FROM part WHERE id > 50");
            source.purgeThrough("dbo_part");
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);

            assertThat(lines(othersRows)).hasSize(MANY).isEqualTo(before);
            assertThat(sync.verify()).isEmpty();
            assertThat(other.verify()).isEmpty();
            execute("UPDATE [part] SET [qty] = 9 WHERE [id] = 5 AND [tenant] = 'acme'");
            assertThat(sync.verify()).hasSize(1);
            assertThat(other.verify()).isEmpty();
        }
    }

    @Test
    void aScopeHasOneOwnerWhoAloneCanGiveItUp() {
        installParts();
        try (CdcSync one = syncOf(PARTS.scope("tenant", "acme"));
                CdcSync other = tenant("other", source, PARTS.scope("tenant", "beta"));
                CdcSync rival = tenant("rival", source, PARTS.scope("tenant", "ACME"));
                CdcSync whole = tenant("whole", source, PARTS)) {
            catchUp(one);
            catchUp(other);
            assertThatThrownBy(rival::runOnce)
                    .hasMessageContaining("Scope acme")
                    .hasMessageContaining("sync copy");
            assertThatThrownBy(whole::runOnce).hasMessageContaining("belongs to");

            CdcSync.forget(target.dataSource(), "other", "replica " + tableName());
            assertThatThrownBy(rival::runOnce).hasMessageContaining("Scope acme");
        }
    }

    private String tableName() {
        return lines("SELECT [table_schema], [table_name] FROM [typed_cdc_owners]")
                .get(0)
                .replace(' ', '.');
    }

    @Test
    void anotherValueDoesNotReplaceRowsThatItFinds() {
        installParts();
        try (CdcSync sync = syncOf(PARTS.scope("tenant", 1))) {
            loadAndSettle(sync);
        }
        execute("INSERT INTO [part] ([tenant], [id]) VALUES (2, 7)");
        try (CdcSync sync = syncOf(PARTS.scope("tenant", 2))) {
            assertStops(sync, Code.TARGET_UNSUITABLE).contains("has rows");
            sync.reload(PartCdc.TABLE);
            loadAndSettle(sync);
            assertThat(lines("SELECT [tenant], [id] FROM [part] ORDER BY 1, 2"))
                    .containsExactly("1 1", "1 2", "2 1", "2 2");
        }
    }

    @Test
    void aUsersOwnColumnNeedOnlyHoldTheValue() {
        installParts();
        execute("CREATE TABLE [part] ([tenant] smallint, [id] int, [qty] int, PRIMARY KEY ([tenant], [id]))");
        Replica<?, ?> narrow = PARTS.leaveOut(PartCdc.Columns.NAME);
        try (CdcSync sync = syncOf(narrow.scope("tenant", 70_000))) {
            assertStops(sync, Code.TARGET_UNSUITABLE).contains("70000", "out of range");
        }
        try (CdcSync sync = syncOf(narrow.scope("tenant", 7))) {
            catchUp(sync);
            assertThat(lines("SELECT * FROM [part] ORDER BY 2")).containsExactly("7 1 10", "7 2 20");
        }
    }
}
