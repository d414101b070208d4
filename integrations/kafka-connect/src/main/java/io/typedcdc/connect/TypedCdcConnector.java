package io.typedcdc.connect;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ConnectorTransactionBoundaries;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceTask;

/** The source connector. It spreads its databases over tasks, and checks settings and offsets. */
public final class TypedCdcConnector extends SourceConnector {
    static final String VERSION =
            Objects.requireNonNullElse(TypedCdcConnector.class.getPackage().getImplementationVersion(), "unknown");

    private Map<String, String> given = Map.of();

    /** For Connect, which makes its instances. */
    public TypedCdcConnector() {}

    @Override
    public String version() {
        return VERSION;
    }

    @Override
    public ConfigDef config() {
        return Settings.definition();
    }

    @Override
    public Config validate(Map<String, String> settings) {
        return Validation.of(settings);
    }

    @Override
    public void start(Map<String, String> settings) {
        given = new HashMap<>(settings);
    }

    @Override
    public void stop() {}

    @Override
    public Class<? extends Task> taskClass() {
        return TypedCdcTask.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        List<String> databases = new Settings(given).databases();
        int tasks = Math.min(maxTasks, databases.size());
        List<Map<String, String>> configs = new ArrayList<>();
        for (int task = 0; task < tasks; task++) {
            Map<String, String> config = new HashMap<>(given);
            config.put(
                    Settings.DATABASES,
                    IntStream.iterate(task, i -> i < databases.size(), i -> i + tasks)
                            .mapToObj(databases::get)
                            .collect(joining(",")));
            configs.add(config);
        }
        return configs;
    }

    /** With the worker's own boundaries, a crash could leave a part of the load of a table without a key. */
    @Override
    public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> settings) {
        return "connector".equalsIgnoreCase(settings.get(SourceTask.TRANSACTION_BOUNDARY_CONFIG))
                ? ExactlyOnceSupport.SUPPORTED
                : ExactlyOnceSupport.UNSUPPORTED;
    }

    @Override
    public ConnectorTransactionBoundaries canDefineTransactionBoundaries(Map<String, String> settings) {
        return ConnectorTransactionBoundaries.SUPPORTED;
    }

    /** Refuses what no task could begin from. Any offset may be removed, even one of a database that has been dropped. */
    @Override
    public boolean alterOffsets(Map<String, String> config, Map<Map<String, ?>, Map<String, ?>> offsets) {
        offsets.forEach((partition, offset) -> {
            if (offset != null) {
                check(new Settings(config), partition, offset);
            }
        });
        return true;
    }

    private static void check(Settings settings, Map<String, ?> partition, Map<String, ?> offset) {
        String database = settings.databases().stream()
                .filter(name -> Offset.partition(settings, name).equals(partition))
                .findFirst()
                .orElseThrow(() -> new ConnectException("The connector has no partition " + partition
                        + ". Give its topic.prefix as \"server\", and one of its database.names as \"database\"."));
        try {
            Offset.read(settings.syncName(database), offset);
        } catch (CdcException e) {
            throw new ConnectException(e.getMessage(), e);
        }
    }
}
