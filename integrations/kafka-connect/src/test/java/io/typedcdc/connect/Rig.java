package io.typedcdc.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.typedcdc.testkit.EmbeddedSqlServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.source.TransactionContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** Databases, and one task that is run as a worker with exactly-once support runs it, without a broker. */
final class Rig implements AutoCloseable, SourceTaskContext, OffsetStorageReader, TransactionContext {
    final Map<String, String> config = new HashMap<>(Map.of(
            "topic.prefix", "erp",
            "database.url", Databases.URL,
            "database.password", Databases.PASSWORD,
            "poll.interval.ms", "20",
            "transaction.boundary", "connector"));

    /** The records of each transaction that has committed, without heartbeats. */
    final List<List<SourceRecord>> transactions = new ArrayList<>();

    final List<SourceRecord> uncommitted = new ArrayList<>();
    final Map<Map<String, ?>, Map<String, ?>> offsets = new HashMap<>();
    int aborts;

    /** Stands for a transformation. A worker stores no offset of a record that one drops. */
    Predicate<SourceRecord> drops = record -> false;

    /** How far the task's clock is ahead. */
    volatile Duration skipped = Duration.ZERO;

    private final Map<Map<String, ?>, Map<String, ?>> uncommittedOffsets = new HashMap<>();
    private TypedCdcTask task;
    private SourceRecord commitsAt;
    private boolean aborting;

    /** Starts a database that the connector follows, and captures the tables that the statements create. */
    EmbeddedSqlServer database(String name, String... tables) {
        EmbeddedSqlServer database = EmbeddedSqlServer.start(name);
        Databases.STARTED.put(name, database);
        config.merge("database.names", name, (some, another) -> some + "," + another);
        database.execute("EXEC sys.sp_cdc_enable_db");
        for (String table : tables) {
            create(database, table);
        }
        return database;
    }

    static void create(EmbeddedSqlServer database, String table) {
        database.execute("CREATE TABLE " + table);
        String name = table.substring(0, table.indexOf(' '));
        capture(database, name, "dbo_" + name);
    }

    static void capture(EmbeddedSqlServer database, String table, String instance) {
        database.execute("EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @role_name = NULL, @source_name = N'"
                + table + "', @capture_instance = N'" + instance + "'");
        database.heartbeat();
    }

    /** Starts a task, in the place of one that then has crashed. */
    void start() {
        stop();
        task = new TypedCdcTask(() -> System.nanoTime() + skipped.toNanos());
        task.initialize(this);
        task.start(config);
    }

    /** Starts a task and returns once no table is loading. */
    void startAndLoad() {
        start();
        pollUntil(() -> offsets.size() == config.get("database.names").split(",", -1).length
                && offsets.values().stream()
                        .noneMatch(offset -> offset.toString().contains("loading=true")));
    }

    void stop() {
        if (task != null) {
            task.stop();
        }
        task = null;
        uncommitted.clear();
        uncommittedOffsets.clear();
    }

    void poll() {
        List<SourceRecord> batch;
        try {
            batch = Objects.requireNonNullElse(task.poll(), List.of());
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        boolean commits = !batch.isEmpty() && batch.get(batch.size() - 1).equals(commitsAt);
        for (SourceRecord it : batch.stream().filter(drops.negate()).toList()) {
            uncommittedOffsets.put(it.sourcePartition(), it.sourceOffset());
            if (!it.topic().startsWith("__debezium-heartbeat.")) {
                uncommitted.add(
                        it.newRecord(it.topic(), null, it.keySchema(), it.key(), it.valueSchema(), it.value(), null));
            }
        }
        if (aborting) {
            aborts++;
            uncommitted.clear();
        }
        // A worker stores the offsets of an aborted transaction too.
        if (aborting || commits || transactionContext() == null) {
            offsets.putAll(uncommittedOffsets);
            uncommittedOffsets.clear();
            if (!uncommitted.isEmpty()) {
                transactions.add(List.copyOf(uncommitted));
                uncommitted.clear();
            }
        }

        aborting = false;
    }

    void pollUntil(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(120);
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline)
                    .as("time left, with %d records", records().size())
                    .isNegative();
            poll();
        }
    }

    /** Waits until so many have committed in all. */
    List<SourceRecord> await(int count) {
        pollUntil(() -> records().size() >= count);
        return records();
    }

    String awaitFailure() {
        return assertThatExceptionOfType(ConnectException.class)
                .isThrownBy(() -> pollUntil(() -> false))
                .actual()
                .getMessage();
    }

    List<SourceRecord> records() {
        return transactions.stream().flatMap(List::stream).toList();
    }

    Map<String, ?> offsetOf(String database) {
        return offsets.get(partition(database));
    }

    /** Stops the task and changes an offset, as Connect's API does. */
    void alter(String database, Map<String, ?> offset) {
        stop();
        assertThat(new TypedCdcConnector().alterOffsets(config, Collections.singletonMap(partition(database), offset)))
                .isTrue();
        offsets.compute(partition(database), (partition, old) -> offset);
    }

    Map<String, ?> offsetWith(String database, String field, String value) {
        Map<String, Object> offset = new HashMap<>(offsetOf(database));
        offset.put(field, value);
        return offset;
    }

    /** Such as {@code c 1}: the operation and the column {@code id}; {@code -} for a tombstone. */
    static List<String> brief(List<SourceRecord> records) {
        return records.stream()
                .map(it -> it.value() instanceof Struct value
                        ? value.get("op") + " "
                                + image(it, value.get("after") == null ? "before" : "after")
                                        .get("id")
                        : "-")
                .toList();
    }

    static Struct image(SourceRecord record, String name) {
        return ((Struct) record.value()).getStruct(name);
    }

    private static Map<String, ?> partition(String database) {
        return Map.of("server", "erp", "database", database);
    }

    @Override
    public Map<String, String> configs() {
        return config;
    }

    @Override
    public OffsetStorageReader offsetStorageReader() {
        return this;
    }

    @Override
    public TransactionContext transactionContext() {
        return "connector".equals(config.get("transaction.boundary")) ? this : null;
    }

    @Override
    public PluginMetrics pluginMetrics() {
        throw new UnsupportedOperationException();
    }

    @Override
    public <T> Map<String, Object> offset(Map<String, T> partition) {
        return offsets.containsKey(partition) ? new HashMap<>(offsets.get(partition)) : null;
    }

    @Override
    public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> partitions) {
        Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
        partitions.forEach(partition -> found.put(partition, offset(partition)));
        return found;
    }

    @Override
    public void commitTransaction() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void commitTransaction(SourceRecord record) {
        commitsAt = record;
    }

    @Override
    public void abortTransaction() {
        aborting = true;
    }

    @Override
    public void abortTransaction(SourceRecord record) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {
        stop();
        Databases.faults = sql -> null;
        Databases.STARTED.values().forEach(EmbeddedSqlServer::close);
        Databases.STARTED.clear();
    }
}
