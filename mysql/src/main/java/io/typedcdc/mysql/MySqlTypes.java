package io.typedcdc.mysql;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.catalog.ColumnTraits;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.model.SqlType;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** MySQL's column types: which to create, which of SQL Server's each is like, and where it holds less than that one. */
final class MySqlTypes {
    static final int SECOND_DIGITS = 6;

    /** It tells apart all that any of SQL Server's collations does, and like them ignores trailing spaces. */
    static final String EXACT = "utf8mb4_bin";

    private static final int CHARACTER_BYTES = 4;
    private static final int KEY_BYTES = 3072;
    private static final int TEXT_BYTES = 65_535;
    /** Of a row's columns at their longest, with room for the work table's flags and for columns that are added. */
    private static final int ROW_BYTES = 56_000;
    /** InnoDB keeps values of up to 255 bytes in the row's page, which has room for some 8,000. */
    private static final int LONGEST_IN_PAGE = 255;

    private static final int PAGE_BYTES = 7000;
    /** A number or a time, or the pointer to a value outside the page. */
    private static final int SMALL_BYTES = 22;

    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
    private static final Charset LATIN_1 = Charset.forName("windows-1252");

    /** The integer types that hold less than the SQL Server type that stands for them. */
    private static final Map<String, Range> RANGES = Map.of(
            "tinyint", new Range(Byte.MIN_VALUE, Byte.MAX_VALUE),
            "smallint unsigned", new Range(0, (1 << 16) - 1),
            "mediumint", new Range(-(1 << 23), (1 << 23) - 1),
            "mediumint unsigned", new Range(0, (1 << 24) - 1),
            "int unsigned", new Range(0, (1L << 32) - 1),
            "bigint unsigned", new Range(0, Long.MAX_VALUE));

    private record Range(long least, long most) {}

    private MySqlTypes() {}

    static String typeFor(SqlType source) {
        String digits = "(" + Math.min(TypeCoverage.scale(source), SECOND_DIGITS) + ")";
        return switch (source.family()) {
            case BIT -> "boolean";
            case INTEGER ->
                source.kind() == SqlType.Kind.TINYINT
                        ? "tinyint unsigned"
                        : source.kind().sqlName();
            case DECIMAL ->
                switch (source.kind()) {
                    case MONEY -> "decimal(19,4)";
                    case SMALLMONEY -> "decimal(10,4)";
                    default -> "decimal(" + source.size() + "," + source.scale() + ")";
                };
            case REAL -> "float";
            case FLOAT -> "double";
            case GUID -> "char(36) COLLATE ascii_general_ci";
            case DATE -> "date";
            case TIME -> "time" + digits;
            case DATETIME, DATETIMEOFFSET -> "datetime" + digits;
            case TEXT, BINARY, VARIANT -> bytes(source) <= KEY_BYTES ? varying(source, bytes(source)) : large(source);
        };
    }

    /** As {@link #typeFor} for each, but so that the key fits an index and the row fits InnoDB. */
    static List<String> typesFor(List<CatalogColumn> columns, List<CatalogColumn> key) {
        Map<CatalogColumn, String> narrowed = new HashMap<>();
        Comparator<CatalogColumn> bySize = Comparator.comparingInt(column -> bytes(column.type()));
        List<CatalogColumn> strings =
                key.stream().filter(it -> isString(it.type())).sorted(bySize).toList();
        int left = KEY_BYTES - 36 * (key.size() - strings.size());
        for (int i = 0; i < strings.size(); i++) {
            int bytes = Math.min(bytes(strings.get(i).type()), left / (strings.size() - i));
            narrowed.put(strings.get(i), varying(strings.get(i).type(), bytes));
            left -= bytes;
        }
        int row = KEY_BYTES + SMALL_BYTES * columns.size();
        int page = KEY_BYTES - left + SMALL_BYTES * columns.size();
        for (CatalogColumn column : columns.stream().sorted(bySize).toList()) {
            int bytes = bytes(column.type());
            if (isString(column.type()) && !key.contains(column) && bytes > SMALL_BYTES && bytes <= KEY_BYTES) {
                int inPage = bytes <= LONGEST_IN_PAGE ? bytes - SMALL_BYTES : 0;
                if (row + bytes > ROW_BYTES || (inPage > 0 && page + inPage > PAGE_BYTES)) {
                    narrowed.put(column, large(column.type()));
                } else {
                    row += bytes;
                    page += inPage;
                }
            }
        }
        return columns.stream()
                .map(it -> narrowed.getOrDefault(it, typeFor(it.type())))
                .toList();
    }

    private static boolean isString(SqlType type) {
        return type.family() == SqlType.Family.TEXT
                || type.family() == SqlType.Family.BINARY
                || type.family() == SqlType.Family.VARIANT;
    }

    private static int bytes(SqlType type) {
        return type.size() <= 0
                ? Integer.MAX_VALUE
                : type.family() == SqlType.Family.BINARY ? type.size() : type.size() * CHARACTER_BYTES;
    }

    private static String varying(SqlType type, int bytes) {
        return type.family() == SqlType.Family.BINARY
                ? "varbinary(" + bytes + ")"
                : "varchar(" + bytes / CHARACTER_BYTES + ") COLLATE " + EXACT;
    }

    private static String large(SqlType type) {
        return (bytes(type) > TEXT_BYTES ? "long" : "")
                + (type.family() == SqlType.Family.BINARY ? "blob" : "text COLLATE " + EXACT);
    }

    /** A column's type as the catalog spells it, without a display width or {@code zerofill}, which hold nothing. */
    static String normal(String declared) {
        return declared.equals("tinyint(1)")
                ? "boolean"
                : declared.replaceFirst("^(\\w*int)\\(\\d+\\)", "$1").replaceFirst(" zerofill$", "");
    }

    /**
     * The SQL Server type that holds the same values or more. It is empty for those that change values, such as {@code float(7,2)},
     * {@code set} and MySQL's {@code json}, and for {@code timestamp}, whose values depend on the session's time zone.
     */
    static Optional<SqlType> like(String declared, long length, int precision, int scale) {
        int size = length < Integer.MAX_VALUE ? (int) length : SqlType.MAX;
        SqlType.Kind plain =
                switch (declared) {
                    case "boolean", "bit(1)" -> SqlType.Kind.BIT;
                    case "tinyint unsigned" -> SqlType.Kind.TINYINT;
                    case "tinyint", "smallint" -> SqlType.Kind.SMALLINT;
                    case "smallint unsigned", "mediumint", "mediumint unsigned", "int" -> SqlType.Kind.INT;
                    case "int unsigned", "bigint", "bigint unsigned" -> SqlType.Kind.BIGINT;
                    case "float" -> SqlType.Kind.REAL;
                    case "double" -> SqlType.Kind.FLOAT;
                    case "uuid" -> SqlType.Kind.UNIQUEIDENTIFIER;
                    case "date" -> SqlType.Kind.DATE;
                    default -> null;
                };
        return Optional.ofNullable(
                switch (declared.split("[( ]", 2)[0]) {
                    case "decimal" -> new SqlType(SqlType.Kind.DECIMAL, precision, scale);
                    case "char" -> new SqlType(SqlType.Kind.NCHAR, size, 0);
                    case "varchar", "tinytext", "text", "mediumtext", "longtext", "enum" ->
                        new SqlType(SqlType.Kind.NVARCHAR, size, 0);
                    case "binary" -> new SqlType(SqlType.Kind.BINARY, size, 0);
                    case "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
                        new SqlType(SqlType.Kind.VARBINARY, size, 0);
                    case "time" -> new SqlType(SqlType.Kind.TIME, 0, scale);
                    case "datetime" -> new SqlType(SqlType.Kind.DATETIME2, 0, scale);
                    default -> plain == null ? null : new SqlType(plain, 0, 0);
                });
    }

    static Set<String> labels(String declared) {
        return !declared.startsWith("enum(")
                ? Set.of()
                : LABEL.matcher(declared)
                        .results()
                        .map(label -> label.group(1).replace("''", "'").replace("\\\\", "\\"))
                        .collect(Collectors.toUnmodifiableSet());
    }

    /** The column's type as it is, for a statement that repeats it. */
    static String declared(CatalogColumn column) {
        Collation collation = column.collation();
        return column.traits().type() + (collation == null ? "" : " COLLATE " + collation.name());
    }

    static String charset(Collation collation) {
        return collation.name().split("_", 2)[0];
    }

    static boolean isUnicode(Collation collation) {
        return collation.name().startsWith("utf8mb4_")
                || collation.name().startsWith("utf16")
                || collation.name().startsWith("utf32");
    }

    static boolean stores(CatalogColumn target, CatalogColumn source) {
        SqlType from = source.type();
        Range range = RANGES.get(target.traits().type());
        Collation collation = target.collation();
        if (range != null && from.family() != SqlType.Family.BIT) {
            return from.family() == SqlType.Family.INTEGER
                    ? TypeCoverage.minimum(from) >= range.least() && TypeCoverage.maximum(from) <= range.most()
                    : range.least() < 0
                            && TypeCoverage.stores(target, source)
                            && Math.pow(10, from.size()) <= (double) range.most();
        }
        if (isUnsignedDecimal(target) && from.family() != SqlType.Family.BIT && from.kind() != SqlType.Kind.TINYINT) {
            return false;
        }
        if (collation != null && from.family() == SqlType.Family.TEXT) {
            // Only the user knows whether the source has other texts than an enum's labels.
            if (target.traits().form() == ColumnTraits.Form.ENUM) {
                return true;
            }
            if (!hasCharactersOf(collation, source)
                    || (countsBytes(target) && TypeCoverage.length(target.type()) / 3 < TypeCoverage.length(from))) {
                return false;
            }
        }
        return TypeCoverage.stores(target, source);
    }

    private static boolean hasCharactersOf(Collation collation, CatalogColumn source) {
        Collation theirs = source.collation();
        if (isUnicode(collation) || !source.type().isCodePageText() || theirs == null) {
            return isUnicode(collation);
        }
        return isBasicPlane(collation)
                ? !theirs.charset().equals(StandardCharsets.UTF_8)
                : charset(collation).equals("latin1") && theirs.charset().equals(LATIN_1);
    }

    private static boolean isBasicPlane(Collation collation) {
        return Set.of("utf8", "utf8mb3", "ucs2").contains(charset(collation));
    }

    private static boolean countsBytes(CatalogColumn column) {
        return column.type().size() > 0 && column.traits().type().endsWith("text");
    }

    private static boolean isUnsignedDecimal(CatalogColumn column) {
        return column.type().family() == SqlType.Family.DECIMAL
                && column.traits().type().endsWith("unsigned");
    }

    /** Why the column would not give a value back that its SQL Server type holds, or null. A strict server judges rarer character sets. */
    static @Nullable String objection(CatalogColumn column, Object value) {
        if (value instanceof Long number) {
            Range range = RANGES.get(column.traits().type());
            return range != null && (number < range.least() || number > range.most()) ? "it is out of range" : null;
        } else if (value instanceof BigDecimal number) {
            return number.signum() < 0 && isUnsignedDecimal(column) ? "it is out of range" : null;
        } else if (!(value instanceof String)) {
            return null;
        }
        String text = (String) value;
        // The server would also take another spelling of a label, or its number.
        if (column.traits().form() == ColumnTraits.Form.ENUM) {
            return column.traits().labels().contains(text) ? null : "its enum has no such label";
        }
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > Byte.MAX_VALUE) {
                return objectionBeyondAscii(column, text);
            }
        }
        return null;
    }

    private static @Nullable String objectionBeyondAscii(CatalogColumn column, String text) {
        Collation collation = column.collation();
        if (text.codePoints().anyMatch(it -> Character.getType(it) == Character.SURROGATE)) {
            return "UTF-8 cannot hold half a surrogate pair";
        } else if (collation == null) {
            return null;
        }
        boolean lacks =
                switch (charset(collation)) {
                    case "ascii" -> true;
                    case "latin1" -> !LATIN_1.newEncoder().canEncode(text);
                    default ->
                        isBasicPlane(collation) && text.codePoints().anyMatch(Character::isSupplementaryCodePoint);
                };
        if (lacks) {
            return "it has a character that " + charset(collation) + " lacks";
        }
        return countsBytes(column)
                        && collation.name().startsWith("utf8")
                        && text.getBytes(StandardCharsets.UTF_8).length
                                > column.type().size()
                ? "it has too many bytes"
                : null;
    }
}
