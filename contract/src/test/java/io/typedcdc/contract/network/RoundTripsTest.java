package io.typedcdc.contract.network;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.StartPoint;
import io.typedcdc.Stepped;
import io.typedcdc.SyncStatus;
import io.typedcdc.contract.apply.TargetDatabase;
import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.contract.life.Entry;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Round trips to the source and a PostgreSQL target together, logins included, do not grow with each table. */
@ContractTest
class RoundTripsTest {
    private static final int PER_IDLE_POLL = 4;

    private final TestDatabase source;
    private final SoftAssertions softly = new SoftAssertions();
    private final BlockingQueue<SyncStatus> reports = new LinkedBlockingQueue<>();
    private final Semaphore goOn = new Semaphore(0);
    private final AtomicLong skippedNanos = new AtomicLong();
    private int tables;

    RoundTripsTest(TestDatabase source) {
        this.source = source;
    }

    @Test
    void aHundredTablesTakeFortyAtMost() throws Exception {
        live(100, 40);
    }

    @Test
    void aThousandTablesTakeTenTimesThatAtMost() throws Exception {
        assumeTrue(TestDatabase.areEmbedded(), "A server takes minutes to enable so many tables");
        live(1000, 400);
    }

    private void live(int tableCount, int limit) throws Exception {
        tables = tableCount;
        try (TargetDatabase target = new TargetDatabase(TargetKind.POSTGRES);
                Traffic traffic = new Traffic()) {
            CdcSync.Builder builder = installed(target);
            builder.source(
                            TestDatabase.areEmbedded()
                                    ? traffic.toEmbedded("source", source.dataSource())
                                    : traffic.toServer("source", source.jdbcUrl()))
                    .target(traffic.toServer("target", target.jdbcUrl()))
                    .pollInterval(Duration.ofMillis(1))
                    .takeoverAfter(Duration.ofDays(1))
                    .onProgress(this::waitForTest);
            try (CdcSync sync = Stepped.build(builder, () -> System.nanoTime() + skippedNanos.get())) {
                try {
                    sync.start();
                    runUntil(status -> status.phase() == SyncStatus.Phase.STREAMING);
                    Traffic.Count start = traffic.take();
                    expect("a start", start, limit);

                    window("INSERT INTO t%1$d VALUES (1, %1$d, 0), (2, %1$d, 0)", sync);
                    expect("a window of inserts", traffic.take(), limit);
                    window("UPDATE t%1$d SET stmt = 7 WHERE id = 1; DELETE FROM t%1$d WHERE id = 2", sync);
                    expect("a window of updates and deletes", traffic.take(), limit);

                    idlePolls(traffic, start);
                } finally {
                    goOn.release(Integer.MAX_VALUE / 2);
                }
            }
            assertThat(target.column(
                            forEachTable("SELECT id = 1 AND parent = %1$d AND stmt = 7 FROM t%1$d", " UNION ALL ")))
                    .hasSize(tables)
                    .containsOnly(true);
        }
        softly.assertAll();
    }

    /** Creates the tables on both sides, and leaves a checkpoint. */
    private CdcSync.Builder installed(TargetDatabase target) {
        source.execute("EXEC sys.sp_cdc_enable_db");
        source.execute(forEachTable(
                "CREATE TABLE t%1$d " + Entry.COLUMNS + "\nGO\nEXEC sys.sp_cdc_enable_table"
                        + " @source_schema = N'dbo', @source_name = N't%1$d', @role_name = NULL",
                "\nGO\n"));
        source.heartbeat();
        target.execute(forEachTable("CREATE TABLE t%d " + Entry.COLUMNS, ";"));
        CdcSync.Builder builder = CdcSync.builder("far")
                .source(source.dataSource())
                .target(target.dataSource())
                .startFrom(StartPoint.now())
                .replicate(IntStream.range(0, tables)
                        .mapToObj(i -> Entry.entity("T" + i, "t" + i, "dbo_t" + i))
                        .toArray(CdcTable<?, ?>[]::new));
        try (CdcSync first = builder.build()) {
            first.runOnce();
        }
        return builder;
    }

    /** Makes two changes to each table while the sync waits, and lets it apply them. */
    private void window(String changes, CdcSync sync) throws InterruptedException {
        long expected = sync.status().changesApplied() + 2L * tables;
        source.execute(forEachTable(changes, "\nGO\n"));
        source.awaitCapture();
        goOn.release();
        runUntil(status -> status.changesApplied() >= expected);
    }

    private void idlePolls(Traffic traffic, Traffic.Count start) throws InterruptedException {
        // A real source's heartbeat can give a poll something to store, so the cheapest of several counts.
        Traffic.Count idle = poll(traffic);
        for (int i = 0; i < 8; i++) {
            Traffic.Count next = poll(traffic);
            idle = i < 4 || next.roundTrips() < idle.roundTrips() ? next : idle;
        }
        expect("an idle poll", idle, PER_IDLE_POLL);

        skippedNanos.addAndGet(Duration.ofMinutes(10).toNanos());
        for (int i = 0; i < 2; i++) {
            Traffic.Count later = poll(traffic);
            expect("a poll ten minutes later", later, 2 * PER_IDLE_POLL);
            // Most of what a start reads is the description of the tables.
            softly.assertThat(later.bytes() - idle.bytes())
                    .as("further bytes in the answers to a poll ten minutes later: %s%n", later.details())
                    .isLessThan(start.bytes() / 4);
        }
    }

    private Traffic.Count poll(Traffic traffic) throws InterruptedException {
        goOn.release();
        runUntil(status -> true);
        return traffic.take();
    }

    /** Holds the sync's thread at each report, so that what it has sent so far is all that is counted. */
    private void waitForTest(SyncStatus status) {
        reports.add(status);
        goOn.acquireUninterruptibly();
    }

    private void runUntil(Predicate<SyncStatus> reached) throws InterruptedException {
        while (true) {
            SyncStatus status = reports.poll(2, TimeUnit.MINUTES);
            assertThat(status).as("a report from the sync").isNotNull();
            assertThat(status.failure()).isEmpty();
            if (reached.test(status)) {
                return;
            }
            goOn.release();
        }
    }

    private void expect(String what, Traffic.Count count, int limit) {
        String description = "%d tables, %s: %d round trips (%s"
                .formatted(tables, what, count.roundTrips(), count.details().replaceFirst("(?m)$", ")"));
        if (Boolean.getBoolean("cdc.test.showTrips")) {
            System.out.println(description);
        }
        softly.assertThat(count.roundTrips()).as("%s%n", description).isBetween(1L, (long) limit);
    }

    private String forEachTable(String format, String separator) {
        return IntStream.range(0, tables).mapToObj(format::formatted).collect(joining(separator));
    }
}
