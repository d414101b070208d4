package io.typedcdc.internal.apply;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.model.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A target table's foreign keys and unique indexes as SQL conditions on its row {@code t} or its waiting row {@code w}. */
final class Constraints {
    private final Dialect dialect;
    private final TableLayout layout;
    private final CatalogTable catalog;
    private final List<CatalogTable.ForeignKey> parents;
    private final List<CatalogTable.ForeignKey> children;
    private final List<CatalogTable.UniqueKey> uniques;

    /** Those whose conflicts the conditions here can miss, or see where there are none. */
    private final List<CatalogTable.UniqueKey> opaque;

    /** Foreign keys count between replicas only. The others are the target's own business, and may not even be readable. */
    Constraints(TargetTable table, Set<TableName> replicated) {
        this.dialect = table.target().dialect();
        this.layout = table.layout();
        this.catalog = table.catalog();
        List<CatalogTable.ForeignKey> keys = catalog.foreignKeys().stream()
                .filter(key -> replicated.contains(key.child()) && replicated.contains(key.parent()))
                .toList();
        this.parents = keys.stream()
                .filter(key -> key.child().equals(layout.name()) && areWritten(key.childColumns()))
                .toList();
        this.children =
                keys.stream().filter(key -> key.parent().equals(layout.name())).toList();
        this.uniques = table.otherUniqueKeys().stream()
                .filter(unique ->
                        areWritten(unique.columns()) && !unique.columns().isEmpty())
                .filter(unique -> unique.columns().stream()
                        .allMatch(name ->
                                catalog.column(name).orElseThrow().traits().canBeKey()))
                .toList();
        this.opaque = table.otherUniqueKeys().stream()
                .filter(unique -> unique.partial() || !uniques.contains(unique))
                .toList();
    }

    /** The columns in which NULL may end a conflict that the conditions here miss. A computed column may read any. */
    List<CatalogColumn> nullableInUnknownIndexes() {
        List<String> indexed =
                opaque.stream().flatMap(unique -> unique.columns().stream()).toList();
        boolean computed = catalog.columns().stream()
                .anyMatch(
                        column -> column.origin() == CatalogColumn.Origin.COMPUTED && indexed.contains(column.name()));
        return layout.updatableColumns().stream()
                .filter(column ->
                        column.nullable() && !isReferenced(column) && (computed || indexed.contains(column.name())))
                .toList();
    }

    List<CatalogTable.ForeignKey> children() {
        return children;
    }

    List<CatalogTable.UniqueKey> uniques() {
        return uniques;
    }

    List<CatalogTable.ForeignKey> toItself() {
        return parents.stream().filter(this::leadsToItself).toList();
    }

    boolean isUnique(CatalogColumn column) {
        return uniques.stream().anyMatch(unique -> unique.columns().contains(column.name()));
    }

    boolean nullsCollide(CatalogTable.UniqueKey unique) {
        return unique.nullsCollide() || (dialect.nullsCollide() && !unique.partial());
    }

    /**
     * The values, by column name, that let the row called {@code alias} do without its parents for a while: NULL, or
     * else a reference to itself.
     */
    Map<String, String> detached(String alias) {
        Map<String, String> values = new LinkedHashMap<>();
        for (CatalogColumn column : layout.updatableColumns()) {
            for (CatalogTable.ForeignKey key : parents) {
                int part = key.childColumns().indexOf(column.name());
                if (part >= 0 && column.nullable()) {
                    values.put(column.name(), "NULL");
                } else if (part >= 0
                        && leadsToItself(key)
                        && !key.parentColumns().get(part).equals(column.name())) {
                    values.put(
                            column.name(),
                            alias + "." + dialect.quote(key.parentColumns().get(part)));
                }
            }
        }
        return values;
    }

    /** Whether some foreign key refers to the column, which a change of it would then have to follow. */
    boolean isReferenced(CatalogColumn column) {
        return catalog.foreignKeys().stream()
                .anyMatch(key -> key.parent().equals(layout.name())
                        && key.parentColumns().contains(column.name()));
    }

    /** {@code AND} the parents of {@code w} exist, for the foreign keys that count. */
    String andHasParents(Predicate<CatalogTable.ForeignKey> counts) {
        return parents.stream()
                .filter(counts)
                .map(key -> " AND " + hasParent(key))
                .collect(joining());
    }

    /** That {@code w} needs no parent, has one in the table, or is its own. */
    String hasParent(CatalogTable.ForeignKey key) {
        return "("
                + key.childColumns().stream()
                        .map(column -> "w." + dialect.quote(column) + " IS NULL OR ")
                        .collect(joining())
                + (leadsToItself(key) ? "CASE WHEN " + refers(key, "w", "w") + " THEN 1 ELSE 0 END = 1 OR " : "")
                + "EXISTS (SELECT 1 FROM " + dialect.quote(key.parent()) + " p WHERE " + refers(key, "w", "p") + "))";
    }

    /** {@code AND} no other row has a unique value of {@code w}. */
    String andTakesFreeValues() {
        return uniques.stream()
                .map(unique -> " AND NOT EXISTS (SELECT 1 FROM " + dialect.quote(layout.name()) + " t WHERE "
                        + collide(unique) + ")")
                .collect(joining());
    }

    /** That {@code t} and {@code w} are two rows with one value. */
    String collide(CatalogTable.UniqueKey unique) {
        return sameValue(unique, "w") + " AND NOT (" + dialect.sameKey(layout, "t", "w") + ")";
    }

    /** That the write {@code v} gives row {@code t} another value. */
    String givesUp(CatalogTable.UniqueKey unique) {
        return "CASE WHEN " + sameValue(unique, "v") + " THEN 0 ELSE 1 END = 1";
    }

    private String sameValue(CatalogTable.UniqueKey unique, String alias) {
        return unique.columns().stream()
                .map(name -> {
                    String held = "t." + dialect.quote(name);
                    String other = alias + "." + dialect.quote(name);
                    return nullsCollide(unique)
                                    && catalog.column(name).orElseThrow().nullable()
                            ? "(" + held + " = " + other + " OR (" + held + " IS NULL AND " + other + " IS NULL))"
                            : held + " = " + other;
                })
                .collect(joining(" AND "));
    }

    /** That a row {@code c}, which also meets {@code andChild}, refers to {@code t}. */
    String hasChild(CatalogTable.ForeignKey key, String andChild) {
        return "EXISTS (SELECT 1 FROM " + dialect.quote(key.child()) + " c WHERE " + isChild(key) + andChild + ")";
    }

    /** That {@code c} refers to {@code t}, and is another row. */
    String isChild(CatalogTable.ForeignKey key) {
        return refers(key, "c", "t")
                + (key.child().equals(layout.name()) ? " AND NOT (" + dialect.sameKey(layout, "c", "t") + ")" : "");
    }

    String refers(CatalogTable.ForeignKey key, String child, String parent) {
        return IntStream.range(0, key.childColumns().size())
                .mapToObj(i -> child + "." + dialect.quote(key.childColumns().get(i)) + " = " + parent + "."
                        + dialect.quote(key.parentColumns().get(i)))
                .collect(joining(" AND "));
    }

    /** Whether the key leads from the table to itself, by columns that the work table has too. */
    private boolean leadsToItself(CatalogTable.ForeignKey key) {
        return key.parent().equals(layout.name()) && areWritten(key.parentColumns());
    }

    private boolean areWritten(List<String> columns) {
        return layout.columns().stream().map(CatalogColumn::name).toList().containsAll(columns);
    }
}
