package io.typedcdc.contract.sync;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcGapException;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.StartPoint;
import io.typedcdc.Stepped;
import io.typedcdc.contract.life.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tables that have changed are read together, in statements that do not depend on which they are. */
class BusyTablesTest extends SyncCase {
    private static final int COUNT = 6;
    private static final String PAGE = "__$seqval";

    private final List<CdcTable<Entry, Integer>> tables = IntStream.range(0, COUNT)
            .mapToObj(i -> Entry.entity("T" + i, "t" + i, "dbo_t" + i))
            .toList();
    private final List<String> statements = new CopyOnWriteArrayList<>();
    private final List<Change<Entry, Integer>> seen = new ArrayList<>();
    private int written;

    @BeforeEach
    void enable() {
        source.execute("EXEC sys.sp_cdc_enable_db");
        source.execute(IntStream.range(0, COUNT)
                .mapToObj(i -> "CREATE TABLE t" + i + " " + Entry.COLUMNS + "\nGO\nEXEC sys.sp_cdc_enable_table"
                        + " @source_schema = N'dbo', @source_name = N't" + i + "', @role_name = NULL")
                .collect(joining("\nGO\n")));
        source.heartbeat();
    }

    @Test
    void otherBusyTablesTakeTheSameOneStatement() {
        run(handling());
        List<String> pages = new ArrayList<>();

        for (int[] busy : new int[][] {{0, 1, 2, 3, 4, 5}, {4, 1}, {2, 5, 3}}) {
            commit(busy);
            statements.clear();
            run(handling());
            pages.addAll(sent(PAGE));
        }

        assertThat(pages).hasSize(3).containsOnly(pages.get(0));
        assertSeenInOrderWithTheirTimes();
    }

    @Test
    void theLaterPagesOfABacklogAreReadTogetherToo() {
        run(handling());
        // Pages of 16 end both between the small commits and inside the large ones.
        for (int rowsOfATable : new int[] {1, 1, 40, 2, 1, 3, 30, 1, 1}) {
            commit(IntStream.range(0, rowsOfATable * COUNT).map(i -> i % COUNT).toArray());
        }
        statements.clear();

        run(handling().windowSize(16));

        // Each table has five pages, and a page takes two queries at most.
        assertThat(sent(PAGE)).hasSizeBetween(5, 12);
        assertSeenInOrderWithTheirTimes();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 20})
    void unevenTablesKeepTheSourcesOrder(int pageRows) {
        run(handling());
        Random random = new Random(pageRows);
        for (int i = 0; i < 15; i++) {
            commit(IntStream.range(0, 1 + random.nextInt(i % 5 == 0 ? 30 : 3))
                    .map(row -> random.nextBoolean() ? 0 : random.nextInt(COUNT))
                    .toArray());
        }

        run(handling().windowSize(pageRows));

        assertSeenInOrderWithTheirTimes();
    }

    @Test
    void tablesThatFewCommitsTouchLookTheirTimesUpTogether() {
        run(handling());
        commit(0);
        source.execute(IntStream.rangeClosed(1, 130)
                .mapToObj(id -> "INSERT INTO t5 VALUES (-" + id + ", 0, 0);")
                .collect(joining()));
        commit(1, 2);
        commit(3, 0);
        statements.clear();

        run(handling(tables.subList(0, 5)));

        assertThat(sent("SELECT DISTINCT")).hasSize(1);
        assertSeenInOrderWithTheirTimes();
    }

    @Test
    void aCleanupOfOneTableOfABatchIsAGapOfThatTable() {
        run(handling());
        commit(0, 3, 5);
        DataSource racing =
                Tap.once(source.dataSource(), call -> call.isAboutToExecute(PAGE), () -> source.purgeThrough("dbo_t3"));

        assertThatThrownBy(() -> run(handling().source(racing)))
                .isInstanceOf(CdcGapException.class)
                .hasMessageContaining("t3");
        assertThat(seen).isEmpty();
    }

    @Test
    void replicasAskOnlyForTheTimesOfTheirCheckpoints() {
        CdcSync.Builder sync = watched().replicate(tables.get(0), tables.get(1));
        run(sync);
        for (int i = 0; i < 6; i++) {
            commit(i % 2);
            source.mark();
        }
        statements.clear();
        List<Duration> lags = new ArrayList<>();

        run(sync.windowSize(2).onProgress(status -> lags.add(status.lag())));

        assertConverged("t0", "t1");
        assertThat(sent("SELECT TOP (?) m.start_lsn")).isEmpty();
        assertThat(sent("SELECT TOP (1) m.start_lsn")).hasSize(2);
        assertThat(lags.get(0)).isGreaterThan(lags.get(1));
        assertThat(lags.get(1)).isPositive();
    }

    @Test
    void aBusyTableGetsTheMemoryThatQuietOnesDoNotNeed() {
        run(handling());
        commit(1, 2, 3, 4, 5);
        source.execute(inserts("t0", written + 1, written + 40_000, id -> id + ", 0, 0"));
        written += 40_000;
        commit(1, 2, 3, 4, 5);
        statements.clear();

        run(handling());

        // Its even share holds 5,000 rows, and a page 10,000 at most. A page takes up to two queries.
        assertThat(sent("c.[__$start_lsn] >= ").stream().filter(sql -> sql.contains(PAGE)))
                .hasSizeLessThan(7);
        assertThat(seen).hasSize(written).extracting(Change::key).doesNotHaveDuplicates();
    }

    @Test
    void aBacklogTakesLargerWindowsUnlessTheirSizeIsSetOrTheyTakeLong() {
        AtomicLong nanos = new AtomicLong();
        List<CdcSync.Builder> syncs = Stream.of("quick", "sized", "slow")
                .map(name -> CdcSync.builder(name)
                        .source(source.dataSource())
                        .target(target.dataSource())
                        .startFrom(StartPoint.now())
                        .onChange(
                                tables.get(0),
                                (change, connection) -> nanos.addAndGet(name.equals("slow") ? 100_000 : 0)))
                .toList();
        syncs.get(1).windowSize(10_000);
        syncs.forEach(this::run);
        source.execute(inserts("t0", 1, 12_000, id -> id + ", 0, 0"));
        source.awaitCapture();
        List<Long> windows = new ArrayList<>();

        for (CdcSync.Builder builder : syncs) {
            try (CdcSync sync =
                    Stepped.build(builder.onCommit(commit -> windows.add(commit.changesApplied())), nanos::get)) {
                sync.runOnce();
            }
        }

        assertThat(windows).containsExactly(12_000L, 10_000L, 2_000L, 10_000L, 2_000L);
    }

    /** Inserts a row into each of the tables, in one transaction. The ids count up through all tables. */
    private void commit(int... into) {
        source.execute(IntStream.of(into)
                .mapToObj(table -> "INSERT INTO t" + table + " VALUES (" + ++written + ", 0, 0);")
                .collect(joining("\n", "BEGIN TRANSACTION;\n", "COMMIT;")));
    }

    private CdcSync.Builder watched() {
        return sync().startFrom(StartPoint.now()).source(Tap.of(source.dataSource(), call -> {
            if (call.isAboutToExecute("")) {
                statements.add(call.sql());
            }
        }));
    }

    private CdcSync.Builder handling() {
        return handling(tables);
    }

    private CdcSync.Builder handling(List<CdcTable<Entry, Integer>> handled) {
        CdcSync.Builder sync = watched();
        handled.forEach(table -> sync.onChange(table, (change, connection) -> seen.add(change)));
        return sync;
    }

    private List<String> sent(String fragment) {
        return statements.stream().filter(sql -> sql.contains(fragment)).toList();
    }

    private void assertSeenInOrderWithTheirTimes() {
        assertThat(seen.stream().map(Change::key))
                .containsExactlyElementsOf(
                        IntStream.rangeClosed(1, written).boxed().toList());
        seen.stream()
                .map(change -> List.of(change.position().commitLsn(), change.commitTime()))
                .distinct()
                .forEach(commit -> assertThat(source.scalar("SELECT sys.fn_cdc_map_lsn_to_time(" + commit.get(0) + ")"))
                        .isEqualTo(commit.get(1)));
    }
}
