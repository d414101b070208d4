package io.typedcdc.connect;

import static io.typedcdc.connect.Rig.brief;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.internal.Waiting;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeliveryTest {
    private static final String TABLE = "T (id int PRIMARY KEY, body varchar(max) NULL)";
    private static final int LARGE = 600;

    @AutoClose
    private final Rig rig = new Rig();

    @Test
    void aLoadGoesOnWhereACrashLeftIt() {
        insert(rig.database("shop", TABLE), 1, LARGE, 30_000);
        rig.config.put("max.batch.size", "50");
        rig.start();
        assertThat(rig.await(1)).hasSizeLessThan(LARGE);
        rig.startAndLoad();

        assertThat(brief(rig.records())).isEqualTo(expected("r", LARGE));
    }

    @Test
    void aLargeTransactionComesInManyBatchesAndOneKafkaTransactionThatNoOtherDatabaseEnds() {
        EmbeddedSqlServer shop = rig.database("shop", TABLE);
        EmbeddedSqlServer other = rig.database("other", TABLE);
        rig.startAndLoad();
        insert(shop, 1, LARGE, 60_000);
        rig.pollUntil(() -> !rig.uncommitted.isEmpty());
        assertThat(rig.uncommitted).hasSizeLessThan(LARGE / 3);
        insert(other, 0, 0, 1);
        rig.await(LARGE + 1);

        assertThat(brief(rig.transactions.get(0)))
                .startsWith(expected("c", LARGE).toArray(String[]::new));
    }

    @ParameterizedTest
    @ValueSource(strings = {"connector", "poll"})
    void aCrashInsideALargeTransactionRepeatsNothing(String boundary) {
        EmbeddedSqlServer db = rig.database("shop", TABLE);
        rig.config.put("transaction.boundary", boundary);
        rig.startAndLoad();
        insert(db, 1, LARGE, 60_000);
        rig.pollUntil(() -> !rig.uncommitted.isEmpty() || !rig.records().isEmpty());
        rig.start();
        insert(db, LARGE + 1, LARGE + 1, 1);

        assertThat(brief(rig.await(LARGE + 1))).isEqualTo(expected("c", LARGE + 1));
        assertThat(rig.offsetOf("shop"))
                .allSatisfy((field, value) -> assertThat(field).doesNotStartWith("sent."));
    }

    @ParameterizedTest
    @ValueSource(strings = {"connector", "poll"})
    void aLostConnectionInsideALargeTransactionRepeatsNothing(String boundary) {
        EmbeddedSqlServer db = rig.database("shop", TABLE);
        rig.config.put("transaction.boundary", boundary);
        rig.startAndLoad();
        insert(db, 1, 2 * LARGE, 60_000);
        rig.pollUntil(() -> !rig.uncommitted.isEmpty() || !rig.records().isEmpty());
        AtomicBoolean failed = new AtomicBoolean();
        Databases.faults = sql -> failed.getAndSet(true) ? null : new SQLException("Connection reset", "08S01");

        assertThat(brief(rig.await(2 * LARGE))).isEqualTo(expected("c", 2 * LARGE));
        assertThat(failed).isTrue();
        assertThat(rig.aborts).isEqualTo(boundary.equals("connector") ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({"connector, false", "connector, true", "poll, false"})
    void aTransformationThatDropsTheLastRecordMakesNothingRepeat(String boundary, boolean dropsHeartbeats) {
        EmbeddedSqlServer db = rig.database("shop", TABLE);
        rig.config.putAll(Map.of("transaction.boundary", boundary, "transforms", "filter"));
        rig.startAndLoad();
        rig.drops = record ->
                record.value() == null || (dropsHeartbeats && record.topic().contains("heartbeat"));
        db.execute("BEGIN TRANSACTION; INSERT INTO T VALUES (1, NULL); DELETE FROM T; COMMIT");
        rig.await(2);
        rig.start();
        insert(db, 2, 2, 1);

        assertThat(brief(rig.await(3))).containsExactly("c 1", "d 1", "c 2");
    }

    @Test
    void randomCrashesAndFaultsLeaveEachChangeOnceInOrderAndTransactionsWhole() {
        Random random = new Random(16);
        List<EmbeddedSqlServer> databases =
                Stream.of("a", "b", "c").map(name -> rig.database(name, TABLE)).toList();
        rig.config.putAll(Map.of("max.batch.size", "4", "task.threads", "2"));
        rig.startAndLoad();
        Random faults = new Random(1);
        Databases.faults = sql -> faults.nextInt(60) == 0 ? new SQLException("Deadlock", "40001", 1205) : null;
        for (int round = 0; round < 20; round++) {
            for (EmbeddedSqlServer db : databases) {
                insert(db, 3 * round + 1, 3 * round + 3, 1);
            }
            rig.poll();
            if (random.nextInt(4) == 0) {
                rig.start();
            }
        }

        assertThat(rig.await(180).stream()
                        .collect(groupingBy(SourceRecord::topic))
                        .values())
                .hasSize(3)
                .allSatisfy(records -> assertThat(brief(records)).isEqualTo(expected("c", 60)));
        assertThat(rig.transactions).allMatch(records -> records.size() % 3 == 0);
    }

    @Test
    void aDatabaseThatIsDownHoldsUpNoOtherAndCatchesUpLater() {
        EmbeddedSqlServer down = rig.database("down", TABLE);
        insert(down, 2, 2, 1);
        insert(rig.database("up", TABLE), 1, 1, 1);
        rig.config.put("task.threads", "1");
        Databases.STARTED.remove("down");
        rig.start();
        rig.await(1);
        Databases.STARTED.put("down", down);

        assertThat(brief(rig.await(2))).containsExactly("r 1", "r 2");
    }

    @Test
    void aDatabaseWithMuchToReadGivesItsThreadToOneThatWaits() {
        insert(rig.database("large", TABLE), 1, 2 * LARGE, 60_000);
        insert(rig.database("small", TABLE), 0, 0, 1);
        rig.config.put("task.threads", "1");
        rig.start();
        rig.await(1);
        Waiting.sleep(Duration.ofMillis(1100));
        rig.skipped = Duration.ofSeconds(10);

        List<String> rows = new ArrayList<>(brief(rig.await(2 * LARGE + 1)));
        assertThat(rows.indexOf("r 0")).isLessThan(2 * LARGE);
        rows.remove("r 0");
        assertThat(rows).isEqualTo(expected("r", 2 * LARGE));
    }

    @Test
    void stoppingClosesEveryConnectionEvenWhileRecordsWait() {
        EmbeddedSqlServer db = rig.database("shop", TABLE);
        rig.database("idle", TABLE);
        rig.startAndLoad();
        insert(db, 1, LARGE, 60_000);
        rig.pollUntil(() -> !rig.uncommitted.isEmpty());
        rig.stop();

        assertThat(Waiting.until(
                        () -> Databases.OPEN_CONNECTIONS.get() == 0, Duration.ofMillis(10), Duration.ofMinutes(1)))
                .isTrue();
    }

    @Test
    void databasesAreSpreadOverTasks() {
        TypedCdcConnector connector = new TypedCdcConnector();
        rig.config.put("database.names", "a,b,c,d,e");
        connector.start(rig.config);

        assertThat(connector.taskConfigs(2))
                .extracting(it -> it.get("database.names"))
                .containsExactly("a,c,e", "b,d");
        assertThat(connector.taskConfigs(9)).hasSize(5);
    }

    private static void insert(EmbeddedSqlServer db, int first, int last, int bytes) {
        db.execute(IntStream.rangeClosed(first, last)
                .mapToObj(id -> "INSERT INTO T VALUES (" + id + ", @body);")
                .collect(joining(
                        "", "DECLARE @body varchar(max) = '" + "x".repeat(bytes) + "'; BEGIN TRANSACTION;", "COMMIT")));
    }

    private static List<String> expected(String op, int rows) {
        return IntStream.rangeClosed(1, rows).mapToObj(id -> op + " " + id).toList();
    }
}
