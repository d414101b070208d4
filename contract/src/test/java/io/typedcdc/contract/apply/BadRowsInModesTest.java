package io.typedcdc.contract.apply;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import io.typedcdc.RejectedChange;
import io.typedcdc.Replica;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A history or a log that goes on without a change keeps a trace of it. */
class BadRowsInModesTest extends BadRowCase {
    private CdcSync.Builder begin(UnaryOperator<Replica<Item, ItemCdc.Key>> mode) {
        install(Item.DDL + "; INSERT INTO item VALUES (1, N'a', 1), (2, N'b', 2)", ITEM);
        CdcSync.Builder builder = sync().replicate(mode.apply(Replica.of(ITEM))).createMissingTables();
        try (CdcSync sync = builder.build()) {
            loadAndSettle(sync);
        }
        target.execute("ALTER TABLE \"item\" ADD CONSTRAINT ck_qty CHECK (\"qty\" >= 0)");
        return builder;
    }

    private List<Object> quantities(String order) {
        return target.column("SELECT \"qty\" FROM \"item\" WHERE \"id\" = 1 ORDER BY " + order);
    }

    private void commitQuantities(int... quantities) {
        for (int qty : quantities) {
            commit("UPDATE item SET qty = " + qty + " WHERE id = 1");
        }
    }

    @Test
    void aHistoryGoesOnAfterACorrectionWithEveryGoodVersionAndATraceOfTheOthers() {
        try (CdcSync sync = begin(Replica::keepHistory).build()) {
            commitQuantities(-1, -2);
            assertStops(sync, Code.VALUE_REJECTED).contains("(id=1)", "correct or delete");
            commitQuantities(5, 6);
            catchUp(sync);

            assertThat(quantities("\"cdc_valid_from\"")).isEqualTo(row(1, 5, 6));
            assertThat(rejected().list())
                    .map(it -> it.values().get("qty") + " " + it.settled())
                    .containsExactly("-1 true", "-2 true");
            assertThat(sync.status().rejected()).isZero();
            assertThat(rejected().retryAll()).isZero();

            rejected().discard(rejected().list().get(0).id());
            catchUp(sync);
            assertThat(rejected().list()).hasSize(1);
        }
    }

    @Test
    void aHistorysVersionsAreRetriedInOrderAndAReloadDoesNotCloseTheirRow() {
        try (CdcSync sync = begin(Replica::keepHistory).setAsideRejected().build()) {
            commitQuantities(-1, -2);
            catchUp(sync);
            rejected().retryAll();
            target.execute("ALTER TABLE \"item\" DROP CONSTRAINT ck_qty");
            catchUp(sync);
            assertThat(quantities("\"cdc_valid_from\"")).isEqualTo(row(1, -1, -2));

            target.execute("ALTER TABLE \"item\" ADD CONSTRAINT ck_qty CHECK (\"qty\" <> 7)");
            commitQuantities(7);
            catchUp(sync);
            sync.reload(ITEM);
            settle(sync);
            assertThat(target.column("SELECT \"qty\" FROM \"item\" WHERE \"cdc_valid_to\" IS NULL ORDER BY 1"))
                    .isEqualTo(row(-2, 2));
            assertThat(rejected().list()).map(RejectedChange::settled).containsExactlyInAnyOrder(true, false);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UPDATE item SET qty = 5 WHERE id = 1", "DELETE FROM item WHERE id = 1"})
    void aLogGoesOnAfterACorrectionAndItsEntriesCanStillBeRetried(String correction) {
        try (CdcSync sync = begin(Replica::changeLog).build()) {
            commitQuantities(-1);
            assertStops(sync, Code.VALUE_REJECTED).contains("(id=1)", "correct or delete");
            commit(correction);
            catchUp(sync);
            assertThat(sync.status().rejected()).isPositive();

            target.execute("ALTER TABLE \"item\" DROP CONSTRAINT ck_qty");
            rejected().retryAll();
            catchUp(sync);
            assertThat(quantities("\"cdc_lsn\"")).isEqualTo(row(1, -1, correction.startsWith("DELETE") ? -1 : 5));
            assertThat(rejected().list()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0})
    void aHistoryGetsNoVersionFromTheMiddleOfABadCommit(int bad) {
        try (CdcSync sync = begin(
                        replica -> replica.where(item -> 1 / item.qty() < 2).keepHistory())
                .build()) {
            commit("UPDATE item SET qty = 999 WHERE id = 1; UPDATE item SET qty = " + bad + " WHERE id = 1");
            commitQuantities(5);
            catchUp(sync);
            assertThat(quantities("\"cdc_valid_from\"")).isEqualTo(row(1, 5));
            assertThat(rejected().list()).hasSize(1);
        }
    }

    @Test
    void aFilteredLogGetsTheCorrectionOfARowThatItsFilterFailsOn() {
        try (CdcSync sync = begin(
                        replica -> replica.where(item -> 1 / item.qty() < 2).changeLog())
                .build()) {
            commitQuantities(0);
            assertStops(sync, Code.HANDLER_FAILED).contains("(id=1)", "correct or delete");
            commitQuantities(5);
            catchUp(sync);
            assertThat(quantities("\"cdc_lsn\"")).isEqualTo(row(1, 5));
        }
    }

    @Test
    void aSoftDeletingReloadGoesOnWhenItsBadRowIsDeleted() {
        try (CdcSync sync = begin(Replica::softDelete).build()) {
            commitQuantities(-1);
            source.awaitCapture();
            sync.reload(ITEM);
            runUnlessItStops(sync);
            source.mark();
            assertStops(sync, Code.VALUE_REJECTED).contains("(id=1)", "correct or delete");
            commit("DELETE FROM item WHERE id = 1");
            settle(sync);
            assertThat(target.column("SELECT \"id\" FROM \"item\" WHERE \"cdc_deleted_at\" IS NULL"))
                    .isEqualTo(row(2));
        }
    }

    @Test
    void aReloadDoesNotMarkARowThatIsSetAsideAsDeleted() {
        try (CdcSync sync = begin(Replica::softDelete).setAsideRejected().build()) {
            commitQuantities(-1);
            source.awaitCapture();
            sync.reload(ITEM);
            settle(sync);
            assertThat(rejectedKeys()).containsExactly("1");
            assertThat(target.column("SELECT \"qty\" FROM \"item\" WHERE \"cdc_deleted_at\" IS NULL ORDER BY 1"))
                    .isEqualTo(row(1, 2));
        }
    }
}
