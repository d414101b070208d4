package io.typedcdc.internal.catalog;

import io.typedcdc.internal.model.SqlType;
import java.nio.charset.StandardCharsets;

/** Whether one type can carry every value of another. */
public final class TypeCoverage {
    private static final int MONEY_SCALE = 4;

    /** The length that H2 reports for a column that was given none. */
    private static final int UNLIMITED = 1_000_000_000;

    private TypeCoverage() {}

    /** Whether the type that an entity declares holds the column's real type. */
    public static boolean holds(SqlType declaredType, SqlType actualType) {
        SqlType declared = declaredType.stored();
        SqlType actual = actualType.stored();
        if (declared.equals(actual)) {
            return true;
        }
        if (declared.family() != actual.family() || needsExplicitCast(declared) || needsExplicitCast(actual)) {
            return false;
        }
        return switch (declared.family()) {
            case INTEGER -> maximum(declared) >= maximum(actual);
            case DECIMAL -> scale(declared) >= scale(actual) && fullDigits(declared) >= usedDigits(actual);
            case TEXT, BINARY ->
                !isPadded(declared)
                        && (actual.isCodePageText() || !declared.isCodePageText())
                        && length(declared) >= length(actual);
            case DATETIME ->
                declared.kind() == SqlType.Kind.DATETIME2
                        ? declared.scale() >= scale(actual)
                        : actual.kind() == SqlType.Kind.SMALLDATETIME;
            default -> declared.scale() >= actual.scale();
        };
    }

    /** Whether a member for the one type takes each value of the other either exactly or not at all. */
    public static boolean areReadAlike(SqlType one, SqlType other) {
        return readAs(one.family()) == readAs(other.family());
    }

    private static SqlType.Family readAs(SqlType.Family family) {
        return switch (family) {
            case BIT, INTEGER -> SqlType.Family.DECIMAL;
            case REAL -> SqlType.Family.FLOAT;
            case DATE -> SqlType.Family.DATETIME;
            default -> family;
        };
    }

    /** Whether a declared type that holds the real one is larger than the entity's author can have meant it to be. */
    public static boolean isOversized(SqlType declared, SqlType actual) {
        // Other types are what a member gets when it declares none.
        return switch (declared.family()) {
            case TEXT, BINARY -> declared.size() > 0 && declared.size() > length(actual.stored());
            case DECIMAL -> scale(declared) > scale(actual) || usedDigits(declared) > usedDigits(actual);
            default -> false;
        };
    }

    /** Whether a column of a target database gives back every value of another column. */
    public static boolean stores(CatalogColumn target, CatalogColumn source) {
        SqlType to = target.type().stored();
        SqlType from = source.type().stored();
        boolean sameFamily = to.family() == from.family();
        if (from.family() == SqlType.Family.BIT && !sameFamily) {
            return to.family() == SqlType.Family.INTEGER
                    || (to.family() == SqlType.Family.DECIMAL && fullDigits(to) > 0);
        }

        return switch (to.family()) {
            case INTEGER ->
                sameFamily
                        ? holds(to, from)
                        : from.family() == SqlType.Family.DECIMAL
                                && scale(from) == 0
                                && usedDigits(from) <= fullDigits(to);
            case DECIMAL ->
                sameFamily
                        ? holds(to, from)
                        : from.family() == SqlType.Family.INTEGER && usedDigits(from) <= fullDigits(to);
            case FLOAT -> sameFamily || from.family() == SqlType.Family.REAL;
            case TEXT, BINARY -> {
                int needed = sameFamily ? length(from) : lengthAsText(from);
                boolean fixed = isPadded(from) || from.family() == SqlType.Family.GUID;
                yield (isPadded(to) ? fixed && to.size() == needed : length(to) >= Math.min(needed, UNLIMITED))
                        && (!sameFamily || hasCharactersOf(target, source));
            }
            default -> holds(to, from);
        };
    }

    private static boolean hasCharactersOf(CatalogColumn target, CatalogColumn source) {
        Collation to = target.collation();
        Collation from = source.collation();
        return !target.type().isCodePageText()
                || to == null
                || (to.charset().equals(StandardCharsets.UTF_8) && target.type().size() == SqlType.MAX)
                || (source.type().isCodePageText() && (from == null || from.codePage() == to.codePage()));
    }

    /** The longest ISO 8601 or canonical form. */
    private static int lengthAsText(SqlType type) {
        int time = "00:00:00".length() + (scale(type) == 0 ? 0 : 1 + scale(type));
        return switch (type.family()) {
            case GUID -> 36;
            case DATE -> "0000-00-00".length();
            case TIME -> time;
            case DATETIME -> "0000-00-00T".length() + time;
            case DATETIMEOFFSET -> "0000-00-00T+00:00".length() + time;
            default -> Integer.MAX_VALUE;
        };
    }

    /** The greatest value of an integer type. */
    public static long maximum(SqlType type) {
        return switch (type.kind()) {
            case TINYINT -> 255;
            case SMALLINT -> Short.MAX_VALUE;
            case INT -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
    }

    /** The least value of an integer type. */
    public static long minimum(SqlType type) {
        return type.kind() == SqlType.Kind.TINYINT ? 0 : -maximum(type) - 1;
    }

    /** Digits after the point. */
    public static int scale(SqlType type) {
        return switch (type.kind()) {
            case MONEY, SMALLMONEY -> MONEY_SCALE;
            case DATETIME -> 3;
            default -> type.scale();
        };
    }

    /** Whether shorter values are filled up to the type's length. */
    public static boolean isPadded(SqlType type) {
        return type.kind() == SqlType.Kind.CHAR
                || type.kind() == SqlType.Kind.NCHAR
                || type.kind() == SqlType.Kind.BINARY;
    }

    /** The greatest length of a text or binary value. */
    public static int length(SqlType type) {
        return type.size() > 0 ? type.size() : Integer.MAX_VALUE;
    }

    private static boolean needsExplicitCast(SqlType type) {
        return type.isClr() || type.kind() == SqlType.Kind.XML;
    }

    /** Digits before the point that can all be nines. */
    private static int fullDigits(SqlType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> Long.toString(maximum(type)).length() - 1;
            case MONEY -> 14;
            case SMALLMONEY -> 5;
            default -> type.size() - type.scale();
        };
    }

    private static int usedDigits(SqlType type) {
        return type.size() == 0 ? fullDigits(type) + 1 : fullDigits(type);
    }
}
