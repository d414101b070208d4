package io.typedcdc.mysql;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.jdbc.JdbcValues;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.value.ValueText;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** Binds and reads values so that neither driver, nor any of their settings, changes one. */
final class MySqlValues {
    /** Stands for a zero date or a time of more than a day that somebody else has stored. No source has it. */
    private static final LocalDateTime IMPOSSIBLE = LocalDateTime.of(0, 1, 1, 0, 0, 0, 1);

    private MySqlValues() {}

    static void bind(PreparedStatement statement, int index, SqlType type, @Nullable Object value) throws SQLException {
        if (value instanceof Float real) {
            // Its shortest spelling is another number, which no float column equals.
            statement.setDouble(index, real.doubleValue());
        } else if (type.kind() == SqlType.Kind.NCHAR && value instanceof String text) {
            // The column drops its padding, and under a NO PAD collation is then not equal to a value that has it.
            int end = text.length();
            while (end > 0 && text.charAt(end - 1) == ' ') {
                end--;
            }
            statement.setString(index, text.substring(0, end));
        } else {
            JdbcValues.bind(statement, index, type.family(), value, PreparedStatement::setString);
        }
    }

    /** MariaDB's driver gives NULL the type of text, and begins another request whenever a column's type changes. */
    static void bindInBatch(PreparedStatement statement, int index, CatalogColumn column, @Nullable Object value)
            throws SQLException {
        if (column.nullable() && value instanceof Boolean bit) {
            statement.setString(index, bit ? "1" : "0");
        } else if (column.nullable() && value instanceof Number) {
            statement.setString(
                    index, ValueText.format(value instanceof Float real ? (Object) real.doubleValue() : value));
        } else {
            bind(statement, index, column.type(), value);
        }
    }

    /** False if its values could not go as text. */
    static boolean suitsBatch(CatalogColumn column) {
        return !column.nullable()
                || (column.type().family() != SqlType.Family.BINARY
                        && !column.traits().type().equals("bit(1)"));
    }

    static String selected(String column, SqlType.Family family) {
        return switch (family) {
            // The server prints only six digits of a float.
            case REAL -> column + " + 0e0";
            case BIT -> column + " + 0";
            case DATE, TIME, DATETIME -> "CAST(" + column + " AS char)";
            default -> column;
        };
    }

    static @Nullable Object read(ResultSet row, int index, SqlType.Family family) throws SQLException {
        switch (family) {
            case BIT -> {
                long number = row.getLong(index);
                return row.wasNull() ? null : (Object) (number != 0);
            }
            case REAL -> {
                double number = row.getDouble(index);
                return row.wasNull() ? null : (Object) (float) number;
            }
            case DATE, TIME, DATETIME -> {
                String text = row.getString(index);
                return text == null ? null : time(family, text);
            }
            default -> {
                return JdbcValues.read(row, index, family);
            }
        }
    }

    private static Object time(SqlType.Family family, String text) {
        try {
            return ValueText.parse(family, text.replace(' ', 'T'));
        } catch (DateTimeException e) {
            return family == SqlType.Family.DATE
                    ? IMPOSSIBLE.toLocalDate()
                    : family == SqlType.Family.TIME ? IMPOSSIBLE.toLocalTime() : IMPOSSIBLE;
        }
    }
}
