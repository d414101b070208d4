package io.typedcdc.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.internal.Waiting;
import io.typedcdc.kafka.Cluster;
import io.typedcdc.kafka.Plugins;
import io.typedcdc.kafka.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What idle databases and their tasks cost a worker with exactly-once support. Each database has ten tables. */
final class IdleConnectors {
    private static final int DATABASES = 21;
    private static final int TABLES = 10;
    private static final Duration SETTLING = Duration.ofSeconds(20);
    private static final Duration MEASURING = Duration.ofSeconds(20);
    private static final Pattern LIVE_BYTES = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");

    private record Cost(double cpuMillisPerSecond, double heapKilobytes) {}

    private IdleConnectors() {}

    static void measure() throws Exception {
        List<TestDatabase> databases = new ArrayList<>();
        try (Cluster cluster = new Cluster(Path.of("target"), Cluster.LIGHT)) {
            Plugins.installOurs(cluster);
            while (databases.size() < DATABASES) {
                databases.add(TestDatabase.create());
                addTables(databases.get(databases.size() - 1));
            }
            Cost spread = cost(cluster, databases, DATABASES);
            Cost together = cost(cluster, databases, 1);
            Cost alone = cost(cluster, databases.subList(0, 1), 1);
            report("A further database in a task", together, alone);
            report("A further task", spread, together);
        } finally {
            databases.forEach(TestDatabase::close);
        }
    }

    private static void addTables(TestDatabase database) {
        database.execute("EXEC sys.sp_cdc_enable_db");
        database.execute(IntStream.range(0, TABLES)
                .mapToObj(i -> "CREATE TABLE t" + i
                        + " (id int PRIMARY KEY, name nvarchar(50), price decimal(9,2), sold datetime2(3));"
                        + " EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @role_name = NULL, @source_name = N't"
                        + i + "'")
                .collect(joining("\nGO\n")));
        database.heartbeat();
    }

    /** On a new worker, since one keeps some heap of the connectors that it has had. */
    private static Cost cost(Cluster cluster, List<TestDatabase> databases, int tasks) throws Exception {
        // The top tier would spend the whole time compiling, which is no part of the cost.
        Worker worker = cluster.startWorker(Cluster.LIGHT, Map.of("exactly.once.source.support", "enabled"));
        String name = "idle-" + databases.size() + "-" + tasks;
        Map<String, String> config = Plugins.connection(databases.get(0).jdbcUrl());
        config.putAll(Map.of(
                "connector.class",
                Plugins.OURS,
                "topic.prefix",
                name,
                "database.names",
                databases.stream()
                        .map(it -> (String) it.scalar("SELECT DB_NAME()"))
                        .collect(joining(",")),
                "table.include.list",
                "dbo.t\\d+",
                "transaction.boundary",
                "connector",
                "tasks.max",
                Integer.toString(tasks)));
        worker.create(name, config, null);
        worker.awaitLoads(name, databases.size());
        Waiting.sleep(SETTLING);
        Duration before = worker.cpu();
        Waiting.sleep(MEASURING);
        Cost cost = new Cost(
                (double) worker.cpu().minus(before).toMillis() / MEASURING.toSeconds(), liveBytes(worker) / 1024.0);
        worker.requireNoFailure(name);
        worker.delete(name);
        worker.kill();
        Report.line(
                "%d databases in %d tasks: %.1f ms of CPU a second, %,.0f KB of heap",
                databases.size(), tasks, cost.cpuMillisPerSecond(), cost.heapKilobytes());
        return cost;
    }

    /** The histogram is taken after a full collection. */
    private static long liveBytes(Worker worker) throws IOException {
        Process jcmd = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        Long.toString(worker.process().pid()),
                        "GC.class_histogram")
                .start();
        String histogram = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
        return Long.parseLong(LIVE_BYTES
                .matcher(histogram)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }

    private static void report(String what, Cost more, Cost less) {
        Report.line(
                "%s: %.2f ms of CPU a second, %,.0f KB of heap",
                what,
                (more.cpuMillisPerSecond() - less.cpuMillisPerSecond()) / (DATABASES - 1),
                (more.heapKilobytes() - less.heapKilobytes()) / (DATABASES - 1));
    }
}
