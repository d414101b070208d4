package io.typedcdc.internal.catalog;

import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as a database describes it.
 *
 * @param unreadable the columns of types that this library cannot read, with those types' names
 * @param uniqueKeys its unique indexes and constraints, the primary key included
 * @param foreignKeys those that it has and those that refer to it
 * @param partitionedBy the columns that decide a row's partition
 * @param partitionIndexes the columns of each index, unique or not, if the rows are spread over other tables
 */
public record CatalogTable(
        TableName name,
        List<CatalogColumn> columns,
        Map<String, String> unreadable,
        List<UniqueKey> uniqueKeys,
        List<ForeignKey> foreignKeys,
        boolean hasTriggers,
        List<Deferrable> deferrable,
        Set<String> partitionedBy,
        List<List<String>> partitionIndexes) {
    public CatalogTable(
            TableName name,
            List<CatalogColumn> columns,
            Map<String, String> unreadable,
            List<UniqueKey> uniqueKeys,
            List<ForeignKey> foreignKeys,
            boolean hasTriggers) {
        this(name, columns, unreadable, uniqueKeys, foreignKeys, hasTriggers, List.of(), Set.of(), List.of());
    }

    /**
     * A unique index or an exclusion constraint.
     *
     * @param columns without those that are only included; for an expression, those that it reads
     * @param partial whether a filter, an expression or a partition keeps it from identifying every row by its columns
     * @param primary whether it is known to be the primary key
     * @param descending the columns that it is known to sort downwards
     * @param partitionedBy null unless it is known to be split into partitions by one of its columns
     * @param loose whether rows can conflict although they differ in the columns, as by an expression or an overlap
     * @param nullsCollide whether it was declared to take only one NULL, in a database whose indexes take many
     */
    public record UniqueKey(
            String name,
            List<String> columns,
            boolean partial,
            boolean primary,
            Set<String> descending,
            @Nullable String partitionedBy,
            boolean loose,
            boolean nullsCollide) {
        public UniqueKey(String name, List<String> columns, boolean partial, boolean primary) {
            this(name, columns, partial, primary, Set.of(), null, false, false);
        }
    }

    /**
     * A constraint of the table whose check can be put off. Even if it is not, it is made at the end of each statement.
     *
     * @param name that of its {@link UniqueKey} or {@link ForeignKey}, unless it is a trigger
     * @param deferred whether it waits for the commit unless told otherwise
     */
    public record Deferrable(String schema, String name, boolean deferred) {}

    /**
     * A foreign key; the two column lists match by position.
     *
     * @param cascades whether deleting a parent deletes or changes its children
     * @param cascadesOnMove whether moving a parent to another partition does so too
     */
    public record ForeignKey(
            String name,
            TableName child,
            List<String> childColumns,
            TableName parent,
            List<String> parentColumns,
            boolean cascades,
            boolean cascadesOnMove) {}

    public Optional<CatalogColumn> column(String columnName) {
        return named(columns, CatalogColumn::name, columnName);
    }

    /** The type's name, if the table has the column but this library cannot read it. */
    public Optional<String> unreadableType(String columnName) {
        return named(unreadable.entrySet(), Map.Entry::getKey, columnName).map(Map.Entry::getValue);
    }

    /** Those of the entity's key columns that the table has, as it spells them. */
    public List<String> keyOf(TableSpec spec) {
        return spec.key().stream()
                .flatMap(i -> column(spec.columns().get(i).name()).stream())
                .map(CatalogColumn::name)
                .toList();
    }

    /** The unique index on exactly these columns, in any order. */
    public Optional<UniqueKey> uniqueKeyOn(Collection<String> keyColumns) {
        Set<String> wanted = Set.copyOf(keyColumns);
        return uniqueKeys.stream()
                .filter(key -> !key.partial() && Set.copyOf(key.columns()).equals(wanted))
                .findFirst();
    }

    /** The table as it would be with a unique index on these columns, and no other. */
    public CatalogTable withOnlyKey(List<String> key) {
        return new CatalogTable(
                name, columns, unreadable, List.of(new UniqueKey("", key, false, false)), foreignKeys, hasTriggers);
    }

    private boolean isDeferrable(String constraint) {
        return deferrable.stream().anyMatch(it -> it.name().equals(constraint));
    }

    /** Whether a second row with the same values is refused at once, and no other by an index on these columns. */
    public boolean enforces(Collection<String> keyColumns) {
        Set<String> wanted = Set.copyOf(keyColumns);
        return uniqueKeyOn(wanted).isPresent()
                && uniqueKeys.stream()
                        .filter(key -> Set.copyOf(key.columns()).equals(wanted))
                        .noneMatch(key -> key.loose() || isDeferrable(key.name()));
    }

    /** Finds by the exact name, and failing that in any case, as most databases would. */
    public static <T> Optional<T> named(Collection<T> items, Function<T, String> nameOf, String name) {
        return items.stream()
                .filter(item -> nameOf.apply(item).equals(name))
                .findFirst()
                .or(() -> items.stream()
                        .filter(item -> nameOf.apply(item).equalsIgnoreCase(name))
                        .findFirst());
    }

    /** One column of a unique index, as catalogs list them. */
    public record UniquePart(String index, String column, boolean partial) {}

    /** One column of a foreign key, as catalogs list them. */
    public record ForeignPart(
            String name,
            TableName child,
            String childColumn,
            TableName parent,
            String parentColumn,
            boolean cascades) {}

    public static List<UniqueKey> uniqueKeysOf(List<UniquePart> parts) {
        return grouped(parts, UniquePart::index)
                .map(key -> new UniqueKey(
                        key.get(0).index(),
                        key.stream().map(UniquePart::column).toList(),
                        key.stream().anyMatch(UniquePart::partial),
                        false))
                .toList();
    }

    public static List<ForeignKey> foreignKeysOf(List<ForeignPart> parts) {
        return grouped(parts, part -> List.of(part.child(), part.name()))
                .map(key -> new ForeignKey(
                        key.get(0).name(),
                        key.get(0).child(),
                        key.stream().map(ForeignPart::childColumn).toList(),
                        key.get(0).parent(),
                        key.stream().map(ForeignPart::parentColumn).toList(),
                        key.get(0).cascades(),
                        false))
                .toList();
    }

    private static <T> Stream<List<T>> grouped(List<T> parts, Function<T, Object> owner) {
        return parts.stream()
                .collect(Collectors.groupingBy(owner, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream();
    }
}
