package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.internal.value.ChangeValues;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One change to a row of entity {@code E}, whose key has type {@code K}. It is an {@link Insert}, an {@link Update}, a
 * {@link Delete}, or a row that a load has copied, which is {@link Loaded}. Syncs and readers deliver changes in the
 * order in which they must be applied.
 *
 * <pre>{@code
 * Map<Integer, Customer> cache = new ConcurrentHashMap<>();
 * CdcReceiver<Change<Customer, CustomerCdc.Key>> handler = change -> {
 *     cache.compute(change.key().id(), (id, old) -> change.newRow().orElse(null));
 *
 *     if (change instanceof Change.Update<Customer, CustomerCdc.Key> update
 *             && update.changed().contains(CustomerCdc.Columns.STATUS)) {
 *         System.out.println(update.before().get(CustomerCdc.Columns.STATUS) + " -> " + update.after().status());
 *     }
 * };
 * }</pre>
 *
 * <p>A change does not alter after it is delivered, so you can keep it or pass it to another thread, as far as the
 * entity's own class allows that.
 */
public sealed interface Change<E, K> {
    /** Returns the table that the change belongs to, and where and when it happened. */
    Origin<E, K> origin();

    /** Returns the key of the changed row. */
    K key();

    /** The kinds of change, one for each record that implements {@link Change}. */
    enum Operation {
        /** A load copied the row. */
        LOADED,
        /** The row was inserted. */
        INSERT,
        /** The row was updated. */
        UPDATE,
        /** The row was deleted. */
        DELETE
    }

    /** Returns which kind of change this is, for use in a {@code switch} or a log. */
    default Operation operation() {
        if (this instanceof Loaded) {
            return Operation.LOADED;
        }
        return this instanceof Insert ? Operation.INSERT : this instanceof Update ? Operation.UPDATE : Operation.DELETE;
    }

    /**
     * Returns the new row's values by column name, in the entity's order, for code that handles any table. The map is
     * empty for a delete. A value is null or of the one class that stands for its column's family of types, such as
     * {@code Long} for all integers.
     */
    default Map<String, @Nullable Object> newValues() {
        return ChangeValues.ofNewRow(this);
    }

    /**
     * Returns the old row of an update or a delete in the form of {@link #newValues()}, without the columns whose old
     * value is not known.
     */
    default Map<String, @Nullable Object> oldValues() {
        return ChangeValues.ofOldRow(this);
    }

    /** Returns the key's columns in the form of {@link #newValues()}. */
    default Map<String, @Nullable Object> keyValues() {
        return ChangeValues.ofKey(this);
    }

    /** Returns one line of JSON with the table, the operation, the position and the values. */
    default String toJson() {
        return ChangeValues.json(this);
    }

    /** Returns the change's place in the source's log, by which changes can be ordered. */
    default Position position() {
        return origin().position();
    }

    /**
     * Returns when the source transaction committed, in the server's local time. That clock can be set back, so order
     * changes by {@link #position()} instead.
     */
    default LocalDateTime commitTime() {
        return origin().commitTime();
    }

    /**
     * Returns whether the change's effect may have been seen already, because it overlaps a load or work that is being
     * redone. Write such a change by key, since it can be an insert of a row that you have, or a delete of one that you
     * never saw.
     */
    default boolean reprocessing() {
        return origin().reprocessing();
    }

    /** Returns the row as the change leaves it, or nothing for a delete. */
    default Optional<E> newRow() {
        if (this instanceof Loaded<E, K> loaded) {
            return Optional.of(loaded.row());
        } else if (this instanceof Insert<E, K> insert) {
            return Optional.of(insert.row());
        }
        return this instanceof Update<E, K> update ? Optional.of(update.after()) : Optional.empty();
    }

    /**
     * Returns this change with its types if it belongs to {@code table}, and otherwise nothing. Use it on the changes
     * of a {@link SourceTransaction}.
     */
    @SuppressWarnings("unchecked") // The same table has the same type arguments.
    default <T, J> Optional<Change<T, J>> as(CdcTable<T, J> table) {
        required(table, "table");
        return origin().table().equals(table) ? Optional.of((Change<T, J>) this) : Optional.empty();
    }

    /**
     * Where and when a change happened.
     *
     * @param table the source table
     * @param position see {@link Change#position()}
     * @param commitTime see {@link Change#commitTime()}
     * @param reprocessing see {@link Change#reprocessing()}
     */
    record Origin<E, K>(CdcTable<E, K> table, Position position, LocalDateTime commitTime, boolean reprocessing) {
        /** Refuses null components. */
        public Origin {
            required(table, "table");
            required(position, "position");
            required(commitTime, "commitTime");
        }
    }

    /**
     * A row that a load or a reload has copied from the source table. After a reload, it can be a row that you have
     * already.
     *
     * @param origin has the position and the time at which the load began
     * @param key the values of the row's key columns
     * @param row the row as it was when the load read it
     */
    record Loaded<E, K>(Origin<E, K> origin, K key, E row) implements Change<E, K> {
        /** Refuses null components. */
        public Loaded {
            required(origin, "origin");
            required(key, "key");
            required(row, "row");
        }
    }

    /**
     * A row was inserted.
     *
     * @param origin where and when that happened
     * @param key the values of the row's key columns
     * @param row the new row
     */
    record Insert<E, K>(Origin<E, K> origin, K key, E row) implements Change<E, K> {
        /** Refuses null components. */
        public Insert {
            required(origin, "origin");
            required(key, "key");
            required(row, "row");
        }
    }

    /**
     * A row was updated. SQL Server reports some updates, and every change of a key, as a delete and an insert instead.
     *
     * @param origin where and when that happened
     * @param key the values of the row's key columns
     * @param before the old values, as far as the server has recorded them
     * @param after the whole new row
     * @param changed the columns that the update changed
     */
    record Update<E, K>(Origin<E, K> origin, K key, BeforeImage<E> before, E after, ChangedColumns<E> changed)
            implements Change<E, K> {
        /** Refuses null components. */
        public Update {
            required(origin, "origin");
            required(key, "key");
            required(before, "before");
            required(after, "after");
            required(changed, "changed");
        }
    }

    /**
     * A row was deleted.
     *
     * @param origin where and when that happened
     * @param key the key that the row had
     * @param before the row's last values, as far as the server has recorded them
     */
    record Delete<E, K>(Origin<E, K> origin, K key, BeforeImage<E> before) implements Change<E, K> {
        /** Refuses null components. */
        public Delete {
            required(origin, "origin");
            required(key, "key");
            required(before, "before");
        }
    }
}
