package io.typedcdc.contract.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Replica;
import io.typedcdc.SyncStatus;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class RepairCommandsTest extends CommandCase {
    @Test
    void aSyncThatRunsElsewhereReloadsTheNamedTableAlone() {
        settle(copy(BOXES, LIDS));
        target.execute("DELETE FROM \"box\"");
        target.execute("DELETE FROM \"lid\"");
        try (CdcSync sync = copy(BOXES, LIDS).pollInterval(OFTEN).build()) {
            sync.start();

            assertThat(cli(0, "reload", "BOX")).contains("Sync copy is to reload dbo.box.");

            await(sync, status -> status.rowsLoaded() == 2 && status.phase() == SyncStatus.Phase.STREAMING);
        }
        assertCopied("box");
        assertThat(rowsOf("lid")).isEmpty();
    }

    @Test
    void oneReplicaIsReloadedWithoutTheHandlersOfItsTable() {
        settle(copy(BOXES).onChange(BOXES, this::note));
        target.execute("DELETE FROM \"box\"");

        cli(0, "reload", Remedy.part(cli(0, "status"), "to (replica [^:]*):"));
        run(copy(BOXES).onChange(BOXES, this::note));

        assertCopied("box");
        assertThat(seen()).isEmpty();
    }

    @Test
    void aReloadGetsASyncPastAGap() {
        settle(copy(BOXES, LIDS));
        commit("DELETE FROM box WHERE id = 1");
        source.purgeThrough(BOXES.captureInstance());
        refusal(Code.GAP, copy(BOXES, LIDS));

        follow(cli(1, "status").replace("SCHEMA.TABLE", "dbo.box"));
        run(copy(BOXES, LIDS));

        assertCopied("box");
        cli(0, "status");
    }

    @Test
    void aSyncThatNeverCommittedCanBeToldToReplaceForeignRows() {
        target.execute(BOX_DDL);
        target.execute("INSERT INTO \"box\" VALUES (9, 9)");
        refusal(Code.TARGET_UNSUITABLE, copy(BOXES));

        assertThat(cli(2, "reload", "dbo.bo")).contains("Nothing was asked for");
        cli(0, "reload", "dbo.BOX");
        run(copy(BOXES));

        assertCopied("box");
    }

    @Test
    void allTablesAreReloadedOnlyWhenThatIsSaid() {
        settle(copy(BOXES).onChange(LIDS, this::note));

        assertThat(cli(2, "reload")).contains("Either name the tables, or give --all.");
        assertThat(cli(2, "reload", "box", "crate"))
                .contains("crate is no table of sync copy. It has: dbo.box, dbo.lid.");
        assertThat(cli(2, "reload", "--sync", "cpy", "box")).contains("no sync cpy", "--sync: copy.");
        assertThat(run(copy(BOXES).onChange(LIDS, this::note)).rowsLoaded()).isZero();
        cli(0, "reload", "--all");

        assertThat(run(copy(BOXES).onChange(LIDS, this::note)).rowsLoaded()).isEqualTo(4);
        assertThat(seen()).containsExactly("Loaded lid 1", "Loaded lid 2");
    }

    @Test
    void theLibraryRefusesAReloadOfNothing() {
        try (CdcSync sync = copy(BOXES).build()) {
            assertThat(failure(Code.INVALID_ARGUMENT, sync::reload)).contains("tables() gives all");
            sync.reload(sync.tables().toArray(CdcTable<?, ?>[]::new));
            assertThat(catchUp(sync).rowsLoaded()).isEqualTo(2);
        }
    }

    @Test
    void aForgottenReplicaKeepsItsRowsAndCanGoToAnotherSync() {
        settle(copy(BOXES, LIDS));
        run(copy(BOXES));
        refusal(Code.TARGET_UNSUITABLE, named("other").replicate(LIDS));
        String replica = Remedy.part(cli(1, "status"), "to (replica [^:]*): absent");

        assertThat(cli(2, "forget", replica)).contains("--sync: copy, other.");
        assertThat(cli(2, "forget", "--sync", "copy", "lid")).contains("Nothing was forgotten", replica);
        cli(0, "forget", "--sync", "copy", replica);

        assertCopied("lid");
        reload(named("other").replicate(LIDS), LIDS);
        assertThat(cli(0, "status")).doesNotContain("absent");
    }

    @Test
    void aRequestGoesWithTheDestinationsThatItWasFor() {
        settle(copy(BOXES, LIDS));
        cli(0, "reload", "box", "lid");
        cli(0, "forget", Remedy.part(cli(0, "status"), "dbo.box to (replica [^:]*):"));
        target.execute("INSERT INTO \"box\" VALUES (9, 9)");

        refusal(Code.TARGET_UNSUITABLE, copy(BOXES, LIDS));
        assertThat(run(copy(LIDS)).rowsLoaded()).isEqualTo(2);

        refusal(Code.TARGET_UNSUITABLE, copy(BOXES, LIDS));
        cli(0, "reload", "dbo.box");
        cli(0, "forget", "--all");
        refusal(Code.TARGET_UNSUITABLE, copy(BOXES));
        assertThat(rowsOf("box")).hasSize(3);
    }

    @Test
    void theCommandThatFreesATableNamesItsOwner() {
        settle(copy(BOXES));
        refusal(Code.TARGET_UNSUITABLE, named("other").replicate(BOXES));

        follow(cli(1, "status", "other"));

        reload(named("other").replicate(BOXES), BOXES);
        cli(0, "status");
    }

    @Test
    void aPatternFindsTheReplicasOfAProgram() {
        source.execute("EXEC sys.sp_cdc_disable_table N'dbo', N'box', N'dbo_box'");
        source.execute("ALTER TABLE box ADD unmapped int");
        source.execute(
                "EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'box', @role_name = NULL");
        CdcSync.Builder sync = copy().replicate(Replica.of(BOXES)
                .into("crate")
                .column(BoxCdc.Columns.QTY, "amount")
                .softDelete()
                .scope("tenant", "acme"));
        settle(sync);
        commit("DELETE FROM box WHERE id = 1");
        run(sync);

        assertThat(cli(0, "check", "--table", "box")).doesNotContain("No sync is known");
        cli(0, "verify", "--table", "box", "--sync", "copy");
        target.execute("UPDATE \"crate\" SET \"amount\" = 0");
        assertThat(cli(1, "verify", "--table", "box")).contains("crate (id=2)", "1 row(s) differ");
    }

    @Test
    void aSyncThatOnlyEverStoppedCanBeForgotten() {
        refusal(Code.NOT_INSTALLED, sync(BOXES));

        cli(0, "forget", "--all");

        assertThat(cli(0, "status")).doesNotContain("Sync copy");
    }

    @Test
    void rejectedChangesAreListedRetriedAndDiscarded() throws IOException {
        AtomicBoolean broken = new AtomicBoolean();
        CdcSync.Builder sync = copy().setAsideRejected().onChange(BOXES, (change, connection) -> {
            if (broken.get()) {
                throw new IllegalStateException(SECRET);
            }
            note(change, connection);
        });
        settle(sync);
        assertThat(cli(0, "rejected")).contains("No change is set aside.");
        broken.set(true);
        for (int id = 3; id <= 5; id++) {
            commit("INSERT INTO box VALUES (" + id + ", 77777)");
        }
        run(sync);
        broken.set(false);

        List<String> lines = cli(0, "rejected").lines().toList();
        assertThat(lines).hasSize(3).noneMatch(line -> line.contains("77777") || line.contains(SECRET));
        assertThat(cli(0, "rejected", "--values")).contains("qty = 77777");
        assertThat(JSON.std.mapFrom(cli(0, "rejected", "--format", "json")).toString())
                .contains("retriable=true")
                .doesNotContain("77777");
        assertThat(cli(1, "status")).contains(", 3 set aside", "Run: typed-cdc rejected --sync copy");
        assertThat(cli(2, "rejected", "--retry", "nonsense")).contains("does not exist");
        cli(0, "rejected", "--discard", Remedy.part(lines.get(0), "^([^:]+):"));
        cli(0, "rejected", "--retry", Remedy.part(lines.get(2), "^([^:]+):"));
        run(sync);
        assertThat(cli(0, "rejected", "--retry-all")).contains("retry 1 change");
        run(sync);

        assertThat(seen()).containsExactly("Insert box 5", "Insert box 4");
        cli(0, "status");
        assertThat(cli(0, "rejected")).contains("No change is set aside.");
    }
}
