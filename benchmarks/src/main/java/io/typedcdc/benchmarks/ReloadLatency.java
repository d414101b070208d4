package io.typedcdc.benchmarks;

import io.typedcdc.CdcSync;
import io.typedcdc.StartPoint;
import io.typedcdc.SyncStatus;
import io.typedcdc.benchmarks.contender.Arrivals;
import io.typedcdc.benchmarks.contender.TypedCdc;
import io.typedcdc.benchmarks.data.Customer;
import io.typedcdc.benchmarks.data.Sale;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Target;
import io.typedcdc.benchmarks.data.Workload;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** How long a small table's commits take to reach the target: as usual, and while a large table is reloaded. */
final class ReloadLatency {
    private static final Duration INTERVAL = Duration.ofMillis(20);
    private static final int USUAL_COMMITS = 150;

    private final Source source;
    private final PreparedStatement insert;
    private final Arrivals arrivals;
    private int commits;

    private ReloadLatency(Source source, PreparedStatement insert, Arrivals arrivals) {
        this.source = source;
        this.insert = insert;
        this.arrivals = arrivals;
    }

    static void measure(int rows) throws Exception {
        Workload workload = new Workload(
                "reload",
                List.of(Sale.SHAPE, Customer.SHAPE),
                0,
                List.of(),
                Workload.inserts(rows).script());
        try (Source source = Source.filled(workload);
                Target target = Target.create(Target.Kind.POSTGRES, source);
                Connection writer = source.dataSource().getConnection();
                PreparedStatement insert = writer.prepareStatement("INSERT INTO customers VALUES (?, ?)")) {
            source.fillTables();
            CdcSync.Builder builder = TypedCdc.replicating(source, target).startFrom(StartPoint.load());
            ReloadLatency latency = new ReloadLatency(source, insert, TypedCdc.arrivals(builder));
            try (CdcSync sync = builder.build()) {
                sync.runOnce();
                sync.start();
                latency.compare(sync, rows);
            }
            target.requireRowsOf(source);
        }
    }

    private void compare(CdcSync sync, int rows) throws Exception {
        // The first only warms up.
        asUsual();
        List<Long> usual = asUsual();
        List<Long> reloading = new ArrayList<>();
        long began = System.nanoTime();
        for (int run = 0; run < Selection.runs(); run++) {
            long loaded = sync.status().rowsLoaded() + rows;
            sync.reload(Sale.SHAPE.table());
            // The new rows are still to be put in place when the last has been read.
            reloading.addAll(commitWhile(() -> {
                SyncStatus status = sync.status();
                return status.failure().isEmpty()
                        && (status.rowsLoaded() < loaded || status.phase() != SyncStatus.Phase.STREAMING);
            }));
        }
        reloading.sort(null);
        Report.line(
                "%nAnother table's latency: as usual, median %d ms and slowest %d ms of %d commits; during reloads of %,d rows,"
                        + " which took %,d ms each, median %d ms and slowest %d ms of %d commits; the slowest took %d ms longer",
                median(usual) / 1_000_000,
                usual.get(usual.size() - 1) / 1_000_000,
                usual.size(),
                rows,
                (System.nanoTime() - began) / 1_000_000 / Selection.runs(),
                median(reloading) / 1_000_000,
                reloading.get(reloading.size() - 1) / 1_000_000,
                reloading.size(),
                (reloading.get(reloading.size() - 1) - usual.get(usual.size() - 1)) / 1_000_000);
        Report.ratio("reload-latency", (double) median(reloading) / median(usual));
    }

    private List<Long> asUsual() throws Exception {
        int last = commits + USUAL_COMMITS;
        return commitWhile(() -> commits < last);
    }

    /** Returns the latencies in nanoseconds, in ascending order. */
    private List<Long> commitWhile(BooleanSupplier goOn) throws Exception {
        int before = commits;
        List<Long> nanos = new ArrayList<>();
        do {
            Customer customer = new Customer(++commits, "Customer " + commits);
            insert.setInt(1, customer.id());
            insert.setString(2, customer.name());
            insert.execute();
            nanos.add(System.nanoTime());
            source.backlog().rows(Customer.SHAPE).addRow(customer);
            Thread.sleep(INTERVAL.toMillis());
        } while (goOn.getAsBoolean());
        for (int i = 0; i < nanos.size(); i++) {
            nanos.set(i, arrivals.await(before + i + 1L) - nanos.get(i));
        }
        nanos.sort(null);
        return nanos;
    }

    private static long median(List<Long> sorted) {
        return sorted.get(sorted.size() / 2);
    }
}
