package io.typedcdc.contract.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.Lsn;
import io.typedcdc.Stepped;
import io.typedcdc.SyncResult;
import io.typedcdc.SyncStatus;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.contract.sync.Tap;
import io.typedcdc.internal.engine.Lease;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads that hold no other table up. */
class LoadsBesideTest extends OperationsCase {
    private static final String MANY_BOXES = "INSERT INTO box SELECT n + 2, 0 FROM " + many();

    @Test
    void aTableInStepGoesOnBetweenTheChunksOfAnother() {
        source.execute(MANY_BOXES);
        settle(copy(LIDS).onChange(LIDS, this::note));
        try (CdcSync sync = stepped(copy(LIDS, BOXES).onChange(LIDS, this::note).windowSize(50))) {
            stepUntil(sync, () -> statusOf(sync, BOXES).rowsLoaded() == 100);

            commit("INSERT INTO lid VALUES (3, 1); UPDATE box SET qty = 7 WHERE id IN (1, 500)");
            source.awaitCapture();
            stepUntil(sync, () -> !seen().isEmpty());

            assertCopied("lid");
            assertThat(sync.status().phase()).isEqualTo(SyncStatus.Phase.LOADING);
            assertThat(statusOf(sync, LIDS).phase()).isEqualTo(SyncStatus.Phase.STREAMING);
            assertThat(statusOf(sync, BOXES).phase()).isEqualTo(SyncStatus.Phase.LOADING);
            assertThat(statusOf(sync, BOXES).rowsLoaded()).isLessThanOrEqualTo(200);
            catchUp(sync);
            assertThat(statusOf(sync, BOXES).rowsLoaded()).isEqualTo(MANY + 2);
        }
        assertCopied("box");
        assertThat(seen()).containsExactly("Insert lid 3");
    }

    @Test
    void theTransactionHandlerGetsWholeTransactionsAlthoughOneOfItsTablesLoads() {
        source.execute(MANY_BOXES);
        List<List<String>> transactions = new ArrayList<>();
        CdcSync.Builder builder = copy(LIDS)
                .windowSize(50)
                .onTransaction(
                        (transaction, connection) -> transactions.add(
                                StreamSupport.stream(transaction.changes().spliterator(), false)
                                        .filter(change -> !(change instanceof Change.Loaded))
                                        .map(OperationsCase::describe)
                                        .toList()),
                        BOXES,
                        LIDS);
        settle(builder);
        try (CdcSync sync = stepped(builder)) {
            sync.reload(BOXES);
            stepUntil(sync, () -> statusOf(sync, BOXES).rowsLoaded() == 100);

            commit("INSERT INTO box VALUES (0, 0); INSERT INTO lid VALUES (3, 0)");
            source.awaitCapture();
            stepUntil(sync, () -> rowsOf("lid").size() == 3);

            assertThat(statusOf(sync, BOXES).phase()).isEqualTo(SyncStatus.Phase.LOADING);
            catchUp(sync);
        }
        assertThat(transactions)
                .filteredOn(it -> !it.isEmpty())
                .containsExactly(List.of("Insert box 0", "Insert lid 3"));
    }

    @Test
    void aLoadEndsAtTheKeyThatWasTheLastWhenItBeganAlsoAfterARestart() {
        source.execute(MANY_BOXES);
        CdcSync.Builder builder = named("copy").onChange(BOXES, this::note).windowSize(50);
        try (CdcSync sync = stepped(builder)) {
            stepUntil(sync, () -> statusOf(sync, BOXES).rowsLoaded() == 50);
            Stepped.engineOf(sync).disconnect();
        }
        commit("INSERT INTO box SELECT n + 1000, 0 FROM " + many());

        SyncResult rest = run(builder);

        assertThat(rest.rowsLoaded()).isEqualTo(MANY + 2 - 50);
        assertThat(rest.changesApplied()).isEqualTo(MANY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"first load", "reload", "linked"})
    void aReplicasLoadOutlastsTheRetention(String kind) {
        source.execute(MANY_BOXES);
        if (kind.equals("linked")) {
            createLinkedTables("");
        } else if (kind.equals("reload")) {
            settle(copy(BOXES, LIDS));
        }
        AtomicInteger chunks = new AtomicInteger();
        CdcSync.Builder builder = copy(BOXES, LIDS)
                .windowSize(50)
                .loadConnections(2)
                .sourceRetention(Duration.ofMillis(4))
                .onCommit(summary -> {
                    if (summary.rowsLoaded() > 0) {
                        // Rows that were loaded, that have been read ahead, and that have yet to be read.
                        int n = chunks.incrementAndGet();
                        commit("UPDATE box SET qty = " + n + " WHERE id % 7 = " + n % 7
                                + "; DELETE FROM box WHERE id > 2 AND id % 41 = " + n + "; INSERT INTO box VALUES ("
                                + (1000 + n) + ", 0)");
                        source.mark();
                    }
                });
        source.awaitCapture();
        try (CdcSync sync = stepped(builder)) {
            if (kind.equals("reload")) {
                sync.reload(BOXES);
            }
            stepUntil(sync, () -> chunks.get() == 1);
            Lsn began = sync.status().checkpoint().orElseThrow();
            stepUntil(sync, () -> chunks.get() == 7);
            Lsn reached = sync.status().checkpoint().orElseThrow();
            assertThat(reached).isGreaterThan(began);
            source.execute("EXEC sys.sp_cdc_cleanup_change_table @capture_instance = N'dbo_box', @low_water_mark = "
                    + reached + ", @threshold = 5000");
            stepUntil(sync, () -> statusOf(sync, BOXES).phase() == SyncStatus.Phase.STREAMING);
            loadAndSettle(sync);
        }
        assertCopied("box", "lid");
    }

    @Test
    void theStatusGivesEachTablesProgress() {
        source.execute(MANY_BOXES);
        source.awaitCapture();
        try (CdcSync sync = stepped(copy(LIDS, BOXES).windowSize(50))) {
            assertThat(sync.status().tables())
                    .containsExactly(
                            new SyncStatus.Table(
                                    LIDS, SyncStatus.Phase.NOT_STARTED, 0, OptionalLong.empty(), Duration.ZERO, 0),
                            new SyncStatus.Table(
                                    BOXES, SyncStatus.Phase.NOT_STARTED, 0, OptionalLong.empty(), Duration.ZERO, 0));
            stepUntil(sync, () -> statusOf(sync, BOXES).rowsLoaded() == 50);
            source.mark();
            stepUntil(sync, () -> statusOf(sync, BOXES).rowsLoaded() == 150);

            assertThat(statusOf(sync, LIDS))
                    .isEqualTo(new SyncStatus.Table(
                            LIDS, SyncStatus.Phase.STREAMING, 2, OptionalLong.of(2), Duration.ZERO, 0));
            assertThat(statusOf(sync, BOXES).lag()).isPositive();
            // Babelfish counts only when it gathers statistics.
            assertThat(statusOf(sync, BOXES).estimatedRows().orElseThrow())
                    .isBetween(TestDatabase.areEmbedded() ? MANY + 2L : 150, MANY + 2L);
            Stepped.engineOf(sync).disconnect();
        }
        try (CdcSync sync = stepped(copy(LIDS, BOXES).windowSize(50))) {
            stepUntil(sync, () -> sync.status().rowsLoaded() == 50);

            assertThat(statusOf(sync, BOXES).rowsLoaded()).isEqualTo(200);
            Stepped.engineOf(sync).disconnect();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"commits", "loses its connection", "fails", "is overtaken"})
    void aTableGoesOnWhileAnothersReloadIsSwappedIn(String fate) {
        source.execute(MANY_BOXES);
        settle(copy(BOXES, LIDS));
        target.execute("UPDATE \"box\" SET \"qty\" = -1");
        CountDownLatch swapping = new CountDownLatch(1);
        CountDownLatch mayGoOn = new CountDownLatch(1);
        DataSource slow = Tap.of(target.dataSource(), call -> {
            if (Thread.currentThread().getName().equals("typed-cdc swap")
                    && call.sql().contains("NOT EXISTS")
                    && swapping.getCount() > 0) {
                swapping.countDown();
                mayGoOn.await();
                switch (fate) {
                    case "loses its connection" -> throw Tap.connectionLost();
                    case "fails" -> throw new SQLException("no room", "XX000");
                    default -> {}
                }
            }
        });
        try (CdcSync sync = copy(BOXES, LIDS)
                .target(slow)
                .windowSize(50)
                .pollInterval(OFTEN)
                .build()) {
            sync.start();
            sync.reload(BOXES);
            await(sync, status -> swapping.getCount() == 0);

            commit("INSERT INTO lid VALUES (3, 1); DELETE FROM box WHERE id = 9");
            await(sync, status -> rowsOf("lid").size() == 3);

            assertThat(statusOf(sync, BOXES).phase()).isEqualTo(SyncStatus.Phase.LOADING);
            assertThat(target.column("SELECT DISTINCT \"qty\" FROM \"box\"")).containsExactly(-1L);
            if (fate.equals("is overtaken")) {
                sync.reload(BOXES);
                await(sync, status -> status.rowsLoaded() > MANY + 2);
            }
            mayGoOn.countDown();
            source.mark();
            await(
                    sync,
                    status -> status.phase() == SyncStatus.Phase.STREAMING
                            && rowsOf("box").size() == MANY + 1);
        } finally {
            mayGoOn.countDown();
        }
        assertCopied("box", "lid");
    }

    @Test
    void aSwapThatIsReadyIsCommittedBetweenTwoWindowsOfAnotherTable() {
        source.execute(MANY_BOXES);
        settle(copy(BOXES, LIDS));
        target.execute("UPDATE \"box\" SET \"qty\" = -1");
        CountDownLatch mayGoOn = new CountDownLatch(1);
        DataSource slow = Tap.of(target.dataSource(), call -> {
            if (Thread.currentThread().getName().equals("typed-cdc swap")
                    && call.sql().contains("NOT EXISTS")) {
                mayGoOn.await();
            }
        });
        try (CdcSync sync = stepped(copy(BOXES, LIDS).target(slow).windowSize(50))) {
            Stepped.engineOf(sync).setStarted(true);
            sync.reload(BOXES);
            stepUntil(sync, Stepped::hasSwap);
            IntStream.range(0, 4)
                    .forEach(i -> commit("INSERT INTO lid SELECT " + (1 + i) * 1000 + " + n, 1 FROM " + many()));
            source.awaitCapture();
            stepUntil(sync, () -> sync.status().changesApplied() > 0);
            mayGoOn.countDown();
            assertThat(Stepped.awaitSwap()).isTrue();

            Stepped.engineOf(sync).step(Lease.NONE);

            assertCopied("box");
            assertThat(sync.status().changesApplied()).isEqualTo(MANY);
            Stepped.engineOf(sync).disconnect();
        } finally {
            mayGoOn.countDown();
        }
    }

    @Test
    void aSlowHandlersLoadCommitsInSmallChunksBesideOtherTables() {
        source.execute(MANY_BOXES);
        source.awaitCapture();
        AtomicLong nanos = new AtomicLong();
        List<Long> chunks = new ArrayList<>();
        CdcSync.Builder builder = copy(LIDS)
                .onChange(
                        BOXES,
                        (change, connection) ->
                                nanos.addAndGet(Duration.ofMillis(4).toNanos()))
                .onCommit(summary -> chunks.add(summary.rowsLoaded()));
        try (CdcSync sync = Stepped.build(builder, nanos::get)) {
            Stepped.engineOf(sync).setStarted(true);
            stepUntil(sync, () -> statusOf(sync, BOXES).rowsLoaded() == MANY + 2);
            Stepped.engineOf(sync).disconnect();
        }
        assertThat(chunks).allMatch(rows -> rows * 4 <= 250);
    }

    @Test
    void aTableThatIsBehindCatchesUpAlthoughEachPageTakesLongerThanASlice() {
        settle(copy(BOXES, LIDS));
        IntStream.range(0, 20).forEach(i -> commit("UPDATE box SET qty = qty + 1"));
        run(copy(LIDS));
        AtomicLong nanos = new AtomicLong();
        DataSource far = Tap.of(source.dataSource(), call -> {
            if (call.done() && call.method().equals("execute")) {
                nanos.addAndGet(Duration.ofSeconds(1).toNanos());
            }
        });
        try (CdcSync sync = Stepped.build(copy(BOXES, LIDS).source(far), nanos::get)) {
            Stepped.engineOf(sync).setStarted(true);
            stepUntil(sync, () -> sync.status().changesApplied() > 0);
            Stepped.engineOf(sync).disconnect();
        }
        assertCopied("box");
    }

    @Test
    void aReloadEndsAndLeavesNoThreadWhereThePoolsHaveNothingToSpare() {
        source.execute(MANY_BOXES);
        settle(copy(BOXES, LIDS));
        target.execute("UPDATE \"box\" SET \"qty\" = -1");
        try (HikariDataSource from = poolOfOne(source.dataSource());
                HikariDataSource to = poolOfOne(target.dataSource());
                CdcSync sync = copy(BOXES, LIDS)
                        .source(from)
                        .target(to)
                        .loadConnections(3)
                        .windowSize(50)
                        .pollInterval(OFTEN)
                        .build()) {
            sync.reload(BOXES);
            sync.start();

            await(
                    sync,
                    status -> status.phase() == SyncStatus.Phase.STREAMING
                            && Thread.getAllStackTraces().keySet().stream()
                                    .noneMatch(thread -> thread.getName().matches("typed-cdc (swap|connect)")));
        }
        assertCopied("box");
    }

    @Test
    void aColumnThatIsDroppedDuringALoadIsNamedWithItsRemedy() {
        source.execute(MANY_BOXES);
        try (CdcSync sync = stepped(copy(BOXES).windowSize(50))) {
            stepUntil(sync, () -> sync.status().rowsLoaded() > 0);
            source.execute("ALTER TABLE box DROP COLUMN qty");

            assertThat(failure(Code.SCHEMA_MISMATCH, () -> stepUntil(sync, () -> false)))
                    .contains("qty");
        }
    }

    private static HikariDataSource poolOfOne(DataSource database) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(database);
        pool.setConnectionTestQuery("SELECT 1");
        pool.setMaximumPoolSize(1);
        // It waits for ever.
        pool.setConnectionTimeout(0);
        return pool;
    }

    /** On a clock that stands still, so that it polls after every chunk if any destination is not loading. */
    private CdcSync stepped(CdcSync.Builder builder) {
        source.awaitCapture();
        return Stepped.build(builder, () -> 0);
    }

    private static void stepUntil(CdcSync sync, BooleanSupplier condition) {
        for (int steps = 0; !condition.getAsBoolean(); steps++) {
            assertThat(steps).as("steps so far").isLessThan(200);
            Stepped.engineOf(sync).step(Lease.NONE);
        }
    }

    private static SyncStatus.Table statusOf(CdcSync sync, CdcTable<?, ?> table) {
        return sync.status().tables().get(sync.tables().indexOf(table));
    }
}
