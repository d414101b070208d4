package io.typedcdc.benchmarks;

import io.typedcdc.benchmarks.contender.ServerCpu;
import io.typedcdc.benchmarks.contender.Stopwatch;
import io.typedcdc.benchmarks.data.Servers;

/** Runs the parts that {@code bench.parts} names, at the size {@code bench.rows}. See {@code docs/performance.md}. */
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] arguments) throws Exception {
        int rows = Integer.getInteger("bench.rows");
        Report.line(
                "%d cores (%s), Java %s%nSource: %s%nPostgreSQL target: %s",
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                Runtime.version(),
                Servers.text(Servers.babelfishAsPostgres(), "SELECT version()"),
                Servers.text(Servers.postgresTarget(), "SELECT version() || ', fsync ' || current_setting('fsync')"));
        if (Stopwatch.CPU) {
            // Finds the servers' processes before any clock runs.
            ServerCpu.used();
        }
        for (String part : System.getProperty("bench.parts").split(",", -1)) {
            Report.heading(part);
            try {
                measure(part, rows);
            } finally {
                Report.printRatios();
            }
        }
    }

    private static void measure(String part, int rows) throws Exception {
        switch (part) {
            case "targets" -> Targets.measure(rows);
            case "network" -> Network.measure(rows);
            case "deployments" -> Deployments.measure(rows);
            case "workloads" -> Workloads.measure(rows);
            case "scale" -> Scale.measure(rows);
            case "cliffs" -> Cliffs.measure();
            case "latency" -> Latency.measure();
            case "features" -> Features.measure(rows);
            case "connect" -> Connect.measure(rows);
            case "connect-idle" -> IdleConnectors.measure();
            default -> throw new IllegalArgumentException("There is no part called " + part + ".");
        }
    }
}
