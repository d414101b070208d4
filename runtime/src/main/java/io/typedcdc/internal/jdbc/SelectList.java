package io.typedcdc.internal.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.typedcdc.SqlVariant;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.model.SqlType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Selects columns from SQL Server and reads them as a raw row. Loads, change tables and wrappers all go through it. */
public final class SelectList {
    private static final String TIME_TYPES =
            "N'date', N'time', N'smalldatetime', N'datetime', N'datetime2', N'datetimeoffset'";
    private static final int NANOS_PER_MILLI = 1_000_000;

    private final SqlType.Family[] families;
    private final String sql;
    private final int width;

    public SelectList(String alias, List<CatalogColumn> columns) {
        this(columns, i -> alias + "." + Sql.identifier(columns.get(i).name()));
    }

    public SelectList(List<CatalogColumn> columns, IntFunction<String> valueOf) {
        families = columns.stream().map(column -> column.type().family()).toArray(SqlType.Family[]::new);
        List<String> expressions = IntStream.range(0, columns.size())
                .boxed()
                .flatMap(i -> expressions(valueOf.apply(i), columns.get(i)))
                .toList();
        sql = String.join(", ", expressions);
        width = expressions.size();
    }

    public String sql() {
        return sql;
    }

    /** How many result columns it takes. */
    public int width() {
        return width;
    }

    /** Reads the values that start at result column {@code first}, left to right as the driver streams them. */
    public @Nullable Object[] read(ResultSet row, int first) throws SQLException {
        return read(row, first, null);
    }

    /** Leaves out the values whose indexes are not in {@code only}, unless that is null. */
    public @Nullable Object[] read(ResultSet row, int first, @Nullable List<Integer> only) throws SQLException {
        @Nullable Object[] values = new Object[families.length];
        int column = first;
        for (int i = 0; i < values.length; i++, column++) {
            if (only != null && !only.contains(i)) {
                column += families[i] == SqlType.Family.VARIANT ? 1 : 0;
            } else if (families[i] == SqlType.Family.VARIANT) {
                values[i] = variant(row, column++);
            } else if (families[i] == SqlType.Family.DATETIMEOFFSET) {
                String text = row.getString(column);
                values[i] = text == null ? null : offsetTime(text);
            } else if (families[i] == SqlType.Family.GUID) {
                byte[] bytes = row.getBytes(column);
                values[i] = bytes == null ? null : guid(bytes);
            } else {
                values[i] = JdbcValues.read(row, column, families[i]);
            }
        }
        return values;
    }

    /** The driver passes offset times, and every time in a variant, through the Julian calendar; so they come as text. */
    private static Stream<String> expressions(String name, CatalogColumn column) {
        return switch (column.type().family()) {
            case DATETIMEOFFSET -> Stream.of("CAST(" + name + " AS varchar(34))");
            case VARIANT -> Stream.of(variantDescription(name), name);
            default -> Stream.of(name);
        };
    }

    private static String variantDescription(String name) {
        UnaryOperator<String> property = it -> "CAST(SQL_VARIANT_PROPERTY(" + name + ", '" + it + "') AS nvarchar(30))";
        String time = "CASE WHEN " + property.apply("BaseType") + " IN (" + TIME_TYPES + ") THEN CAST(CAST(" + name
                + " AS datetimeoffset(7)) AS varchar(34)) END";
        return Stream.of("BaseType", "MaxLength", "Precision", "Scale")
                .map(property)
                .collect(joining(", ',', ", "CONCAT(", ", ',', " + time + ")"));
    }

    private static @Nullable SqlVariant variant(ResultSet row, int column) throws SQLException {
        String[] parts = row.getString(column).split(",", -1);
        if (parts[0].isEmpty()) {
            return null;
        }
        SqlType type = SqlType.ofCatalog(
                        parts[0], Integer.parseInt(parts[1]), Integer.parseInt(parts[2]), Integer.parseInt(parts[3]))
                .orElseThrow(() -> new SQLException("a sql_variant has the unknown base type " + parts[0]));
        Object value = parts[4].isEmpty()
                ? requireNonNull(JdbcValues.read(row, column + 1, type.family()))
                : narrow(offsetTime(parts[4]), type);
        return new SqlVariant(type.toString(), value);
    }

    private static Object narrow(OffsetDateTime time, SqlType type) {
        return switch (type.kind()) {
            case DATE -> time.toLocalDate();
            case TIME -> time.toLocalTime();
            case DATETIMEOFFSET -> time;
            // Widened, .007 is .0066667.
            case DATETIME ->
                time.toLocalDateTime()
                        .withNano((time.getNano() + NANOS_PER_MILLI / 2) / NANOS_PER_MILLI * NANOS_PER_MILLI);
            default -> time.toLocalDateTime();
        };
    }

    /** The server's byte order, in which the first three groups are little-endian. Going through text is slow. */
    private static UUID guid(byte[] bytes) {
        ByteBuffer groups = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        long high = (long) groups.getInt() << Integer.SIZE | (long) groups.getChar() << Short.SIZE | groups.getChar();
        return new UUID(high, groups.order(ByteOrder.BIG_ENDIAN).getLong());
    }

    /** Reads {@code 2024-03-10 02:30:00.1234567 -07:00}. */
    private static OffsetDateTime offsetTime(String text) {
        return OffsetDateTime.parse(
                text.substring(0, 10) + 'T' + text.substring(11).replace(" ", ""));
    }
}
