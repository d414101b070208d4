package io.typedcdc.connect;

import io.typedcdc.SqlVariant;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.value.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/**
 * A column's values as Debezium encodes them.
 *
 * @param convert takes a raw value that is not null
 */
record Encoding(Supplier<SchemaBuilder> schema, UnaryOperator<Object> convert) {
    private static final long NANOS = 1_000_000_000;

    /** The units of times, by what Debezium's names for a time and for a timestamp begin with. */
    private enum Unit {
        MILLI("", 1000),
        MICRO("Micro", 1_000_000),
        NANO("Nano", NANOS);

        final String prefix;
        final long perSecond;

        Unit(String prefix, long perSecond) {
            this.prefix = prefix;
            this.perSecond = perSecond;
        }

        /** @throws ArithmeticException if a {@code long} cannot hold it */
        long count(long seconds, long nanos) {
            return Math.addExact(Math.multiplyExact(seconds, perSecond), nanos / (NANOS / perSecond));
        }
    }

    static Encoding of(SqlType type, Settings settings) {
        return switch (type.family()) {
            case BIT -> asItIs(SchemaBuilder::bool);
            case INTEGER ->
                switch (type.kind()) {
                    case BIGINT -> asItIs(SchemaBuilder::int64);
                    case INT -> new Encoding(SchemaBuilder::int32, value -> Math.toIntExact((Long) value));
                    default ->
                        new Encoding(
                                SchemaBuilder::int16,
                                value -> BigInteger.valueOf((Long) value).shortValueExact());
                };
            case DECIMAL -> decimal(type, settings.getString(Settings.DECIMALS));
            case REAL -> asItIs(SchemaBuilder::float32);
            case FLOAT -> asItIs(SchemaBuilder::float64);
            case TEXT ->
                asItIs(type.kind() == SqlType.Kind.XML ? named(Schema.Type.STRING, "data.Xml") : SchemaBuilder::string);
            case BINARY -> new Encoding(SchemaBuilder::bytes, value -> ByteBuffer.wrap((byte[]) value));
            case GUID ->
                new Encoding(SchemaBuilder::string, value -> value.toString().toUpperCase(Locale.ROOT));
            case DATE ->
                new Encoding(named(Schema.Type.INT32, "time.Date"), value -> (int) ((LocalDate) value).toEpochDay());
            case TIME -> time(unitOf(type, settings));
            case DATETIME -> timestamp(unitOf(type, settings));
            case DATETIMEOFFSET ->
                new Encoding(
                        named(Schema.Type.STRING, "time.ZonedTimestamp"),
                        value -> DateTimeFormatter.ISO_OFFSET_DATE_TIME.format((OffsetDateTime) value));
            case VARIANT ->
                new Encoding(SchemaBuilder::string, value -> ValueText.format(((SqlVariant) value).value()));
        };
    }

    private static Encoding decimal(SqlType type, String mode) {
        boolean money = type.kind() == SqlType.Kind.MONEY || type.kind() == SqlType.Kind.SMALLMONEY;
        int scale = TypeCoverage.scale(type);
        int precision = !money ? type.size() : type.kind() == SqlType.Kind.MONEY ? 19 : 10;
        return switch (mode) {
            case "double" -> new Encoding(SchemaBuilder::float64, value -> ((BigDecimal) value).doubleValue());
            case "string" -> new Encoding(SchemaBuilder::string, value -> ((BigDecimal) value).toPlainString());
            default ->
                new Encoding(
                        () -> Decimal.builder(scale)
                                .parameter("connect.decimal.precision", Integer.toString(precision)),
                        value -> ((BigDecimal) value).setScale(scale, RoundingMode.UNNECESSARY));
        };
    }

    private static Encoding time(Unit unit) {
        return new Encoding(
                named(unit == Unit.MILLI ? Schema.Type.INT32 : Schema.Type.INT64, "time." + unit.prefix + "Time"),
                value -> {
                    long count = unit.count(0, ((LocalTime) value).toNanoOfDay());
                    return unit == Unit.MILLI ? (Object) (int) count : (Object) count;
                });
    }

    private static Encoding timestamp(Unit unit) {
        return new Encoding(named(Schema.Type.INT64, "time." + unit.prefix + "Timestamp"), value -> {
            LocalDateTime time = (LocalDateTime) value;
            return unit.count(time.toEpochSecond(ZoneOffset.UTC), time.get(ChronoField.NANO_OF_SECOND));
        });
    }

    private static Unit unitOf(SqlType type, Settings settings) {
        if (settings.getString(Settings.TIMES).equals("microseconds")) {
            return Unit.MICRO;
        }
        return type.scale() <= 3 ? Unit.MILLI : type.scale() <= 6 ? Unit.MICRO : Unit.NANO;
    }

    private static Encoding asItIs(Supplier<SchemaBuilder> schema) {
        return new Encoding(schema, value -> value);
    }

    private static Supplier<SchemaBuilder> named(Schema.Type type, String name) {
        return () -> SchemaBuilder.type(type).name("io.debezium." + name).version(1);
    }
}
