package io.typedcdc.tools;

import io.typedcdc.Lsn;
import io.typedcdc.internal.Digests;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.drift.InstanceSchema;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.model.WrapperSpec;
import io.typedcdc.internal.script.InstanceFamily;
import io.typedcdc.internal.source.CaptureInstance;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog offers of a table that has no entity: its columns and its key.
 *
 * @param instance the capture instance that decides them; null if the table is not captured yet
 */
public record TableDescription(
        SourceSchema schema, CatalogTable table, @Nullable InstanceSchema instance) {
    private static final int LONGEST_INSTANCE = 90;

    /** With the table's newest instance. */
    public static TableDescription of(SourceSchema schema, CatalogTable table) {
        List<InstanceSchema> own = schema.instancesOf(table);
        return new TableDescription(schema, table, own.isEmpty() ? null : own.get(own.size() - 1));
    }

    /** Stays with the older instance while it has columns that a reader needs, and the newer one lacks. */
    TableDescription keeping(Predicate<CatalogColumn> needed) {
        if (instance == null) {
            return this;
        }
        InstanceSchema newest = instance;
        TableDescription older =
                new TableDescription(schema, table, schema.instancesOf(table).get(0));
        boolean loses =
                table.columns().stream().anyMatch(it -> needed.test(it) && older.hasValues(it) && !newest.captures(it));
        return loses ? older : this;
    }

    /**
     * What an older instance lacks is looked up by key. So a table without one keeps the older instance's columns until its reader
     * has reached the newer.
     */
    public TableDescription withoutKeyAt(@Nullable Lsn position, Collection<CaptureInstance> instances) {
        return instance == null
                        || position == null
                        || instances.stream()
                                .anyMatch(it -> it.name().equals(instance.name()) && it.covers(position.next()))
                ? this
                : new TableDescription(schema, table, schema.instancesOf(table).get(0));
    }

    /** Whether the column's changes are recorded, or would be. */
    public boolean hasValues(CatalogColumn column) {
        return column.origin() != CatalogColumn.Origin.COMPUTED && (instance == null || instance.captures(column));
    }

    /** Why no capture instance could give the column's values. */
    Optional<String> obstacle(CatalogColumn column) {
        Collation collation = column.collation();
        if (column.origin() == CatalogColumn.Origin.COMPUTED) {
            return Optional.of("CDC records NULL for a computed column");
        }
        return column.type().isCodePageText() && collation != null && collation.codePage() != schema.codePage()
                ? Optional.of("CDC can garble text whose code page is not the database's")
                : Optional.empty();
    }

    /** Of the indexes that identify every row by usable columns, a preferred one, or else the primary key, or else the instance's. */
    public Optional<CatalogTable.UniqueKey> key(
            Predicate<CatalogColumn> usable, Predicate<CatalogTable.UniqueKey> preferred) {
        return table.uniqueKeys().stream()
                .filter(index -> !index.partial()
                        && index.columns().stream()
                                .allMatch(name -> table.column(name)
                                        .filter(column -> !column.nullable() && usable.test(column))
                                        .isPresent()))
                .min(Comparator.comparing(preferred.negate()::test)
                        .thenComparing(index -> !index.primary())
                        .thenComparing(index -> !isInstancesKey(index))
                        .thenComparing(CatalogTable.UniqueKey::name));
    }

    boolean isInstancesKey(CatalogTable.UniqueKey index) {
        return instance != null && instance.isKeyedBy(index);
    }

    /** The table as an entity that has these columns and no wrappers. */
    public TableSpec spec(List<CatalogColumn> columns, List<String> key, CaptureSpec capture) {
        List<String> names = columns.stream().map(CatalogColumn::name).toList();
        return new TableSpec(
                table.name().toString(),
                table.name(),
                capture,
                WrapperSpec.NONE,
                columns.stream()
                        .map(column -> new ColumnSpec(column.name(), column.name(), column.type(), false, false))
                        .toList(),
                key.stream().map(names::indexOf).toList());
    }

    String defaultInstance() {
        return table.name().schema() + "_" + table.name().name();
    }

    /** The name by which an entity knows the instance: one that a migration created goes by its family's. */
    String family() {
        if (instance == null) {
            return defaultInstance();
        }
        String first = InstanceFamily.firstName(instance.name());
        boolean isSuccessor = InstanceFamily.version(first, instance.name()) > 1
                && !instance.name().equalsIgnoreCase(defaultInstance())
                && schema.instance(first)
                        .map(schema.instancesOf(table)::contains)
                        .orElse(true);
        return isSuccessor ? first : instance.name();
    }

    /** The names that a new instance cannot have. */
    static Set<String> instanceNames(SourceSchema schema) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        schema.instances().forEach(it -> taken.addAll(List.of(it.name(), InstanceFamily.firstName(it.name()))));
        return taken;
    }

    /** A name for a new instance that leaves room for a version, and that is not among the {@code taken}. It is added to them. */
    String takeInstanceName(Set<String> taken) {
        String name = defaultInstance();
        String stem = name.substring(0, Math.min(name.length(), LONGEST_INSTANCE - 20)) + "_";
        // Tables that had this one's name keep their instances.
        String digest = table.name().quoted();
        while (name.length() > LONGEST_INSTANCE || !taken.add(name)) {
            digest = Digests.shortHex(digest);
            name = stem + digest.substring(0, 8);
        }
        return name;
    }
}
