package io.typedcdc.connect;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.Type.BOOLEAN;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.LIST;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;
import static org.apache.kafka.common.config.ConfigDef.ValidString.in;

import io.typedcdc.internal.model.TableName;
import io.typedcdc.tools.Database;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Validator;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** A connector's settings. Those that Debezium has too go by its names. */
final class Settings extends AbstractConfig {
    static final String PREFIX = "topic.prefix";
    static final String HOST = "database.hostname";
    private static final String PORT = "database.port";
    static final String URL = "database.url";
    static final String USER = "database.user";
    static final String PASSWORD = "database.password";
    static final String DATABASES = "database.names";
    static final String ENTITIES = "entities.jar";
    static final String TABLES = "table.include.list";
    static final String EXCLUDED_TABLES = "table.exclude.list";
    static final String COLUMNS = "column.include.list";
    static final String EXCLUDED_COLUMNS = "column.exclude.list";
    static final String SNAPSHOT = "snapshot.mode";
    static final String TOMBSTONES = "tombstones.on.delete";
    static final String DECIMALS = "decimal.handling.mode";
    static final String TIMES = "time.precision.mode";
    static final String PLACEHOLDER = "unavailable.value.placeholder";
    static final String HEARTBEAT = "heartbeat.interval.ms";
    static final String HEARTBEAT_PREFIX = "topic.heartbeat.prefix";
    static final String POLL = "poll.interval.ms";
    static final String WINDOW = "max.batch.size";
    static final String TIMEOUT = "database.query.timeout.ms";
    static final String THREADS = "task.threads";

    private static final Pattern NOT_IN_A_TOPIC = Pattern.compile("[^a-zA-Z0-9._-]");
    private static final int LONGEST_TOPIC = 249;

    /** Debezium's settings that change records, and that this connector lacks, each with the value that changes nothing. */
    private static final Map<String, String> LACKING = Map.of(
            "column\\.(mask|truncate|propagate)\\..*|datatype\\.propagate\\..*|snapshot\\.select\\..*", "",
            "message\\.key\\.columns|converters|post\\.processors|snapshot\\.include\\.collection\\.list", "",
            "(table|column|schema)\\.(white|black)list|schema\\.(include|exclude)\\.list|signal\\.data\\.collection",
                    "",
            "binary\\.handling\\.mode", "bytes",
            "(schema|field)\\.name\\.adjustment\\.mode", "none",
            "skipped\\.operations", "|none|t",
            "provide\\.transaction\\.metadata|skip\\.messages\\.without\\.change", "false",
            "topic\\.delimiter", "\\.",
            "topic\\.naming\\.strategy", "io\\.debezium\\.schema\\.SchemaTopicNamingStrategy");

    private final Patterns tables = Patterns.parse(TABLES, getString(TABLES));
    private final Patterns excludedTables = Patterns.parse(EXCLUDED_TABLES, getString(EXCLUDED_TABLES));
    private final Patterns columns = Patterns.parse(COLUMNS, getString(COLUMNS));
    private final Patterns excludedColumns = Patterns.parse(EXCLUDED_COLUMNS, getString(EXCLUDED_COLUMNS));

    /** @throws ConfigException for the first that is wrong */
    Settings(Map<String, String> given) {
        super(definition(), given, false);
        conflicts(given).forEach((setting, problem) -> {
            throw new ConfigException(setting + ": " + problem);
        });
    }

    static ConfigDef definition() {
        Validator patterns = Patterns::parse;
        Validator positive = ConfigDef.Range.atLeast(1);
        Object required = ConfigDef.NO_DEFAULT_VALUE;
        return new ConfigDef()
                .define(PREFIX, STRING, required, Settings::checkTopic, HIGH, "Begins the name of each topic.")
                .define(HOST, STRING, "", HIGH, "The server's host.")
                .define(PORT, INT, 1433, ConfigDef.Range.between(1, 65_535), HIGH, "The server's port.")
                .define(URL, ConfigDef.Type.PASSWORD, null, LOW, "A JDBC URL, in place of the host and the port.")
                .define(USER, STRING, null, HIGH, "The login.")
                .define(PASSWORD, ConfigDef.Type.PASSWORD, null, HIGH, "The login's password.")
                .define(
                        "driver.trustStorePassword",
                        ConfigDef.Type.PASSWORD,
                        null,
                        LOW,
                        "The password of driver.trustStore.")
                .define(
                        "driver.clientKeyPassword",
                        ConfigDef.Type.PASSWORD,
                        null,
                        LOW,
                        "The password of driver.clientKey.")
                .define(DATABASES, LIST, required, Settings::checkDatabases, HIGH, "The databases to follow.")
                .define(ENTITIES, STRING, "", HIGH, "A jar of entities on each worker, which names the tables.")
                .define(TABLES, STRING, "", patterns, HIGH, "Patterns for schema.table; none for all tables.")
                .define(EXCLUDED_TABLES, STRING, "", patterns, MEDIUM, "Patterns for the tables to leave out.")
                .define(COLUMNS, STRING, "", patterns, LOW, "Patterns for schema.table.column; none for all.")
                .define(EXCLUDED_COLUMNS, STRING, "", patterns, MEDIUM, "Patterns for the columns to leave out.")
                .define(SNAPSHOT, STRING, "initial", in("initial", "no_data"), MEDIUM, "Whether tables are loaded.")
                .define(TOMBSTONES, BOOLEAN, true, MEDIUM, "Whether a tombstone follows each delete.")
                .define(DECIMALS, STRING, "precise", in("precise", "string", "double"), MEDIUM, "Decimals' form.")
                .define(TIMES, STRING, "adaptive", in("adaptive", "microseconds"), MEDIUM, "The unit of times.")
                .define(
                        PLACEHOLDER,
                        STRING,
                        "__debezium_unavailable_value",
                        new ConfigDef.NonNullValidator(),
                        LOW,
                        "Stands for a lost old value.")
                .define(HEARTBEAT, INT, 60_000, positive, LOW, "How often an idle database's offset is stored.")
                .define(
                        HEARTBEAT_PREFIX,
                        STRING,
                        "__debezium-heartbeat",
                        Settings::checkTopic,
                        LOW,
                        "Begins the name of the heartbeats' topic.")
                .define(POLL, INT, 1000, positive, LOW, "The longest rest between two polls of a database.")
                .define(WINDOW, INT, 10_000, positive, LOW, "After so many changes a batch ends at the next commit.")
                .define(TIMEOUT, INT, 300_000, positive, LOW, "The longest wait for the server.")
                .define(
                        THREADS,
                        INT,
                        4,
                        ConfigDef.Range.between(1, 256),
                        LOW,
                        "How many databases a task reads at one time.");
    }

    /** What is wrong beyond single values, by setting. To ignore a mask, say, would publish what it was to hide. */
    static Map<String, String> conflicts(Map<String, String> given) {
        Map<String, String> problems = new TreeMap<>();
        if (isBlank(given.get(HOST)) == isBlank(given.get(URL))) {
            problems.put(HOST, "Set either this or " + URL + ".");
        }
        given.forEach((setting, value) -> LACKING.forEach((names, harmless) -> {
            if (setting.matches(names) && !isBlank(value) && !value.strip().matches(harmless)) {
                problems.put(
                        setting,
                        "This connector lacks that setting of Debezium's, so its records would differ."
                                + " Remove it, and use a transformation if you need its effect.");
            }
        }));
        return problems;
    }

    List<String> databases() {
        return getList(DATABASES);
    }

    Duration duration(String setting) {
        return Duration.ofMillis(getInt(setting));
    }

    boolean loads() {
        return getString(SNAPSHOT).equals("initial");
    }

    /** Whether the worker may leave out records that a task hands it. */
    boolean mayDropRecords() {
        Map<String, Object> given = originals();
        return !isBlank((String) given.get("transforms"))
                || String.valueOf(given.get("errors.tolerance")).strip().equalsIgnoreCase("all");
    }

    Patterns patterns(String setting) {
        return Patterns.parse(setting, getString(setting));
    }

    boolean includes(TableName table) {
        return includes(tables, excludedTables, table.toString());
    }

    boolean includes(TableName table, String column) {
        return includes(columns, excludedColumns, table + "." + column);
    }

    /** What a database's checkpoint and log lines go by. */
    String syncName(String database) {
        return getString(PREFIX) + "." + database;
    }

    String topic(String database, TableName table) {
        String topic = NOT_IN_A_TOPIC.matcher(syncName(database) + "." + table).replaceAll("_");
        return topic.substring(0, Math.min(topic.length(), LONGEST_TOPIC));
    }

    /** Any further {@code driver.x} or {@code database.x} is the driver's property {@code x}. */
    DataSource dataSource(String database) {
        Map<String, String> driver = new HashMap<>(Map.of("applicationName", "typed-cdc"));
        Set<String> own = values().keySet();
        for (String prefix : List.of("database.", "driver.")) {
            originalsWithPrefix(prefix).forEach((name, value) -> {
                if (value != null
                        && (!own.contains("database." + name)
                                || (prefix + name).equals(USER)
                                || (prefix + name).equals(PASSWORD))) {
                    driver.put(name.equals("instance") ? "instanceName" : name, value.toString());
                }
            });
        }
        driver.put("databaseName", database);
        if (isBlank(getString(HOST))) {
            return Database.source(getPassword(URL).value(), driver);
        }
        driver.put("serverName", getString(HOST));
        // With a port, the driver would not ask where a named instance listens.
        if (!driver.containsKey("instanceName") || originals().containsKey(PORT)) {
            driver.put("portNumber", getInt(PORT).toString());
        }
        return Database.source("jdbc:sqlserver://", driver);
    }

    private static boolean includes(Patterns wanted, Patterns unwanted, String name) {
        return (wanted.isEmpty() || wanted.match(name)) && !unwanted.match(name);
    }

    static boolean isBlank(@Nullable String text) {
        return text == null || text.isBlank();
    }

    private static void checkTopic(String setting, @Nullable Object value) {
        if (value == null
                || value.equals("")
                || NOT_IN_A_TOPIC.matcher(value.toString()).find()) {
            throw new ConfigException(setting, value, "Use letters, digits, dots, hyphens and underscores.");
        }
    }

    private static void checkDatabases(String setting, @Nullable Object value) {
        List<String> names = value instanceof List<?> list
                ? list.stream()
                        .map(name -> NOT_IN_A_TOPIC
                                .matcher(name.toString())
                                .replaceAll("_")
                                .toLowerCase(Locale.ROOT))
                        .toList()
                : List.of();
        if (names.isEmpty() || names.contains("") || Set.copyOf(names).size() < names.size()) {
            throw new ConfigException(
                    setting,
                    value,
                    "Name each database once, with commas between them. Names that differ only in characters which topics cannot have need connectors with different prefixes.");
        }
    }
}
