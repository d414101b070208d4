package io.typedcdc.contract.apply;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSync;
import io.typedcdc.RejectedChange;
import io.typedcdc.Replica;
import io.typedcdc.contract.engine.Capability;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** With {@code setAsideRejected()} a replica goes on without the rows that it does not take. */
class SetAsideTest extends BadRowCase {
    @CdcEntity(table = "spelled")
    record Tag(@CdcKey @CdcColumn(sqlType = "varchar(8)") String code, int n) {}

    private CdcSync items() {
        return sync(ITEM).setAsideRejected().build();
    }

    @ParameterizedTest
    @EnumSource
    void theRestOfABulkWriteGoesOnAndALaterChangeSettlesTheEntry(Flaw flaw) {
        installItems("");
        try (CdcSync sync = items()) {
            loadAndSettle(sync);
            commit("UPDATE item SET name = N'b'; UPDATE item SET " + flaw.set + " WHERE id IN (7, 300, 301)");
            catchUp(sync);

            assertThat(target.column("SELECT id FROM item WHERE name <> 'b' OR qty <> id ORDER BY id"))
                    .isEqualTo(row(7, 300, 301));
            assertThat(item(7)).isEqualTo(row("a", 7));
            assertThat(rejectedKeys()).containsExactlyInAnyOrder("7", "300", "301");
            assertThat(sync.status().rejected()).isEqualTo(3);
            RejectedChange entry = rejected().list().get(rejectedKeys().indexOf("7"));
            assertThat(entry.table()).isEqualTo("dbo.item");
            assertThat(entry.position().operation()).isEqualTo(4);
            assertThat(entry.reason())
                    .containsIgnoringCase(flaw == Flaw.CHECKED ? "ck_qty" : "column name")
                    .doesNotContain(SECRET);
            assertThat(entry.values()).containsEntry("id", "7").containsEntry("qty", flaw == Flaw.CHECKED ? "-1" : "7");

            commit("UPDATE item SET " + GOOD + " WHERE id = 7; DELETE FROM item WHERE id = 300");
            catchUp(sync);
            assertThat(rejectedKeys()).containsExactly("301");
            assertThat(sync.status().rejected()).isEqualTo(1);
        }
        // A program without the setting settles entries too, or a retry could overwrite its rows.
        try (CdcSync sync = sync(ITEM).build()) {
            commit("UPDATE item SET " + GOOD + " WHERE id = 301");
            catchUp(sync);
            assertThat(rejected().list()).isEmpty();
            assertSameRows("item");
        }
    }

    @ParameterizedTest
    @CsvSource({"TOO_LONG, false", "TOO_LONG, true", "CHECKED, false", "CHECKED, true"})
    void aLoadGoesOnAndAReloadKeepsTheOldRow(Flaw flaw, boolean constrained) {
        installItems(constrained ? ", CONSTRAINT uq_name UNIQUE (name, qty)" : "");
        commit("UPDATE item SET " + flaw.set + " WHERE id = 400");
        try (CdcSync sync = items()) {
            settle(sync);
            assertThat(rejectedKeys()).containsExactly("400");
            assertThat(target.column("SELECT id FROM item")).hasSize(MANY - 1);

            commit("UPDATE item SET " + GOOD + " WHERE id = 400; UPDATE item SET " + flaw.set + " WHERE id = 5");
            source.awaitCapture();
            sync.reload(ITEM);
            settle(sync);
            assertThat(rejectedKeys()).containsExactly("5");
            assertThat(item(5)).isEqualTo(row("a", 5));
            assertThat(item(400)).isEqualTo(row("good", 400));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRowStaysAsTheLastCommitBeforeItsBadOneLeftIt(Flaw flaw) {
        installItems("");
        try (CdcSync sync = items()) {
            loadAndSettle(sync);
            commit(
                    "UPDATE item SET qty = 999 WHERE id IN (1, 3); DELETE FROM item WHERE id = 2; INSERT INTO item VALUES (2, N'b', 2);"
                            + " UPDATE item SET " + flaw.set + " WHERE id <= 3; UPDATE item SET " + GOOD
                            + " WHERE id = 3");
            catchUp(sync);
            assertThat(List.of(item(1), item(2), item(3))).containsExactly(row("a", 1), row("a", 2), row("good", 3));
            assertThat(rejectedKeys()).containsExactlyInAnyOrder("1", "2");
        }
    }

    @Test
    void aReloadForANewMaskKeepsNoClearRow() {
        installItems("");
        try (CdcSync sync = items()) {
            loadAndSettle(sync);
        }
        commit("UPDATE item SET qty = -1 WHERE id = 7");
        try (CdcSync sync = sync().replicate(Replica.of(ITEM).mask(ItemCdc.Columns.NAME, name -> "masked"))
                .setAsideRejected()
                .build()) {
            settle(sync);
            assertThat(target.column("SELECT DISTINCT name FROM item")).containsExactly("masked");
            assertThat(rejectedKeys()).containsExactly("7");
        }
    }

    @Test
    void aRowThatIsChangedOftenHasOneEntry() {
        installItems("");
        try (CdcSync sync = items()) {
            loadAndSettle(sync);
            for (int i = 1; i <= 8; i++) {
                commit("UPDATE item SET qty = -" + i + " WHERE id = 7");
            }
            catchUp(sync);
            assertThat(rejected().list())
                    .singleElement()
                    .satisfies(it -> assertThat(it.values()).containsEntry("qty", "-8"));
        }
    }

    @Test
    void aRetryWritesTheRowOnceTheTargetTakesItButNeverOverANewerOne() {
        installItems("");
        try (CdcSync sync = items();
                CdcSync other = items()) {
            loadAndSettle(sync);
            commit("UPDATE item SET qty = -1 WHERE id IN (7, 8)");
            catchUp(sync);
            List<String> ids =
                    rejected().list().stream().map(RejectedChange::id).toList();

            assertThat(rejected().retryAll()).isEqualTo(2);
            catchUp(sync);
            assertThat(rejected().list())
                    .map(RejectedChange::id)
                    .as("after a retry that failed")
                    .isEqualTo(ids);

            target.execute("ALTER TABLE item DROP CONSTRAINT ck_qty");
            commit("UPDATE item SET qty = 80 WHERE id = 8");
            catchUp(other);
            // As if it had been asked for just before that change was applied.
            target.execute("INSERT INTO \"typed_cdc_reloads\" VALUES ('copy', 'late', 'retry " + ids.get(1) + "')");
            rejected().retry(ids.get(0));
            catchUp(sync);
            assertSameRows("item");
            assertThat(rejected().list()).isEmpty();
            assertThat(target.query("SELECT * FROM \"typed_cdc_reloads\"")).isEmpty();
            assertThatThrownBy(() -> rejected().retry(ids.get(1))).hasMessageContaining("does not exist");
        }
    }

    @ParameterizedTest
    @EnumSource
    void orphansAndTheChildrenOfABadRowAreSetAsideAndRetriedInOrder(Pace pace) {
        installFamily();
        if (pace == Pace.STEPWISE) {
            target.execute(Family.OUTSIDER);
        }
        try (CdcSync sync = sync(Family.tables()).setAsideRejected().build()) {
            if (pace != Pace.OVERLAP) {
                loadAndSettle(sync);
            }
            commit("INSERT INTO parent VALUES (2, 'b', -1), (4, 'd', 1)");
            commit("INSERT INTO child VALUES (20, 2, 1), (30, 3, 1), (31, 3, 2), (40, 4, 1)");
            commit("INSERT INTO toy VALUES (200, 20), (400, 40)");
            settle(sync);
            assertThat(rejectedKeys()).containsExactlyInAnyOrder("2", "20", "30", "31", "200");
            assertThat(target.column("SELECT id FROM toy")).isEqualTo(row(400));

            target.execute("ALTER TABLE parent DROP CONSTRAINT ck_favourite");
            commit("INSERT INTO parent VALUES (3, 'c', NULL)");
            catchUp(sync);
            rejected().retryAll();
            catchUp(sync);
            assertThat(rejected().list()).isEmpty();
            assertSameRows(Family.NAMES);
        }
    }

    @Test
    void manyLoadedOrphansAreSetAsideAndStayThroughARetryThatFails() {
        installFamily();
        commit("INSERT INTO toy SELECT n, 10 + n % 8 / 7 FROM " + many());
        try (CdcSync sync = sync(Family.tables()).setAsideRejected().build()) {
            settle(sync);
            rejected().retryAll();
            catchUp(sync);
            assertThat(sync.status().rejected()).isEqualTo(MANY / 8);
            assertThat(target.column("SELECT id FROM toy")).hasSize(MANY - MANY / 8);
        }
    }

    @Test
    void aRetriedDeleteLeavesARowThatIsBackInAnotherSpelling() {
        assumeTarget(TargetKind.SQL_SERVER);
        String table = "CREATE TABLE spelled (code varchar(8) PRIMARY KEY, n int NOT NULL); ";
        install(table + "INSERT INTO spelled VALUES ('a', 1), ('b', 1)", SetAsideTest_TagCdc.TABLE);
        target.execute(table + "CREATE TABLE remark (code varchar(8) REFERENCES spelled (code))");
        try (CdcSync sync = sync(SetAsideTest_TagCdc.TABLE).setAsideRejected().build()) {
            loadAndSettle(sync);
            target.execute("INSERT INTO remark VALUES ('a'), ('b')");
            commit("DELETE FROM spelled");
            catchUp(sync);
            commit("INSERT INTO spelled VALUES ('A', 2)");
            catchUp(sync);
            target.execute("DELETE FROM remark");
            assertThat(rejected().retryAll()).isEqualTo(2);
            catchUp(sync);
            assertSameRows("spelled");
            assertThat(rejected().list()).isEmpty();
        }
    }

    @Test
    void aDeleteThatIsRefusedIsSetAside() {
        installFamily();
        try (CdcSync sync = sync(Family.tables()).setAsideRejected().build()) {
            loadAndSettle(sync);
            commit("DELETE FROM parent; INSERT INTO node VALUES (1, NULL)");
            catchUp(sync);
            assertThat(rejectedKeys()).containsExactly("1");
            assertSameRows("node");

            commit("DELETE FROM child");
            catchUp(sync);
            rejected().retryAll();
            catchUp(sync);
            assertSameRows(Family.NAMES);
        }
    }

    @ParameterizedTest
    @EnumSource
    void pastTheLimitItStopsAndEachRemedyWorks(Flaw flaw) {
        installItems("");
        try (CdcSync sync = sync(ITEM).setAsideRejected(2).build()) {
            loadAndSettle(sync);
            commit("UPDATE item SET " + flaw.set + " WHERE id IN (1, 2)");
            catchUp(sync);
            commit("UPDATE item SET " + flaw.set + " WHERE id = 3");
            assertStops(sync, Code.VALUE_REJECTED)
                    .contains("(id=3)", "no more than 2", "discard", "higher limit", "correct or delete");
            rejected().discard(rejected().list().get(0).id());
            catchUp(sync);
            assertThat(rejectedKeys()).containsExactly("2", "3");

            commit("UPDATE item SET " + flaw.set + " WHERE id = 4");
            assertStops(sync, Code.VALUE_REJECTED).contains("(id=4)");
            commit("DELETE FROM item WHERE id = 4");
            catchUp(sync);

            commit("UPDATE item SET " + flaw.set + " WHERE id = 5");
            assertStops(sync, Code.VALUE_REJECTED).contains("(id=5)");
        }
        try (CdcSync sync = sync(ITEM).setAsideRejected(3).build()) {
            catchUp(sync);
            assertThat(rejectedKeys()).containsExactly("2", "3", "5");
        }
    }

    @Test
    void theNulCharacterIsKeptInTheEntry() {
        assumeTarget(TargetKind.POSTGRES);
        source.assume(Capability.NUL_CHARACTER);
        installItems("");
        commit("UPDATE item SET name = N'a' + NCHAR(0) + N'é' WHERE id = 7");
        try (CdcSync sync = items()) {
            settle(sync);
            assertThat(rejected().list())
                    .singleElement()
                    .satisfies(it -> assertThat(it.values()).containsEntry("name", "a\0é"));
        }
    }

    @Test
    void aRowThatTheMappingFailsOnHasOnlyItsKeyAndNeedsAReload() {
        installItems("");
        AtomicBoolean broken = new AtomicBoolean(true);
        Replica<Item, ItemCdc.Key> mapped = Replica.of(ITEM)
                .map(
                        ITEM,
                        item -> {
                            if (broken.get() && item.id() == 7) {
                                throw new IllegalArgumentException(SECRET);
                            }
                            return item;
                        },
                        key -> key);
        try (CdcSync sync = sync().replicate(mapped).setAsideRejected().build()) {
            settle(sync);
            RejectedChange entry = rejected().list().get(0);
            assertThat(entry.values()).containsOnlyKeys("id");
            assertThat(entry.reason()).contains("IllegalArgumentException").doesNotContain(SECRET);
            assertThatThrownBy(() -> rejected().retry(entry.id())).hasMessageContaining("call reload() with dbo.item");

            broken.set(false);
            sync.reload(ITEM);
            settle(sync);
            assertThat(rejected().list()).isEmpty();
            assertSameRows("item");
        }
    }

    @Test
    void aTableThatNoLongerSuitsIsNotSetAside() {
        installItems("");
        try (CdcSync sync = items()) {
            loadAndSettle(sync);
            target.execute("ALTER TABLE item DROP COLUMN name");
            commit("UPDATE item SET qty = 1 WHERE id = 7");
            assertStops(sync, Code.TARGET_UNSUITABLE);
            assertThat(rejected().list()).isEmpty();
        }
    }
}
