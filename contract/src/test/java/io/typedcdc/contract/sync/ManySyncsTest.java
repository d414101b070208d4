package io.typedcdc.contract.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.typedcdc.CdcReceiver;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcSyncGroup;
import io.typedcdc.ChangeHandler;
import io.typedcdc.CheckpointStorage;
import io.typedcdc.Replica;
import io.typedcdc.SyncStatus;
import io.typedcdc.contract.apply.TargetDatabase;
import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.internal.Waiting;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code -Dcdc.test.syncs=300} gives the long form, which prints what it measures. */
@Timeout(1800)
class ManySyncsTest extends SyncCase {
    private static final int SYNCS = Integer.getInteger("cdc.test.syncs", 12);
    private static final boolean LONG = SYNCS > 12;
    private static final int AT_ONCE = 8;
    private static final Duration POLL = Duration.ofMillis(LONG ? 1000 : 100);

    private final CdcSyncGroup group = CdcSyncGroup.of(AT_ONCE);
    private final CountDownLatch never = new CountDownLatch(1);
    private final AtomicInteger mostThreads = new AtomicInteger();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    private static HikariDataSource poolOfTen(DataSource database) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(database);
        return pool;
    }

    private static CdcSync started(CdcSync.Builder builder) {
        CdcSync sync = builder.build();
        sync.start();
        return sync;
    }

    private CdcSync.Builder member(String name, DataSource from, DataSource to) {
        return CdcSync.builder(name)
                .source(from)
                .target(to)
                .group(group)
                .pollInterval(POLL)
                .onProgress(status -> {
                    threads.add(Thread.currentThread());
                    threads.removeIf(thread -> !thread.isAlive());
                    mostThreads.accumulateAndGet(threads.size(), Math::max);
                });
    }

    @Test
    void tenantsShareTwoPoolsAndNoneWaitsForThoseThatFailLoadOrAreSlow() {
        insertItems(1, 5000);
        install();
        try (Tenants tenants = new Tenants(SYNCS);
                TargetDatabase warehouse = new TargetDatabase(LONG ? TargetKind.POSTGRES : TargetKind.H2);
                HikariDataSource pool = poolOfTen(warehouse.dataSource());
                group) {
            long heap = heapInUse();
            long began = System.nanoTime();
            List<CdcSync> syncs = IntStream.range(0, SYNCS)
                    .mapToObj(i -> started(member("tenant " + i, tenants.source(i), pool)
                            .createMissingTables()
                            .replicate(Replica.of(ItemCdc.TABLE).scope("tenant", i))))
                    .toList();
            awaitAll(syncs, status -> status.rowsLoaded() == 1 && status.phase() == SyncStatus.Phase.STREAMING);
            report(
                    "loaded in %d ms, then %d KB of heap each",
                    (System.nanoTime() - began) / 1_000_000, (heapInUse() - heap) / 1024 / SYNCS);
            await(
                    "both pools to be unused",
                    // On a busy machine, one of hundreds is always polling.
                    () -> LONG
                            || pool.getHikariPoolMXBean().getActiveConnections()
                                            + tenants.pool.getHikariPoolMXBean().getActiveConnections()
                                    == 0);
            // A cold server can take so long to describe its tables that it looks silent. Those threads must have
            // ended.
            mostThreads.set(0);
            if (LONG) {
                long cpu = cpuOfWorkers();
                Waiting.sleep(Duration.ofSeconds(10));
                report("idle: %d microseconds of CPU a second each", (cpuOfWorkers() - cpu) / 10_000 / SYNCS);
                changeAll(tenants, syncs, 1);
            }

            DataSource big = source.dataSource();
            ChangeHandler<Item, ItemCdc.Key> nothing = (change, connection) -> {};
            CdcSync failed = started(member("failed", big, pool).onChange(ItemCdc.TABLE, (change, connection) -> {
                throw new IllegalStateException();
            }));
            CdcSync refused = started(member(
                            "refused",
                            Tap.of(big, call -> {
                                throw Tap.connectionLost();
                            }),
                            pool)
                    .onChange(ItemCdc.TABLE, nothing));
            started(member("silent", Tap.of(big, call -> never.await()), pool).onChange(ItemCdc.TABLE, nothing));
            CountDownLatch blocked = new CountDownLatch(1);
            started(member("blocked", big, pool).onChange(ItemCdc.TABLE, (change, connection) -> {
                blocked.countDown();
                never.await();
            }));
            List<CdcSync> loading = IntStream.range(0, AT_ONCE)
                    .mapToObj(i -> started(member("loading " + i, big, pool)
                            .windowSize(2)
                            .onChange(ItemCdc.TABLE, (change, connection) -> Thread.sleep(100))))
                    .toList();
            await(
                    "the failures",
                    () -> failed.status().phase() == SyncStatus.Phase.FAILED
                            && refused.status().phase() == SyncStatus.Phase.RETRYING
                            && blocked.getCount() == 0);
            awaitAll(loading, status -> status.rowsLoaded() > 0);

            changeAll(tenants, syncs, LONG ? 2 : 1);

            assertThat(loading).allMatch(sync -> sync.status().phase() == SyncStatus.Phase.LOADING);
            for (int i = 0; i < SYNCS; i++) {
                assertThat(warehouse.query(
                                "SELECT \"id\", \"v\" FROM \"items\" WHERE \"tenant\" = " + i + " ORDER BY 1"))
                        .isEqualTo(tenants.databases.get(i).query("SELECT id, v FROM items ORDER BY id"));
            }
            // A busy machine can make polls look stuck, which adds up to a thread for each place, and the silent source
            // has one.
            assertThat(mostThreads.get()).isLessThanOrEqualTo(2 * AT_ONCE + 1);
            began = System.nanoTime();
            group.close();
            report("%d threads at most; closed in %d ms", mostThreads.get(), (System.nanoTime() - began) / 1_000_000);
            assertThat(syncs).allMatch(sync -> sync.status().phase() == SyncStatus.Phase.CLOSED);
            await(
                    "every connection to be back",
                    () -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
        }
    }

    @Test
    void loadsOfWideRowsStayWithinTheGroupsMemory() {
        Assumptions.assumeTrue(LONG, "It takes a minute");
        // The embedded engine would hand every sync the same strings.
        source.assume(Capability.REAL_DRIVER);
        source.execute(inserts("notes", 1, 4000, id -> id + ", 0, REPLICATE(N'Ж', 2000)"));
        install();
        AtomicLong most = new AtomicLong();
        try (TargetDatabase warehouse = new TargetDatabase(TargetKind.POSTGRES);
                HikariDataSource from = poolOfTen(source.dataSource());
                HikariDataSource to = poolOfTen(warehouse.dataSource());
                group) {
            long before = heapInUse();
            awaitAll(
                    IntStream.range(0, 32)
                            .mapToObj(i -> started(member("wide " + i, from, to)
                                    .createMissingTables()
                                    .replicate(Replica.of(NoteCdc.TABLE).scope("tenant", i))
                                    .beforeCheckpoint(() -> most.accumulateAndGet(heapInUse() - before, Math::max))))
                            .toList(),
                    status -> status.rowsLoaded() == 4000);
        }
        report("32 of them, loading 16 MB each, took %d MB of heap at most", most.get() >> 20);
        assertThat(most.get() >> 20).isLessThan(AT_ONCE * 32);
    }

    private static void changeAll(Tenants tenants, List<CdcSync> syncs, int round) {
        tenants.databases.forEach(
                tenant -> tenant.execute("INSERT INTO items SELECT " + (round + 1) + ", v FROM items WHERE id = 1"));
        tenants.databases.forEach(TestDatabase::awaitCapture);
        long began = System.nanoTime();
        awaitAll(syncs, status -> status.changesApplied() == round);
        report(
                "round %d: all applied %d ms after the last was captured",
                round, (System.nanoTime() - began) / 1_000_000);
    }

    @Test
    void slowBacklogsTakeTurnsAndLoseNothing() {
        install();
        List<List<Integer>> seen =
                List.of(new CopyOnWriteArrayList<>(), new CopyOnWriteArrayList<>(), new CopyOnWriteArrayList<>());
        CheckpointStorage storage = CheckpointStorage.inMemory();
        AtomicBoolean slow = new AtomicBoolean(true);
        try (CdcSyncGroup two = CdcSyncGroup.of(2)) {
            List<CdcSync> syncs = IntStream.range(0, seen.size())
                    .mapToObj(i -> CdcSync.builder("backlog " + i)
                            .source(source.dataSource())
                            .checkpointIn(storage)
                            .group(two)
                            .forEachChange(ItemCdc.TABLE, change -> {
                                seen.get(i).add(change.key().id());
                                Thread.sleep(slow.get() ? 500 : 0);
                            })
                            .build())
                    .toList();
            syncs.forEach(CdcSync::runOnce);
            IntStream.rangeClosed(1, 60).forEach(id -> source.execute("INSERT INTO items VALUES (" + id + ", 0)"));
            source.awaitCapture();
            syncs.forEach(CdcSync::start);

            await("each to have had a turn", () -> seen.stream().noneMatch(List::isEmpty));
            assertThat(seen).allMatch(ids -> ids.size() < 60);
            slow.set(false);
            awaitAll(syncs, status -> status.changesApplied() == 60);
        }
        assertThat(seen).containsOnly(IntStream.rangeClosed(1, 60).boxed().toList());
    }

    @Test
    void noMoreWorkAtOnceThanTheGroupAllows() {
        insertItems(1, 1);
        install();
        AtomicInteger working = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        CountDownLatch asked = new CountDownLatch(3);
        // Each waits for its source until all have been given a thread, and then they all want to work.
        DataSource late = Tap.of(source.dataSource(), call -> {
            if (call.method().equals("getConnection") && !call.done()) {
                asked.countDown();
                asked.await();
            }
        });
        try (CdcSyncGroup two = CdcSyncGroup.of(2)) {
            awaitAll(
                    IntStream.range(0, 3)
                            .mapToObj(i -> started(CdcSync.builder("late " + i)
                                    .source(late)
                                    .checkpointIn(CheckpointStorage.inMemory())
                                    .group(two)
                                    .forEachChange(ItemCdc.TABLE, change -> {
                                        most.accumulateAndGet(working.incrementAndGet(), Math::max);
                                        Thread.sleep(500);
                                        working.decrementAndGet();
                                    })))
                            .toList(),
                    status -> status.rowsLoaded() == 1);
        }
        assertThat(most.get()).isLessThanOrEqualTo(2);
    }

    @Test
    void syncsInNoGroupLeaveTheirPoolsFreeWhileIdle() {
        install();
        List<CdcSync> syncs = new ArrayList<>();
        try (HikariDataSource from = poolOfTen(source.dataSource());
                HikariDataSource to = poolOfTen(target.dataSource())) {
            try {
                for (int i = 0; i < 12; i++) {
                    syncs.add(started(CdcSync.builder("plain " + i)
                            .source(from)
                            .target(to)
                            .onChange(ItemCdc.TABLE, (change, connection) -> {})));
                }
                awaitAll(syncs, status -> status.phase() == SyncStatus.Phase.STREAMING);
                insertItems(1, 1);
                awaitAll(syncs, status -> status.changesApplied() == 1);
                await(
                        "both pools to be unused",
                        () -> from.getHikariPoolMXBean().getActiveConnections()
                                        + to.getHikariPoolMXBean().getActiveConnections()
                                == 0);
            } finally {
                syncs.forEach(CdcSync::close);
            }
        }
    }

    @Test
    void aPlainDataSourceIsNotAskedToLogInForEachPoll() {
        install();
        AtomicInteger logins = new AtomicInteger();
        AtomicInteger polls = new AtomicInteger();
        DataSource counted = Tap.of(
                source.dataSource(),
                call -> logins.addAndGet(call.method().equals("getConnection") && !call.done() ? 1 : 0));
        CdcSync sync = started(replicateBoth()
                .source(counted)
                .pollInterval(Duration.ofMillis(20))
                .onProgress(status -> polls.incrementAndGet()));
        try (sync) {
            await("some polls", () -> polls.get() > 20);
        }
        assertThat(logins.get()).isLessThanOrEqualTo(2);
    }

    @Test
    void aStartedSyncKeepsTheJvmAliveUntilItIsClosed() {
        install();
        Set<Thread> before = keepersOfTheJvm();
        CdcSync sync = started(replicateBoth().group(group));
        try (sync) {
            assertThat(before.containsAll(keepersOfTheJvm())).isFalse();
        }
        await("its thread to end", () -> before.containsAll(keepersOfTheJvm()));
    }

    @Test
    void inAGroupTheStatusShowsWhatTheCheckFindsAndTheSyncCanBeStartedAgain() {
        try (CdcSync sync = started(replicateBoth().group(group))) {
            await("the failure", () -> sync.status().phase() == SyncStatus.Phase.FAILED);
            assertThat(sync.status().failure().orElseThrow()).hasMessageContaining("CdcSetup.install");

            install();
            sync.start();
            await("the start", () -> sync.status().phase() == SyncStatus.Phase.STREAMING);
        }
    }

    @Test
    void theLastFreePlaceServesNewSyncsAndThoseLeftWithoutOneShowAsStalled() {
        insertItems(1, 1);
        install();
        try (CdcSyncGroup two = CdcSyncGroup.of(2)) {
            Function<String, CdcSync.Builder> bare = name -> CdcSync.builder(name)
                    .source(source.dataSource())
                    .checkpointIn(CheckpointStorage.inMemory())
                    .group(two);
            AtomicInteger blocked = new AtomicInteger();
            CdcReceiver<Object> block = change -> {
                blocked.incrementAndGet();
                never.await();
            };
            started(bare.apply("blocked").forEachChange(ItemCdc.TABLE, block));
            await("the first to block", () -> blocked.get() == 1);
            awaitAll(
                    List.of(started(bare.apply("new").forEachChange(ItemCdc.TABLE, change -> {}))),
                    status -> status.rowsLoaded() == 1);

            started(bare.apply("blocked too").forEachChange(ItemCdc.TABLE, block));
            await("the second to block", () -> blocked.get() == 2);
            awaitAll(
                    List.of(started(bare.apply("left out")
                            .timeout(Duration.ofMillis(100))
                            .forEachChange(ItemCdc.TABLE, block))),
                    status -> status.phase() == SyncStatus.Phase.STALLED);
        }
    }

    @Test
    void outsideAGroupHandlersInheritFromTheThreadThatStartedThem() {
        install();
        InheritableThreadLocal<String> tenant = new InheritableThreadLocal<>();
        tenant.set("acme");
        List<String> seen = new CopyOnWriteArrayList<>();
        try (CdcSync sync = started(sync().pollInterval(POLL)
                .forEachChange(
                        ItemCdc.TABLE,
                        change -> seen.add(
                                tenant.get() + " " + Thread.currentThread().isDaemon())))) {
            await("the start", () -> sync.status().phase() == SyncStatus.Phase.STREAMING);
            insertItems(1, 1);
            await("the change", () -> !seen.isEmpty());
        } finally {
            tenant.remove();
        }
        assertThat(seen).containsExactly("acme " + Thread.currentThread().isDaemon());
    }

    @Test
    void aSyncThatGotPastABadRowGoesOnAfterASingleRun() {
        install();
        target.execute("CREATE TABLE items (id int PRIMARY KEY, v int NULL CHECK (v < 100))");
        try (CdcSync sync = started(sync().pollInterval(POLL).replicate(ItemCdc.TABLE))) {
            await("the start", () -> sync.status().phase() == SyncStatus.Phase.STREAMING);
            insertItems(20, 20);
            await("the failure", () -> sync.status().phase() == SyncStatus.Phase.FAILED);
            source.execute("UPDATE items SET v = 1");
            await(
                    "the correction",
                    () -> sync.status().phase() == SyncStatus.Phase.STREAMING
                            && sync.status().changesApplied() > 0);

            sync.runOnce();
            sync.runOnce();

            insertItems(2, 2);
            await("the next change", () -> target.query("SELECT * FROM items").size() == 2);
        }
    }

    @Test
    void whatCannotWorkIsRefused() {
        group.close();
        assertThatThrownBy(replicateBoth().group(group).build()::start)
                .hasMessageContaining("group of sync test is closed");
        assertThatThrownBy(() -> CdcSyncGroup.of(1)).hasMessageContaining("at least 2");
        assertThatThrownBy(() -> replicateBoth().group(group).loadConnections(2).build())
                .hasMessageContaining("Leave loadConnections out");
        try (TargetDatabase h2 = new TargetDatabase(TargetKind.H2)) {
            assertThatThrownBy(() ->
                            CdcSyncGroup.database(h2.dataSource(), "other").getConnection())
                    .hasMessageContaining("cannot switch to database other");
        }
    }

    private static Set<Thread> keepersOfTheJvm() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.isDaemon() && thread.getName().startsWith("typed-cdc"))
                .collect(Collectors.toSet());
    }

    private static void awaitAll(List<CdcSync> syncs, Predicate<SyncStatus> condition) {
        syncs.forEach(sync -> await(sync.name(), () -> {
            SyncStatus status = sync.status();
            if (status.phase() == SyncStatus.Phase.FAILED) {
                throw status.failure().orElseThrow();
            }
            return condition.test(status);
        }));
    }

    private long cpuOfWorkers() {
        return threads.stream()
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                .sum();
    }

    private static long heapInUse() {
        if (LONG) {
            System.gc();
        }
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static void report(String format, Object... values) {
        if (LONG) {
            System.out.println(SYNCS + " syncs: " + String.format(Locale.ROOT, format, values));
        }
    }
}
