package io.typedcdc.connect;

import static java.util.stream.Collectors.toSet;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.InstanceSchema;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.JdbcValues;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.model.WrapperSpec;
import io.typedcdc.tools.Entities;
import io.typedcdc.tools.RawTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which tables of a database to follow, and which of their columns: the entities of a jar, or whatever is captured. */
final class TableChoice {
    private static final String INSTANCES = """
            SELECT s.name, t.name, c.capture_instance, c.start_lsn
            FROM cdc.change_tables c JOIN sys.tables t ON t.object_id = c.source_object_id
            JOIN sys.schemas s ON s.schema_id = t.schema_id
            """;

    /**
     * What was chosen.
     *
     * @param instances the names of the capture instances that it was chosen from
     * @param provisional whether a table is to get other columns once it has been read further
     */
    record Chosen(List<TableSpec> specs, Set<String> instances, boolean provisional) {
        List<CdcTable<?, ?>> tables() {
            return specs.stream().<CdcTable<?, ?>>map(RawTable::new).toList();
        }
    }

    /** What is stored of the tables that have been read before. */
    record Past(Map<TableName, Lsn> positions, Map<TableName, String> keys) {
        static final Past NONE = new Past(Map.of(), Map.of());
    }

    private record Instance(
            TableName table, String name, @Nullable Lsn floor) {}

    private final Settings settings;

    /** Null unless a jar names the tables. */
    private final @Nullable List<TableSpec> entities;

    TableChoice(Settings settings) {
        this.settings = settings;
        String jar = settings.getString(Settings.ENTITIES);
        this.entities = Settings.isBlank(jar)
                ? null
                : Entities.load(List.of(Path.of(jar)), List.of()).specs().stream()
                        .filter(spec -> settings.includes(spec.table()))
                        .toList();
    }

    boolean isFixed() {
        return entities != null;
    }

    Chosen choose(Db db, String database, Past past) {
        Chosen chosen = entities != null ? new Chosen(entities, Set.of(), false) : captured(db, past);
        if (chosen.specs().isEmpty()) {
            throw new CdcException(
                    Code.NOT_INSTALLED,
                    (isFixed()
                                    ? "The jar has no entity"
                                    : "Database " + database + " has no captured table that this login may see and")
                            + " that the patterns allow. They are matched against schema.table."
                            + (isFixed()
                                    ? ""
                                    : " A table needs sys.sp_cdc_enable_table, and the login needs SELECT on it."));
        }
        Map<String, TableSpec> byTopic = new HashMap<>();
        for (TableSpec spec : chosen.specs()) {
            String topic = settings.topic(database, spec.table());
            TableSpec other = byTopic.put(topic, spec);
            if (other != null) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        other.entity() + " and " + spec.entity() + " would share the topic " + topic
                                + ". Give one of them to a connector with another " + Settings.PREFIX + ".");
            }
        }
        return chosen;
    }

    /** Whether capture instances have come or gone. It takes one query at most. */
    boolean isOutdated(Db db, Chosen chosen) {
        return !isFixed() && !namesOf(instances(db)).equals(chosen.instances());
    }

    private List<Instance> instances(Db db) {
        try {
            return db
                    .list(
                            "list the captured tables",
                            INSTANCES,
                            row -> new Instance(
                                    new TableName(row.getString(1), row.getString(2)),
                                    row.getString(3),
                                    JdbcValues.lsn(row, 4)))
                    .stream()
                    .filter(instance -> settings.includes(instance.table()))
                    .toList();
        } catch (DatabaseException e) {
            if (e.code() == Code.NOT_INSTALLED) {
                return List.of();
            }
            throw e.code() == Code.ACCESS_DENIED
                    ? new CdcException(e.code(), e.getMessage() + " Run: GRANT SELECT ON SCHEMA::cdc TO <user>;", e)
                    : e;
        }
    }

    private Chosen captured(Db db, Past past) {
        List<Instance> instances = instances(db);
        List<TableName> names = instances.stream()
                .map(Instance::table)
                .distinct()
                .sorted(Comparator.comparing(TableName::quoted))
                .toList();
        List<TableSpec> specs = new ArrayList<>();
        boolean provisional = false;
        if (!names.isEmpty()) {
            SourceSchema schema = SchemaReader.captured(db, names);
            for (CatalogTable table :
                    names.stream().flatMap(name -> schema.table(name).stream()).toList()) {
                List<InstanceSchema> own = schema.instancesOf(table);
                if (own.isEmpty()) {
                    continue;
                }
                InstanceSchema newest = own.get(own.size() - 1);
                // What an older instance lacks is looked up by key. Without one, the older columns last until it is
                // read.
                boolean waits = own.size() > 1
                        && keyOf(table, newest, past).isEmpty()
                        && Optional.ofNullable(past.positions().get(table.name()))
                                .filter(at -> !covers(instances, newest, at.next()))
                                .isPresent();
                provisional |= waits;
                specs.add(specOf(table, waits ? own.get(0) : newest, past));
            }
        }
        return new Chosen(specs, namesOf(instances), provisional);
    }

    private static boolean covers(List<Instance> instances, InstanceSchema wanted, Lsn from) {
        return instances.stream()
                .anyMatch(it -> it.name().equals(wanted.name())
                        && it.floor() != null
                        && !it.floor().isAfter(from));
    }

    private TableSpec specOf(CatalogTable table, InstanceSchema instance, Past past) {
        List<String> key = keyOf(table, instance, past);
        List<ColumnSpec> columns = table.columns().stream()
                .filter(column -> hasValues(column, instance))
                .filter(column -> key.contains(column.name()) || settings.includes(table.name(), column.name()))
                .map(column -> new ColumnSpec(column.name(), column.name(), column.type(), false, false))
                .toList();
        List<String> names = columns.stream().map(ColumnSpec::name).toList();
        if (names.isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The patterns for columns allow none of " + table.name()
                            + ". They are matched against schema.table.column.");
        }
        return new TableSpec(
                table.name().toString(),
                table.name(),
                new CaptureSpec(instance.name(), null, false, null, names, null, true, true),
                new WrapperSpec(table.name(), null, true, null, false),
                columns,
                key.stream().map(names::indexOf).toList());
    }

    /** The key that its records have had so far, or the primary key, or else a unique index that can serve as one. */
    private static List<String> keyOf(CatalogTable table, InstanceSchema instance, Past past) {
        if ("".equals(past.keys().get(table.name()))) {
            // Its unread changes may be from before a new index, when the values were not unique.
            return List.of();
        }
        return table.uniqueKeys().stream()
                .filter(index -> !index.partial()
                        && index.columns().stream()
                                .allMatch(name -> table.column(name)
                                        .filter(column -> !column.nullable() && hasValues(column, instance))
                                        .isPresent()))
                .min(Comparator.comparing((CatalogTable.UniqueKey index) -> !Offset.keyText(index.columns())
                                .equals(past.keys().get(table.name())))
                        .thenComparing(index -> !index.primary())
                        .thenComparing(index -> !instance.isKeyedBy(index))
                        .thenComparing(CatalogTable.UniqueKey::name))
                .map(CatalogTable.UniqueKey::columns)
                .orElse(List.of());
    }

    private static boolean hasValues(CatalogColumn column, InstanceSchema instance) {
        return instance.captures(column) && column.origin() != CatalogColumn.Origin.COMPUTED;
    }

    private static Set<String> namesOf(List<Instance> instances) {
        return instances.stream().map(Instance::name).collect(toSet());
    }
}
