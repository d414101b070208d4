package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import java.util.Optional;

/**
 * A change that was read for a {@link TimeWindow}, through the entity's {@linkplain CdcWrappers wrapper}. Transactions come
 * in the order of their commits, but the wrapper cannot order the changes within one. That is why this is not a
 * {@link Change}, and why a {@link ChangeApplier} does not accept it.
 *
 * <pre>{@code
 * try (Stream<WindowChange<Customer, CustomerCdc.Key>> changes =
 *         CustomerCdc.TABLE.reader(source).allChanges(TimeWindow.everything())) {
 *     changes.forEach(change -> System.out.println(change.operation() + " " + change.newRow()));
 * }
 * }</pre>
 */
public sealed interface WindowChange<E, K> {
    /** Returns the LSN of the commit, which all changes of one source transaction share. */
    Lsn commitLsn();

    /** Returns the key of the changed row. */
    K key();

    /** Returns which kind of change this is. It is never {@code LOADED}. */
    default Change.Operation operation() {
        if (this instanceof Insert) {
            return Change.Operation.INSERT;
        }
        return this instanceof Update ? Change.Operation.UPDATE : Change.Operation.DELETE;
    }

    /** Returns the row as the change leaves it, or nothing for a delete. */
    default Optional<E> newRow() {
        if (this instanceof Insert<E, K> insert) {
            return Optional.of(insert.row());
        }
        return this instanceof Update<E, K> update ? Optional.of(update.after()) : Optional.empty();
    }

    /**
     * A row was inserted.
     *
     * @param commitLsn the commit of its transaction
     * @param key the values of the row's key columns
     * @param row the new row
     */
    record Insert<E, K>(Lsn commitLsn, K key, E row) implements WindowChange<E, K> {
        /** Refuses null components. */
        public Insert {
            required(commitLsn, "commitLsn");
            required(key, "key");
            required(row, "row");
        }
    }

    /**
     * A row was updated.
     *
     * @param commitLsn the commit of its transaction
     * @param key the values of the row's key columns
     * @param before the old values, which are known only to {@link ChangeReader#allChangesWithOldValues}
     * @param after the whole new row
     * @param changed knows of the columns that have an {@linkplain CdcColumn#updateFlag() update flag}
     */
    record Update<E, K>(Lsn commitLsn, K key, BeforeImage<E> before, E after, ChangedColumns<E> changed)
            implements WindowChange<E, K> {
        /** Refuses null components. */
        public Update {
            required(commitLsn, "commitLsn");
            required(key, "key");
            required(before, "before");
            required(after, "after");
            required(changed, "changed");
        }
    }

    /**
     * A row was deleted.
     *
     * @param commitLsn the commit of its transaction
     * @param key the key that the row had
     * @param before the row's last values, as far as the server has recorded them
     */
    record Delete<E, K>(Lsn commitLsn, K key, BeforeImage<E> before) implements WindowChange<E, K> {
        /** Refuses null components. */
        public Delete {
            required(commitLsn, "commitLsn");
            required(key, "key");
            required(before, "before");
        }
    }
}
