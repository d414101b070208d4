package io.typedcdc.internal.sink;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.Digests;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.value.RowKey;
import io.typedcdc.internal.value.ValueText;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows and keys as the text that {@link RejectedTable} holds. It is ASCII, so no value can be refused a second time. */
final class StoredValues {
    static final String NEW = "new.";
    static final String OLD = "old.";

    /** Names the columns that the row had. Without it, the values are not enough to retry the change. */
    private static final String COLUMNS = "columns";

    private StoredValues() {}

    /** The same for keys that the source takes for equal whatever its collation, and for a key as any column holds it. */
    static String key(@Nullable Object[] row, List<Integer> key) {
        StringJoiner parts = new StringJoiner(", ");
        for (int column : key) {
            Object value = RowKey.comparable(row[column]);
            String text = value == null
                    ? "NULL"
                    : ValueText.format(value instanceof Boolean bit ? (Object) (bit ? 1 : 0) : value);
            int end = text.length();
            while (end > 0 && text.charAt(end - 1) == ' ') {
                end--;
            }
            StringBuilder part = new StringBuilder(end == 0 ? "''" : "");
            text.chars().limit(end).forEach(it -> {
                boolean plain = it >= ' ' && it <= '~' && it != ',' && it != '\\' && it != '\'';
                part.append(
                        plain ? Character.toString(it) : "\\u" + HexFormat.of().toHexDigits((char) it));
            });
            parts.add(part);
        }
        return parts.toString();
    }

    static List<Integer> first(int columns) {
        return IntStream.range(0, columns).boxed().toList();
    }

    static Fields put(Fields fields, String prefix, List<CatalogColumn> columns, @Nullable Object @Nullable [] row) {
        for (int i = 0; row != null && i < row.length; i++) {
            fields.put(prefix + columns.get(i).name(), row[i]);
        }
        return fields;
    }

    /** Says that all of these columns are there. */
    static Fields whole(Fields fields, List<CatalogColumn> columns) {
        return fields.put(COLUMNS, digest(columns));
    }

    static boolean areWhole(Fields fields) {
        return fields.has(COLUMNS);
    }

    static boolean areFor(Fields fields, List<CatalogColumn> columns) {
        return fields.get(COLUMNS, "").equals(digest(columns));
    }

    /** Empty if a column has another type by now, which does not take its value. */
    static Optional<@Nullable Object[]> row(Fields fields, String prefix, List<CatalogColumn> columns) {
        @Nullable Object[] row = new Object[columns.size()];
        try {
            for (int i = 0; i < row.length; i++) {
                String name = prefix + columns.get(i).name();
                row[i] = fields.has(name) ? parse(columns.get(i).type().family(), fields.get(name)) : null;
            }
            return Optional.of(row);
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException | IndexOutOfBoundsException e) {
            return Optional.empty();
        }
    }

    /** The row that the change leaves, or that it deletes. */
    static Map<String, String> shown(Fields fields) {
        Map<String, String> after = fields.under(NEW);
        return after.isEmpty() ? fields.under(OLD) : after;
    }

    /** A replica's value may be as its column holds it, which can be a wider kind of number. */
    private static Object parse(SqlType.Family family, String text) {
        return switch (family) {
            case BIT -> text.equals("true") || text.startsWith("1");
            case INTEGER -> new BigDecimal(text).longValueExact();
            default -> ValueText.parse(family, text);
        };
    }

    private static String digest(List<CatalogColumn> columns) {
        return Digests.shortHex(columns.stream().map(CatalogColumn::name).collect(joining("\n")));
    }
}
