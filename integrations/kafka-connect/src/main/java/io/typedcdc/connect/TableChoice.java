package io.typedcdc.connect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.ListTable;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.source.CaptureInstance;
import io.typedcdc.internal.source.TableList;
import io.typedcdc.tools.Entities;
import io.typedcdc.tools.TableDescription;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which tables of a database to follow, and which of their columns: the entities of a jar, or whatever is captured. */
final class TableChoice {
    /**
     * What was chosen.
     *
     * @param instances the names of the capture instances that it was chosen from
     * @param provisional whether a table is to get other columns once it has been read further
     */
    record Chosen(List<TableSpec> specs, Set<String> instances, boolean provisional) {
        List<CdcTable<?, ?>> tables() {
            return specs.stream().<CdcTable<?, ?>>map(ListTable::of).toList();
        }
    }

    /** What is stored of the tables that have been read before. */
    record Stored(Map<TableName, Lsn> positions, Map<TableName, String> keys) {
        static final Stored NONE = new Stored(Map.of(), Map.of());
    }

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

    Chosen choose(Db db, String database, Stored stored) {
        Chosen chosen = entities != null ? new Chosen(entities, Set.of(), false) : captured(db, stored);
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

    private Map<CaptureInstance, TableName> instances(Db db) {
        Map<CaptureInstance, TableName> instances = TableList.instances(db);
        instances.values().removeIf(table -> !settings.includes(table));
        return instances;
    }

    private Chosen captured(Db db, Stored stored) {
        Map<CaptureInstance, TableName> instances = instances(db);
        List<TableName> names = instances.values().stream()
                .distinct()
                .sorted(Comparator.comparing(TableName::quoted))
                .toList();
        List<TableSpec> specs = new ArrayList<>();
        boolean provisional = false;
        if (!names.isEmpty()) {
            SourceSchema schema = SchemaReader.captured(db, names);
            for (CatalogTable table :
                    names.stream().flatMap(name -> schema.table(name).stream()).toList()) {
                TableDescription newest = TableDescription.of(schema, table);
                if (newest.instance() != null) {
                    TableDescription read = keyOf(newest, stored).isEmpty()
                            ? newest.withoutKeyAt(stored.positions().get(table.name()), instances.keySet())
                            : newest;
                    provisional |= !Objects.equals(read.instance(), newest.instance());
                    specs.add(specOf(read, stored));
                }
            }
        }
        return new Chosen(specs, namesOf(instances), provisional);
    }

    private TableSpec specOf(TableDescription described, Stored stored) {
        CatalogTable table = described.table();
        List<String> key = keyOf(described, stored);
        List<CatalogColumn> columns = table.columns().stream()
                .filter(described::hasValues)
                .filter(column -> key.contains(column.name()) || settings.includes(table.name(), column.name()))
                .toList();
        if (columns.isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The patterns for columns allow none of " + table.name()
                            + ". They are matched against schema.table.column.");
        }
        List<String> names = columns.stream().map(CatalogColumn::name).toList();
        String instance = requireNonNull(described.instance()).name();
        return described.spec(columns, key, new CaptureSpec(instance, null, false, null, names, null, true, true));
    }

    /** The key that its records have had so far, if it can still serve. */
    private static List<String> keyOf(TableDescription described, Stored stored) {
        String known = stored.keys().get(described.table().name());
        if ("".equals(known)) {
            // Its unread changes may be from before a new index, when the values were not unique.
            return List.of();
        }
        return described
                .key(
                        described::hasValues,
                        index -> Offset.keyText(index.columns()).equals(known))
                .map(CatalogTable.UniqueKey::columns)
                .orElse(List.of());
    }

    private static Set<String> namesOf(Map<CaptureInstance, TableName> instances) {
        return instances.keySet().stream().map(CaptureInstance::name).collect(toSet());
    }
}
