package io.typedcdc.contract.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.StartPoint;
import io.typedcdc.contract.engine.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The checkpoint is damaged, or means nothing in the source any more. */
class LostPositionTest extends OperationsCase {
    @CdcEntity(table = "tick")
    record Tick(int n) {}

    private final List<Integer> ticks = new ArrayList<>();

    /** With handlers for a table that has no key. */
    private CdcSync.Builder withTicks() {
        install("CREATE TABLE tick (n int NOT NULL)", LostPositionTest_TickCdc.TABLE);
        CdcSync.Builder sync = copy(BOXES)
                .startFrom(StartPoint.now())
                .onChange(
                        LostPositionTest_TickCdc.TABLE,
                        (change, connection) ->
                                ticks.add(change.newRow().orElseThrow().n()));
        reload(sync, BOXES);
        source.mark();
        run(sync);
        return sync;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM \"typed_cdc_destinations\" WHERE \"sync\" = 'copy'",
                "UPDATE \"typed_cdc_destinations\" SET \"state\" = 'entity=' WHERE \"sync\" = 'copy'",
                "UPDATE \"typed_cdc_checkpoints\" SET \"lsn\" = 'nonsense' WHERE \"name\" = 'copy'"
            })
    void aDamagedCheckpointIsDeletedAndItsTablesAreLoadedAgain(String damage) {
        CdcSync.Builder other = named("other").replicate(LIDS);
        run(other);
        settle(copy(BOXES));
        target.execute(damage);
        commit("DELETE FROM lid WHERE id = 1; DELETE FROM box WHERE id = 1");

        String message = refusal(Code.CHECKPOINT_UNREADABLE, copy(BOXES));
        target.execute("DELETE FROM " + Remedy.part(message, "delete the sync's row from (\\S+) and call reload")
                + " WHERE \"name\" = 'copy'");
        reload(copy(BOXES), BOXES);

        assertThat(run(copy(BOXES)).rowsLoaded()).isZero();
        assertThat(run(other).rowsLoaded()).isZero();
        assertCopied("box", "lid");
    }

    @Test
    void aGapInATableWithoutAKeyIsPassedByAReload() {
        CdcSync.Builder sync = withTicks();
        commit("INSERT INTO tick VALUES (1); INSERT INTO box VALUES (3, 30)");
        source.purgeThrough("dbo_tick");

        assertThat(refusal(Code.GAP, sync)).contains("reload() with this table");
        reload(sync, LostPositionTest_TickCdc.TABLE);
        commit("INSERT INTO tick VALUES (2)");
        run(sync);
        assertThat(ticks).containsExactly(1, 2);
        assertCopied("box");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"lsn\" = '0x7F000000000000000001'", "\"commit_time\" = '1999-01-01T00:00:00'"})
    void afterARestoreAllTablesAreReloadedWithAKeyOrWithout(String asIfRestored) {
        CdcSync.Builder sync = withTicks();
        target.execute("UPDATE \"typed_cdc_checkpoints\" SET " + asIfRestored + "; INSERT INTO \"box\" VALUES (9, 90)");

        assertThat(refusal(Code.GAP, sync)).contains("If it was restored", "reload() with all of the sync's tables");
        reload(sync, BOXES, LostPositionTest_TickCdc.TABLE);
        run(sync);
        commit("INSERT INTO tick VALUES (1); INSERT INTO box VALUES (3, 30)");
        run(sync);

        assertThat(ticks).containsExactly(1);
        assertCopied("box");
    }

    @Test
    void aSyncThatMetTheWrongDatabaseGoesOnInTheRightOne(TestDatabase wrong) {
        source.mark();
        settle(copy(BOXES));
        wrong.execute(BOX_DDL);
        CdcSetup.install(wrong.dataSource(), BOXES);
        commit("INSERT INTO box VALUES (3, 30)");

        assertThat(refusal(Code.GAP, copy(BOXES).source(wrong.dataSource()))).contains("wrong database, correct that");

        assertThat(run(copy(BOXES)).rowsLoaded()).isZero();
        assertCopied("box");
    }
}
