package io.typedcdc.internal.drift;

import io.typedcdc.DriftFinding;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.script.InstanceFamily;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The part of a source database that entities are compared with.
 *
 * @param codePage of the database's collation
 * @param seesMasks whether the login would read masks for values
 * @param tables by the names that were asked for
 * @param instances oldest first
 * @param wrappers the definitions of those that exist, empty where the login may not read one; null if not looked at
 */
public record SourceSchema(
        boolean cdcEnabled,
        int codePage,
        boolean seesMasks,
        Map<TableName, CatalogTable> tables,
        List<InstanceSchema> instances,
        @Nullable Map<TableName, String> wrappers) {

    public Optional<CatalogTable> table(TableName name) {
        return Optional.ofNullable(tables.get(name))
                .or(() -> CatalogTable.named(
                        tables.values(), table -> table.name().quoted(), name.quoted()));
    }

    /** The real columns in the entity's order, if the table has them all. No row with a NULL in its key is ever written. */
    public Optional<List<CatalogColumn>> mappedColumns(TableSpec spec) {
        return table(spec.table())
                .map(table -> spec.columns().stream()
                        .flatMap(column -> table.column(column.name()).stream())
                        .map(column -> spec.keyAssumed() && table.keyOf(spec).contains(column.name())
                                ? column.notNull()
                                : column)
                        .toList())
                .filter(columns -> columns.size() == spec.columns().size());
    }

    public Optional<InstanceSchema> instance(String name) {
        return CatalogTable.named(instances, InstanceSchema::name, name);
    }

    /** The DDL on the entity's table that any of its instances has recorded, oldest first. */
    public List<DriftFinding.Ddl> history(TableSpec spec) {
        return instancesOf(spec).stream()
                .map(InstanceSchema::history)
                .max(Comparator.comparingInt(List::size))
                .orElse(List.of());
    }

    List<InstanceSchema> instancesOf(TableSpec spec) {
        return table(spec.table()).map(this::instancesOf).orElse(List.of());
    }

    /** The table's one or two instances, oldest first. */
    public List<InstanceSchema> instancesOf(CatalogTable table) {
        return instances.stream().filter(it -> table.name().equals(it.table())).toList();
    }

    /** Those that have the entity's instance name or a later version of it, oldest first. */
    public List<InstanceSchema> family(TableSpec spec) {
        String name = spec.capture().instance();
        return instancesOf(spec).stream()
                .filter(it -> InstanceFamily.version(name, it.name()) > 0)
                .sorted(Comparator.comparingInt(it -> InstanceFamily.version(name, it.name())))
                .toList();
    }

    /** The newest of the family, which the wrappers read. */
    public Optional<InstanceSchema> current(TableSpec spec) {
        return family(spec).stream().reduce((older, newer) -> newer);
    }

    /** The instances of any name that capture every mapped column, oldest first. */
    public List<InstanceSchema> complete(TableSpec spec) {
        return table(spec.table())
                .map(table -> instancesOf(table).stream()
                        .filter(instance -> spec.columns().stream()
                                .flatMap(column -> table.column(column.name()).stream())
                                .allMatch(instance::captures))
                        .toList())
                .orElse(List.of());
    }
}
