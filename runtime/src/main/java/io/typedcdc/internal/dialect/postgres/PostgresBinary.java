package io.typedcdc.internal.dialect.postgres;

import io.typedcdc.internal.model.SqlType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgArray;

/** Rows for COPY, and columns as arrays, in the binary format that no session setting affects and the server need not parse. */
final class PostgresBinary {
    private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);
    private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final int NEGATIVE = 0x4000;

    /** A numeric is stored in groups of this many decimal digits. */
    private static final int GROUP = 4;

    private static final int GROUP_BASE = 10_000;
    private static final int DIGITS_IN_A_LONG = 18;

    /** Room for a length and any value of a fixed size. */
    private static final int FIELD_BYTES = 24;

    private static final int BUFFER_BYTES = 1 << 17;

    private ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);

    /** One column of the rows. The driver's own encoding of arrays would print times, decimals and GUIDs. */
    Array array(BaseConnection driver, SqlType type, int column, List<@Nullable Object[]> rows) throws SQLException {
        int oid = arrayOid(type);
        // One dimension that begins at 1. The server finds out by itself whether there are NULLs.
        buffer.clear()
                .putInt(1)
                .putInt(0)
                .putInt(driver.getTypeInfo().getPGArrayElement(oid))
                .putInt(rows.size())
                .putInt(1);
        for (@Nullable Object[] row : rows) {
            field(type, row[column]);
        }
        byte[] bytes = Arrays.copyOf(buffer.array(), buffer.position());
        if (buffer.capacity() > BUFFER_BYTES) {
            buffer = ByteBuffer.allocate(BUFFER_BYTES);
        }
        return new PgArray(driver, oid, bytes);
    }

    private static int arrayOid(SqlType type) {
        return switch (type.family()) {
            case BIT -> Oid.BOOL_ARRAY;
            case INTEGER ->
                type.kind() == SqlType.Kind.BIGINT
                        ? Oid.INT8_ARRAY
                        : type.kind() == SqlType.Kind.INT ? Oid.INT4_ARRAY : Oid.INT2_ARRAY;
            case DECIMAL -> Oid.NUMERIC_ARRAY;
            case REAL -> Oid.FLOAT4_ARRAY;
            case FLOAT -> Oid.FLOAT8_ARRAY;
            // Compared with text, a char(n) key would be converted, and its index would be of no use.
            case TEXT, VARIANT -> Oid.VARCHAR_ARRAY;
            case BINARY -> Oid.BYTEA_ARRAY;
            case GUID -> Oid.UUID_ARRAY;
            case DATE -> Oid.DATE_ARRAY;
            case TIME -> Oid.TIME_ARRAY;
            case DATETIME -> Oid.TIMESTAMP_ARRAY;
            case DATETIMEOFFSET -> Oid.TIMESTAMPTZ_ARRAY;
        };
    }

    void beginCopy() {
        // No flags and no header extension.
        buffer.put(SIGNATURE).putInt(0).putInt(0);
    }

    int size() {
        return buffer.position();
    }

    void add(SqlType[] types, @Nullable Object[] row) {
        room(Short.BYTES).putShort((short) types.length);
        for (int i = 0; i < types.length; i++) {
            field(types[i], row[i]);
        }
    }

    private void field(SqlType type, @Nullable Object value) {
        room(FIELD_BYTES);
        if (value == null) {
            buffer.putInt(-1);
        } else {
            put(type, value);
        }
    }

    void endCopy() {
        room(Short.BYTES).putShort((short) -1);
    }

    void send(CopyIn copy) throws SQLException {
        copy.writeToCopy(buffer.array(), 0, buffer.position());
        buffer.clear();
    }

    private void put(SqlType type, Object value) {
        switch (type.family()) {
            case BIT -> buffer.putInt(1).put((byte) ((Boolean) value ? 1 : 0));
            case INTEGER -> integer(type.kind(), (Long) value);
            case DECIMAL -> numeric((BigDecimal) value);
            case REAL -> buffer.putInt(Float.BYTES).putFloat((Float) value);
            case FLOAT -> buffer.putInt(Double.BYTES).putDouble((Double) value);
            case TEXT, VARIANT -> bytes(((String) value).getBytes(StandardCharsets.UTF_8));
            case BINARY -> bytes((byte[]) value);
            case GUID ->
                buffer.putInt(2 * Long.BYTES)
                        .putLong(((UUID) value).getMostSignificantBits())
                        .putLong(((UUID) value).getLeastSignificantBits());
            case DATE -> buffer.putInt(Integer.BYTES).putInt((int) days((LocalDate) value));
            case TIME -> buffer.putInt(Long.BYTES).putLong(micros((LocalTime) value));
            case DATETIME -> timestamp((LocalDateTime) value);
            case DATETIMEOFFSET ->
                timestamp(((OffsetDateTime) value)
                        .withOffsetSameInstant(ZoneOffset.UTC)
                        .toLocalDateTime());
        }
    }

    private void integer(SqlType.Kind kind, long value) {
        switch (kind) {
            case BIGINT -> buffer.putInt(Long.BYTES).putLong(value);
            case INT -> buffer.putInt(Integer.BYTES).putInt((int) value);
            default -> buffer.putInt(Short.BYTES).putShort((short) value);
        }
    }

    /** The number of groups, the power of the first, the sign, the scale, then the groups. The server drops zero groups. */
    private void numeric(BigDecimal number) {
        int scale = Math.max(0, number.scale());
        int fractionGroups = (scale + GROUP - 1) / GROUP;
        BigDecimal whole = number.abs().movePointRight(fractionGroups * GROUP).setScale(0);
        int precision = whole.precision();
        int groups = (precision + GROUP - 1) / GROUP;
        int length = Short.BYTES * (4 + groups);
        room(Integer.BYTES + length)
                .putInt(length)
                .putShort((short) groups)
                .putShort((short) (groups - fractionGroups - 1))
                .putShort((short) (number.signum() < 0 ? NEGATIVE : 0))
                .putShort((short) scale);
        if (precision <= DIGITS_IN_A_LONG) {
            putGroups(whole.longValue(), groups);
            return;
        }
        String digits = whole.toString();
        for (int end = precision - (groups - 1) * GROUP; end <= precision; end += GROUP) {
            buffer.putShort((short) Integer.parseInt(digits, Math.max(0, end - GROUP), end, 10));
        }
    }

    private void putGroups(long digits, int groups) {
        if (groups > 1) {
            putGroups(digits / GROUP_BASE, groups - 1);
        }
        buffer.putShort((short) (digits % GROUP_BASE));
    }

    private void timestamp(LocalDateTime time) {
        buffer.putInt(Long.BYTES).putLong(days(time.toLocalDate()) * MICROS_PER_DAY + micros(time.toLocalTime()));
    }

    private void bytes(byte[] bytes) {
        room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(buffer.capacity() + Math.max(bytes, buffer.capacity() / 2))
                    .put(buffer.flip());
        }
        return buffer;
    }

    private static long days(LocalDate date) {
        return date.toEpochDay() - EPOCH_DAY;
    }

    private static long micros(LocalTime time) {
        return time.toNanoOfDay() / 1000;
    }
}
