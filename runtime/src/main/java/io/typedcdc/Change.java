package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.internal.value.ChangeValues;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One row's change, in the order in which it must be applied. */
public sealed interface Change<E, K> {
    Origin<E, K> origin();

    K key();

    /** What happened to the row. */
    enum Operation {
        LOADED,
        INSERT,
        UPDATE,
        DELETE
    }

    default Operation operation() {
        if (this instanceof Loaded) {
            return Operation.LOADED;
        }
        return this instanceof Insert ? Operation.INSERT : this instanceof Update ? Operation.UPDATE : Operation.DELETE;
    }

    /**
     * The new row's values by column name, in the entity's order; empty for a delete. A value is null or of the one class that
     * stands for its column's family of types, such as {@code Long} for all integers.
     */
    default Map<String, @Nullable Object> newValues() {
        return ChangeValues.ofNewRow(this);
    }

    /** As {@link #newValues()}, for the old row of an update or a delete. It lacks the columns whose old value is not known. */
    default Map<String, @Nullable Object> oldValues() {
        return ChangeValues.ofOldRow(this);
    }

    /** As {@link #newValues()}, for the key. */
    default Map<String, @Nullable Object> keyValues() {
        return ChangeValues.ofKey(this);
    }

    /** One line of JSON with the table, the operation, the position and the values. */
    default String toJson() {
        return ChangeValues.json(this);
    }

    default Position position() {
        return origin().position();
    }

    /** When the source transaction committed, on the server's clock. Order by {@link #position()}, not by this. */
    default LocalDateTime commitTime() {
        return origin().commitTime();
    }

    /** Whether its effect may have been seen already, because it overlaps a load or a range that is being redone. */
    default boolean reprocessing() {
        return origin().reprocessing();
    }

    /** The row as the change leaves it; empty for a delete. */
    default Optional<E> newRow() {
        if (this instanceof Loaded<E, K> loaded) {
            return Optional.of(loaded.row());
        } else if (this instanceof Insert<E, K> insert) {
            return Optional.of(insert.row());
        }
        return this instanceof Update<E, K> update ? Optional.of(update.after()) : Optional.empty();
    }

    /** This change with its types, if it belongs to {@code table}. */
    @SuppressWarnings("unchecked") // The same table has the same type arguments.
    default <T, J> Optional<Change<T, J>> as(CdcTable<T, J> table) {
        required(table, "table");
        return origin().table().equals(table) ? Optional.of((Change<T, J>) this) : Optional.empty();
    }

    /** Where and when a change happened. */
    record Origin<E, K>(CdcTable<E, K> table, Position position, LocalDateTime commitTime, boolean reprocessing) {
        public Origin {
            required(table, "table");
            required(position, "position");
            required(commitTime, "commitTime");
        }
    }

    /** A row that a load copied. Its position and time are those at which the load began. */
    record Loaded<E, K>(Origin<E, K> origin, K key, E row) implements Change<E, K> {
        public Loaded {
            required(origin, "origin");
            required(key, "key");
            required(row, "row");
        }
    }

    record Insert<E, K>(Origin<E, K> origin, K key, E row) implements Change<E, K> {
        public Insert {
            required(origin, "origin");
            required(key, "key");
            required(row, "row");
        }
    }

    /** An update. The server reports some updates, and every change of key, as a delete and an insert. */
    record Update<E, K>(Origin<E, K> origin, K key, BeforeImage<E> before, E after, ChangedColumns<E> changed)
            implements Change<E, K> {
        public Update {
            required(origin, "origin");
            required(key, "key");
            required(before, "before");
            required(after, "after");
            required(changed, "changed");
        }
    }

    record Delete<E, K>(Origin<E, K> origin, K key, BeforeImage<E> before) implements Change<E, K> {
        public Delete {
            required(origin, "origin");
            required(key, "key");
            required(before, "before");
        }
    }
}
