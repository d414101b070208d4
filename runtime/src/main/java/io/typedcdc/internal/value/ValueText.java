package io.typedcdc.internal.value;

import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.SqlVariant;
import io.typedcdc.internal.model.SqlType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;

/** Raw values as text that reads back exactly, in any locale and time zone. Times are ISO 8601. */
public final class ValueText {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final DateTimeFormatter WITH_OFFSET = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .appendOffset("+HH:MM", "+00:00")
            .toFormatter(Locale.ROOT);

    private ValueText() {}

    /** Whether a {@code datetime}, which counts in 1/300 s and shows as .000, .003 and .007, holds this time of day. */
    public static boolean isDatetimeTick(LocalDateTime time) {
        int withinTenMillis = time.get(ChronoField.NANO_OF_SECOND) % 10_000_000;
        return withinTenMillis == 0 || withinTenMillis == 3_000_000 || withinTenMillis == 7_000_000;
    }

    public static String format(Object value) {
        if (value instanceof byte[] bytes) {
            return "0x" + HEX.formatHex(bytes);
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof LocalTime time) {
            return timeOfDay(time);
        } else if (value instanceof LocalDateTime time) {
            return time.toLocalDate() + "T" + timeOfDay(time.toLocalTime());
        } else if (value instanceof OffsetDateTime time) {
            return WITH_OFFSET.format(time);
        } else if (value instanceof SqlVariant variant) {
            return variant.sqlType() + ":" + format(variant.value());
        }
        return value.toString();
    }

    /** Always with seconds, and with no zero at the end of a fraction. A formatter gives the same, several times as slowly. */
    private static String timeOfDay(LocalTime time) {
        String text = time.toString();
        if (time.getNano() == 0) {
            return time.getSecond() == 0 ? text + ":00" : text;
        }
        int end = text.length();
        while (text.charAt(end - 1) == '0') {
            end--;
        }
        return text.substring(0, end);
    }

    public static Object parse(SqlType.Family family, String text) {
        return switch (family) {
            case BIT -> Boolean.valueOf(text);
            case INTEGER -> Long.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case REAL -> Float.valueOf(text);
            case FLOAT -> Double.valueOf(text);
            case TEXT -> text;
            case BINARY -> HEX.parseHex(text, 2, text.length());
            case GUID -> UUID.fromString(text);
            case DATE -> LocalDate.parse(text);
            case TIME -> LocalTime.parse(text);
            case DATETIME -> LocalDateTime.parse(text);
            case DATETIMEOFFSET -> OffsetDateTime.parse(text);
            case VARIANT -> {
                String type = text.substring(0, text.indexOf(':'));
                yield new SqlVariant(type, parse(SqlType.parse(type).family(), text.substring(type.length() + 1)));
            }
        };
    }

    /** The inverse of {@link Position#toString}. */
    public static Position parsePosition(String text) {
        String[] parts = text.split("/", -1);
        if (parts.length != 4) {
            throw new IllegalArgumentException(text + " is not a position.");
        }
        return new Position(
                Lsn.parse(parts[0]), Integer.parseInt(parts[1]), Lsn.parse(parts[2]), Integer.parseInt(parts[3]));
    }
}
