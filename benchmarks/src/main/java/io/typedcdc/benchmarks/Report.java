package io.typedcdc.benchmarks;

import static java.util.stream.Collectors.joining;

import io.typedcdc.benchmarks.contender.Timing;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints results as they come, as Markdown. */
final class Report {
    private static final List<String> RATIOS = new ArrayList<>();
    private static boolean inTable;

    private Report() {}

    static void heading(String part) {
        line(
                "%n## %s (load average %.1f)%n",
                part, ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
        inTable = false;
    }

    static void row(String work, String contender, long rows, Timing median, List<Timing> runs) {
        if (!inTable) {
            line("| %-42s | %-20s | %10s | %10s | %8s | Runs, ms", "Work", "Contender", "Rows", "Rows/s", "ms");
            line("|---|---|--:|--:|--:|---");
            inTable = true;
        }
        line(
                "| %-42s | %-20s | %10s | %10s | %,8d | %s",
                work,
                contender,
                count(rows),
                count(Math.round(rows * 1e9 / median.elapsed().toNanos())),
                median.elapsed().toMillis(),
                runs.stream().map(Report::text).collect(joining(" ")));
    }

    /** Keeps a ratio for the end of the part, unless it was not measured. */
    static void ratio(String name, double value) {
        if (!Double.isNaN(value) && Selection.anyRatio(name)) {
            RATIOS.add(String.format(Locale.ROOT, "ratio %s %.2f", name, value));
        }
    }

    static void printRatios() {
        if (!RATIOS.isEmpty()) {
            line("%n%s", String.join("\n", RATIOS));
            RATIOS.clear();
        }
    }

    private static String text(Timing run) {
        String cpu = " (CPU: client " + run.clientCpu().toMillis() + ", servers "
                + run.serverCpu().toMillis() + ")";
        return run.elapsed().toMillis() + (run.clientCpu().isZero() ? "" : cpu);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not worth a dependency.
    static void line(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    private static String count(long count) {
        return count == 0 ? "" : String.format(Locale.ROOT, "%,d", count);
    }
}
