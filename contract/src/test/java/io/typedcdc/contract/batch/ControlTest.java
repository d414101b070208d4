package io.typedcdc.contract.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcGapException;
import io.typedcdc.CdcSync;
import io.typedcdc.Lsn;
import io.typedcdc.ProcessingRange;
import io.typedcdc.StartPoint;
import io.typedcdc.contract.apply.Item;
import io.typedcdc.contract.apply.ItemCdc;
import io.typedcdc.contract.engine.SqlFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The six operations of SSIS's CDC Control Task. */
class ControlTest extends JobCase {
    @Test
    void aLoadIsFollowedByItsOverlapAndThenByPlainRanges() {
        assertThat(job.state()).isEmpty();
        job.markInitialLoadStart();
        assertThat(job.state()).matches("ILSTART/IR/" + LSN + "//" + TIME);
        assertThat(job.passed()).isEmpty();
        assertFails(Code.INVALID_ARGUMENT, "ILSTART", job::getProcessingRange);

        // The load sees a commit that capture has not.
        source.pauseCapture();
        commit("INSERT INTO item VALUES (3, N'c', 3)");
        job.markInitialLoadEnd();
        assertThat(job.state()).matches("ILEND/IR/" + LSN + "/" + LSN + "/" + TIME);
        assertThat(job.getProcessingRange()).isEmpty();
        source.resumeCapture();
        source.mark();

        ProcessingRange overlap = nextRange();
        assertThat(job.state())
                .matches("ILUPDATE/CS/" + LSN + "/CE/" + overlap.lsns().to() + "/IR/" + LSN + "/" + LSN + "/" + TIME);
        assertThat(overlap.reprocessing()).isTrue();
        assertThat(keysIn(overlap)).containsExactly(3);
        job.markProcessedRange(overlap);
        assertThat(job.state()).matches("TFEND/CS/" + overlap.lsns().to() + "/" + TIME);

        commit("DELETE FROM item WHERE id = 1");
        ProcessingRange plain = nextRange();
        assertThat(job.state())
                .matches("TFSTART/CS/" + overlap.lsns().to() + "/CE/"
                        + plain.lsns().to() + "/" + TIME);
        assertThat(plain.reprocessing()).isFalse();
        assertThat(keysIn(plain)).containsExactly(1);
    }

    @Test
    void aRangeThatWasNotMarkedComesAgainAsReprocessing() {
        job.markCdcStart();
        commit("DELETE FROM item WHERE id = 1");
        ProcessingRange first = nextRange();
        commit("DELETE FROM item WHERE id = 2");
        ProcessingRange again = nextRange();
        assertThat(job.state()).startsWith("TFREDO/");
        assertThat(again).isEqualTo(new ProcessingRange(first.lsns(), true));
        job.markProcessedRange(again);
        assertFails(Code.SUPERSEDED, "getProcessingRange", () -> job.markProcessedRange(first));
        ProcessingRange next = nextRange();
        assertThat(keysIn(next)).containsExactly(2);
        job.markProcessedRange(next);
        ProcessingRange idle = nextRange();
        assertThat(keysIn(idle)).isEmpty();
        job.markProcessedRange(idle);
        assertThat(job.passed()).contains(idle.lsns().to());
    }

    @Test
    void netChangesOfARangeThatOverlapsTheLoadDeleteARowThatCameAndWent() throws SQLException {
        job.markInitialLoadStart();
        commit("INSERT INTO item VALUES (3, N'c', 3), (4, N'd', 4)");
        target.execute(Item.COPY_DDL + "; INSERT INTO item VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3), (4, 'd', 4)");
        job.markInitialLoadEnd();
        commit("DELETE FROM item");
        commit("INSERT INTO item VALUES (2, N'x', 2), (3, N'x', 3), (4, N'x', 4)");
        commit("DELETE FROM item WHERE id = 3");
        source.mark();
        ProcessingRange overlap = nextRange();

        try (Connection connection = target.dataSource().getConnection()) {
            assertThat(ItemCdc.TABLE
                            .applier()
                            .applyNet(
                                    connection,
                                    ItemCdc.reader(source.dataSource()).netChanges(overlap)))
                    .isEqualTo(4);
        }
        assertSameRows("item");

        job.markProcessedRange(overlap);
        commit("INSERT INTO item VALUES (5, N'e', 5); DELETE FROM item WHERE id = 5");
        assertThat(ItemCdc.reader(source.dataSource()).netChanges(nextRange())).isEmpty();
    }

    @Test
    void startsAfterAnLsnAndAResetSkipsWhatIsUnread() {
        commit("DELETE FROM item WHERE id = 1");
        Lsn first = head();
        commit("DELETE FROM item WHERE id = 2");
        job.markCdcStart(first);
        assertThat(keysIn(nextRange())).containsExactly(2);
        job.resetCdcState();
        assertThat(keysIn(nextRange())).isEmpty();
        assertFails(Code.INVALID_ARGUMENT, "markInitialLoadStart", job::markInitialLoadEnd);
        assertThat(job("weekly").state()).isEmpty();
    }

    @Test
    void aMarkInTheJobsOwnTransactionGoesWithIt() throws SQLException {
        job.markCdcStart();
        commit("DELETE FROM item");
        ProcessingRange range = nextRange();
        try (Connection connection = target.dataSource().getConnection()) {
            connection.setAutoCommit(false);
            job.markProcessedRange(range, connection);
            connection.rollback();
            assertThat(job.state()).startsWith("TFSTART/");
            job.markProcessedRange(range, connection);
            connection.commit();
        }
        assertThat(job.state()).startsWith("TFEND/");
    }

    @Test
    void purgedChangesAreAGapAndLeaveTheStateAlone() {
        job.markCdcStart();
        String before = job.state();
        Lsn start = job.passed().orElseThrow();
        commit("DELETE FROM item");
        source.purgeThrough(ItemCdc.TABLE.captureInstance());
        assertFails(Code.GAP, "dbo.item", job::getProcessingRange);
        assertFails(Code.GAP, "dbo.item", () -> job.markCdcStart(start));
        assertThat(job.state()).isEqualTo(before);
    }

    @Test
    void aStateOlderThanTheCommitsThatItCoversIsARestore() {
        source.mark();
        storeState("TFEND/CS/" + head() + "/TS/2011-08-07T17:10:43.0031645/");
        assertThat(catchThrowableOfType(CdcGapException.class, job::getProcessingRange)
                        .reason())
                .isEqualTo(CdcGapException.Reason.SOURCE_RESTORED);
    }

    @Test
    void goesOnFromAPackageThatFailed() {
        Lsn start = head();
        commit("DELETE FROM item WHERE id = 1");
        storeState("ERROR/CS/" + start + "/CE/" + head() + "/ER/Timeout on a/b");
        commit("DELETE FROM item WHERE id = 2");
        ProcessingRange range = nextRange();
        assertThat(range.reprocessing()).isTrue();
        assertThat(keysIn(range)).containsExactly(1);
        assertThat(target.column("SELECT state FROM cdc_states WHERE name = 'other'"))
                .containsExactly("INITIAL");
    }

    @Test
    void aSyncTakesOverWithoutALoad() {
        target.execute(Item.COPY_DDL + "; INSERT INTO item VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3)");
        Lsn start = head();
        // The package wrote this row, and failed before it marked the range.
        commit("INSERT INTO item VALUES (3, N'c', 3)");
        storeState("TFSTART/CS/" + start + "/CE/" + head() + "/");
        commit("DELETE FROM item WHERE id = 1");
        List<Boolean> reprocessing = new ArrayList<>();
        try (CdcSync sync = sync(ItemCdc.TABLE)
                .onChange(ItemCdc.TABLE, (change, connection) -> reprocessing.add(change.reprocessing()))
                .startFrom(StartPoint.from(job))
                .build()) {
            assertThat(catchUp(sync).rowsLoaded()).isZero();
            source.mark();
            commit("DELETE FROM item WHERE id = 2");
            catchUp(sync);
        }
        assertSameRows("item");
        assertThat(reprocessing).hasSize(3).startsWith(true).endsWith(false);
    }

    @Test
    void aSyncCannotTakeOverALoadThatHasNotEnded() {
        target.execute(Item.COPY_DDL);
        job.markInitialLoadStart();
        try (CdcSync sync = sync(ItemCdc.TABLE).startFrom(StartPoint.from(job)).build()) {
            assertFails(Code.INVALID_ARGUMENT, "ILSTART", sync::runOnce);
        }
    }

    @Test
    void aSyncDoesNotTakeOverAStateFromBeforeARestoreAndCanLoadInstead() {
        target.execute(Item.COPY_DDL);
        source.mark();
        storeState("TFEND/CS/" + head() + "/TS/2011-08-07T17:10:43.0031645/");

        try (CdcSync sync = sync(ItemCdc.TABLE).startFrom(StartPoint.from(job)).build()) {
            assertStops(sync, Code.GAP).contains("restored", "with a load");
        }

        try (CdcSync sync = sync(ItemCdc.TABLE).build()) {
            catchUp(sync);
        }
        assertSameRows("item");
    }

    @Test
    void aJobWhoseStateIsFromBeforeARestoreGoesOnAfterALoad() {
        source.mark();
        storeState("TFEND/CS/" + head() + "/TS/2011-08-07T17:10:43.0031645/");
        assertFails(Code.GAP, "between markInitialLoadStart() and markInitialLoadEnd()", job::getProcessingRange);

        job.markInitialLoadStart();
        job.markInitialLoadEnd();
        source.mark();
        commit("DELETE FROM item WHERE id = 1");

        assertThat(keysIn(nextRange())).containsExactly(1);
    }

    @Test
    void askingHowFarAJobHasGotCreatesNoTable() {
        String states = "SELECT * FROM \"cdc_states\"";

        assertThat(job.passed()).isEmpty();
        assertThat(job.state()).isEmpty();

        assertThatThrownBy(() -> target.query(states)).isInstanceOf(SqlFailure.class);
        job.markCdcStart();
        assertThat(target.query(states)).hasSize(1);
    }
}
