package io.typedcdc.contract.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcGapException;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.Lsn;
import io.typedcdc.StartPoint;
import io.typedcdc.SyncResult;
import io.typedcdc.SyncStatus;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class LoadTest extends SyncCase {
    @CdcEntity(table = "guids")
    record Guid(@CdcKey UUID id, int v) {}

    @CdcEntity(table = "codes")
    record CodeRow(
            @CdcKey @CdcColumn(sqlType = "varchar(10)") String code,
            @CdcKey int n) {}

    @CdcEntity(table = "pairs")
    record Pair(@CdcKey int a, @CdcKey int b) {}

    @CdcEntity(table = "stamps")
    record Stamp(@CdcKey LocalDateTime at, int v) {}

    @CdcEntity(table = "events")
    record Event(int v) {}

    /** Runs {@code action} once the first chunk has been committed. */
    private static Consumer<SyncStatus> afterFirstChunk(Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        return status -> {
            if (status.rowsLoaded() > 0 && done.compareAndSet(false, true)) {
                action.run();
            }
        };
    }

    @Test
    void changesThatTheLoadSawComeAgainFlagged() {
        install();
        List<String> seen = new ArrayList<>();
        CdcSync.Builder sync = replicateBoth()
                .onChange(
                        ItemCdc.TABLE,
                        (change, connection) -> seen.add(describe(change) + (change.reprocessing() ? " again" : "")));
        source.pauseCapture();
        source.execute("INSERT INTO items VALUES (1, 1), (9, 9); UPDATE items SET v = 2 WHERE id = 1");
        runNow(sync);
        source.resumeCapture();
        source.mark();
        source.execute("DELETE FROM items WHERE id = 9");

        run(sync);

        assertThat(seen)
                .containsExactly(
                        "L items 1=2",
                        "L items 9=9",
                        "I items 1=1 again",
                        "I items 9=9 again",
                        "U items 1=2 again",
                        "D items 9");
        assertConverged("items");
    }

    @Test
    void loadWaitsUntilCaptureHasReachedANewInstance() {
        source.pauseCapture();
        CdcSetup.install(source.dataSource(), Duration.ZERO, ItemCdc.TABLE, NoteCdc.TABLE);

        SyncResult early = runNow(replicateBoth());
        insertItems(1, 1);
        source.resumeCapture();

        assertThat(early.outcome()).isEqualTo(SyncResult.Outcome.CAPTURE_NOT_READY);
        assertThat(early.checkpoint()).isEmpty();
        assertThat(run(replicateBoth()).outcome()).isEqualTo(SyncResult.Outcome.CAUGHT_UP);
        assertConverged("items");
    }

    @Test
    void guidKeysAreOrderedByTheServer() {
        source.execute("""
                CREATE TABLE guids (id uniqueidentifier PRIMARY KEY, v int NOT NULL);
                INSERT INTO guids VALUES ('F0000000-0000-0000-0000-000000000001', 1), ('10000000-0000-0000-0000-000000000002', 2);
                """);
        CdcSetup.install(source.dataSource(), LoadTest_GuidCdc.TABLE);
        CdcSync.Builder sync = sync().replicate(LoadTest_GuidCdc.TABLE)
                .windowSize(1)
                .onProgress(afterFirstChunk(
                        () -> source.execute("DELETE FROM guids WHERE v = " + target.scalar("SELECT v FROM guids"))));

        assertThat(run(sync).rowsLoaded()).isEqualTo(2);
        run(sync);

        assertThat(target.query("SELECT * FROM guids")).hasSize(1);
        assertConverged("guids");
    }

    @Test
    void caseInsensitiveCompositeKeyIsLoadedOnce() {
        source.execute("""
                CREATE TABLE codes (code varchar(10) NOT NULL, n int NOT NULL, PRIMARY KEY (code, n));
                INSERT INTO codes VALUES ('ab', 1), ('AB', 2), ('ab', 3);
                """);
        CdcSetup.install(source.dataSource(), LoadTest_CodeRowCdc.TABLE);

        assertThat(run(sync().replicate(LoadTest_CodeRowCdc.TABLE).windowSize(1))
                        .rowsLoaded())
                .isEqualTo(3);
        assertConverged("codes");
    }

    @Test
    void compositeKeyInAnotherOrderThanItsIndexResumesAfterACrash() {
        source.execute("CREATE TABLE pairs (a int NOT NULL, b int NOT NULL, PRIMARY KEY (b, a));\n"
                + inserts("pairs", 0, 399, i -> i % 4 + ", " + i / 4));
        CdcSetup.install(source.dataSource(), LoadTest_PairCdc.TABLE);
        AtomicInteger chunks = new AtomicInteger();
        DataSource crashing = Tap.once(
                source.dataSource(),
                call -> call.isAboutToExecute("t.[b] = ? AND t.[a] > ?") && chunks.incrementAndGet() == 3,
                () -> {
                    throw new SQLException("crash");
                });
        CdcSync.Builder sync =
                sync().source(crashing).replicate(LoadTest_PairCdc.TABLE).windowSize(30);

        assertThatThrownBy(() -> run(sync)).hasMessageContaining("crash");

        assertThat(run(sync).rowsLoaded()).isEqualTo(400 - 90);
        assertConverged("pairs");
    }

    @Test
    void loadPagesOnTheKeyWhateverTheClusteredIndex() {
        source.execute("""
                DROP TABLE items;
                CREATE TABLE items (id int NOT NULL PRIMARY KEY NONCLUSTERED, v int NULL, flag bit NOT NULL);
                CREATE CLUSTERED INDEX by_flag ON items (flag);
                GO
                """ + inserts("items", 1, 1000, id -> id + ", 0, " + id % 2));
        install();

        assertThat(run(replicateBoth().windowSize(100)).rowsLoaded()).isEqualTo(1000);
    }

    @Test
    void datetimeKeysEqualThemselves() {
        source.execute("""
                CREATE TABLE stamps (at datetime PRIMARY KEY, v int NOT NULL);
                INSERT INTO stamps VALUES ('2024-01-01T00:00:00.000', 0), ('2024-01-01T00:00:00.003', 0),
                    ('2024-01-01T00:00:00.007', 0), ('2024-01-01T00:00:00.997', 0);
                """);
        CdcSetup.install(source.dataSource(), LoadTest_StampCdc.TABLE);
        CdcSync.Builder sync = sync().replicate(LoadTest_StampCdc.TABLE).windowSize(1);

        assertThat(run(sync).rowsLoaded()).isEqualTo(4);
        source.execute("UPDATE stamps SET v = 1");
        run(sync);
        assertConverged("stamps");
        source.execute("DELETE FROM stamps");
        run(sync);
        assertThat(target.query("SELECT * FROM stamps")).isEmpty();
    }

    @Test
    void stalledLoadHoldsNoLockOnTheSource() {
        insertItems(1, 10);
        install();
        CdcSync.Builder sync = replicateBoth()
                .windowSize(3)
                .onProgress(
                        afterFirstChunk(
                                () -> source.execute(
                                        "SET LOCK_TIMEOUT 1000; UPDATE items SET v = -1 WHERE id IN (1, 9); UPDATE items SET id = 0 WHERE id = 10")));

        run(sync);
        run(sync);

        assertThat(target.scalar("SELECT COUNT(*) FROM items WHERE v = -1")).isEqualTo(2L);
        assertConverged("items");
    }

    @Test
    void tableAddedLaterIsLoadedAlone() {
        insertItems(1, 5);
        CdcSetup.install(source.dataSource(), ItemCdc.TABLE);
        run(sync().replicate(ItemCdc.TABLE));
        insertItems(6, 6);
        source.execute("INSERT INTO notes VALUES (1, 1, N'a'), (2, 2, N'b')");
        install();

        SyncResult result = run(replicateBoth());

        assertThat(result.rowsLoaded()).isEqualTo(2);
        assertThat(result.changesApplied()).isEqualTo(1);
        assertConverged("items", "notes");
    }

    @Test
    void tableThatWasLeftOutForAWhileCatchesUpFromItsOwnPosition() {
        install();
        insertItems(1, 1);
        run(replicateBoth());
        insertItems(2, 2);
        run(sync().replicate(NoteCdc.TABLE));

        SyncResult result = run(replicateBoth());

        assertThat(result.rowsLoaded()).isZero();
        assertThat(result.changesApplied()).isEqualTo(1);
        assertConverged("items");
    }

    @Test
    void reloadRepairsOneTableAndRemovesStrayRows() {
        insertItems(1, 5);
        source.execute("INSERT INTO notes VALUES (1, 1, N'a')");
        install();
        run(replicateBoth());
        target.execute(
                "DELETE FROM items WHERE id = 1; UPDATE items SET v = 0 WHERE id = 2; INSERT INTO items VALUES (99, 0)");

        try (CdcSync sync = replicateBoth().windowSize(2).build()) {
            sync.reload(ItemCdc.TABLE);
            assertThat(sync.runOnce().rowsLoaded()).isEqualTo(5);
        }

        assertConverged("items", "notes");
        source.mark();
        source.execute("DELETE FROM items WHERE id = 3");
        run(replicateBoth());
        assertConverged("items");
    }

    @Test
    void startsFromNowFromAnLsnOrFromATime() {
        install();
        insertItems(1, 1);
        source.awaitCapture();
        Lsn afterFirst =
                ItemCdc.TABLE.reader(source.dataSource()).availableRange().to();
        insertItems(2, 2);
        LocalDateTime afterSecond = source.mark();
        insertItems(3, 3);
        Map<StartPoint, List<Integer>> seen = new HashMap<>();
        List<StartPoint> starts =
                List.of(StartPoint.after(afterFirst), StartPoint.after(afterSecond), StartPoint.now());
        Runnable runAll = () -> starts.forEach(start -> run(CdcSync.builder("from " + start)
                .source(source.dataSource())
                .target(target.dataSource())
                .startFrom(start)
                .onChange(
                        ItemCdc.TABLE,
                        (change, connection) -> seen.computeIfAbsent(start, it -> new ArrayList<>())
                                .add(change.key().id()))));

        runAll.run();
        insertItems(4, 4);
        runAll.run();

        assertThat(starts).map(seen::get).containsExactly(List.of(2, 3, 4), List.of(3, 4), List.of(4));
    }

    @Test
    void startPointOutsideTheCapturedChangesIsRefusedOrAwaited() {
        install();
        LocalDateTime now = source.mark();

        assertThatThrownBy(() -> run(replicateBoth().startFrom(StartPoint.after(now.minusDays(1)))))
                .isInstanceOf(CdcGapException.class)
                .hasMessageContaining("Start later");
        assertThat(run(replicateBoth().startFrom(StartPoint.after(now.plusDays(1))))
                        .outcome())
                .isEqualTo(SyncResult.Outcome.CAPTURE_NOT_READY);
    }

    @Test
    void tableWithoutAKeyCanBeHandledButNotMirrored() {
        source.execute("CREATE TABLE events (v int NOT NULL)");
        CdcSetup.install(source.dataSource(), LoadTest_EventCdc.TABLE);
        List<Event> seen = new ArrayList<>();
        CdcSync.Builder sync = sync().onChange(
                        LoadTest_EventCdc.TABLE,
                        (change, connection) -> change.newRow().ifPresent(seen::add));

        assertThatThrownBy(() -> sync().replicate(LoadTest_EventCdc.TABLE).build())
                .hasMessageContaining("has no key");

        run(sync.startFrom(StartPoint.now()));
        source.execute("INSERT INTO events VALUES (1), (1)");
        run(sync);
        assertThat(seen).containsExactly(new Event(1), new Event(1));
    }
}
