package io.typedcdc.spi;

/** Builds and takes apart an entity and its key. */
public interface RowMapper<E, K> {
    /** Builds the entity from all of the row's columns. */
    E read(Row<E> row);

    /** Builds the key from the row's key columns, and reads no others. */
    K readKey(Row<E> row);

    /** Sets all of the row's columns from the entity. */
    void write(E entity, Row<E> row);

    /** Sets only the row's key columns. */
    void writeKey(K key, Row<E> row);
}
