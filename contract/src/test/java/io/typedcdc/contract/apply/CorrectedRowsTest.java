package io.typedcdc.contract.apply;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import io.typedcdc.Lsn;
import io.typedcdc.Replica;
import io.typedcdc.SyncStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** By default a bad row stops the sync, until the source has corrected or deleted it. */
class CorrectedRowsTest extends BadRowCase {
    private static final String REMEDY = "correct or delete that row in the source";

    @ParameterizedTest
    @CsvSource({"TOO_LONG, false", "TOO_LONG, true", "CHECKED, false", "CHECKED, true"})
    void aCorrectionManyWindowsLaterLetsANewProcessGoOn(Flaw flaw, boolean constrained) {
        installItems(constrained ? ", CONSTRAINT uq_qty UNIQUE (qty)" : "");
        try (CdcSync sync = sync(ITEM).windowSize(MANY).build()) {
            loadAndSettle(sync);
            commit("UPDATE item SET " + flaw.set + " WHERE id = 7");
            for (int i = 0; i < 3; i++) {
                commit("UPDATE item SET name = N'v" + i + "' WHERE id <> 7");
            }
            assertStops(sync, Code.VALUE_REJECTED).contains("(id=7)", REMEDY);
            assertThat(item(8)).isEqualTo(row("a", 8));
        }
        commit("UPDATE item SET " + GOOD + " WHERE id = 7");
        commit("UPDATE item SET name = N'last' WHERE id = 8");
        try (CdcSync sync = sync(ITEM).windowSize(MANY).build()) {
            catchUp(sync);
            assertSameRows("item");
            assertThat(rejected().list()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aChangeThatLeavesTheRowBadIsNoCorrection(Flaw flaw) {
        installItems("");
        try (CdcSync sync = sync(ITEM).windowSize(1000).build()) {
            loadAndSettle(sync);
            Optional<Lsn> before = sync.status().checkpoint();
            commit("UPDATE item SET " + flaw.set + " WHERE id IN (7, 9)");
            commit("UPDATE item SET " + (flaw == Flaw.CHECKED ? "name = N'b'" : "qty = 1") + " WHERE id = 7");
            commit("DELETE FROM item WHERE id = 9");
            assertStops(sync, Code.VALUE_REJECTED).contains("(id=7)", REMEDY);
            assertThat(sync.status().checkpoint()).isEqualTo(before);

            commit("DELETE FROM item WHERE id = 7");
            catchUp(sync);
            assertSameRows("item");
        }
    }

    @ParameterizedTest
    @EnumSource
    void oneUpdateCorrectsManyRows(Flaw flaw) {
        installItems("");
        try (CdcSync sync = sync(ITEM).windowSize(MANY).build()) {
            loadAndSettle(sync);
            commit("UPDATE item SET " + flaw.set);
            assertStops(sync, Code.VALUE_REJECTED).contains(REMEDY);
            commit("UPDATE item SET " + GOOD);
            catchUp(sync);
            assertSameRows("item");
        }
    }

    @ParameterizedTest
    @CsvSource({"TOO_LONG, false", "TOO_LONG, true", "CHECKED, false", "CHECKED, true"})
    void aLoadGoesOn(Flaw flaw, boolean constrained) {
        installItems(constrained ? ", CONSTRAINT uq_qty UNIQUE (qty)" : "");
        commit("UPDATE item SET " + flaw.set + " WHERE id = 400");
        try (CdcSync sync = sync(ITEM).windowSize(256).build()) {
            // Rows that may be ahead of capture can get the benefit of the doubt at first.
            runUnlessItStops(sync);
            source.mark();
            commit("UPDATE item SET name = N'b' WHERE id = 1");
            assertStops(sync, Code.VALUE_REJECTED).contains("(id=400)", REMEDY);

            commit("UPDATE item SET name = N'c' WHERE id <= 300");
            commit("UPDATE item SET " + GOOD + " WHERE id = 400");
            settle(sync);
            assertSameRows("item");
        }
    }

    @Test
    void theChildrenOfABadRowWaitForItsCorrection() {
        installFamily();
        target.execute(Family.OUTSIDER);
        try (CdcSync sync = sync(Family.tables()).windowSize(1).build()) {
            loadAndSettle(sync);
            commit("INSERT INTO parent VALUES (2, 'b', -1)");
            commit("INSERT INTO child VALUES (20, 2, 1)");
            commit("INSERT INTO toy VALUES (200, 20)");
            assertStops(sync, Code.VALUE_REJECTED).contains("parent", "(id=2)", REMEDY);

            commit("UPDATE parent SET favourite = 1 WHERE id = 2");
            catchUp(sync);
            assertSameRows(Family.NAMES);
        }
    }

    @Test
    void aConflictCanBeEndedByTheOtherRow() {
        installFamily();
        try (CdcSync sync = sync(Family.tables()).windowSize(1).build()) {
            loadAndSettle(sync);
            commit("INSERT INTO child VALUES (30, 3, 1)");
            assertStops(sync, Code.VALUE_REJECTED).contains("(id=30)", "fk_parent");

            commit("INSERT INTO parent VALUES (3, 'c', NULL)");
            catchUp(sync);
            assertSameRows(Family.NAMES);
        }
    }

    @Test
    void aRowThatTheFilterFailsOnCanBeCorrected() {
        installItems("");
        try (CdcSync sync = sync().replicate(Replica.of(ITEM).where(item -> 100 / item.qty() >= 0))
                .build()) {
            loadAndSettle(sync);
            commit("UPDATE item SET qty = 0 WHERE id = 7");
            assertStops(sync, Code.HANDLER_FAILED).contains("(id=7)", REMEDY);
            commit("UPDATE item SET qty = 1 WHERE id = 7");
            catchUp(sync);
            assertSameRows("item");
        }
    }

    @Test
    void aStartedSyncGoesOnByItselfAndDoesNotCallHandlersWhileItWaits() {
        installItems("");
        List<Integer> handled = new CopyOnWriteArrayList<>();
        Set<CdcException> tries = ConcurrentHashMap.newKeySet();
        try (CdcSync sync = sync(ITEM)
                .onChange(ITEM, (change, connection) -> handled.add(change.key().id()))
                .onProgress(status -> status.failure().ifPresent(tries::add))
                .pollInterval(Duration.ofMillis(20))
                .build()) {
            loadAndSettle(sync);
            handled.clear();
            commit("UPDATE item SET " + Flaw.CHECKED.set + " WHERE id = 7");
            sync.start();
            await("three tries", () -> tries.size() >= 3);
            assertThat(sync.status().phase()).isEqualTo(SyncStatus.Phase.FAILED);
            assertThat(handled).containsExactly(7);

            commit("UPDATE item SET " + GOOD + " WHERE id = 7");
            assertThat(sync.awaitApplied(Duration.ofMinutes(1))).isTrue();
            assertSameRows("item");
            assertThat(handled).containsExactly(7, 7, 7);
            assertThat(sync.status().failure()).isEmpty();
        }
    }

    @Test
    void aSyncThatHasStoppedCanBeRunOrStartedAgain() {
        installItems("");
        try (CdcSync sync = sync(ITEM).build()) {
            loadAndSettle(sync);
            commit("UPDATE item SET " + Flaw.CHECKED.set + " WHERE id = 7");
            for (int i = 0; i < 2; i++) {
                Optional<CdcException> before = sync.status().failure();
                sync.start();
                await(
                        "the stop",
                        () -> !sync.status().failure().equals(before)
                                && sync.status().phase() == SyncStatus.Phase.FAILED);
            }
            target.execute("ALTER TABLE item DROP CONSTRAINT ck_qty");
            catchUp(sync);
            assertSameRows("item");
        }
    }
}
