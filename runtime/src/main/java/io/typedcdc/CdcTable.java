package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import java.util.List;
import javax.sql.DataSource;

/**
 * Stands for the source table that entity {@code E} describes, whose key has type {@code K}. The annotation processor
 * generates it, so do not implement it: for an entity {@code Customer}, use {@code CustomerCdc.TABLE}. It is immutable
 * and thread-safe.
 */
public interface CdcTable<E, K> {
    /** Returns the source table's schema, unquoted. */
    String schema();

    /** Returns the source table's name, unquoted and without its schema. */
    String name();

    /** Returns the name of the capture instance that the entity declares, such as {@code dbo_Customers}. */
    String captureInstance();

    /** Returns the columns that the entity maps, in the order in which the wrappers return them. */
    List<TableColumn<E, ?>> columns();

    /** Returns the key's columns in key order. The list is empty for a table without a key. */
    List<TableColumn<E, ?>> keyColumns();

    /** Returns a reader of this table's changes in {@code source}. It does not connect until it is used. */
    default ChangeReader<E, K> reader(DataSource source) {
        required(source, "source");
        return new ChangeReader<>(this, source);
    }

    /**
     * Returns an applier that writes to a table of the same name. {@link Replica#applier()} gives one for another name
     * or shape.
     */
    default ChangeApplier<E, K> applier() {
        return Replica.of(this).applier();
    }
}
