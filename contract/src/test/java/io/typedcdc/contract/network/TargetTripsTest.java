package io.typedcdc.contract.network;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.StartPoint;
import io.typedcdc.Stepped;
import io.typedcdc.SyncResult;
import io.typedcdc.contract.apply.TargetDatabase;
import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.contract.life.Entry;
import io.typedcdc.internal.engine.Engine;
import io.typedcdc.internal.engine.Lease;
import io.typedcdc.spring.StarterTarget;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The target's share of the round trips, for each kind of target and each way to reach it. */
@ContractTest
class TargetTripsTest {
    /** More than any limit, so that one round trip for each table breaks it. */
    private static final int TABLES = 24;

    private static final int PER_START = 22;
    private static final int PER_WINDOW = 12;

    private final TestDatabase source;

    TargetTripsTest(TestDatabase source) {
        this.source = source;
        source.execute("EXEC sys.sp_cdc_enable_db");
        source.execute(each(
                "CREATE TABLE t%1$d " + Entry.COLUMNS + "\nGO\nEXEC sys.sp_cdc_enable_table"
                        + " @source_schema = N'dbo', @source_name = N't%1$d', @role_name = NULL",
                "\nGO\n"));
        source.heartbeat();
    }

    @ParameterizedTest(name = "into {0}, through the starter: {1}, with foreign keys: {2}")
    @CsvSource({"POSTGRES, false, false", "POSTGRES, true, true", "SQL_SERVER, false, true", "SQL_SERVER, true, false"})
    void aStartAndAWindowTakeAFew(TargetKind kind, boolean starter, boolean linked) throws Exception {
        try (TargetDatabase target = new TargetDatabase(kind);
                Traffic traffic = new Traffic();
                HikariDataSource pool = new HikariDataSource()) {
            target.execute(each("CREATE TABLE t%d " + Entry.COLUMNS, ";"));
            for (int i = 1; linked && i < TABLES; i++) {
                target.execute("ALTER TABLE t%d ADD FOREIGN KEY (parent) REFERENCES t%d (id)".formatted(i - 1, i));
            }
            try (CdcSync first = sync(target.dataSource()).build()) {
                first.runOnce();
            }
            DataSource far = watched(kind, target, traffic);
            if (starter) {
                pool.setDataSource(far);
                pool.setMaximumPoolSize(1);
                pool.getConnection().close();
                traffic.take();
            }
            try (CdcSync sync = Stepped.build(sync(starter ? StarterTarget.around(pool) : far), () -> 0)) {
                Engine engine = Stepped.engineOf(sync);
                engine.check();
                expect("a start", traffic, PER_START);

                window("INSERT INTO t%d VALUES (1, 1, 0), (2, 2, 0), (3, 3, 0)", engine);
                expect("inserts", traffic, PER_WINDOW);
                window("UPDATE t%1$d SET stmt = %1$d WHERE id = 1; DELETE FROM t%1$d WHERE id = 2", engine);
                expect("updates and deletes", traffic, PER_WINDOW);
                engine.disconnect();
            }
            String rows = each("SELECT %1$d, id, parent, stmt FROM t%1$d", " UNION ALL ") + " ORDER BY 1, 2";
            assertThat(target.query(rows)).hasSize(2 * TABLES).isEqualTo(source.query(rows));
        }
    }

    @ParameterizedTest(name = "into {0}")
    @CsvSource({"POSTGRES", "SQL_SERVER"})
    void missingTablesAreCreatedTogether(TargetKind kind) throws Exception {
        try (TargetDatabase target = new TargetDatabase(kind);
                Traffic traffic = new Traffic();
                CdcSync sync = sync(watched(kind, target, traffic))
                        .startFrom(StartPoint.load())
                        .createMissingTables()
                        .build()) {
            Engine engine = Stepped.engineOf(sync);
            engine.check();
            // The sync's own six tables take most of them.
            expect("a first start", traffic, 60);
            engine.step(Lease.NONE);
            expect("the step that finds the tables empty", traffic, 20);
            engine.disconnect();
            assertThat(target.column(each("SELECT COUNT(*) FROM t%d", " UNION ALL ")))
                    .hasSize(TABLES);
        }
    }

    private static DataSource watched(TargetKind kind, TargetDatabase target, Traffic traffic) throws IOException {
        return kind == TargetKind.SQL_SERVER && TestDatabase.areEmbedded()
                ? traffic.toEmbedded("target", target.dataSource())
                : traffic.toServer("target", target.jdbcUrl());
    }

    private CdcSync.Builder sync(DataSource target) {
        return CdcSync.builder("far")
                .source(source.dataSource())
                .target(target)
                .startFrom(StartPoint.now())
                .replicate(IntStream.range(0, TABLES)
                        .mapToObj(i -> Entry.entity("T" + i, "t" + i, "dbo_t" + i))
                        .toArray(CdcTable<?, ?>[]::new));
    }

    private void window(String changes, Engine engine) {
        source.execute("BEGIN TRANSACTION; " + each(changes, "; ") + "; COMMIT");
        source.awaitCapture();
        assertThat(engine.step(Lease.NONE)).contains(SyncResult.Outcome.CAUGHT_UP);
    }

    private static void expect(String what, Traffic traffic, int limit) {
        Traffic.Count count = traffic.take();
        // A pool checks a connection that has lain idle for a moment, which a busy sync's does not.
        long checks = Pattern.compile("(\\d+) x target isValid")
                .matcher(count.details())
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
        if (Boolean.getBoolean("cdc.test.showTrips")) {
            System.out.println("Target, " + what + ": " + (count.roundTrips() - checks) + " " + count.details());
        }
        assertThat(count.roundTrips() - checks)
                .as("%s: %s%n", what, count.details())
                .isBetween(1L, (long) limit);
    }

    private static String each(String format, String separator) {
        return IntStream.range(0, TABLES).mapToObj(format::formatted).collect(joining(separator));
    }
}
