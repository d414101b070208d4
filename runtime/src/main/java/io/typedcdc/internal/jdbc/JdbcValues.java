package io.typedcdc.internal.jdbc;

import io.typedcdc.Lsn;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.value.ValueText;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads and binds raw values in the way that JDBC defines. */
public final class JdbcValues {
    /** A driver's way to bind Unicode text. */
    @FunctionalInterface
    public interface TextSetter {
        void set(PreparedStatement statement, int index, @Nullable String text) throws SQLException;
    }

    private JdbcValues() {}

    /** Times and GUIDs go as text, for the statement to cast, so that no driver shifts them through a calendar. */
    public static void bind(
            PreparedStatement statement, int index, SqlType.Family family, @Nullable Object value, TextSetter text)
            throws SQLException {
        int type =
                switch (family) {
                    case BIT -> Types.BOOLEAN;
                    case INTEGER -> Types.BIGINT;
                    case DECIMAL -> Types.DECIMAL;
                    case REAL -> Types.REAL;
                    case FLOAT -> Types.DOUBLE;
                    case BINARY -> Types.VARBINARY;
                    case TEXT, GUID, DATE, TIME, DATETIME, DATETIMEOFFSET, VARIANT -> Types.NVARCHAR;
                };
        if (type == Types.NVARCHAR) {
            text.set(statement, index, value == null ? null : ValueText.format(value));
        } else if (value == null) {
            statement.setNull(index, type);
        } else {
            switch (family) {
                case BIT -> statement.setBoolean(index, (Boolean) value);
                case INTEGER -> statement.setLong(index, (Long) value);
                case DECIMAL -> statement.setBigDecimal(index, (BigDecimal) value);
                case REAL -> statement.setFloat(index, (Float) value);
                case FLOAT -> statement.setDouble(index, (Double) value);
                default -> statement.setBytes(index, (byte[]) value);
            }
        }
    }

    public static @Nullable Object read(ResultSet row, int column, SqlType.Family family) throws SQLException {
        return switch (family) {
            case BIT -> row.getBoolean(column) ? (Object) true : unlessNull(row, false);
            case INTEGER -> {
                long number = row.getLong(column);
                yield number != 0 ? (Object) number : unlessNull(row, number);
            }
            case REAL -> unlessNull(row, row.getFloat(column));
            case FLOAT -> {
                double number = row.getDouble(column);
                yield number != 0 ? (Object) number : unlessNull(row, number);
            }
            case DECIMAL -> row.getBigDecimal(column);
            case TEXT -> row.getString(column);
            case BINARY -> row.getBytes(column);
            case GUID -> {
                String text = row.getString(column);
                yield text == null ? null : UUID.fromString(text);
            }
            case DATE, TIME, DATETIME, DATETIMEOFFSET, VARIANT -> row.getObject(column, family.rawClass());
        };
    }

    public static @Nullable Lsn lsn(ResultSet row, int column) throws SQLException {
        byte[] bytes = row.getBytes(column);
        return bytes == null ? null : Lsn.of(bytes);
    }

    public static @Nullable LocalDateTime time(ResultSet row, int column) throws SQLException {
        return row.getObject(column, LocalDateTime.class);
    }

    /** Every call costs the driver several checks of its logger, so this one is saved where the value shows the answer. */
    private static @Nullable Object unlessNull(ResultSet row, Object value) throws SQLException {
        return row.wasNull() ? null : value;
    }

    /** Binds the parameters that {@link Db} takes, each by its class. */
    static void bindAll(PreparedStatement statement, Object[] parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            Object value = parameters[i];
            if (value instanceof Lsn lsn) {
                statement.setBytes(i + 1, lsn.toBytes());
            } else if (value instanceof LocalDateTime) {
                statement.setString(i + 1, ValueText.format(value));
            } else if (value instanceof SqlServerValues.Unicode text) {
                statement.setNString(i + 1, text.text());
            } else {
                statement.setObject(i + 1, value);
            }
        }
    }
}
