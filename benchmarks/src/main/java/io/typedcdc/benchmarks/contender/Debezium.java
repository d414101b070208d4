package io.typedcdc.benchmarks.contender;

import static java.util.stream.Collectors.joining;

import io.typedcdc.benchmarks.data.Checksum;
import io.typedcdc.benchmarks.data.Servers;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Target;
import io.typedcdc.kafka.Plugins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's embedded engine on a workload's tables, set up for throughput. */
public final class Debezium implements AutoCloseable {
    static final String PREFIX = "bench";

    private static final int BATCH = 8192;

    /** A batch costs a round trip for each table, so across a network a larger one is faster. */
    private static final int FAR_BATCH = 65_536;

    private static final String OFFSETS = "offsets";
    private static final String HISTORY = "history";
    private static final String SAVED = ".saved";

    private final Source source;
    private final Path folder = Files.createTempDirectory("debezium");

    public Debezium(Source source) throws IOException {
        this.source = source;
    }

    /** Has it read the schema of a source that is not filled yet, and keeps that position for each run to start from. */
    public void prepare() throws Exception {
        Servers.execute(Servers.babelfishAsPostgres(), Plugins.debeziumOnBabelfish());
        DebeziumRun.time(withHeartbeats(settings("no_data")), Debezium::isStreaming);
        copyState("", SAVED);
    }

    public Timing toHandler() throws Exception {
        Checksum seen = new Checksum();
        copyState(SAVED, "");
        Timing time = DebeziumRun.time(settings("no_data"), records -> {
            DebeziumRows.forEachChange(
                    records, (topic, operation, row) -> seen.addChange(operation, DebeziumRows.sale(row)));
            return seen.count() >= source.changes();
        });
        seen.require(source.backlog().stream());
        return time;
    }

    public Timing replicate() throws Exception {
        copyState(SAVED, "");
        return write(settings("no_data"), false);
    }

    /** With more than one thread it reads a table in chunks, side by side. */
    public Timing load(int threads) throws Exception {
        Files.deleteIfExists(folder.resolve(OFFSETS));
        Files.deleteIfExists(folder.resolve(HISTORY));
        Properties settings = settings("initial");
        settings.setProperty("snapshot.max.threads", Integer.toString(threads));
        return write(settings, true);
    }

    /** Replicates between these addresses of the source and a target, until it is closed. */
    public Running start(String sourceUrl, String targetUrl) throws Exception {
        copyState(SAVED, "");
        Arrivals arrivals = new Arrivals();
        DebeziumWriter writer = new DebeziumWriter(source, targetUrl, false);
        DebeziumRun run = new DebeziumRun(withHeartbeats(settings("no_data", sourceUrl, FAR_BATCH)), records -> {
            arrivals.reached(writer.write(records));
            return false;
        });
        run.onFailure(arrivals::failed);
        return new Running(arrivals, () -> {
            try (writer) {
                run.stop();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    /** The same settings for a Connect worker, which keeps the offsets itself. */
    public Map<String, String> forWorker() throws IOException, SQLException {
        copyState(SAVED, "");
        Map<String, String> config = new HashMap<>();
        settings("no_data").forEach((name, value) -> config.put((String) name, (String) value));
        config.keySet().removeIf(name -> name.equals("name") || name.startsWith("offset."));
        return config;
    }

    @Override
    public void close() throws IOException {
        for (String file : List.of(OFFSETS, HISTORY, OFFSETS + SAVED, HISTORY + SAVED, "")) {
            Files.deleteIfExists(folder.resolve(file));
        }
    }

    private Timing write(Properties settings, boolean loading) throws Exception {
        try (Target target = Target.create(Target.Kind.POSTGRES, source);
                DebeziumWriter writer = new DebeziumWriter(source, target.jdbcUrl(), loading)) {
            Timing time = DebeziumRun.time(settings, records -> writer.write(records) >= source.changes());
            target.requireRowsOf(source);
            return time;
        }
    }

    /** They are the only sign that it has begun to poll. */
    private static Properties withHeartbeats(Properties settings) {
        settings.setProperty("heartbeat.interval.ms", "100");
        return settings;
    }

    private static boolean isStreaming(List<SourceRecord> records) {
        SourceRecord last = records.get(records.size() - 1);
        return last.topic().contains("heartbeat") && !last.sourceOffset().containsKey("snapshot");
    }

    private Properties settings(String snapshotMode) throws SQLException {
        return settings(snapshotMode, source.database().jdbcUrl(), BATCH);
    }

    private Properties settings(String snapshotMode, String url, int batch) throws SQLException {
        Properties settings = new Properties();
        settings.putAll(Plugins.connection(url));
        settings.setProperty("name", "bench");
        settings.setProperty("topic.prefix", PREFIX);
        settings.setProperty("connector.class", "io.debezium.connector.sqlserver.SqlServerConnector");
        settings.setProperty("database.names", source.name());
        // Only tables with a key: for any other, Debezium calls getIndexInfo, which crashes Babelfish 4.2.0.
        settings.setProperty(
                "table.include.list",
                source.tables().stream().map(table -> "dbo." + table.name()).collect(joining(",")));
        settings.setProperty("errors.max.retries", "0");
        settings.setProperty("offset.storage", "org.apache.kafka.connect.storage.FileOffsetBackingStore");
        settings.setProperty(
                "offset.storage.file.filename", folder.resolve(OFFSETS).toString());
        settings.setProperty("offset.flush.interval.ms", "0");
        settings.setProperty("schema.history.internal", "io.debezium.storage.file.history.FileSchemaHistory");
        settings.setProperty(
                "schema.history.internal.file.filename", folder.resolve(HISTORY).toString());
        settings.setProperty("schema.history.internal.store.only.captured.tables.ddl", "true");
        settings.setProperty("snapshot.mode", snapshotMode);
        settings.setProperty("snapshot.isolation.mode", "read_committed");

        settings.setProperty("data.query.mode", "direct");
        settings.setProperty("max.iteration.transactions", "0");
        settings.setProperty("max.batch.size", Integer.toString(batch));
        settings.setProperty("max.queue.size", Integer.toString(4 * batch));
        settings.setProperty("poll.interval.ms", "10");
        settings.setProperty("include.schema.changes", "false");
        settings.setProperty("tombstones.on.delete", "false");
        settings.setProperty("extended.headers.enabled", "false");
        settings.setProperty("statistics.metrics.enabled", "false");

        return settings;
    }

    private void copyState(String fromSuffix, String toSuffix) throws IOException {
        for (String file : List.of(OFFSETS, HISTORY)) {
            Files.copy(
                    folder.resolve(file + fromSuffix),
                    folder.resolve(file + toSuffix),
                    StandardCopyOption.REPLACE_EXISTING);
        }
    }
}
