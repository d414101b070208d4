package io.typedcdc.internal.apply;

import static java.util.stream.Collectors.joining;

import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.drift.Findings.Sides;
import io.typedcdc.internal.drift.Findings.Subject;
import io.typedcdc.internal.model.TableName;
import java.util.List;
import java.util.stream.Stream;

/** Checks that a target table finds its rows by a replica's key, and keeps apart the keys that the source does. */
final class KeyComparison {
    private final Target target;
    private final Dialect dialect;
    private final RowShape<?, ?> shape;
    private final CatalogTable catalog;
    private final TableName name;
    private final TargetFindings findings;
    private final List<CatalogColumn> matched;

    /** @param matched the table's column for each of the shape's */
    KeyComparison(
            Target target,
            RowShape<?, ?> shape,
            CatalogTable catalog,
            List<CatalogColumn> matched,
            TargetFindings findings) {
        this.target = target;
        this.dialect = target.dialect();
        this.shape = shape;
        this.catalog = catalog;
        this.name = catalog.name();
        this.findings = findings;
        this.matched = matched;
    }

    void compare() {
        List<CatalogColumn> key = shape.key().stream().map(matched::get).toList();
        if (key.stream().allMatch(column -> column.traits().canBeKey())) {
            keyIndex(CatalogColumn.names(key));
        }
        for (int index : shape.key()) {
            CatalogColumn column = matched.get(index);
            CatalogColumn source = shape.columns().get(index);
            Collation collation = source.collation();
            // Without a collation nothing is known of the source's keys, but for a mapping its author vouches.
            if (collation != null || (!column.traits().isPlain() && !shape.isMapped())) {
                dialect.mergesKeys(target.db(), name, column, source)
                        .ifPresent(reason -> findings.add(
                                Kind.TARGET_KEY_UNSUITABLE,
                                findings.subject(index),
                                new Sides(
                                        collation == null ? "an exact comparison" : collation.name(),
                                        "a looser comparison"),
                                "Key column " + column.name() + " could merge keys that differ in the source: " + reason
                                        + ".",
                                "Then check again."));
            }
        }
    }

    /** A partitioned table's unique indexes must have its partitioning columns, so an index that begins with the key will do. */
    private void keyIndex(List<String> key) {
        List<List<String>> wider = catalog.uniqueKeys().stream()
                .filter(unique -> !unique.partial()
                        && CatalogColumn.names(matched).containsAll(unique.columns())
                        && unique.columns().containsAll(key))
                .map(CatalogTable.UniqueKey::columns)
                .toList();
        if (Stream.concat(wider.stream(), catalog.partitionIndexes().stream())
                .anyMatch(index -> index.stream().limit(key.size()).toList().containsAll(key))) {
            return;
        }
        String oldKey = catalog.uniqueKeys().stream().anyMatch(CatalogTable.UniqueKey::primary)
                ? " If the source's key has changed, drop the table's primary key first."
                : "";
        boolean partitioned = !catalog.partitionedBy().isEmpty();
        String columns = Stream.concat(
                        key.stream(), wider.stream().limit(partitioned ? 0 : 1).flatMap(List::stream))
                .distinct()
                .map(dialect::quote)
                .collect(joining(", ", " (", ")"));
        findings.add(
                Kind.TARGET_KEY_UNSUITABLE,
                Subject.ENTITY,
                new Sides((partitioned ? "an index on " : "a unique index on ") + key, "none"),
                partitioned || !wider.isEmpty()
                        ? "No index begins with the key."
                        : "Nothing makes the key unique." + oldKey,
                partitioned
                        ? findings.run("CREATE INDEX ON " + dialect.quote(name) + columns)
                        : "Run: ALTER TABLE " + dialect.quote(name)
                                + (catalog.uniqueKeys().isEmpty() ? " ADD PRIMARY KEY" : " ADD UNIQUE") + columns
                                + ";");
    }
}
