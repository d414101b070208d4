package io.typedcdc;

/**
 * Stands for a column of entity {@code E} whose member has type {@code T}. The annotation processor generates the
 * constants, such as {@code CustomerCdc.Columns.NAME}, so do not implement it. They are immutable and thread-safe.
 */
@SuppressWarnings("unused") // The type parameters tie a column to its entity and its value.
public interface TableColumn<E, T> {
    /** Returns the column's name in the source table, unquoted. */
    String name();

    /** Returns the type that the entity declares for the column, as T-SQL spells it, such as {@code varchar(50)}. */
    String sqlType();
}
