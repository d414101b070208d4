package io.typedcdc.testkit.internal.translate;

import io.typedcdc.testkit.internal.SqlError;
import io.typedcdc.testkit.internal.h2.H2Sql;
import io.typedcdc.testkit.internal.types.Family;
import io.typedcdc.testkit.internal.types.Kind;
import io.typedcdc.testkit.internal.types.SqlType;
import io.typedcdc.testkit.internal.types.TypeRules;
import io.typedcdc.testkit.internal.types.Values;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;

/** Arithmetic and comparison, with the server's rules for mixed types. */
final class Operators {
    private static final Map<String, String> BITWISE = Map.of("&", "BITAND", "|", "BITOR", "^", "BITXOR");

    private static final LocalDateTime DAY_ZERO = LocalDateTime.of(1900, 1, 1, 0, 0);

    private Operators() {}

    static Typed arithmetic(String operator, Typed left, Typed right) {
        SqlType common = TypeRules.common(left.type(), right.type());
        if (operator.equals("+") && common.kind().hasLength()) {
            SqlType type = TypeRules.concatenation(left.type(), right.type());
            SqlType plain = common.family() == Family.TEXT ? SqlType.NVARCHAR_MAX : common;
            return checked(left.widen(plain).sql() + " || " + right.widen(plain).sql(), plain, type);
        }
        if (BITWISE.containsKey(operator) && common.family() == Family.INTEGER) {
            return new Typed(
                    BITWISE.get(operator) + "(" + left.widen(common).sql() + ", "
                            + right.widen(common).sql() + ")",
                    common);
        }
        if (common.kind().isLegacyDateTime() && (operator.equals("+") || operator.equals("-"))) {
            return addDays(operator, left.convert(common, null, false), right.convert(common, null, false));
        }
        if (!common.family().isNumber() || common.kind() == Kind.BIT || BITWISE.containsKey(operator)) {
            throw new SqlError(
                    8117,
                    "Operand data type " + common.kind().sqlName() + " is invalid for the " + operator + " operator.");
        }
        if (common.kind().isDecimal()) {
            return decimalArithmetic(operator, comparable(left, common), comparable(right, common));
        }
        String sql = left.widen(common).sql() + " " + operator + " "
                + right.widen(common).sql();
        return checked(sql, common, common.kind() == Kind.NULL ? SqlType.INT : common);
    }

    /** The operands keep their digits, which their common type may not hold. A quotient is cut, not rounded. */
    private static Typed decimalArithmetic(String operator, Typed left, Typed right) {
        SqlType result = TypeRules.decimalResult(operator, left.type(), right.type());
        String sql =
                switch (operator) {
                    case "/" -> "TRUNC(" + left.sql() + " / " + right.sql() + ", " + result.scale() + ")";
                    // H2 gives a remainder the divisor's type.
                    case "%" -> left.sql() + " % " + H2Sql.cast(right.sql(), result);
                    default -> left.sql() + " " + operator + " " + right.sql();
                };
        return checked(sql, result, result);
    }

    /** H2 computes in the family's widest type; the conversion raises the overflow that the server would. */
    static Typed checked(String sql, SqlType computedAs, SqlType result) {
        return new Typed("(" + sql + ")", computedAs).convert(result, null, false);
    }

    /** A {@code datetime} is a number of days since 1900 to the server. */
    private static Typed addDays(String operator, Typed left, Typed right) {
        return Typed.call("DAYS " + operator, true, SqlType.DATETIME2, List.of(left, right), arguments -> {
                    if (arguments[0] instanceof LocalDateTime start && arguments[1] instanceof LocalDateTime days) {
                        Duration span = Duration.between(DAY_ZERO, days);
                        return operator.equals("+") ? start.plus(span) : start.minus(span);
                    }
                    return null;
                })
                .convert(left.type(), null, false);
    }

    static String compare(String operator, Typed left, Typed right) {
        if (!left.type().isComparable() || !right.type().isComparable()) {
            throw new SqlError(
                    402,
                    "The data types " + left.type() + " and " + right.type() + " are incompatible in the " + operator
                            + " operator.");
        }
        SqlType common = TypeRules.common(left.type(), right.type());
        List<Typed> operands = List.of(comparable(left, common), comparable(right, common));
        if (common.family() == Family.VARIANT) {
            Typed order = Typed.call(
                    "COMPARE",
                    true,
                    SqlType.INT,
                    operands,
                    values -> values[0] == null || values[1] == null
                            ? null
                            : Values.compare(values[0], values[1], common));
            return "(" + order.sql() + " " + operator + " 0)";
        }
        return "(" + operands.get(0).sql() + " " + operator + " "
                + operands.get(1).sql() + ")";
    }

    /** H2 compares exact numbers of any type correctly, and without a cast it can use an index. */
    static Typed comparable(Typed operand, SqlType common) {
        return operand.type().family().isNumber() && common.family() == Family.DECIMAL
                ? operand
                : operand.widen(common);
    }
}
