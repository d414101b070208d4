package io.typedcdc.kafka;

import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** One broker, and the workers that are started on it. Everything listens on 127.0.0.1 alone, and ends when this is closed. */
public final class Cluster implements AutoCloseable {
    static final String LOOPBACK = "127.0.0.1";

    /** Generous, since it only matters when something has gone wrong. */
    static final Duration PATIENCE = Duration.ofMinutes(5);

    /** For JVMs that should start quickly and stay small. */
    public static final List<String> LIGHT = List.of("-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

    private final Path folder;
    private final String bootstrap;
    private final String group = "connect-" + UUID.randomUUID();
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final Thread onExit = new Thread(this::killAll);

    /**
     * Begins to start the broker, unless {@code cdc.test.kafka} gives the port of one on loopback.
     *
     * @param parent gets a folder for the data and the logs, of which the logs stay
     */
    public Cluster(Path parent, List<String> jvmOptions) throws IOException, InterruptedException {
        folder = Files.createTempDirectory(Files.createDirectories(parent), "kafka")
                .toAbsolutePath();
        Runtime.getRuntime().addShutdownHook(onExit);
        Integer running = Integer.getInteger("cdc.test.kafka");
        bootstrap = LOOPBACK + ":" + (running != null ? running : freePort());
        if (running == null) {
            startBroker(jvmOptions);
        }
    }

    private void startBroker(List<String> jvmOptions) throws IOException, InterruptedException {
        String controller = LOOPBACK + ":" + freePort();
        String config = write(
                "broker",
                """
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://%s,CONTROLLER://%s
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@%2$s
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                transaction.state.log.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                group.initial.rebalance.delay.ms=0
                log.cleaner.dedupe.buffer.size=4194304
                broker.session.timeout.ms=120000
                """.formatted(bootstrap, controller),
                Map.of("log.dirs", folder.resolve("data").toString()));
        String id = org.apache.kafka.common.Uuid.randomUuid().toString();
        if (java("format", LIGHT, "kafka.tools.StorageTool", "format", "-t", id, "-c", config)
                        .waitFor()
                != 0) {
            throw new IllegalStateException("The broker's storage could not be formatted. See " + folder);
        }
        java("broker", jvmOptions, "kafka.Kafka", config);
    }

    /** Where workers look for plugins. */
    public Path plugins() throws IOException {
        return Files.createDirectories(folder.resolve("plugins"));
    }

    /** Returns at once. Values are JSON without schemas, unless the settings say otherwise. */
    public Worker startWorker(List<String> jvmOptions, Map<String, String> settings) throws IOException {
        int port = freePort();
        Map<String, String> all = new HashMap<>(settings);
        all.put("plugin.path", plugins().toString());
        String config = write("worker-" + port, """
                bootstrap.servers=%s
                listeners=http://%s:%s
                group.id=%s
                config.storage.topic=%4$s-configs
                offset.storage.topic=%4$s-offsets
                status.storage.topic=%4$s-status
                config.storage.replication.factor=1
                offset.storage.replication.factor=1
                status.storage.replication.factor=1
                offset.storage.partitions=1
                status.storage.partitions=1
                key.converter=org.apache.kafka.connect.json.JsonConverter
                value.converter=org.apache.kafka.connect.json.JsonConverter
                key.converter.schemas.enable=false
                value.converter.schemas.enable=false
                plugin.discovery=service_load
                scheduled.rebalance.max.delay.ms=0
                session.timeout.ms=8000
                heartbeat.interval.ms=1000
                offset.flush.interval.ms=1000
                """.formatted(bootstrap, LOOPBACK, port, group), all);
        return new Worker(
                LOOPBACK + ":" + port,
                java("worker-" + port, jvmOptions, "org.apache.kafka.connect.cli.ConnectDistributed", config),
                folder.resolve("worker-" + port + ".log"));
    }

    /** Reads what has been committed to these topics, from their beginning. It creates them with one partition. */
    public KafkaConsumer<String, String> consumer(Collection<String> topics) {
        KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        bootstrap,
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest"),
                new StringDeserializer(),
                new StringDeserializer());
        consumer.assign(
                topics.stream().map(topic -> new TopicPartition(topic, 0)).toList());
        return consumer;
    }

    public Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", bootstrap));
    }

    @Override
    public void close() throws IOException {
        killAll();
        Runtime.getRuntime().removeShutdownHook(onExit);
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                if (file.startsWith(folder.resolve("data")) || file.startsWith(folder.resolve("plugins"))) {
                    Files.delete(file);
                }
            }
        }
    }

    private void killAll() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private Process java(String name, List<String> jvmOptions, String... mainAndArguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(jvmOptions);
        command.addAll(List.of(
                "-Djava.net.preferIPv4Stack=true",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-cp",
                Plugins.resource("/kafka.classpath")));
        command.addAll(List.of(mainAndArguments));
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(name + ".log").toFile())
                .start();
        processes.add(process);
        return process;
    }

    private String write(String name, String lines, Map<String, String> further) throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(lines));
        properties.putAll(further);
        Path file = folder.resolve(name + ".properties");
        try (OutputStream out = Files.newOutputStream(file)) {
            properties.store(out, null);
        }
        return file.toString();
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
