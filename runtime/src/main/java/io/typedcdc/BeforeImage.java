package io.typedcdc;

import org.jspecify.annotations.Nullable;

/**
 * A row of entity {@code E} as it was before an update or a delete. It is not simply an {@code E} because SQL Server
 * leaves some old values out, above all those of large columns, and an entity could not tell such a value from NULL.
 * Two images of one entity are equal if they know the same values.
 */
public interface BeforeImage<E> {
    /** Returns whether the column's old value is known. */
    boolean has(TableColumn<E, ?> column);

    /**
     * Returns the column's old value, which is null only if the column was NULL.
     *
     * @throws CdcException if the value is not known
     */
    <T> @Nullable T get(TableColumn<E, T> column);

    /** Returns whether every old value is known, so that {@link #toEntity()} can be called. */
    boolean isComplete();

    /**
     * Returns the whole old row.
     *
     * @throws CdcException if any value is not known
     */
    E toEntity();
}
