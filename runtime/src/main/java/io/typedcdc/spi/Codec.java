package io.typedcdc.spi;

import io.typedcdc.CdcConverter;
import io.typedcdc.SqlVariant;
import io.typedcdc.internal.model.SqlType.Family;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Converts between members of type {@code T} and raw values, which are of the one class that stands for a column's
 * family of types. The processor has checked that the two types fit. A value that would lose digits is refused, not
 * rounded. Codecs are immutable.
 */
public final class Codec<T> {
    /** How many decimal digits always survive in a float and in a double. */
    private static final int FLOAT_DIGITS = 6;

    private static final int DOUBLE_DIGITS = 15;

    /** For {@code long} members. */
    public static final Codec<Long> LONG = of(
            raw -> raw instanceof Long integer ? integer : decimal(raw).longValueExact(),
            (value, family) -> family == Family.INTEGER ? value : number(BigDecimal.valueOf(value), family));
    /** For {@code boolean} members. A number must be 0 or 1. */
    public static final Codec<Boolean> BOOLEAN = of(
            raw -> raw instanceof Boolean bit ? bit : toBit(decimal(raw)),
            (value, family) -> family == Family.BIT ? value : number(decimal(value), family));
    /** For {@code int} members. */
    public static final Codec<Integer> INT = LONG.map(Math::toIntExact, Integer::longValue);
    /** For {@code short} members. */
    public static final Codec<Short> SHORT =
            LONG.map(value -> (short) within(value, value.shortValue()), Short::longValue);
    /** For {@code byte} members, which are signed although {@code tinyint} is not. */
    public static final Codec<Byte> BYTE = LONG.map(value -> (byte) within(value, value.byteValue()), Byte::longValue);
    /** For exact numbers of any size. */
    public static final Codec<BigDecimal> BIG_DECIMAL = of(Codec::decimal, Codec::number);
    /** For whole numbers of any size. A fraction is refused. */
    public static final Codec<BigInteger> BIG_INTEGER = BIG_DECIMAL.map(BigDecimal::toBigIntegerExact, BigDecimal::new);
    /** For {@code float} members. */
    public static final Codec<Float> FLOAT =
            of(raw -> same(((Number) raw).floatValue(), raw, FLOAT_DIGITS), Codec::number);
    /** For {@code double} members. */
    public static final Codec<Double> DOUBLE =
            of(raw -> same(((Number) raw).doubleValue(), raw, DOUBLE_DIGITS), Codec::number);

    /** For text. A {@code uniqueidentifier} reads in upper case, as SQL Server prints it. */
    public static final Codec<String> STRING = of(
            raw -> raw instanceof UUID id ? id.toString().toUpperCase(Locale.ROOT) : (String) raw,
            (value, family) -> family == Family.GUID ? UUID.fromString(value) : value);

    /** For text of exactly one character. */
    public static final Codec<Character> CHAR = STRING.map(Codec::toChar, String::valueOf);
    /** For binary columns. The array is not copied. */
    public static final Codec<byte[]> BYTES = raw(byte[].class);
    /** For a {@code uniqueidentifier}, or for text that spells one. */
    public static final Codec<UUID> GUID = of(
            raw -> raw instanceof String text ? UUID.fromString(text.strip()) : (UUID) raw,
            (value, family) -> family == Family.TEXT ? value.toString() : value);
    /** For a {@code date}, or for a date and time that is at midnight. */
    public static final Codec<LocalDate> LOCAL_DATE = of(
            raw -> raw instanceof LocalDateTime time ? toDate(time) : (LocalDate) raw,
            (value, family) -> family == Family.DATETIME ? value.atStartOfDay() : value);
    /** For a {@code time} column. */
    public static final Codec<LocalTime> LOCAL_TIME = raw(LocalTime.class);
    /** For a date and time without an offset. A {@code date} reads as its midnight. */
    public static final Codec<LocalDateTime> LOCAL_DATE_TIME = of(
            raw -> raw instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) raw,
            (value, family) -> family == Family.DATE ? toDate(value) : value);
    /** For a {@code datetimeoffset} column. */
    public static final Codec<OffsetDateTime> OFFSET_DATE_TIME = raw(OffsetDateTime.class);
    /** For a {@code datetimeoffset}, whose offset becomes the zone. */
    public static final Codec<ZonedDateTime> ZONED_DATE_TIME =
            OFFSET_DATE_TIME.map(OffsetDateTime::toZonedDateTime, ZonedDateTime::toOffsetDateTime);
    /** For a {@code datetimeoffset}, which is written back in UTC. */
    public static final Codec<Instant> INSTANT =
            OFFSET_DATE_TIME.map(OffsetDateTime::toInstant, instant -> instant.atOffset(ZoneOffset.UTC));
    /** For a {@code sql_variant} column. */
    public static final Codec<SqlVariant> SQL_VARIANT = raw(SqlVariant.class);

    /** The stored value, for a column that no member holds. */
    public static final Codec<Object> STORED = raw(Object.class);

    private final Function<@Nullable Object, @Nullable T> decoder;
    private final BiFunction<@Nullable T, Family, @Nullable Object> encoder;

    private Codec(
            Function<@Nullable Object, @Nullable T> decoder,
            BiFunction<@Nullable T, Family, @Nullable Object> encoder) {
        this.decoder = decoder;
        this.encoder = encoder;
    }

    /** Constants stored as text. The blanks that pad a {@code char(n)} are not part of the name. */
    public static <T extends Enum<T>> Codec<T> byName(T[] constants) {
        Map<String, T> named = new HashMap<>();
        for (T constant : constants) {
            named.put(constant.name(), constant);
        }
        return STRING.map(
                text -> {
                    T constant = named.get(text.stripTrailing());
                    if (constant == null) {
                        throw new Misfit("it is not the name of a constant");
                    }
                    return constant;
                },
                Enum::name);
    }

    /** Constants stored as the value of one of their fields. */
    public <M extends Enum<M>> Codec<M> byValue(M[] constants, Function<M, T> valueOf) {
        Map<T, M> valued = new HashMap<>();
        for (M constant : constants) {
            valued.put(valueOf.apply(constant), constant);
        }
        return map(
                value -> {
                    M constant = valued.get(value instanceof String text ? text.stripTrailing() : value);
                    if (constant == null) {
                        throw new Misfit("it is not the value of a constant");
                    }
                    return constant;
                },
                valueOf);
    }

    /** Constants stored as their position, from 0. */
    @SuppressWarnings("EnumOrdinal") // The table holds ordinals.
    public static <T extends Enum<T>> Codec<T> byOrdinal(T[] constants) {
        return LONG.map(
                ordinal -> {
                    if (ordinal < 0 || ordinal >= constants.length) {
                        throw new Misfit("it is not the ordinal of a constant");
                    }
                    return constants[ordinal.intValue()];
                },
                constant -> (long) constant.ordinal());
    }

    /** Applies the converter that {@code @CdcColumn} names, which never sees null. */
    public <M> Codec<M> convert(CdcConverter<M, T> converter) {
        return map(converter::toMember, converter::toColumn);
    }

    /** Applies a JPA converter, which sees nulls too, without a dependency on JPA. */
    public <C, M> Codec<M> convert(
            C converter,
            BiFunction<C, @Nullable T, @Nullable M> toMember,
            BiFunction<C, @Nullable M, @Nullable T> toColumn) {
        return new Codec<>(
                raw -> toMember.apply(converter, decode(raw)),
                (member, family) -> encode(toColumn.apply(converter, member), family));
    }

    @Nullable
    T decode(@Nullable Object raw) {
        return decoder.apply(raw);
    }

    @Nullable
    Object encode(@Nullable T value, Family family) {
        return encoder.apply(value, family);
    }

    /** For a member of the subtype that this codec gives. */
    public <M extends T> Codec<M> as(Class<M> subtype) {
        return map(subtype::cast, member -> member);
    }

    /** For a type that is made from this one. The functions never see null. */
    public <M> Codec<M> map(Function<T, M> toMember, Function<M, T> toColumn) {
        return new Codec<>(
                raw -> {
                    T value = decode(raw);
                    return value == null ? null : toMember.apply(value);
                },
                (member, family) -> member == null ? null : encode(toColumn.apply(member), family));
    }

    private static <T> Codec<T> raw(Class<T> type) {
        return of(type::cast, (value, family) -> value);
    }

    static <T> Codec<T> of(Function<Object, T> decoder, BiFunction<T, Family, Object> encoder) {
        return new Codec<>(
                raw -> raw == null ? null : decoder.apply(raw),
                (value, family) -> value == null ? null : encoder.apply(value, family));
    }

    private static BigDecimal decimal(Object raw) {
        if (raw instanceof BigDecimal decimal) {
            return decimal;
        }
        if (raw instanceof Boolean bit) {
            return bit ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        return raw instanceof Long integer ? BigDecimal.valueOf(integer) : new BigDecimal(raw.toString());
    }

    /** The raw value for a number. */
    private static Object number(Number value, Family family) {
        return switch (family) {
            case BIT -> toBit(decimal(value));
            case INTEGER -> decimal(value).longValueExact();
            case REAL -> value.floatValue();
            case FLOAT -> value.doubleValue();
            default -> decimal(value);
        };
    }

    /** A floating-point number, if it is the stored one or prints as that. */
    private static <N extends Number> N same(N value, Object raw, int safeDigits) {
        boolean same = raw instanceof Float
                || (raw instanceof Double stored && Double.compare(stored, value.doubleValue()) == 0)
                || (!Double.isInfinite(value.doubleValue()) && decimal(value).compareTo(decimal(raw)) == 0)
                || (!(raw instanceof Double)
                        && decimal(raw).stripTrailingZeros().precision() <= safeDigits);
        if (!same) {
            throw new Misfit("it has more digits than the member's type");
        }
        return value;
    }

    private static boolean toBit(BigDecimal value) {
        if (value.signum() != 0 && value.compareTo(BigDecimal.ONE) != 0) {
            throw new Misfit("it is neither 0 nor 1");
        }
        return value.signum() != 0;
    }

    private static long within(long value, long narrowed) {
        if (value != narrowed) {
            throw new Misfit("it is out of range");
        }
        return value;
    }

    static LocalDate toDate(LocalDateTime time) {
        if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new Misfit("it has a time of day");
        }
        return time.toLocalDate();
    }

    private static char toChar(String text) {
        if (text.length() != 1) {
            throw new Misfit("it is not one character");
        }
        return text.charAt(0);
    }

    /** A refusal whose message is known to hold no row value. */
    static final class Misfit extends RuntimeException {
        private static final long serialVersionUID = 1;

        Misfit(String reason) {
            super(reason);
        }
    }
}
