package io.typedcdc.benchmarks;

import static io.typedcdc.benchmarks.Race.DEBEZIUM;
import static io.typedcdc.benchmarks.Race.JDBC;
import static io.typedcdc.benchmarks.Race.OURS;
import static io.typedcdc.benchmarks.data.Target.Kind.BABELFISH;
import static io.typedcdc.benchmarks.data.Target.Kind.POSTGRES;

import io.typedcdc.benchmarks.contender.Debezium;
import io.typedcdc.benchmarks.contender.PlainJdbc;
import io.typedcdc.benchmarks.contender.TypedCdc;
import io.typedcdc.benchmarks.data.Servers;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Target;
import io.typedcdc.benchmarks.data.Workload;

/** The ratios on loopback that the project holds itself to. */
final class Targets {
    private Targets() {}

    static void measure(int rows) throws Exception {
        if (Selection.anyRatio(
                "read-vs-debezium", "read-vs-jdbc", "postgres-vs-debezium", "postgres-vs-jdbc", "load-vs-debezium")) {
            inserts(rows);
        }
        if (Selection.anyRatio("sqlserver-vs-jdbc")) {
            // Half, because the loop is slow here.
            sqlServer(rows / 2);
        }
        if (Selection.anyRatio("mysql-vs-jdbc")) {
            mariaDb(rows);
        }
        if (Selection.anyRatio("many-tables-vs-debezium")) {
            manyTables(rows);
        }
        if (Selection.anyRatio("mixed-vs-debezium", "history-vs-mirror")) {
            mixed(rows * 3 / 10);
        }
    }

    /** Fills the source, once Debezium has a position from before the backlog. */
    static void fill(Source source, Debezium debezium) throws Exception {
        if (Selection.contender(DEBEZIUM)) {
            debezium.prepare();
        }
        source.fill();
    }

    private static void inserts(int rows) throws Exception {
        try (Source source = new Source(Workload.inserts(rows));
                Debezium debezium = new Debezium(source)) {
            fill(source, debezium);
            if (Selection.anyRatio("read-vs-debezium", "read-vs-jdbc")) {
                Race read = new Race("inserts to a handler", rows)
                        .with(OURS, () -> TypedCdc.toHandler(source))
                        .with(JDBC, "read-vs-jdbc", () -> PlainJdbc.toHandler(source))
                        .with("JDBC, full", "read-vs-jdbc", () -> PlainJdbc.toHandlerWithOrigins(source))
                        .with(DEBEZIUM, "read-vs-debezium", debezium::toHandler)
                        .run();
                Report.ratio("read-vs-debezium", read.ratio(DEBEZIUM));
                Report.ratio("read-vs-jdbc", read.ratio(JDBC));
            }
            if (Selection.anyRatio("postgres-vs-debezium", "postgres-vs-jdbc")) {
                Race postgres = new Race("inserts to PostgreSQL", rows)
                        .with(OURS, () -> TypedCdc.replicate(source, POSTGRES))
                        .with(JDBC, "postgres-vs-jdbc", () -> PlainJdbc.replicate(source, POSTGRES))
                        .with(DEBEZIUM, "postgres-vs-debezium", debezium::replicate)
                        .run();
                Report.ratio("postgres-vs-debezium", postgres.ratio(DEBEZIUM));
                Report.ratio("postgres-vs-jdbc", postgres.ratio(JDBC));
            }
            if (Selection.anyRatio("load-vs-debezium")) {
                source.fillTables();
                Race load = new Race("initial load to PostgreSQL", rows)
                        .with(OURS, () -> TypedCdc.load(source))
                        .with(DEBEZIUM, () -> debezium.load(1))
                        .with("Debezium, 2 threads", () -> debezium.load(2))
                        .with("Debezium, 4 threads", () -> debezium.load(4))
                        .run();
                Report.ratio("load-vs-debezium", load.ratio(DEBEZIUM, "Debezium, 2 threads", "Debezium, 4 threads"));
            }
        }
    }

    private static void sqlServer(int rows) throws Exception {
        try (Source source = Source.filled(Workload.inserts(rows))) {
            Race race = new Race("inserts to Babelfish", rows)
                    .with(OURS, () -> TypedCdc.replicate(source, BABELFISH))
                    .with(JDBC, () -> PlainJdbc.replicate(source, BABELFISH))
                    .run();
            Report.ratio("sqlserver-vs-jdbc", race.ratio(JDBC));
        }
    }

    /** The driver has two fast ways to send a batch, and the faster counts. */
    private static void mariaDb(int rows) throws Exception {
        if (!Servers.hasMariaDb()) {
            Report.line("mysql-vs-jdbc needs a MariaDB: set cdc.test.mariadbTarget.");
            return;
        }
        try (Source source = Source.filled(Workload.inserts(rows))) {
            Race race = new Race("inserts to MariaDB", rows)
                    .with(OURS, () -> TypedCdc.replicate(source, Target.Kind.MARIADB))
                    .with(
                            "JDBC, bulk protocol",
                            () -> PlainJdbc.toMariaDb(source, "&useBulkStmts=true&useServerPrepStmts=true"))
                    .with(
                            "JDBC, rewritten batches",
                            () -> PlainJdbc.toMariaDb(source, "&rewriteBatchedStatements=true"))
                    .run();
            Report.ratio("mysql-vs-jdbc", race.ratio("JDBC, bulk protocol", "JDBC, rewritten batches"));
        }
    }

    private static void manyTables(int rows) throws Exception {
        try (Source source = new Source(Workload.manyTables(rows));
                Debezium debezium = new Debezium(source)) {
            fill(source, debezium);
            Race race = new Race("200 tables, one active, to a handler", rows)
                    .with(OURS, () -> TypedCdc.toHandler(source))
                    .with(DEBEZIUM, debezium::toHandler)
                    .run();
            Report.ratio("many-tables-vs-debezium", race.ratio(DEBEZIUM));
        }
    }

    private static void mixed(int changes) throws Exception {
        try (Source source = new Source(Workload.mixed(changes));
                Debezium debezium = new Debezium(source)) {
            if (Selection.anyRatio("mixed-vs-debezium")) {
                fill(source, debezium);
                Race race = new Race("10 tables, mixed, to PostgreSQL", changes)
                        .with(OURS, () -> TypedCdc.replicate(source, POSTGRES))
                        .with(DEBEZIUM, debezium::replicate)
                        .run();
                Report.ratio("mixed-vs-debezium", race.ratio(DEBEZIUM));
            } else {
                source.fill();
            }
            if (Selection.anyRatio("history-vs-mirror")) {
                Race race = new Race("10 tables, mixed, to a history", changes)
                        .with(OURS, () -> TypedCdc.keepHistory(source))
                        .with("typed-cdc, mirror", () -> TypedCdc.replicate(source, POSTGRES))
                        .run();
                Report.ratio("history-vs-mirror", race.ratio("typed-cdc, mirror"));
            }
        }
    }
}
