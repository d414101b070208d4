package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.model.SqlType;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@code sql_variant} value with its base type.
 *
 * @param sqlType the base type as T-SQL spells it, such as {@code decimal(9,2)}
 * @param value a {@code Boolean}, {@code Long}, {@code BigDecimal}, {@code Float}, {@code Double}, {@code String},
 *     {@code byte[]}, {@code UUID} or {@code java.time} value, as the base type implies
 */
public record SqlVariant(String sqlType, Object value) {
    /** Refuses a value whose class does not suit the base type, and gives the type its standard spelling. */
    public SqlVariant {
        required(sqlType, "sqlType");
        required(value, "value");
        SqlType type;
        try {
            type = SqlType.parse(sqlType);
        } catch (IllegalArgumentException e) {
            throw new CdcException(Code.INVALID_ARGUMENT, String.valueOf(e.getMessage()), e);
        }
        Class<?> expected = type.family().rawClass();
        if (!expected.isInstance(value)) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "A sql_variant of type " + type + " holds a " + expected.getSimpleName() + ", not a "
                            + value.getClass().getSimpleName() + ".");
        }
        sqlType = type.toString();
    }

    /** Compares the base types and the values. Byte arrays are compared by their content. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SqlVariant variant
                && sqlType.equals(variant.sqlType)
                && Objects.deepEquals(value, variant.value);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(new Object[] {sqlType, value});
    }
}
