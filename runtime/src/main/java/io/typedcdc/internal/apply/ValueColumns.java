package io.typedcdc.internal.apply;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.Naming;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Those of an entity's columns that a replica writes, under their names in the target and with their masks. */
final class ValueColumns {
    private final List<CatalogColumn> columns = new ArrayList<>();

    /** For each, its index among the entity's. */
    private final List<Integer> origins = new ArrayList<>();

    private final List<@Nullable Mask> masks = new ArrayList<>();
    private final List<String> leftOut = new ArrayList<>();
    private final List<Integer> key;
    private final boolean asTheyAre;

    /** @param all the columns of the entity that is written */
    ValueColumns(ReplicaSpec<?, ?> replica, List<CatalogColumn> all) {
        TableSpec entity = EntityMapping.of(replica.written()).spec();
        for (int i = 0; i < all.size(); i++) {
            String name = entity.columns().get(i).name();
            String written = replica.renames().getOrDefault(name, Naming.inTarget(replica.naming(), name));
            if (replica.leftOut().contains(name)) {
                // A masked column is left out only by a tool that cannot compare it.
                if (!replica.masks().containsKey(name)) {
                    leftOut.add(written);
                }
                continue;
            }
            // A log has deletes that lack old values, and entries with no values at all.
            boolean nullable = all.get(i).nullable() || replica.isLog();
            Mask mask = replica.masks().get(name);
            SqlType maskedType = mask == null ? null : mask.type();
            columns.add(
                    maskedType == null
                            ? all.get(i).copyAs(written, nullable)
                            : CatalogColumn.plain(written, maskedType, nullable));
            origins.add(i);
            masks.add(mask);
        }
        this.key = entity.key().stream().map(origins::indexOf).toList();
        this.asTheyAre = !replica.hidesValues();
    }

    List<CatalogColumn> columns() {
        return columns;
    }

    List<Integer> key() {
        return key;
    }

    /** For each column, its index among the entity's. */
    List<Integer> origins() {
        return origins;
    }

    List<String> leftOut() {
        return leftOut;
    }

    boolean isHashed(int column) {
        return column < masks.size()
                && Optional.ofNullable(masks.get(column)).map(Mask::type).isPresent();
    }

    /** Does not change the row that it is given. */
    @Nullable
    Object[] of(@Nullable Object[] entityRow) {
        if (asTheyAre) {
            return entityRow;
        }
        @Nullable Object[] row = new Object[columns.size()];
        for (int i = 0; i < row.length; i++) {
            Object value = entityRow[origins.get(i)];
            Mask mask = masks.get(i);
            row[i] = value == null || mask == null ? value : mask.function().apply(value);
        }
        return row;
    }

    @Nullable
    Object[] keyOf(@Nullable Object[] entityRow) {
        @Nullable Object[] row = new Object[columns.size()];
        for (int column : key) {
            row[column] = entityRow[origins.get(column)];
        }
        return row;
    }
}
