package io.typedcdc.benchmarks;

import static io.typedcdc.benchmarks.Race.JDBC;
import static io.typedcdc.benchmarks.Race.OURS;

import io.typedcdc.CdcControl;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.ChangeReader;
import io.typedcdc.DriftCheck;
import io.typedcdc.LsnRange;
import io.typedcdc.NetChange;
import io.typedcdc.ProcessingRange;
import io.typedcdc.TimeWindow;
import io.typedcdc.WindowChange;
import io.typedcdc.benchmarks.contender.PlainJdbc;
import io.typedcdc.benchmarks.contender.Stopwatch;
import io.typedcdc.benchmarks.contender.Timing;
import io.typedcdc.benchmarks.contender.TypedCdc;
import io.typedcdc.benchmarks.data.Checksum;
import io.typedcdc.benchmarks.data.Sale;
import io.typedcdc.benchmarks.data.SaleCdc;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Target;
import io.typedcdc.benchmarks.data.Workload;
import io.typedcdc.cli.Main;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Everything else that a user can call, small and large. */
final class Features {
    private static final int SMALL = 100;

    private final Source source;

    private Features(Source source) {
        this.source = source;
    }

    static void measure(int rows) throws Exception {
        for (int size : new int[] {SMALL, rows / 10}) {
            try (Source source = Source.filled(Workload.inserts(size))) {
                source.fillTables();
                Features features = new Features(source);
                features.readers();
                features.race("staging to PostgreSQL", features::stage);
                new Race("inserts to H2", size)
                        .with(OURS, () -> TypedCdc.replicate(source, Target.Kind.H2))
                        .with(JDBC, () -> PlainJdbc.replicate(source, Target.Kind.H2))
                        .run();
                features.verify();
            }
        }
        Workload wide = Workload.wideRows(0);
        Workload many = new Workload("200 tables", wide.shapes(), 199, List.of(), wide.script());
        for (Workload workload : List.of(wide, many)) {
            try (Source source = new Source(workload)) {
                CdcTable<?, ?>[] tables = source.tables().toArray(CdcTable<?, ?>[]::new);
                uncounted(
                        "drift check, " + workload.name(),
                        () -> time(() ->
                                !DriftCheck.run(source.dataSource(), tables).isBreaking()));
                uncounted("CLI in a new JVM: scaffold, " + workload.name(), () -> scaffold(source));
            }
        }
        uncounted("CLI in a new JVM: --help", () -> inNewJvm(Main.class, "--help"));
        uncounted("testkit in a new JVM, to its first change", () -> inNewJvm(TestkitStart.class));
    }

    private static void uncounted(String work, Race.Contender contender) throws Exception {
        new Race(work, 0).with(OURS, contender).run();
    }

    private static Timing scaffold(Source source) throws Exception {
        Path folder = Files.createTempDirectory("scaffold");
        String url = source.database().jdbcUrl();
        Timing time = inNewJvm(Main.class, "scaffold", "--source", url, "--package", "p", "-o", folder.toString());
        List<Path> written;
        try (Stream<Path> files = Files.list(folder.resolve("p"))) {
            written = files.toList();
        }
        if (written.size() < source.tables().size()) {
            throw new IllegalStateException("Wrong result");
        }
        for (Path file : written) {
            Files.delete(file);
        }
        Files.delete(folder.resolve("p"));
        Files.delete(folder);
        return time;
    }

    private static Timing inNewJvm(Class<?> main, String... arguments) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder process = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), main.getName())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        process.command().addAll(List.of(arguments));
        Stopwatch watch = new Stopwatch();
        if (process.start().waitFor() != 0) {
            throw new IllegalStateException(main.getName() + " failed");
        }
        return watch.stop();
    }

    private void readers() throws Exception {
        ChangeReader<Sale, ?> reader = SaleCdc.TABLE.reader(source.dataSource());
        LsnRange range = LsnRange.after(source.start(), source.maxLsn());
        TimeWindow window = TimeWindow.everything();
        read("all changes by LSN", () -> reader.allChanges(range), it -> ((Change.Insert<Sale, ?>) it).row());
        read("net changes by LSN", () -> reader.netChanges(range), Features::inserted);
        read("all changes by time", () -> reader.allChanges(window), it -> ((WindowChange.Insert<Sale, ?>) it).row());
        read("net changes by time", () -> reader.netChanges(window), Features::inserted);
    }

    private <T> void read(String work, Supplier<Stream<? extends T>> changes, Function<T, Sale> row) throws Exception {
        race(
                work,
                () -> time(() -> {
                    Checksum seen = new Checksum();
                    try (Stream<? extends T> stream = changes.get()) {
                        stream.forEach(change -> seen.addRow(row.apply(change)));
                    }
                    seen.require(source.backlog().rows(Sale.SHAPE));
                    return true;
                }));
    }

    private Timing stage() throws Exception {
        try (Target target = Target.empty(Target.Kind.POSTGRES)) {
            CdcControl job = CdcControl.of("bench", source.dataSource(), target.dataSource(), SaleCdc.TABLE);
            job.markCdcStart(source.start());
            ProcessingRange range = job.getProcessingRange().orElseThrow();
            Stopwatch watch = new Stopwatch();
            String inserts = job.stage(range, SaleCdc.TABLE).inserts().name();
            Timing time = watch.stop();
            target.rows(Sale.SHAPE, '"' + inserts + '"')
                    .require(source.backlog().rows(Sale.SHAPE));
            return time;
        }
    }

    private void verify() throws Exception {
        try (Target target = Target.create(Target.Kind.POSTGRES, source);
                CdcSync sync = TypedCdc.between(source, target)
                        .replicate(SaleCdc.TABLE)
                        .build()) {
            sync.runOnce();
            race("verify against PostgreSQL", () -> time(() -> sync.verify().isEmpty()));
        }
    }

    private void race(String work, Race.Contender contender) throws Exception {
        new Race(work, source.changes()).with(OURS, contender).run();
    }

    private static Sale inserted(NetChange<Sale, ?> change) {
        return ((NetChange.Insert<Sale, ?>) change).row();
    }

    /** @param work tells whether its result is right */
    private static Timing time(BooleanSupplier work) {
        Stopwatch watch = new Stopwatch();
        if (!work.getAsBoolean()) {
            throw new IllegalStateException("Wrong result");
        }
        return watch.stop();
    }
}
