package io.typedcdc.kafka;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.internal.Waiting;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The plugin archive on two distributed workers with exactly-once support. */
class WorkersIT {
    private static final boolean SOAK = Boolean.getBoolean("cdc.test.soak");
    private static final int DATABASES = SOAK ? 8 : 4;
    private static final int KILLS = SOAK ? 20 : 2;
    private static final String TABLE = "items (id int PRIMARY KEY, n int NOT NULL)";
    private static final Map<String, String> WORKER = Map.of("exactly.once.source.support", "enabled");

    private static Cluster cluster;
    private static final List<Worker> workers = new ArrayList<>();

    /** By topic. */
    private final Map<String, List<ConsumerRecord<String, String>>> seen = new HashMap<>();

    @BeforeAll
    static void startWorkers() throws Exception {
        cluster = new Cluster(Path.of("target"), Cluster.LIGHT);
        Plugins.installOurs(cluster);
        workers.add(cluster.startWorker(Cluster.LIGHT, WORKER));
        workers.add(cluster.startWorker(Cluster.LIGHT, WORKER));
    }

    @AfterAll
    static void stopWorkers() throws IOException {
        cluster.close();
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void killedWorkersLeaveEachChangeOnceAndInOrderAndNoTransactionSplit() throws Exception {
        try (Sources sources = new Sources(DATABASES, TABLE)) {
            Map<String, String> config = exactlyOnce(sources, "kill");
            config.put("tasks.max", Integer.toString(DATABASES / 2));
            workers.get(0).create("kill", config, null);
            workers.get(0).awaitLoads("kill", DATABASES);

            Map<String, Shopper> shoppers = new HashMap<>();
            sources.byName.forEach(
                    (name, db) -> shoppers.put("kill." + name + ".dbo.items", new Shopper(db, shoppers.size())));
            AtomicBoolean writing = new AtomicBoolean(true);
            CompletableFuture<Void> writes = CompletableFuture.runAsync(() -> {
                while (writing.get()) {
                    shoppers.values().forEach(Shopper::commit);
                    Waiting.sleep(Duration.ofMillis(200));
                }
            });
            try (KafkaConsumer<String, String> consumer = cluster.consumer(shoppers.keySet())) {
                try {
                    for (int kill = 0; kill < KILLS; kill++) {
                        killOneAtWork(consumer, shoppers.keySet());
                    }
                } finally {
                    writing.set(false);
                    writes.join();
                }
                // Anything that is repeated comes before this last transaction.
                shoppers.values().forEach(Shopper::commit);
                awaitThroughKills(
                        consumer,
                        "all changes",
                        () -> shoppers.entrySet().stream()
                                .allMatch(it -> seenIn(it.getKey()).size()
                                        >= it.getValue().expected.size()));
            }
            workers.get(0).delete("kill");

            shoppers.forEach((topic, shopper) -> {
                assertThat(seenIn(topic)).extracting(WorkersIT::brief).as(topic).isEqualTo(shopper.expected);
                assertWholeTransactions(seenIn(topic));
            });
            System.out.printf(
                    "%d changes of %d databases arrived once and in order, through %d kills.%n",
                    seen.values().stream().mapToInt(List::size).sum(), DATABASES, KILLS);
        }
    }

    @Test
    void settingsAreValidatedAndOffsetsAlteredAndResetThroughTheApi() throws Exception {
        Worker worker = workers.get(0);
        try (Sources sources = new Sources(1, TABLE)) {
            Map<String, String> config = exactlyOnce(sources, "api");
            config.putAll(Map.of("name", "api", "table.include.list", "dbo.items,dbo.missing"));
            JsonNode verdict = worker.call("PUT", "/connector-plugins/" + Plugins.OURS + "/config/validate", config);
            assertThat(verdict.findValues("value").stream()
                            .filter(value -> !value.path("errors").isEmpty()))
                    .extracting(value -> value.path("name").asText())
                    .containsExactly("table.include.list");
            config.put("column.mask.with.3.chars", "dbo.items.n");
            assertThatThrownBy(() -> worker.create("api", config, null)).hasMessageContaining("lacks that setting");

            sources.first().execute("INSERT INTO items VALUES (1, 1)");
            sources.first().mark();
            worker.create("api", exactlyOnce(sources, "api"), null);
            worker.awaitLoads("api", 1);
            worker.stop("api");
            JsonNode offsets = worker.offsets("api");
            ObjectNode offset = (ObjectNode) offsets.at("/offsets/0/offset");
            offset.put("reload", "(");
            assertThatThrownBy(() -> worker.call("PATCH", "/connectors/api/offsets", offsets))
                    .hasMessageContaining("no regular expression");

            String topic = "api." + sources.firstName() + ".dbo.items";
            try (KafkaConsumer<String, String> consumer = cluster.consumer(List.of(topic))) {
                offset.put("reload", "dbo.items");
                worker.call("PATCH", "/connectors/api/offsets", offsets);
                worker.resume("api");
                await(consumer, "the reload", () -> seenIn(topic).size() >= 2);
                worker.stop("api");
                worker.call("DELETE", "/connectors/api/offsets", null);
                worker.resume("api");
                await(consumer, "the load after the reset", () -> seenIn(topic).size() >= 3);
            }
            worker.delete("api");
            assertThat(seenIn(topic)).extracting(WorkersIT::brief).containsExactly("r 1 1", "r 1 1", "r 1 1");
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "cdc.test.soak", matches = "true")
    void aTransactionLargerThanTheWorkersHeapIsOneKafkaTransaction() throws Exception {
        int rows = 2500;
        try (Sources sources = new Sources(1, "items (id int PRIMARY KEY, body varchar(max))")) {
            Map<String, String> config = exactlyOnce(sources, "large");
            config.putAll(Map.of(
                    "producer.override.transaction.timeout.ms", "900000", "producer.override.compression.type", "lz4"));
            workers.get(0).create("large", config, null);
            workers.get(0).awaitLoads("large", 1);
            sources.first()
                    .execute(IntStream.range(0, rows)
                            .mapToObj(id -> "INSERT INTO items VALUES (" + id + ", @body);")
                            .collect(joining(
                                    "",
                                    "DECLARE @body varchar(max) = '" + "x".repeat(200_000) + "'; BEGIN TRANSACTION;",
                                    "COMMIT")));

            List<Long> offsets = new ArrayList<>();
            try (KafkaConsumer<String, String> consumer =
                    cluster.consumer(List.of("large." + sources.firstName() + ".dbo.items"))) {
                workers.get(0).await("the transaction", () -> {
                    workers.get(0).requireNoFailure("large");
                    consumer.poll(Duration.ofSeconds(1))
                            .forEach(it -> offsets.add(it.value().length() > 200_000 ? it.offset() : -1));
                    return offsets.size() >= rows;
                });
            }
            workers.get(0).delete("large");
            assertThat(offsets).isEqualTo(LongStream.range(0, rows).boxed().toList());
        }
    }

    /** Waits until changes of every database are arriving, and kills the oldest worker that has a task. */
    private void killOneAtWork(KafkaConsumer<String, String> consumer, Set<String> topics) throws IOException {
        Worker newest = workers.get(1);
        List<Worker> busy = new ArrayList<>();
        newest.await("the tasks to run", () -> {
            restartTasksThatConnectFailed(newest);
            List<String> hosts = newest.tasks("kill").stream()
                    .filter(task -> task.path("state").asText().equals("RUNNING"))
                    .map(task -> task.path("worker_id").asText())
                    .filter(id ->
                            workers.stream().anyMatch(worker -> worker.id().equals(id)))
                    .toList();
            busy.clear();
            workers.stream().filter(worker -> hosts.contains(worker.id())).forEach(busy::add);
            return hosts.size() == DATABASES / 2;
        });
        drain(consumer);
        Map<String, Integer> before = topics.stream()
                .collect(toMap(topic -> topic, topic -> seenIn(topic).size()));
        awaitThroughKills(
                consumer,
                "changes of every database",
                () -> topics.stream().allMatch(topic -> seenIn(topic).size() > before.get(topic)));
        busy.get(0).kill();
        workers.remove(busy.get(0));
        workers.add(cluster.startWorker(Cluster.LIGHT, WORKER));
    }

    private void awaitThroughKills(KafkaConsumer<String, String> consumer, String what, BooleanSupplier condition) {
        await(consumer, what, () -> {
            restartTasksThatConnectFailed(workers.get(0));
            return condition.getAsBoolean();
        });
    }

    /** Connect fails a task for good if the leader dies while the task asks it for fencing. No failure may be the connector's. */
    private static void restartTasksThatConnectFailed(Worker worker) {
        for (JsonNode task : worker.tasks("kill")) {
            if (task.path("state").asText().equals("FAILED")) {
                assertThat(task.path("trace").asText()).doesNotContain("io.typedcdc");
                worker.call("POST", "/connectors/kill/restart?includeTasks=true&onlyFailed=true", null);
            }
        }
    }

    private void await(KafkaConsumer<String, String> consumer, String what, BooleanSupplier condition) {
        workers.get(0).await(what, () -> {
            drain(consumer);
            return condition.getAsBoolean();
        });
    }

    private void drain(KafkaConsumer<String, String> consumer) {
        ConsumerRecords<String, String> records;
        do {
            records = consumer.poll(Duration.ofMillis(10));
            records.forEach(it -> seenIn(it.topic()).add(it));
        } while (!records.isEmpty());
    }

    private List<ConsumerRecord<String, String>> seenIn(String topic) {
        return seen.computeIfAbsent(topic, first -> new ArrayList<>());
    }

    /** The marker that ends a Kafka transaction takes an offset, so none lies between records whose offsets follow each other. */
    private static void assertWholeTransactions(List<ConsumerRecord<String, String>> records) {
        Function<ConsumerRecord<String, String>, String> commit =
                it -> Worker.parse(it.value()).at("/source/commit_lsn").asText();
        for (int i = 1; i < records.size(); i++) {
            if (commit.apply(records.get(i)).equals(commit.apply(records.get(i - 1)))) {
                assertThat(records.get(i).offset()).isEqualTo(records.get(i - 1).offset() + 1);
            }
        }
    }

    private static Map<String, String> exactlyOnce(Sources sources, String prefix) throws SQLException {
        Map<String, String> config = sources.config(Plugins.OURS, prefix);
        config.putAll(Map.of(
                "exactly.once.support",
                "required",
                "transaction.boundary",
                "connector",
                "tombstones.on.delete",
                "false"));
        return config;
    }

    private static String brief(ConsumerRecord<String, String> record) {
        JsonNode value = Worker.parse(record.value());
        JsonNode row = value.path(value.path("after").isNull() ? "before" : "after");
        return value.path("op").asText() + " " + row.path("id") + " " + row.path("n");
    }

    /** Writes random transactions to one database, and notes the changes that they make. */
    private static final class Shopper {
        final List<String> expected = new ArrayList<>();
        private final Map<Integer, Integer> rows = new HashMap<>();
        private final TestDatabase database;
        private final Random random;

        Shopper(TestDatabase database, int seed) {
            this.database = database;
            this.random = new Random(seed);
        }

        void commit() {
            StringBuilder script = new StringBuilder("BEGIN TRANSACTION;");
            for (int left = 1 + random.nextInt(5); left > 0; left--) {
                int id = random.nextInt(50);
                int n = expected.size();
                Integer old = rows.put(id, n);
                if (old == null) {
                    script.append("INSERT INTO items VALUES (" + id + ", " + n + ");");
                    expected.add("c " + id + " " + n);
                } else if (random.nextInt(3) > 0) {
                    script.append("UPDATE items SET n = " + n + " WHERE id = " + id + ";");
                    expected.add("u " + id + " " + n);
                } else {
                    rows.remove(id);
                    script.append("DELETE FROM items WHERE id = " + id + ";");
                    expected.add("d " + id + " " + old);
                }
            }
            database.execute(script + "COMMIT");
        }
    }
}
