package io.typedcdc.internal.model;

import io.typedcdc.SqlVariant;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A SQL Server data type.
 *
 * @param size the length or decimal precision; {@link #MAX} for a max type, 0 where the kind has neither
 * @param scale digits after the point, of a decimal or of seconds
 */
public record SqlType(Kind kind, int size, int scale) {
    public static final int MAX = -1;

    private static final Pattern SYNTAX =
            Pattern.compile("\\s*(\\w+)\\s*(?:\\(\\s*(max|\\d{1,5})\\s*(?:,\\s*(\\d{1,2})\\s*)?\\)\\s*)?");
    private static final int MAX_SECOND_DIGITS = 7;
    private static final int REAL_MANTISSA_BITS = 24;

    /** Types that share one Java class in a raw row. */
    public enum Family {
        BIT(Boolean.class),
        INTEGER(Long.class),
        DECIMAL(BigDecimal.class),
        REAL(Float.class),
        FLOAT(Double.class),
        TEXT(String.class),
        BINARY(byte[].class),
        GUID(UUID.class),
        DATE(LocalDate.class),
        TIME(LocalTime.class),
        DATETIME(LocalDateTime.class),
        DATETIMEOFFSET(OffsetDateTime.class),
        VARIANT(SqlVariant.class);

        private final Class<?> rawClass;

        Family(Class<?> rawClass) {
            this.rawClass = rawClass;
        }

        public Class<?> rawClass() {
            return rawClass;
        }
    }

    /** The type names. */
    public enum Kind {
        BIT(Family.BIT),
        TINYINT(Family.INTEGER),
        SMALLINT(Family.INTEGER),
        INT(Family.INTEGER),
        BIGINT(Family.INTEGER),
        DECIMAL(Family.DECIMAL, 38),
        NUMERIC(Family.DECIMAL, 38),
        SMALLMONEY(Family.DECIMAL),
        MONEY(Family.DECIMAL),
        REAL(Family.REAL),
        FLOAT(Family.FLOAT),
        CHAR(Family.TEXT, 8000),
        VARCHAR(Family.TEXT, 8000),
        TEXT(Family.TEXT),
        NCHAR(Family.TEXT, 4000),
        NVARCHAR(Family.TEXT, 4000),
        NTEXT(Family.TEXT),
        XML(Family.TEXT),
        BINARY(Family.BINARY, 8000),
        VARBINARY(Family.BINARY, 8000),
        IMAGE(Family.BINARY),
        ROWVERSION(Family.BINARY),
        HIERARCHYID(Family.BINARY),
        GEOMETRY(Family.BINARY),
        GEOGRAPHY(Family.BINARY),
        UNIQUEIDENTIFIER(Family.GUID),
        DATE(Family.DATE),
        TIME(Family.TIME),
        SMALLDATETIME(Family.DATETIME),
        DATETIME(Family.DATETIME),
        DATETIME2(Family.DATETIME),
        DATETIMEOFFSET(Family.DATETIMEOFFSET),
        SQL_VARIANT(Family.VARIANT);

        private final Family family;
        private final int maxSize;

        Kind(Family family) {
            this(family, 0);
        }

        Kind(Family family, int maxSize) {
            this.family = family;
            this.maxSize = maxSize;
        }

        public String sqlName() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** The type of this kind with the most room; for a decimal, one that no other decimal holds. */
        public SqlType widest() {
            int size = allowsMax() ? MAX : maxSize;
            return new SqlType(this, size, hasSecondDigits() || family == Family.DECIMAL ? MAX_SECOND_DIGITS : 0);
        }

        static Optional<Kind> named(String name) {
            String canonical =
                    switch (name) {
                        case "timestamp" -> "rowversion";
                        case "integer" -> "int";
                        case "dec" -> "decimal";
                        default -> name;
                    };
            return Arrays.stream(values())
                    .filter(kind -> kind.sqlName().equals(canonical))
                    .findFirst();
        }

        private boolean hasSecondDigits() {
            return this == TIME || this == DATETIME2 || this == DATETIMEOFFSET;
        }

        private boolean allowsMax() {
            return this == VARCHAR || this == NVARCHAR || this == VARBINARY;
        }
    }

    /**
     * Reads a type as T-SQL spells it.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static SqlType parse(String text) {
        Matcher parts = SYNTAX.matcher(text.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw invalid(text, "write a type name and its size, such as nvarchar(50) or decimal(19,4)");
        }
        String first = parts.group(2);
        String second = parts.group(3);
        if (parts.group(1).equals("sysname") && first == null) {
            return new SqlType(Kind.NVARCHAR, 128, 0);
        }
        Kind kind = Kind.named(parts.group(1))
                .orElseThrow(() -> invalid(text, "use a built-in type, and for an alias type its base type"));
        if (second != null && kind != Kind.DECIMAL && kind != Kind.NUMERIC) {
            throw invalid(text, kind.sqlName() + " takes no second number");
        }
        if (kind.hasSecondDigits()) {
            return new SqlType(kind, 0, first == null ? MAX_SECOND_DIGITS : number(text, first, 0, MAX_SECOND_DIGITS));
        }
        if (kind == Kind.FLOAT && first != null) {
            return new SqlType(number(text, first, 1, 53) <= REAL_MANTISSA_BITS ? Kind.REAL : Kind.FLOAT, 0, 0);
        }
        if (kind.maxSize == 0) {
            if (first != null) {
                throw invalid(text, kind.sqlName() + " takes no size");
            }
            return new SqlType(kind, 0, 0);
        }
        if (first == null) {
            // T-SQL's defaults, length 1 and no decimals, are almost never what was meant.
            throw new IllegalArgumentException("'" + text + "' needs its size: write it as the table has it, such as "
                    + kind.sqlName() + (kind.family == Family.DECIMAL ? "(19,4)." : "(50)."));
        }
        int size = first.equals("max") && kind.allowsMax() ? MAX : number(text, first, 1, kind.maxSize);
        return new SqlType(kind, size, second == null ? 0 : number(text, second, 0, size));
    }

    /** The type that a row of {@code sys.columns} describes, or empty if it is one that this library cannot read. */
    public static Optional<SqlType> ofCatalog(String name, int maxLength, int precision, int scale) {
        return Kind.named(name.toLowerCase(Locale.ROOT)).map(kind -> switch (kind) {
            case DECIMAL, NUMERIC -> new SqlType(kind, precision, scale);
            case NCHAR, NVARCHAR -> new SqlType(kind, maxLength < 0 ? MAX : maxLength / 2, 0);
            case CHAR, VARCHAR, BINARY, VARBINARY -> new SqlType(kind, maxLength < 0 ? MAX : maxLength, 0);
            default -> new SqlType(kind, 0, kind.hasSecondDigits() ? scale : 0);
        });
    }

    public Family family() {
        return kind.family;
    }

    /** The type of the column in a change table, and so in a wrapper or a copy: the server alone writes rowversions. */
    public SqlType stored() {
        return kind == Kind.ROWVERSION ? new SqlType(Kind.BINARY, 8, 0) : this;
    }

    /** text, ntext and image, which before-images never hold. */
    public boolean isLegacyLob() {
        return kind == Kind.TEXT || kind == Kind.NTEXT || kind == Kind.IMAGE;
    }

    /** The built-in CLR types, which travel as their bytes. */
    public boolean isClr() {
        return kind == Kind.HIERARCHYID || kind == Kind.GEOMETRY || kind == Kind.GEOGRAPHY;
    }

    /** Whether a value has no small bound, so that the server may leave it out of a before-image. */
    public boolean isLarge() {
        return size == MAX || isLegacyLob() || kind == Kind.XML || kind == Kind.GEOMETRY || kind == Kind.GEOGRAPHY;
    }

    /** Whether text of this type is stored in a code page. */
    public boolean isCodePageText() {
        return kind == Kind.CHAR || kind == Kind.VARCHAR || kind == Kind.TEXT;
    }

    @Override
    public String toString() {
        if (kind.hasSecondDigits()) {
            return kind.sqlName() + "(" + scale + ")";
        }
        if (kind.maxSize == 0) {
            return kind.sqlName();
        }
        return kind.sqlName() + "(" + (size == MAX ? "max" : size) + (family() == Family.DECIMAL ? "," + scale : "")
                + ")";
    }

    private static int number(String text, String digits, int lowest, int highest) {
        int value = digits.equals("max") ? MAX : Integer.parseInt(digits);
        if (value < lowest || value > highest) {
            throw invalid(text, digits + " must be a number from " + lowest + " to " + highest);
        }
        return value;
    }

    private static IllegalArgumentException invalid(String text, String remedy) {
        return new IllegalArgumentException("'" + text + "' is not a SQL Server type: " + remedy + ".");
    }
}
