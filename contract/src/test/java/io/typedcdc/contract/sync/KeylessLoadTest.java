package io.typedcdc.contract.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcEntity;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.Replica;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Loads of a table in which nothing identifies a row. */
class KeylessLoadTest extends SyncCase {
    @CdcEntity(table = "pings")
    record Ping(int gate) {}

    private static final CdcTable<Ping, ?> PINGS = KeylessLoadTest_PingCdc.TABLE;

    private final List<String> seen = new ArrayList<>();

    @BeforeEach
    void fillPings() {
        source.execute("CREATE TABLE pings (gate int NOT NULL);" + inserts("pings", 1, 50, n -> "" + n % 5));
        CdcSetup.install(source.dataSource(), PINGS);
        target.execute("CREATE TABLE appended (gate int NOT NULL)");
    }

    private CdcSync.Builder appending() {
        return sync().windowSize(7).onChange(PINGS, (change, connection) -> {
            seen.add(change.getClass().getSimpleName() + (change.reprocessing() ? " again" : ""));
            if (change.newRow().isPresent()) {
                try (PreparedStatement insert = connection.prepareStatement("INSERT INTO appended VALUES (?)")) {
                    insert.setInt(1, change.newRow().orElseThrow().gate());
                    insert.executeUpdate();
                }
            }
        });
    }

    private void assertEachRowOnce() {
        assertThat(target.column("SELECT gate FROM appended ORDER BY gate"))
                .isEqualTo(source.column("SELECT gate FROM pings ORDER BY gate"));
    }

    @Test
    void equalRowsAreAllLoadedAndLaterOnesFollow() {
        assertThat(run(appending()).rowsLoaded()).isEqualTo(50);
        source.mark();
        source.execute("INSERT INTO pings VALUES (1)");
        run(appending());

        assertEachRowOnce();
        assertThat(seen.subList(49, 51)).containsExactly("Loaded", "Insert");
    }

    @Test
    void aLoadThatBreaksOffLeavesNothingAndItsNextTryGivesNoRowTwice() {
        CdcSync.Builder failing = appending().onChange(PINGS, (change, connection) -> {
            if (seen.size() == 20) {
                throw new IllegalStateException("crash");
            }
        });
        assertThatThrownBy(() -> run(failing)).hasRootCauseMessage("crash");
        assertThat(target.column("SELECT gate FROM appended")).isEmpty();

        source.execute("INSERT INTO pings VALUES (7), (7); DELETE FROM pings WHERE gate = 0");
        run(appending());

        assertEachRowOnce();
        assertThat(seen).containsOnly("Loaded");
    }

    @Test
    void aChangeThatTheLoadMayHaveSeenIsFlagged() {
        source.awaitCapture();
        source.pauseCapture();
        source.execute("INSERT INTO pings VALUES (9)");
        runNow(appending());
        source.resumeCapture();
        run(appending());

        assertThat(seen).hasSize(52).endsWith("Loaded", "Insert again");
    }

    @Test
    void aReloadThatBreaksOffKeepsTheChangesSinceItBegan() {
        run(appending());
        seen.clear();
        CdcSync.Builder failing = appending().onChange(PINGS, (change, connection) -> {
            throw new IllegalStateException("crash");
        });
        try (CdcSync sync = failing.build()) {
            sync.reload(PINGS);
            assertThatThrownBy(sync::runOnce).hasRootCauseMessage("crash");
        }
        seen.clear();
        source.execute("INSERT INTO pings VALUES (9); DELETE FROM pings WHERE gate = 9");
        run(appending());

        assertThat(seen).hasSize(52).endsWith("Loaded", "Insert again", "Delete again");
    }

    @Test
    void aChangeLogIsLoadedAndReloadedWithEveryRow() {
        CdcSync.Builder log = sync().windowSize(7).replicate(Replica.of(PINGS).changeLog());
        run(log);
        source.execute("INSERT INTO pings VALUES (1)");
        source.awaitCapture();
        try (CdcSync sync = log.build()) {
            sync.reload(PINGS);
            sync.runOnce();
        }

        assertThat(target.column(
                        "SELECT COUNT(*) FROM pings WHERE cdc_operation = 'load' GROUP BY cdc_load ORDER BY cdc_load"))
                .containsExactly(50L, 51L);
        assertThat(target.column("SELECT gate FROM pings WHERE cdc_operation = 'insert'"))
                .containsExactly(1L);
    }

    @Test
    void aChangeLogThatItsConsumerHasEmptiedStillGetsTheChangesBeforeAReload() {
        CdcSync.Builder log = sync().replicate(Replica.of(PINGS).changeLog());
        run(log);
        target.execute("DELETE FROM pings");
        source.execute("DELETE FROM pings WHERE gate = 1");
        source.awaitCapture();
        try (CdcSync sync = log.build()) {
            sync.reload(PINGS);
            sync.runOnce();
        }

        assertThat(target.column("SELECT gate FROM pings WHERE cdc_operation = 'delete'"))
                .hasSize(10);
    }

    @Test
    void theTransactionHandlerGetsChunksAndKeyedTablesLoadToo() {
        install();
        insertItems(1, 20);
        List<Integer> sizes = new ArrayList<>();
        run(replicateBoth()
                .windowSize(7)
                .onTransaction(
                        (transaction, connection) -> {
                            List<Change<?, ?>> rows = new ArrayList<>();
                            transaction.changes().forEach(rows::add);
                            sizes.add(rows.size());
                        },
                        PINGS));

        assertThat(sizes).containsExactly(7, 7, 7, 7, 7, 7, 7, 1);
        assertConverged("items");
    }
}
