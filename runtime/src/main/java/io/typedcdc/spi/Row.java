package io.typedcdc.spi;

import io.typedcdc.CdcException;
import io.typedcdc.TableColumn;
import io.typedcdc.internal.model.TableSpec;
import org.jspecify.annotations.Nullable;

/** One row of entity {@code E}, by column constant and in the members' types. */
public final class Row<E> {
    private final TableSpec table;
    private final @Nullable Object[] values;

    Row(TableSpec table, @Nullable Object[] values) {
        this.table = table;
        this.values = values;
    }

    /** Returns the column's value as its member has it, which can be null. */
    public <T> @Nullable T get(TableColumn<E, T> column) {
        MappedColumn<E, T> mapped = MappedColumn.of(column);
        return mapped.decode(table, values[mapped.index()]);
    }

    /** The value for a member that cannot be null. */
    public <T> T require(TableColumn<E, T> column) {
        T value = get(column);
        if (value == null) {
            throw MappedColumn.of(column).unexpectedNull(table);
        }
        return value;
    }

    /** Returns whether the stored value is NULL, without converting it. */
    public boolean isNull(TableColumn<E, ?> column) {
        return allNull(column, column);
    }

    /** Whether all columns from {@code first} to {@code last} are NULL, which stands for a null embedded object. */
    public boolean allNull(TableColumn<E, ?> first, TableColumn<E, ?> last) {
        int end = MappedColumn.of(last).index();
        for (int i = MappedColumn.of(first).index(); i <= end; i++) {
            if (values[i] != null) {
                return false;
            }
        }
        return true;
    }

    /** A discriminator as JPA spells it: without padding, and "null" for NULL. */
    public String discriminator(TableColumn<E, ?> column) {
        return String.valueOf(get(column)).strip();
    }

    /** What to throw if no class has the row's discriminator. */
    public CdcException unknownClass(TableColumn<E, ?> discriminator) {
        return MappedColumn.of(discriminator).unknownClass(table);
    }

    /** What to throw for the abstract class of a table that has no discriminator. */
    public CdcException abstractClass() {
        return new CdcException(
                CdcException.Code.INVALID_ARGUMENT,
                table.entity() + " is abstract, and a row of " + table.table()
                        + " does not tell its subclass. Replicate it"
                        + " without a filter, a mapping or a handler, or describe the table with a record.");
    }

    /** What to throw instead of writing NULL to a column whose value no member holds. */
    public CdcException unset(TableColumn<E, ?> column) {
        return MappedColumn.of(column).unset(table);
    }

    /** Converts a member's value, and stores it in the column. */
    public <T> void set(TableColumn<E, T> column, @Nullable T value) {
        MappedColumn<E, T> mapped = MappedColumn.of(column);
        values[mapped.index()] = mapped.encode(table, value);
    }
}
