package io.typedcdc.benchmarks;

import io.typedcdc.CdcSync;
import io.typedcdc.benchmarks.contender.Stopwatch;
import io.typedcdc.benchmarks.contender.Timing;
import io.typedcdc.benchmarks.contender.TypedCdc;
import io.typedcdc.benchmarks.data.AwkwardWorkloads;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Target;
import io.typedcdc.benchmarks.data.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Whether ten times the work takes about ten times as long for the shapes of work that are apt to take far longer. */
final class Cliffs {
    private static final int FACTOR = 10;
    private static final int USUAL_ROWS = 1_000_000;

    /** Does the work once on a filled source, checks the result, and returns the time that the work took. */
    @FunctionalInterface
    private interface Run {
        Timing on(Source source) throws Exception;
    }

    private record Cliff(String name, int size, IntFunction<Workload> workload, Run run) {}

    private static final Run TO_POSTGRES = source -> TypedCdc.replicate(source, Target.Kind.POSTGRES);
    private static final Run TO_H2 = source -> TypedCdc.replicate(source, Target.Kind.H2);

    private static final List<Cliff> CLIFFS = List.of(
            new Cliff("unique-shift", 3000, AwkwardWorkloads::shift, TO_POSTGRES),
            new Cliff("unique-swaps", 3000, AwkwardWorkloads::swaps, TO_POSTGRES),
            new Cliff("hot-row", 20_000, AwkwardWorkloads::hotRowWithForeignKey, TO_POSTGRES),
            new Cliff("chain-inserted", 1000, AwkwardWorkloads::chain, TO_H2),
            new Cliff("chain-deleted", 1000, AwkwardWorkloads::deletedChain, TO_H2),
            new Cliff("trigger-mixed", 2000, AwkwardWorkloads::mixedUnderTrigger, TO_POSTGRES),
            new Cliff("trigger-deletes", 1000, size -> AwkwardWorkloads.deletesUnderTrigger(size, 1), TO_POSTGRES),
            new Cliff(
                    "trigger-deletes-at-once",
                    10_000,
                    size -> AwkwardWorkloads.deletesUnderTrigger(size, size),
                    TO_POSTGRES),
            new Cliff("trigger-hot-row", 1000, size -> AwkwardWorkloads.hotRowUnderTrigger(size, 1), TO_POSTGRES),
            new Cliff(
                    "trigger-hot-row-at-once",
                    1000,
                    size -> AwkwardWorkloads.hotRowUnderTrigger(size, size),
                    TO_POSTGRES),
            new Cliff("large-values-tables", 8, size -> AwkwardWorkloads.largeValues(size, 3), TO_POSTGRES),
            new Cliff("large-values-verify", 30, size -> AwkwardWorkloads.largeValues(1, size), Cliffs::verify),
            new Cliff("first-load-tables", 30, AwkwardWorkloads::smallTables, Cliffs::load));

    private Cliffs() {}

    /** In a JVM of its own, for the sake of its heap. */
    static void measure() throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:+ExitOnOutOfMemoryError"));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("bench.") || name.startsWith("cdc.test."))
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Cliffs.class.getName()));
        if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
            throw new IllegalStateException("The cliffs failed");
        }
    }

    public static void main(String[] arguments) throws Exception {
        Report.line(
                "In a heap of %d MB. A ratio should be about 15 at most.%n",
                Runtime.getRuntime().maxMemory() >> 20);
        try {
            for (Cliff cliff : CLIFFS) {
                if (Selection.anyRatio(cliff.name())) {
                    int size = (int) Math.max(2, (long) cliff.size() * Integer.getInteger("bench.rows") / USUAL_ROWS);
                    // The larger size goes first. Otherwise the JIT's warming up would flatter the ratio.
                    Duration large = time(cliff, size * FACTOR);
                    Duration small = time(cliff, size);
                    Report.ratio(cliff.name(), (double) large.toNanos() / small.toNanos());
                }
            }
        } finally {
            Report.printRatios();
        }
    }

    private static Duration time(Cliff cliff, int size) throws Exception {
        try (Source source = Source.filled(cliff.workload().apply(size))) {
            return new Race(cliff.name(), size)
                    .with(Race.OURS, () -> cliff.run().on(source))
                    .run()
                    .median(Race.OURS);
        }
    }

    private static Timing load(Source source) throws Exception {
        source.fillTables();
        return TypedCdc.load(source);
    }

    private static Timing verify(Source source) throws Exception {
        source.fillTables();
        try (Target target = Target.create(Target.Kind.POSTGRES, source)) {
            try (CdcSync sync = TypedCdc.replicating(source, target).build()) {
                sync.runOnce();
                Stopwatch watch = new Stopwatch();
                if (!sync.verify().isEmpty()) {
                    throw new IllegalStateException("Wrong result");
                }
                return watch.stop();
            }
        }
    }
}
