package io.typedcdc.internal.model;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.TableColumn;
import org.jspecify.annotations.Nullable;

/**
 * Converts between an entity and a raw row: one value per column of {@link #spec()}, each null or of the class of its
 * {@link SqlType.Family}.
 */
public interface EntityMapping<E, K> {
    TableSpec spec();

    /** The same conversions for another description of the same columns and key. */
    CdcTable<E, K> withSpec(TableSpec other);

    E toEntity(@Nullable Object[] row);

    /** Reads the key columns only. */
    K toKey(@Nullable Object[] row);

    @Nullable
    Object[] fromEntity(E entity);

    /** A full-width row in which only the key columns are set. */
    @Nullable
    Object[] fromKey(K key);

    /** The column's position in a raw row. */
    int indexOf(TableColumn<E, ?> column);

    /** One raw value as the entity's member holds it. */
    <T> @Nullable T toMember(TableColumn<E, T> column, @Nullable Object value);

    /** The inverse of {@link #toMember}. */
    default <T> @Nullable Object fromMember(TableColumn<E, T> column, @Nullable T member) {
        return member;
    }

    @SuppressWarnings("unchecked") // Generated tables implement both interfaces with the same type arguments.
    static <E, K> EntityMapping<E, K> of(CdcTable<E, K> table) {
        if (table instanceof EntityMapping<?, ?> mapping) {
            return (EntityMapping<E, K>) mapping;
        }
        throw new CdcException(
                Code.INVALID_ARGUMENT,
                table.getClass().getName() + " is not a generated table. Pass the TABLE of an <Entity>Cdc class.");
    }
}
