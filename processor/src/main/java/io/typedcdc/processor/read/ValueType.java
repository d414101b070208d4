package io.typedcdc.processor.read;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeName;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.SqlType.Family;
import io.typedcdc.spi.Codec;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * How a Java type is stored. A JPA entity may have more types than others, and over more kinds of column, because the driver
 * converts them for Hibernate.
 *
 * @param base the type whose columns it holds, and whose way of giving a size applies to it
 * @param usual the column's type where nothing tells the real one
 * @param alternatives the families of column that it reads as long as no value is lost
 */
record ValueType(
        String simpleName, JavaType base, Optional<SqlType> usual, List<Family> alternatives, CodeBlock codec) {
    private static final ClassName CODEC = ClassName.get(Codec.class);
    private static final ClassName JPA = CODEC.peerClass("JpaCodecs");
    private static final List<Family> WHOLE = List.of(Family.BIT, Family.INTEGER, Family.DECIMAL);
    private static final List<Family> NUMBERS = List.of(Family.INTEGER, Family.DECIMAL, Family.REAL, Family.FLOAT);
    private static final List<Family> POINTS_IN_TIME = List.of(Family.DATE, Family.DATETIME, Family.DATETIMEOFFSET);

    /** @param boxed the member's type, or that which its converter makes of it */
    static Optional<ValueType> of(Context context, Field field, TypeMirror boxed) {
        return JavaType.of(boxed)
                .map(java -> of(context, field, java))
                .or(() -> context.isJpa ? Optional.ofNullable(onlyInJpa(context, field, boxed)) : Optional.empty());
    }

    static ValueType of(Context context, Field field, JavaType java) {
        if (!context.isJpa) {
            return new ValueType(java.simpleName(), java, java.inferred(), List.of(), java.codec());
        }
        ValueType type = lenient(java);
        return switch (java) {
            case INSTANT -> {
                boolean asTimestamp = field.annotations()
                        .hibernate("JdbcTypeCode")
                        .flatMap(found -> found.number("value"))
                        .filter(code -> code == Types.TIMESTAMP)
                        .isPresent();
                yield type.with(
                        in(asTimestamp ? context.settings.timeZone() : context.settings.instantZone(), "instant"));
            }
            case LOCAL_DATE_TIME -> type.movedToJvmZone(context, field, "localDateTime");
            case LOCAL_TIME -> type.movedToJvmZone(context, field, "localTime");
            default -> type;
        };
    }

    /** A CdcConverter takes Hibernate's place, and gets the stored time. */
    private ValueType movedToJvmZone(Context context, Field field, String method) {
        Optional<String> zone = Converters.own(field).isPresent() ? Optional.empty() : context.settings.timeZone();
        return zone.isPresent() ? with(in(zone, method)) : this;
    }

    boolean holds(SqlType type) {
        return base.holds(type) || alternatives.contains(type.family());
    }

    private static ValueType lenient(JavaType java) {
        List<Family> alternatives =
                switch (java) {
                    case BOOLEAN, SHORT, INT, LONG, BIG_INTEGER -> WHOLE;
                    case BIG_DECIMAL, FLOAT, DOUBLE -> NUMBERS;
                    case STRING -> List.of(Family.TEXT, Family.GUID);
                    case CHAR, GUID -> List.of(Family.TEXT);
                    case LOCAL_DATE -> List.of(Family.DATETIME);
                    case LOCAL_DATE_TIME -> List.of(Family.DATE);
                    case INSTANT -> POINTS_IN_TIME;
                    default -> List.of();
                };
        // What Hibernate creates for a number without a precision.
        SqlType usual = java.inferred()
                .orElseGet(() -> SqlType.parse(java == JavaType.BIG_DECIMAL ? "decimal(38,2)" : "decimal(38,0)"));
        return new ValueType(java.simpleName(), java, Optional.of(usual), alternatives, java.codec());
    }

    private static @Nullable ValueType onlyInJpa(Context context, Field field, TypeMirror boxed) {
        TypeName java = TypeName.get(boxed);
        String temporal = field.annotations()
                .jpa("Temporal")
                .flatMap(found -> found.constant("value"))
                .orElse("TIMESTAMP");
        ValueType type =
                switch (java.toString()) {
                    case "java.lang.Byte" -> lenient(JavaType.SHORT).with(CodeBlock.of("$T.BYTE", CODEC));
                    case "java.time.Year" -> made(JavaType.INT, "$1T::of, $1T::getValue", java);
                    case "java.time.Duration" -> lenient(JavaType.BIG_INTEGER).with(CodeBlock.of("$T.DURATION", JPA));
                    case "java.util.Currency" -> made(JavaType.STRING, "$1T::getInstance, $1T::getCurrencyCode", java);
                    case "java.time.ZoneId", "java.time.ZoneOffset" ->
                        made(JavaType.STRING, "$1T::of, $1T::getId", java);
                    case "char[]" -> made(JavaType.STRING, "$1T::toCharArray, $1T::new", ClassName.get(String.class));
                    case "java.util.Locale" -> lenient(JavaType.STRING).with(CodeBlock.of("$T.LOCALE", JPA));
                    case "java.sql.Clob" -> lenient(JavaType.STRING).with(CodeBlock.of("$T.CLOB", JPA));
                    case "java.sql.Blob" -> lenient(JavaType.BYTES).with(CodeBlock.of("$T.BLOB", JPA));
                    case "java.util.Date" -> date(context, temporal);
                    case "java.sql.Timestamp" -> date(context, "TIMESTAMP").narrowedTo(java);
                    case "java.sql.Date" -> date(context, "DATE").narrowedTo(java);
                    case "java.sql.Time" -> date(context, "TIME").narrowedTo(java);
                    case "java.util.Calendar" -> {
                        ValueType date = date(context, temporal);
                        yield date.with(CodeBlock.of("$T.calendar($L)", JPA, date.codec));
                    }
                    default -> null;
                };
        String simpleName = java instanceof ClassName named ? named.simpleName() : java.toString();
        return type == null ? null : new ValueType(simpleName, type.base, type.usual, type.alternatives, type.codec);
    }

    /** Hibernate gives its time zone to the driver for times, but not for dates. */
    private static ValueType date(Context context, String temporal) {
        JavaType base = JavaType.LOCAL_DATE_TIME;
        return switch (temporal) {
            case "DATE" -> lenient(JavaType.LOCAL_DATE).with(in(Optional.empty(), "date"));
            case "TIME" -> lenient(JavaType.LOCAL_TIME).with(in(context.settings.timeZone(), "time"));
            default ->
                new ValueType(
                        "Date", base, base.inferred(), POINTS_IN_TIME, in(context.settings.timeZone(), "timestamp"));
        };
    }

    private static CodeBlock in(Optional<String> zone, String method) {
        return zone.map(id -> CodeBlock.of("$T.inZone($S).$L()", JPA, id, method))
                .orElseGet(() -> CodeBlock.of("$T.DEFAULT_ZONE.$L()", JPA, method));
    }

    private static ValueType made(JavaType from, String functions, TypeName type) {
        return lenient(from).with(CodeBlock.of("$L.map($L)", from.codec(), CodeBlock.of(functions, type)));
    }

    private ValueType narrowedTo(TypeName type) {
        return with(CodeBlock.of("$L.as($T.class)", codec, type));
    }

    ValueType with(CodeBlock other) {
        return new ValueType(simpleName, base, usual, alternatives, other);
    }
}
