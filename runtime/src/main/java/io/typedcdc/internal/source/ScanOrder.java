package io.typedcdc.internal.source;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.Digests;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The order in which the index on an entity's key gives the rows without a sort.
 *
 * @param key in the index's order, which need not be the entity's
 * @param descending the columns that run against the first, since an index can be read from either end
 * @param partitionedBy null unless the order holds only within each partition
 */
record ScanOrder(
        String index,
        List<CatalogColumn> key,
        Set<String> descending,
        @Nullable CatalogColumn partitionedBy) {
    /** Empty unless the table itself sees to it that the key identifies each row. */
    static Optional<ScanOrder> of(SourceTable<?, ?> source) {
        CatalogTable table = source.catalog();
        return table.uniqueKeyOn(table.keyOf(source.spec()))
                .filter(index -> index.columns().stream()
                        .noneMatch(name -> table.column(name).orElseThrow().nullable()))
                .map(index -> {
                    String first = index.columns().get(0);
                    boolean backwards = index.descending().contains(first);
                    String partitionedBy = index.partitionedBy();
                    // Partitions ascend, so they continue each other if the index begins with their column, ascending.
                    return new ScanOrder(
                            index.name(),
                            index.columns().stream()
                                    .map(name -> table.column(name).orElseThrow())
                                    .toList(),
                            index.columns().stream()
                                    .filter(name -> index.descending().contains(name) != backwards)
                                    .collect(Collectors.toSet()),
                            partitionedBy == null || (partitionedBy.equals(first) && !backwards)
                                    ? null
                                    : table.column(partitionedBy).orElseThrow());
                });
    }

    boolean descends(int part) {
        return descending.contains(key.get(part).name());
    }

    /** As {@link TableIdentity#scanOrder()} has it. */
    String identity() {
        String columns = Digests.shortHex(key.stream()
                .map(column -> column.name() + " " + column.type().family() + " " + column.collation())
                .collect(joining("\n")));
        return descending.isEmpty() && partitionedBy == null
                ? columns
                : key.stream()
                        .map(column -> (descending.contains(column.name()) ? "d" : "a")
                                + (column.equals(partitionedBy) ? "p" : ""))
                        .collect(joining("", columns + TableIdentity.NOT_ASCENDING, ""));
    }
}
