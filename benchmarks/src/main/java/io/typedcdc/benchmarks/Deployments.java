package io.typedcdc.benchmarks;

import static io.typedcdc.benchmarks.Race.JDBC;
import static io.typedcdc.benchmarks.Race.OURS;
import static io.typedcdc.benchmarks.data.Target.Kind.POSTGRES;

import io.typedcdc.benchmarks.contender.PlainJdbc;
import io.typedcdc.benchmarks.contender.Starter;
import io.typedcdc.benchmarks.contender.TypedCdc;
import io.typedcdc.benchmarks.data.AwkwardWorkloads;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Workload;

/** What a sync meets in an application: a target with triggers, the Spring Boot starter, and a reload beside the stream. */
final class Deployments {
    private static final String STARTER = "typed-cdc, starter";

    private Deployments() {}

    static void measure(int rows) throws Exception {
        if (Selection.anyRatio("triggers-vs-jdbc")) {
            try (Source source = Source.filled(AwkwardWorkloads.mixedUnderTrigger(rows / 50))) {
                Race race = new Race("updates and deletes under a trigger", source.changes())
                        .with(OURS, () -> TypedCdc.replicate(source, POSTGRES))
                        .with(JDBC, () -> PlainJdbc.replicate(source, POSTGRES))
                        .run();
                Report.ratio("triggers-vs-jdbc", race.ratio(JDBC));
            }
        }
        if (Selection.anyRatio("starter-vs-plain")) {
            try (Source source = Source.filled(Workload.inserts(rows / 2))) {
                Race race = new Race("inserts to PostgreSQL", source.changes())
                        .with(OURS, () -> TypedCdc.replicate(source, POSTGRES))
                        .with(STARTER, () -> Starter.replicate(source))
                        .run();
                Report.ratio("starter-vs-plain", 1 / race.ratio(STARTER));
            }
        }
        if (Selection.anyRatio("reload-latency")) {
            ReloadLatency.measure(rows * 6 / 10);
        }
    }
}
