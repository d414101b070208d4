package io.typedcdc;

import java.util.List;

/**
 * Tells which columns of entity {@code E} an update changed. Two of one entity are equal if they say the same of every
 * column.
 */
public interface ChangedColumns<E> {
    /**
     * Returns whether it is known if the column changed. A read by time knows that only for columns with an
     * {@linkplain CdcColumn#updateFlag() update flag}.
     */
    boolean knows(TableColumn<E, ?> column);

    /**
     * Returns whether the update changed the column.
     *
     * @throws CdcException if that is not known
     */
    boolean contains(TableColumn<E, ?> column);

    /** Returns the columns that are known to have changed. */
    List<TableColumn<E, ?>> toList();
}
