package io.typedcdc.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.typedcdc.contract.engine.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The real Debezium connector beside ours, on one worker and over the same changes. It needs a server. */
@EnabledIfSystemProperty(named = "cdc.test.url", matches = ".+")
class DebeziumIT {
    private static final String KINDS = """
            kinds (id int PRIMARY KEY, flag bit, tiny tinyint, small smallint, big bigint, amount decimal(12,3), whole numeric(20,0),
            cash money, coins smallmoney, single real, wide float, fixed char(4), plain varchar(20), nfixed nchar(4), name nvarchar(20) NOT NULL,
            raw varbinary(8), guid uniqueidentifier, born date, t3 time(3), t6 time(6), dt datetime, sdt smalldatetime,
            dt0 datetime2(0), dt6 datetime2(6), zoned datetimeoffset(6))""";
    private static final String VALUES = """
            1, 255, -32768, 9223372036854775807, -123456789.125, 12345678901234567890, 1234.5678, -1.5, 1.25, 1e100, 'ab', 'plain', N'ü', N'naïve ✓',
            0x00FF10, '0a0b0c0d-1111-2222-3333-44445555666f', '1969-12-31', '23:59:59.125', '01:02:03.000004', '2020-02-29T23:59:59.123',
            '2020-01-02T03:04:00', '1950-01-02T03:04:05', '2020-01-02T03:04:05.123456', '2020-01-02T03:04:05.5+05:30'""";
    private static final String LINES =
            "lines (id int NOT NULL, line varchar(5) NOT NULL, n int, PRIMARY KEY (line, id))";
    private static final String NOTES = "notes (id int PRIMARY KEY, n int DEFAULT 7, body nvarchar(max), legacy text)";

    /** The records of each table that {@link #change} leaves, with those of the load. */
    private static final Map<String, Integer> RECORDS = Map.of("kinds", 8, "lines", 10);

    private static final Map<String, String> UNWRAP = Map.of(
            "transforms", "unwrap",
            "transforms.unwrap.type", "io.debezium.transforms.ExtractNewRecordState",
            "transforms.unwrap.delete.tombstone.handling.mode", "rewrite-with-tombstone",
            "transforms.unwrap.add.fields", "op,table,source.db");

    private static Cluster cluster;
    private static Worker worker;

    @TempDir
    static Path histories;

    @BeforeAll
    static void startWorker() throws Exception {
        String postgres = System.getProperty("cdc.test.pgUrl", "");
        if (!postgres.isEmpty()) {
            try (Connection connection = DriverManager.getConnection(postgres);
                    Statement statement = connection.createStatement()) {
                statement.execute(Plugins.debeziumOnBabelfish());
            }
        }
        cluster = new Cluster(Path.of("target"), Cluster.LIGHT);
        Plugins.installOurs(cluster);
        Plugins.installDebezium(cluster);
        worker = cluster.startWorker(
                Cluster.LIGHT,
                Map.of("key.converter.schemas.enable", "true", "value.converter.schemas.enable", "true"));
    }

    @AfterAll
    static void stopWorker() throws IOException {
        cluster.close();
    }

    static Stream<Arguments> settings() {
        return Stream.of(
                Arguments.of("defaults", Map.of()),
                Arguments.of("unwrapped", UNWRAP),
                Arguments.of(
                        "strings", Map.of("decimal.handling.mode", "string", "time.precision.mode", "microseconds")),
                Arguments.of(
                        "doubles",
                        Map.of("decimal.handling.mode", "double", "column.exclude.list", "dbo.kinds.plain")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("settings")
    void keysValuesAndSchemasAreTheSame(String name, Map<String, String> settings) throws Exception {
        try (Sources sources = new Sources(1, KINDS, LINES)) {
            TestDatabase db = sources.first();
            db.execute("INSERT INTO kinds VALUES (1, " + VALUES + "); INSERT INTO kinds (id, name) VALUES (2, N'');"
                    + " INSERT INTO lines VALUES (1, 'a', 1)");
            db.mark();
            startBoth(sources, name, settings);
            change(db);

            SoftAssertions.assertSoftly(softly -> RECORDS.forEach((table, count) -> {
                List<Map<String, String>> theirs = read("theirs" + name, sources, table, count);
                List<Map<String, String>> ours = read("ours" + name, sources, table, count);
                for (int i = 0; i < count; i++) {
                    softly.assertThat(differences(theirs.get(i), ours.get(i)))
                            .as("record %d of %s", i, table)
                            .isEmpty();
                }
            }));
            deleteBoth(name);
        }
    }

    @Test
    void oursDifferWhereDebeziumsHaveAValueThatTheRowNeverHad() throws Exception {
        try (Sources sources = new Sources(1, NOTES)) {
            startBoth(sources, "notes", Map.of());
            sources.first()
                    .execute(
                            "INSERT INTO notes VALUES (1, NULL, N'body', 'legacy'); UPDATE notes SET n = 2; DELETE FROM notes");

            List<Map<String, String>> theirs = read("theirsnotes", sources, "notes", 4);
            List<Map<String, String>> ours = read("oursnotes", sources, "notes", 4);
            assertThat(IntStream.range(0, 3)
                            .mapToObj(i -> differences(theirs.get(i), ours.get(i)).stream()
                                    .filter(difference -> difference.contains("/payload/"))
                                    .toList()))
                    .containsExactly(
                            List.of("/value/payload/after/n: 7 against null"),
                            List.of(
                                    "/value/payload/before/body: null against \"body\"",
                                    "/value/payload/before/legacy: \"__debezium_unavailable_value\" against \"legacy\"",
                                    "/value/payload/before/n: 7 against null"),
                            List.of("/value/payload/before/legacy: null against \"__debezium_unavailable_value\""));
            deleteBoth("notes");
        }
    }

    @Test
    void aConnectorSwitchesFromDebeziumWithoutALoad() throws Exception {
        try (Sources sources = new Sources(1, LINES)) {
            TestDatabase db = sources.first();
            db.execute("INSERT INTO lines VALUES (1, 'a', 0)");
            db.mark();
            worker.create("switch", debezium(sources, "switch"), null);
            awaitStreaming("switch");
            db.execute("INSERT INTO lines VALUES (2, 'a', 0)");
            String commit = read("switch", sources, "lines", 2).get(1).get("/value/payload/source/commit_lsn");
            worker.await(
                    "its offset",
                    () -> worker.offsets("switch")
                            .at("/offsets/0/offset/commit_lsn")
                            .toString()
                            .equals(commit));
            worker.stop("switch");
            JsonNode offsets = worker.offsets("switch");
            db.execute("INSERT INTO lines VALUES (3, 'a', 0)");

            worker.call("PUT", "/connectors/switch/config", sources.config(Plugins.OURS, "switch"));
            worker.resume("switch");
            read("switch", sources, "lines", 4);
            worker.delete("switch");
            worker.create("successor", sources.config(Plugins.OURS, "switch"), offsets);

            // Each of the two sends the transaction in which Debezium stopped again, and then the new one.
            assertThat(read("switch", sources, "lines", 6))
                    .extracting(it -> it.get("/value/payload/op") + it.get("/value/payload/after/id"))
                    .containsExactly("\"r\"1", "\"c\"2", "\"c\"2", "\"c\"3", "\"c\"2", "\"c\"3");
            worker.delete("successor");
        }
    }

    private static void change(TestDatabase db) {
        db.execute("INSERT INTO kinds VALUES (3, " + VALUES + "); INSERT INTO kinds (id, name) VALUES (4, N'')");
        db.execute("""
                BEGIN TRANSACTION;
                UPDATE kinds SET amount = 0, plain = NULL, zoned = '2020-06-01T00:00:00Z' WHERE id = 3;
                INSERT INTO lines VALUES (2, 'a', 2), (3, 'b', NULL);
                UPDATE kinds SET flag = 0 WHERE id = 4;
                UPDATE lines SET n = 5 WHERE line = 'a';
                COMMIT;
                UPDATE lines SET id = 9 WHERE id = 3;
                DELETE FROM kinds WHERE id = 1;
                DELETE FROM lines WHERE id = 1
                """);
    }

    private static void startBoth(Sources sources, String name, Map<String, String> settings) throws SQLException {
        Map<String, String> theirs = debezium(sources, "theirs" + name);
        Map<String, String> ours = sources.config(Plugins.OURS, "ours" + name);
        theirs.putAll(settings);
        ours.putAll(settings);
        worker.create("theirs" + name, theirs, null);
        worker.create("ours" + name, ours, null);
        awaitStreaming("theirs" + name);
        worker.awaitLoads("ours" + name, 1);
    }

    private static void deleteBoth(String name) {
        worker.delete("theirs" + name);
        worker.delete("ours" + name);
    }

    private static void awaitStreaming(String name) {
        worker.await("Debezium's snapshot", () -> {
            worker.requireNoFailure(name);
            JsonNode offset = worker.offsets(name).at("/offsets/0/offset");
            return offset.has("commit_lsn") && !offset.has("snapshot");
        });
    }

    private static Map<String, String> debezium(Sources sources, String prefix) throws SQLException {
        Map<String, String> config = sources.config(Plugins.DEBEZIUM, prefix);
        config.putAll(Map.of(
                "table.include.list",
                "dbo.kinds,dbo.lines,dbo.notes",
                "schema.history.internal",
                "io.debezium.storage.file.history.FileSchemaHistory",
                "schema.history.internal.file.filename",
                histories.resolve(prefix).toString(),
                "schema.history.internal.store.only.captured.tables.ddl",
                "true",
                "include.schema.changes",
                "false",
                "snapshot.isolation.mode",
                "read_committed",
                // In its other mode, source.ts_ms is the time at which the transaction began.
                "data.query.mode",
                "function",
                "heartbeat.interval.ms",
                "500",
                "errors.max.retries",
                "0"));
        return config;
    }

    /** Each record as its values by their paths, with the connector's prefix made the same. */
    private static List<Map<String, String>> read(String prefix, Sources sources, String table, int count) {
        List<Map<String, String>> records = new ArrayList<>();
        String topic = prefix + "." + sources.firstName() + ".dbo." + table;
        try (KafkaConsumer<String, String> consumer = cluster.consumer(List.of(topic))) {
            worker.await(count + " records in " + topic, () -> {
                consumer.poll(Duration.ofMillis(200)).forEach(it -> {
                    Map<String, String> values = new TreeMap<>();
                    flatten("/key", Worker.parse(String.valueOf(it.key()).replace(prefix, "prefix")), values);
                    flatten("/value", Worker.parse(String.valueOf(it.value()).replace(prefix, "prefix")), values);
                    it.headers()
                            .forEach(header ->
                                    values.put("/headers/" + header.key(), new String(header.value(), UTF_8)));
                    records.add(values);
                });
                return records.size() >= count;
            });
        }
        assertThat(records).as(topic).hasSize(count);
        return records;
    }

    private static void flatten(String path, JsonNode node, Map<String, String> values) {
        if (node.isObject()) {
            node.properties().forEach(field -> flatten(path + "/" + field.getKey(), field.getValue(), values));
        } else if (node.isArray()) {
            for (int i = 0; i < node.size(); i++) {
                flatten(path + "/" + i + ":" + node.get(i).path("field").asText(), node.get(i), values);
            }
        } else {
            values.put(path, node.toString());
        }
    }

    /** All but those that the manual lists for every record, and for every row of a load. */
    private static List<String> differences(Map<String, String> theirs, Map<String, String> ours) {
        String always = "/value/payload/(ts_.s|source/version)|/headers/__debezium\\.context\\..*";
        String ofLoads = "|/value/payload/source/(snapshot|ts_.s|commit_lsn)";
        String listed = "\"r\"".equals(theirs.get("/value/payload/op")) ? always + ofLoads : always;
        return Stream.concat(theirs.keySet().stream(), ours.keySet().stream())
                .distinct()
                .filter(path -> !path.matches(listed) && !Objects.equals(theirs.get(path), ours.get(path)))
                .map(path -> path + ": " + theirs.get(path) + " against " + ours.get(path))
                .toList();
    }
}
