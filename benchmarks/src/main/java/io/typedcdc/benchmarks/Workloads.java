package io.typedcdc.benchmarks;

import static io.typedcdc.benchmarks.Race.JDBC;
import static io.typedcdc.benchmarks.Race.OURS;

import io.typedcdc.benchmarks.contender.PlainJdbc;
import io.typedcdc.benchmarks.contender.TypedCdc;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Target;
import io.typedcdc.benchmarks.data.Workload;
import java.util.List;

/** Other shapes of work, against the hand-written loop. */
final class Workloads {
    private Workloads() {}

    static void measure(int rows) throws Exception {
        for (Workload workload : List.of(
                Workload.hotKeys(rows / 5),
                Workload.oneRowTransactions(rows / 5),
                Workload.wideRows(rows / 25),
                Workload.largeObjects(rows / 250),
                Workload.foreignKeys(rows / 10),
                Workload.busyTables(50, rows / 2))) {
            try (Source source = Source.filled(workload)) {
                if (workload.shapes().size() == 1) {
                    new Race(workload.name() + " to a handler", source.changes())
                            .with(OURS, () -> TypedCdc.toHandler(source))
                            .with(JDBC, () -> PlainJdbc.toHandler(source))
                            .run();
                }
                new Race(workload.name() + " to PostgreSQL", source.changes())
                        .with(OURS, () -> TypedCdc.replicate(source, Target.Kind.POSTGRES))
                        .with(JDBC, () -> PlainJdbc.replicate(source, Target.Kind.POSTGRES))
                        .run();
            }
        }
    }
}
