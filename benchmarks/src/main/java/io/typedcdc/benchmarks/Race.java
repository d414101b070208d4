package io.typedcdc.benchmarks;

import static java.util.Objects.requireNonNull;

import io.typedcdc.benchmarks.contender.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Several contenders at one piece of work. They take turns, so that a slow spell of the machine hits them all. */
final class Race {
    static final String OURS = "typed-cdc";
    static final String JDBC = "JDBC loop";
    static final String DEBEZIUM = "Debezium";

    /** Runs this long vary little, so two are enough. */
    private static final Duration LONG = Duration.ofSeconds(10);

    /** Does the work once, checks the result, and returns the time that the work took. */
    @FunctionalInterface
    interface Contender {
        Timing run() throws Exception;
    }

    private final String work;
    private final long rows;
    private final Map<String, Contender> contenders = new LinkedHashMap<>();
    private final Map<String, List<Timing>> times = new LinkedHashMap<>();

    /** @param rows 0 for work that is not counted in rows */
    Race(String work, long rows) {
        this.work = work;
        this.rows = rows;
    }

    Race with(String name, Contender contender) {
        if (Selection.contender(name)) {
            contenders.put(name, contender);
        }
        return this;
    }

    /** With a contender that runs only if that ratio is selected. */
    Race with(String name, String ratio, Contender contender) {
        return Selection.anyRatio(ratio) ? with(name, contender) : this;
    }

    /** Runs, and prints a line for each contender. */
    Race run() throws Exception {
        for (int run = 0; run < Selection.runs(); run++) {
            for (Map.Entry<String, Contender> contender : contenders.entrySet()) {
                if (run < 2 || median(contender.getKey()).compareTo(LONG) < 0) {
                    System.gc();
                    add(contender.getKey(), contender.getValue().run());
                }
            }
        }
        return print();
    }

    /** Takes a time that was measured on the way through another race. */
    void add(String name, Timing time) {
        times.computeIfAbsent(name, first -> new ArrayList<>()).add(time);
    }

    Race print() {
        times.forEach((name, runs) -> Report.row(work, name, rows, middle(runs), runs));
        return this;
    }

    /** How many times as fast as the best of these rivals typed-cdc was, or NaN if either side did not run. */
    double ratio(String... rivals) {
        return !times.containsKey(OURS)
                ? Double.NaN
                : Arrays.stream(rivals)
                        .filter(times::containsKey)
                        .mapToDouble(rival ->
                                (double) median(rival).toNanos() / median(OURS).toNanos())
                        .min()
                        .orElse(Double.NaN);
    }

    Duration median(String name) {
        return middle(requireNonNull(times.get(name), name)).elapsed();
    }

    /** Of two runs, the faster. */
    private static Timing middle(List<Timing> runs) {
        return runs.stream()
                .sorted(Comparator.comparing(Timing::elapsed))
                .toList()
                .get((runs.size() - 1) / 2);
    }
}
