package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import java.util.Optional;

/**
 * What became of one key over a whole range of commits. A row that was inserted and then updated twice is one insert
 * with its last values. That is all that a batch job needs to bring a copy up to date. Net changes have no order and no
 * position.
 *
 * <pre>{@code
 * ChangeReader<Customer, CustomerCdc.Key> reader = CustomerCdc.TABLE.reader(source);
 * try (Stream<NetChange<Customer, CustomerCdc.Key>> changes = reader.netChanges(reader.availableRange())) {
 *     changes.forEach(change -> System.out.println(change.operation() + " " + change.newRow()));
 * }
 * }</pre>
 */
public sealed interface NetChange<E, K> {
    /** Returns the key whose changes this sums up. */
    K key();

    /** What has to be done to a copy of the row. */
    enum Operation {
        /** The row is new. */
        INSERT,
        /** The row existed before the range, and still does. */
        UPDATE,
        /** The row exists now. Insert it if the copy lacks it, and update it otherwise. */
        UPSERT,
        /** The row is gone. */
        DELETE
    }

    /** Returns which kind of net change this is, for use in a {@code switch} or a log. */
    default Operation operation() {
        if (this instanceof Upsert) {
            return Operation.UPSERT;
        }
        return this instanceof Insert ? Operation.INSERT : this instanceof Update ? Operation.UPDATE : Operation.DELETE;
    }

    /** Returns the row as it is at the end of the range, or nothing for a delete. */
    default Optional<E> newRow() {
        if (this instanceof Insert<E, K> insert) {
            return Optional.of(insert.row());
        } else if (this instanceof Update<E, K> update) {
            return Optional.of(update.row());
        }
        return this instanceof Upsert<E, K> upsert ? Optional.of(upsert.row()) : Optional.empty();
    }

    /**
     * A row that did not exist before the range.
     *
     * @param key the values of the row's key columns
     * @param row the row at the end of the range
     */
    record Insert<E, K>(K key, E row) implements NetChange<E, K> {
        /** Refuses null components. */
        public Insert {
            required(key, "key");
            required(row, "row");
        }
    }

    /**
     * A row that existed before the range and was changed in it.
     *
     * @param key the values of the row's key columns
     * @param row the row at the end of the range
     * @param changed the columns that changed, which are known only to a read with {@code netChangesWithMask}
     */
    record Update<E, K>(K key, E row, ChangedColumns<E> changed) implements NetChange<E, K> {
        /** Refuses null components. */
        public Update {
            required(key, "key");
            required(row, "row");
            required(changed, "changed");
        }
    }

    /**
     * A row that was inserted or updated. Both come in this form from {@code netChangesWithMerge}, and for a range that
     * is {@linkplain ProcessingRange#reprocessing() reprocessing}.
     *
     * @param key the values of the row's key columns
     * @param row the row at the end of the range
     */
    record Upsert<E, K>(K key, E row) implements NetChange<E, K> {
        /** Refuses null components. */
        public Upsert {
            required(key, "key");
            required(row, "row");
        }
    }

    /**
     * A row that is gone at the end of the range.
     *
     * @param key the key that the row had
     */
    record Delete<E, K>(K key) implements NetChange<E, K> {
        /** Refuses null components. */
        public Delete {
            required(key, "key");
        }
    }
}
