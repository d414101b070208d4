package io.typedcdc.benchmarks;

import static io.typedcdc.benchmarks.Race.DEBEZIUM;
import static io.typedcdc.benchmarks.Race.OURS;

import com.zaxxer.hikari.HikariDataSource;
import io.typedcdc.StartPoint;
import io.typedcdc.benchmarks.contender.Debezium;
import io.typedcdc.benchmarks.contender.Running;
import io.typedcdc.benchmarks.contender.Stopwatch;
import io.typedcdc.benchmarks.contender.Timing;
import io.typedcdc.benchmarks.contender.TypedCdc;
import io.typedcdc.benchmarks.data.HeldBacklog;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Target;
import io.typedcdc.benchmarks.data.Workload;
import io.typedcdc.contract.engine.Relay;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** The ratios through a relay that stands for a network. */
final class Network {
    private static final Duration ROUND_TRIP = Duration.ofMillis(10);
    private static final int TABLES = 100;
    private static final Duration TRICKLE_INTERVAL = Duration.ofMillis(5);
    private static final int TRICKLE = 1600;

    /** So many of the trickle's first commits are not measured: they find the contender idle. */
    private static final int SETTLING = 400;

    private static final long BYTES_PER_SECOND = 4_000_000;
    private static final String ONE_CONNECTION = "typed-cdc, one";

    /** Starts a contender between the relays to the source and to the target. */
    @FunctionalInterface
    private interface Start {
        Running between(Relay source, Relay target, Target tables) throws Exception;
    }

    private final Source source;
    private final HeldBacklog held;
    private final Race trickle = new Race("10 ms away, trickle: median latency", 0);

    private Network(Source source, HeldBacklog held) {
        this.source = source;
        this.held = held;
    }

    static void measure(int rows) throws Exception {
        if (Selection.anyRatio("far-vs-debezium")) {
            far(rows / 5);
        }
        if (Selection.anyRatio("parallel-load")) {
            int size = rows / 4;
            Report.ratio(
                    "parallel-load",
                    Math.min(
                            parallelLoad("one table", Workload.inserts(size)),
                            parallelLoad("8 tables", Workload.severalTables(8, size))));
        }
    }

    private static void far(int changes) throws Exception {
        try (Source source = new Source(Workload.busyTables(TABLES, changes, TRICKLE));
                Debezium debezium = new Debezium(source)) {
            Targets.fill(source, debezium);
            try (HeldBacklog held = new HeldBacklog(source)) {
                Network network = new Network(source, held);
                Start ours = (from, to, tables) -> TypedCdc.start(TypedCdc.replicating(source, tables)
                        .source(from.dataSource())
                        .target(to.dataSource()));
                Race backlog = new Race("10 ms away, 100 tables: backlog", changes)
                        .with(OURS, () -> network.live(OURS, ours))
                        .with(
                                DEBEZIUM,
                                () -> network.live(
                                        DEBEZIUM, (from, to, tables) -> debezium.start(from.url(), to.url())))
                        .run();
                Report.ratio(
                        "far-vs-debezium",
                        Math.min(
                                backlog.ratio(DEBEZIUM), network.trickle.print().ratio(DEBEZIUM)));
            }
        }
    }

    /** The contender starts and finds nothing to do. Then the backlog appears at once, and after it the trickle. */
    private Timing live(String name, Start start) throws Exception {
        long backlog = source.changes() - TRICKLE;
        held.holdAll();
        try (Target target = Target.create(Target.Kind.POSTGRES, source);
                Relay from = new Relay(source.database().jdbcUrl(), ROUND_TRIP);
                Relay to = new Relay(target.jdbcUrl(), ROUND_TRIP)) {
            Timing time;
            try (Running running = start.between(from, to, target)) {
                running.arrivals().await(0);
                held.release(held.commits() - TRICKLE);
                Stopwatch watch = new Stopwatch();
                running.arrivals().await(backlog);
                time = watch.stop();
                trickle.add(name, Timing.of(medianLatency(running, backlog)));
            }
            target.requireRowsOf(source);
            return time;
        }
    }

    private Duration medianLatency(Running running, long before) throws Exception {
        long[] nanos = new long[TRICKLE];
        long began = System.nanoTime();
        for (int i = 0; i < TRICKLE; i++) {
            TimeUnit.NANOSECONDS.sleep(began + i * TRICKLE_INTERVAL.toNanos() - System.nanoTime());
            held.release(1);
            nanos[i] = System.nanoTime();
        }
        for (int i = 0; i < TRICKLE; i++) {
            nanos[i] = running.arrivals().await(before + i + 1) - nanos[i];
        }
        Arrays.sort(nanos, SETTLING, TRICKLE);
        return Duration.ofNanos(nanos[(SETTLING + TRICKLE) / 2]);
    }

    private static double parallelLoad(String what, Workload workload) throws Exception {
        try (Source source = Source.filled(workload);
                Relay relay = new Relay(source.database().jdbcUrl(), Duration.ZERO, BYTES_PER_SECOND);
                HikariDataSource pool = new HikariDataSource()) {
            source.fillTables();
            // Babelfish's parser is slow on a new connection.
            pool.setDataSource(relay.dataSource());
            pool.setMinimumIdle(0);
            return new Race("load at 4 MB/s a connection, " + what, source.changes())
                    .with(OURS, () -> load(source, pool, 4))
                    .with(ONE_CONNECTION, () -> load(source, pool, 1))
                    .run()
                    .ratio(ONE_CONNECTION);
        }
    }

    private static Timing load(Source source, HikariDataSource pool, int connections) throws Exception {
        return TypedCdc.replicate(
                source,
                Target.Kind.POSTGRES,
                sync -> sync.source(pool).startFrom(StartPoint.load()).loadConnections(connections));
    }
}
