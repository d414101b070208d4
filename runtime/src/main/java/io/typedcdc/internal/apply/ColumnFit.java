package io.typedcdc.internal.apply;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.catalog.ColumnTraits;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.value.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes a value to a target column only if the column will give the same value back. Databases round and cut silently. */
public final class ColumnFit {
    private static final LocalDateTime FIRST_DATETIME = LocalDateTime.of(1753, 1, 1, 0, 0);
    private static final LocalDateTime FIRST_SMALLDATETIME = LocalDateTime.of(1900, 1, 1, 0, 0);
    private static final LocalDateTime LAST_SMALLDATETIME = LocalDateTime.of(2079, 6, 6, 23, 59);
    private static final int NANO_DIGITS = 9;
    private static final int LAST_ASCII = 0x7F;

    /** A value does not fit. The message says why, without the value. */
    static final class Misfit extends Exception {
        private static final long serialVersionUID = 1;

        Misfit(String reason) {
            super(reason);
        }
    }

    private final Dialect dialect;
    private final CatalogColumn column;
    private final SqlType type;
    private final SqlType.Family family;
    private final long minimum;
    private final long maximum;
    private final int longest;
    private final boolean padded;
    private final int nanosPerStep;
    private final boolean pads;
    private final boolean inKey;

    ColumnFit(Dialect dialect, CatalogColumn column) {
        this(dialect, column, false, false);
    }

    private ColumnFit(Dialect dialect, CatalogColumn column, boolean pads, boolean inKey) {
        this.inKey = inKey;
        this.pads = pads;
        this.dialect = dialect;
        this.column = column;
        this.type = column.type();
        this.family = type.family();
        this.minimum = TypeCoverage.minimum(type);
        this.maximum = TypeCoverage.maximum(type);
        this.longest = TypeCoverage.length(type);
        this.padded = TypeCoverage.isPadded(type);
        this.nanosPerStep = (int) Math.pow(10, Math.max(0, NANO_DIGITS - type.scale()));
    }

    /** One for each column of the layout. */
    static ColumnFit[] ofAll(Dialect dialect, RowShape<?, ?> shape, TableLayout layout) {
        ColumnFit[] fits = new ColumnFit[layout.columns().size()];
        for (int i = 0; i < fits.length; i++) {
            CatalogColumn column = layout.columns().get(i);
            SqlType from = shape.columns().get(i).type();
            // A char(n) or binary(n) that was made under ANSI_PADDING OFF leaves out its padding, which is no part of
            // the value.
            boolean pads = TypeCoverage.isPadded(from)
                    && TypeCoverage.isPadded(column.type())
                    && from.size() == column.type().size();
            fits[i] = new ColumnFit(dialect, column, pads, layout.key().contains(i));
        }
        return fits;
    }

    /** Whether values of the one family can be written to the other at all. */
    static boolean converts(SqlType.Family from, SqlType.Family to) {
        return from == to
                || switch (from) {
                    case BIT -> to == SqlType.Family.INTEGER || to == SqlType.Family.DECIMAL;
                    case INTEGER -> to == SqlType.Family.DECIMAL;
                    case DECIMAL -> to == SqlType.Family.INTEGER;
                    case REAL -> to == SqlType.Family.FLOAT;
                    case GUID, DATE, TIME, DATETIME, DATETIMEOFFSET, VARIANT -> to == SqlType.Family.TEXT;
                    default -> false;
                };
    }

    /** The value as the column will hold it. */
    @Nullable
    Object fit(@Nullable Object value) throws Misfit {
        if (value == null) {
            require(column.nullable(), "it is NULL");
            return null;
        }
        Object fitted =
                switch (family) {
                    case INTEGER -> integer(number(value));
                    case DECIMAL ->
                        decimal(number(value) instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) value);
                    case FLOAT -> value instanceof Float real ? (Object) real.doubleValue() : value;
                    case TEXT -> text(value instanceof String text ? text : ValueText.format(value));
                    case BINARY -> sized(value, ((byte[]) value).length);
                    case TIME -> timed(value, ((LocalTime) value).get(ChronoField.NANO_OF_SECOND));
                    case DATETIME -> dateTime((LocalDateTime) value);
                    case DATETIMEOFFSET -> timed(value, ((OffsetDateTime) value).getNano());
                    case BIT, REAL, GUID, DATE, VARIANT -> value;
                };
        try {
            return dialect.stored(column, fitted, inKey);
        } catch (IllegalArgumentException e) {
            throw new Misfit(String.valueOf(e.getMessage()));
        }
    }

    /** Changes a row that was read from a table to the spelling that {@link #fit} gives the same values. */
    public static Consumer<@Nullable Object[]> respelling(Dialect dialect, TableLayout layout) {
        Map<Integer, ColumnFit> fits = new HashMap<>();
        for (int i : layout.all()) {
            CatalogColumn column = layout.columns().get(i);
            if (TypeCoverage.isPadded(column.type()) || column.traits().form() == ColumnTraits.Form.JSONB) {
                fits.put(i, new ColumnFit(dialect, column, true, false));
            }
        }
        return row -> fits.forEach((i, fit) -> row[i] = fit.orAsItIs(row[i]));
    }

    private @Nullable Object orAsItIs(@Nullable Object value) {
        try {
            return fit(value);
        } catch (Misfit e) {
            return value;
        }
    }

    private static Object number(Object value) {
        return value instanceof Boolean bit ? (Object) (bit ? 1L : 0L) : value;
    }

    private Object integer(Object value) throws Misfit {
        if (value instanceof BigDecimal number) {
            try {
                return integer(number.longValueExact());
            } catch (ArithmeticException e) {
                throw new Misfit("it has a fraction or is out of range");
            }
        }
        long number = (Long) value;
        require(number >= minimum && number <= maximum, "it is out of range");
        return value;
    }

    private BigDecimal decimal(BigDecimal number) throws Misfit {
        int scale = TypeCoverage.scale(type);
        BigDecimal exact = number.scale() <= scale ? number : number.setScale(scale, RoundingMode.DOWN);
        require(number.scale() <= scale || exact.compareTo(number) == 0, "it has too many decimal places");
        boolean inRange =
                switch (type.kind()) {
                    case MONEY -> exact.setScale(scale).unscaledValue().bitLength() < Long.SIZE;
                    case SMALLMONEY -> exact.setScale(scale).unscaledValue().bitLength() < Integer.SIZE;
                    default -> exact.signum() == 0 || exact.precision() - exact.scale() <= type.size() - scale;
                };
        require(inRange, "it is out of range");
        return exact;
    }

    private Object text(String text) throws Misfit {
        Collation collation = column.collation();
        if (!type.isCodePageText() || collation == null || isAscii(text)) {
            return sized(text, dialect.length(text));
        }
        try {
            return sized(
                    text,
                    collation
                            .charset()
                            .newEncoder()
                            .encode(CharBuffer.wrap(text))
                            .remaining());
        } catch (CharacterCodingException e) {
            throw new Misfit("it has a character that code page " + collation.codePage() + " lacks");
        }
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > LAST_ASCII) {
                return false;
            }
        }
        return true;
    }

    private Object sized(Object value, int length) throws Misfit {
        if (length > longest) {
            throw new Misfit("its length is " + length);
        }
        if (!padded || length == type.size()) {
            return value;
        }
        require(pads, "it would be padded");
        return value instanceof byte[] bytes
                ? Arrays.copyOf(bytes, type.size())
                : value + " ".repeat(type.size() - length);
    }

    private Object dateTime(LocalDateTime time) throws Misfit {
        switch (type.kind()) {
            case DATETIME -> {
                require(!time.isBefore(FIRST_DATETIME), "it is out of range");
                require(ValueText.isDatetimeTick(time), "it would be rounded");
            }
            case SMALLDATETIME -> {
                require(!time.isBefore(FIRST_SMALLDATETIME) && !time.isAfter(LAST_SMALLDATETIME), "it is out of range");
                require(time.getSecond() == 0 && time.getNano() == 0, "it would be rounded");
            }
            default -> timed(time, time.getNano());
        }
        return time;
    }

    private Object timed(Object value, int nanos) throws Misfit {
        require(nanos % nanosPerStep == 0, "it would be rounded");
        return value;
    }

    private static void require(boolean condition, String reason) throws Misfit {
        if (!condition) {
            throw new Misfit(reason);
        }
    }
}
