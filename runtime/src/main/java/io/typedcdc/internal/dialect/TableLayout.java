package io.typedcdc.internal.dialect;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns of a target table that are written, in the order of a row's values.
 *
 * @param key indexes into {@code columns}
 * @param updatable the indexes that an update of an existing row sets
 * @param keyEnforced whether inserting a key that the table has fails at once, and an upsert can go by that. If not, the writer looks for each row
 * @param ending the indexes that a delete sets in a table that keeps its rows. The first is NULL until then
 */
public record TableLayout(
        TableName name,
        List<CatalogColumn> columns,
        List<Integer> key,
        List<Integer> updatable,
        boolean keyEnforced,
        List<Integer> ending) {
    public TableLayout(TableName name, List<CatalogColumn> columns, List<Integer> key, List<Integer> updatable) {
        this(name, columns, key, updatable, true, List.of());
    }

    public static TableLayout of(TableName name, List<CatalogColumn> columns, List<Integer> key) {
        List<Integer> updatable = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).origin() == CatalogColumn.Origin.WRITTEN)
                .filter(i -> !key.contains(i) || hasEqualVariants(columns.get(i).type()))
                .boxed()
                .toList();
        return new TableLayout(name, columns, key, updatable);
    }

    public TableLayout withKeyEnforced(boolean enforced) {
        return new TableLayout(name, columns, key, updatable, enforced, ending);
    }

    public TableLayout withEnding(List<Integer> endingColumns) {
        return new TableLayout(name, columns, key, updatable, keyEnforced, endingColumns);
    }

    /** Whether a delete ends a row, in place of removing it. */
    public boolean endsRows() {
        return !ending.isEmpty();
    }

    /** The column that is NULL until a row has ended. */
    public CatalogColumn end() {
        return columns.get(ending.get(0));
    }

    public List<Integer> keyAndEnding() {
        return Stream.concat(key.stream(), ending.stream()).toList();
    }

    /** The index of every column. */
    public List<Integer> all() {
        return IntStream.range(0, columns.size()).boxed().toList();
    }

    public List<CatalogColumn> keyColumns() {
        return key.stream().map(columns::get).toList();
    }

    public List<CatalogColumn> updatableColumns() {
        return updatable.stream().map(columns::get).toList();
    }

    public boolean hasIdentity() {
        return columns.stream().anyMatch(column -> column.origin() == CatalogColumn.Origin.IDENTITY);
    }

    /** Whether a statement's text depends on its values, as a {@code sql_variant} names each one's type. */
    public boolean hasVariant() {
        return columns.stream().anyMatch(column -> column.type().family() == SqlType.Family.VARIANT);
    }

    /** Whether the database may take two keys for one that differ as values. */
    public boolean keyHasEqualVariants() {
        return keyColumns().stream().anyMatch(column -> hasEqualVariants(column.type()));
    }

    /** Whether different values can be the same key, like 'a' and 'A ', so that an update must set the key too. */
    private static boolean hasEqualVariants(SqlType type) {
        return switch (type.family()) {
            case TEXT, BINARY, DATETIMEOFFSET, VARIANT -> true;
            default -> false;
        };
    }

    /** Whether nothing bounds the size of a row. */
    public boolean hasLargeColumn() {
        return columns.stream().anyMatch(column -> column.type().isLarge());
    }
}
