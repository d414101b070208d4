package io.typedcdc.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import io.typedcdc.benchmarks.contender.Debezium;
import io.typedcdc.benchmarks.contender.Stopwatch;
import io.typedcdc.benchmarks.contender.Timing;
import io.typedcdc.benchmarks.data.Checksum;
import io.typedcdc.benchmarks.data.Operation;
import io.typedcdc.benchmarks.data.Sale;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Workload;
import io.typedcdc.internal.Waiting;
import io.typedcdc.kafka.Cluster;
import io.typedcdc.kafka.Plugins;
import io.typedcdc.kafka.Worker;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** A backlog of inserts to a topic, by each connector in turn on one worker, with one converter and one set of producer settings. */
final class Connect {
    static final List<String> WORKER_JVM = List.of("-Xms1g", "-Xmx1g");

    private static final Map<String, String> PRODUCER =
            Map.of("producer.batch.size", "262144", "producer.linger.ms", "10", "producer.compression.type", "lz4");
    private static final Duration LOOK_EVERY = Duration.ofMillis(50);

    private final Source source;
    private final Cluster cluster;
    private final Worker worker;
    private final Admin admin;
    private final TopicPartition topic;
    private int runs;

    private Connect(Source source, Cluster cluster, Worker worker, Admin admin) {
        this.source = source;
        this.cluster = cluster;
        this.worker = worker;
        this.admin = admin;
        this.topic = new TopicPartition("bench." + source.name() + ".dbo.sales", 0);
    }

    static void measure(int rows) throws Exception {
        try (Source source = new Source(Workload.inserts(rows));
                Debezium debezium = new Debezium(source);
                Cluster cluster = new Cluster(Path.of("target"), Cluster.LIGHT);
                Admin admin = cluster.admin()) {
            Plugins.installOurs(cluster);
            Plugins.installDebezium(cluster);
            Connect connect = new Connect(source, cluster, cluster.startWorker(WORKER_JVM, PRODUCER), admin);
            debezium.prepare();
            source.fill();
            admin.createTopics(List.of(new NewTopic(connect.topic.topic(), 1, (short) 1)))
                    .all()
                    .get();

            Map<String, String> ours = Plugins.connection(source.database().jdbcUrl());
            ours.putAll(Map.of(
                    "connector.class",
                    Plugins.OURS,
                    "topic.prefix",
                    "bench",
                    "database.names",
                    source.name(),
                    "table.include.list",
                    "dbo.sales"));
            Race race = new Race("inserts to Kafka", rows)
                    .with(Race.OURS, () -> connect.run(ours))
                    .with(Race.DEBEZIUM, () -> connect.run(debezium.forWorker()))
                    .run();
            Report.ratio("connect-vs-debezium", race.ratio(Race.DEBEZIUM));
        }
    }

    /** The clock runs from the first record in the topic to the last. The client's CPU time is the worker's. */
    private Timing run(Map<String, String> config) throws Exception {
        String name = "run" + runs++;
        long first = end();
        Map<String, Object> offset = Map.of(
                "commit_lsn", source.start().toString().replaceFirst("0x(.{8})(.{8})", "$1:$2:"), "change_lsn", "NULL");
        worker.create(
                name,
                config,
                Map.of(
                        "offsets",
                        List.of(Map.of(
                                "partition", Map.of("server", "bench", "database", source.name()), "offset", offset))));
        awaitEnd(name, first + 1);
        Duration cpu = worker.cpu();
        Stopwatch stopwatch = new Stopwatch();
        awaitEnd(name, first + source.changes());
        Timing time = stopwatch.stop();
        cpu = Stopwatch.CPU ? worker.cpu().minus(cpu) : Duration.ZERO;
        worker.delete(name);
        check(first);
        return new Timing(time.elapsed(), cpu, time.serverCpu());
    }

    private void awaitEnd(String name, long offset) {
        while (!Waiting.until(() -> end() >= offset, LOOK_EVERY, Duration.ofSeconds(10))) {
            worker.requireNoFailure(name);
        }
    }

    private long end() {
        return admin.listOffsets(Map.of(topic, OffsetSpec.latest()))
                .partitionResult(topic)
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .offset();
    }

    private void check(long first) throws IOException {
        Checksum seen = new Checksum();
        long end = end();
        try (KafkaConsumer<String, String> consumer = cluster.consumer(List.of(topic.topic()))) {
            consumer.seek(topic, first);
            while (consumer.position(topic) < end) {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
                    seen.addChange(
                            Operation.INSERT, sale(Worker.parse(record.value()).path("after")));
                }
            }
        }
        seen.require(source.backlog().stream());
    }

    private static Sale sale(JsonNode row) throws IOException {
        return new Sale(
                row.path("id").asLong(),
                row.path("customer").asInt(),
                row.path("product").asText(),
                row.path("note").textValue(),
                row.path("quantity").shortValue(),
                new BigDecimal(new BigInteger(row.path("price").binaryValue()), 2),
                row.path("weight").asDouble(),
                row.path("paid").asBoolean(),
                LocalDateTime.ofInstant(Instant.ofEpochMilli(row.path("sold").asLong()), ZoneOffset.UTC),
                UUID.fromString(row.path("token").asText()));
    }
}
