package io.typedcdc.spi;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.TableColumn;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableSpec;
import org.jspecify.annotations.Nullable;

/** A constant of a generated {@code Columns} class. */
public final class MappedColumn<E, T> implements TableColumn<E, T> {
    private final int index;
    private final String name;
    private final SqlType type;
    private final String member;
    private final Codec<T> codec;
    private final String alternatives;

    /**
     * A column that is read only as the type that it declares.
     *
     * @param index the position among the entity's columns, from 0
     */
    public MappedColumn(int index, String name, String sqlType, String member, Codec<T> codec) {
        this(index, name, sqlType, member, codec, "");
    }

    /**
     * A column of a JPA entity, which may have another type than its member suggests.
     *
     * @param alternatives the families of types that the member reads too, such as {@code bit, decimal}
     */
    public MappedColumn(int index, String name, String sqlType, String member, Codec<T> codec, String alternatives) {
        this.alternatives = alternatives;
        this.index = index;
        this.name = name;
        this.type = SqlType.parse(sqlType);
        this.member = member;
        this.codec = codec;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String sqlType() {
        return type.toString();
    }

    @Override
    public String toString() {
        return name;
    }

    static <E, T> MappedColumn<E, T> of(TableColumn<E, T> column) {
        if (required(column, "column") instanceof MappedColumn<E, T> mapped) {
            return mapped;
        }
        throw new CdcException(
                Code.INVALID_ARGUMENT,
                "Column " + column.name() + " is not a generated one. Pass a constant of <Entity>Cdc.Columns.");
    }

    int index() {
        return index;
    }

    ColumnSpec spec(boolean updateFlag, boolean required) {
        return new ColumnSpec(name, member, type, updateFlag, required, ColumnSpec.parseAlternatives(alternatives));
    }

    @Nullable
    T decode(TableSpec table, @Nullable Object raw) {
        try {
            return codec.decode(raw);
        } catch (RuntimeException e) {
            throw rejected("A value of " + describe(table) + " does not fit " + describeMember(table), e);
        }
    }

    @Nullable
    Object encode(TableSpec table, @Nullable T value) {
        try {
            return codec.encode(value, type.family());
        } catch (RuntimeException e) {
            throw rejected("A value of " + describeMember(table) + " does not fit " + describe(table), e);
        }
    }

    CdcException unexpectedNull(TableSpec table) {
        return new CdcException(
                Code.VALUE_REJECTED,
                "There is a NULL in " + describe(table) + ", but " + describeMember(table)
                        + " cannot be null. Give the member a nullable type, or remove the NULLs from the table.");
    }

    CdcException unknownClass(TableSpec table) {
        return new CdcException(
                Code.VALUE_REJECTED,
                "A row's discriminator in " + describe(table) + " stands for no class that " + table.entity()
                        + " was compiled with. Add the class to @CdcEntity(subclasses = ...), or correct the row.");
    }

    CdcException unset(TableSpec table) {
        return new CdcException(
                Code.INVALID_ARGUMENT,
                describeMember(table) + " is left unset, so the object cannot be written to " + describe(table)
                        + ". Replicate the table with CdcSync, which copies the stored value, or mark the member @CdcIgnore.");
    }

    private String describe(TableSpec table) {
        return "column " + name + " of " + table.table();
    }

    private String describeMember(TableSpec table) {
        return table.entity() + "." + member;
    }

    // Other exceptions' messages may quote the value, which may be personal data.
    private static CdcException rejected(String problem, RuntimeException cause) {
        return cause instanceof Codec.Misfit
                ? new CdcException(Code.VALUE_REJECTED, problem + ": " + cause.getMessage() + ".")
                : new CdcException(
                        Code.VALUE_REJECTED,
                        problem + ": converting it threw " + cause.getClass().getName() + ".",
                        cause);
    }
}
