package io.typedcdc.internal.source;

import io.typedcdc.SqlVariant;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.SelectList;
import io.typedcdc.internal.jdbc.SqlServerValues;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.value.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes a scan through a table one partition at a time. SQL Server sorts all partitions for a {@code TOP} unless
 * {@code $PARTITION} names one (KB 2965553).
 *
 * <p>A split or a merge renumbers the partitions, so a scan keeps its place as a {@link Slice} of the column's values. A slice that
 * is no longer one partition is finished by those values, which is slower and loses nothing.
 */
final class Partitions {
    private static final String FUNCTION = """
            SELECT f.function_id, f.name, f.boundary_value_on_right FROM sys.indexes i
            JOIN sys.partition_schemes s ON s.data_space_id = i.data_space_id
            JOIN sys.partition_functions f ON f.function_id = s.function_id
            WHERE i.object_id = OBJECT_ID(?) AND i.name = ?""";
    private static final SelectList BOUNDARY =
            new SelectList("v", List.of(CatalogColumn.plain("value", SqlType.parse("sql_variant"), true)));

    /**
     * The values between two bounds, each as {@link ValueText} or null for none.
     *
     * @param right whether it includes {@code from} rather than {@code to}
     */
    record Slice(
            boolean right, @Nullable String from, @Nullable String to) {
        static Slice parse(List<String> texts) {
            return new Slice(texts.get(0).equals("right"), bound(texts.get(1)), bound(texts.get(2)));
        }

        List<String> format() {
            return List.of(right ? "right" : "left", from == null ? "" : "=" + from, to == null ? "" : "=" + to);
        }

        private static @Nullable String bound(String text) {
            return text.isEmpty() ? null : text.substring(1);
        }
    }

    private final Db db;
    private final String what;
    private final CatalogColumn column;

    /** Empty if the index has been rebuilt without partitions since it was described. */
    private String function = "";

    private int functionId;
    private boolean right;

    /** The one at index i ends partition i + 1. The first may be NULL. */
    private List<@Nullable String> boundaries = new ArrayList<>();

    /** Shows a split that was merged again. */
    private List<String> modified = List.of();

    private Slice slice;

    /** @param place as {@link #place()} gave it; empty to begin with the first partition */
    Partitions(Db db, TableName table, String index, CatalogColumn column, List<String> place) {
        this.db = db;
        this.what = "read the partitions of " + table;
        this.column = column;
        try (Results results = db.query(
                what, FUNCTION, new SqlServerValues.Unicode(table.quoted()), new SqlServerValues.Unicode(index))) {
            results.eachRow(row -> {
                functionId = row.getInt(1);
                function = "$PARTITION." + Sql.identifier(row.getString(2));
                right = row.getBoolean(3);
                return false;
            });
        }
        haveMoved();
        slice = place.isEmpty() ? new Slice(right, null, endAfter(null)) : Slice.parse(place);
    }

    List<String> place() {
        return slice.format();
    }

    void returnTo(List<String> place) {
        slice = Slice.parse(place);
    }

    boolean hasNext() {
        return slice.to() != null;
    }

    void advance() {
        slice = new Slice(slice.right(), slice.to(), endAfter(slice.to()));
    }

    /** Reads the boundaries again. If they have moved, a query since the last call may have named the wrong partition. */
    boolean haveMoved() {
        List<@Nullable String> before = boundaries;
        boundaries = new ArrayList<>();
        String sql = "SELECT " + BOUNDARY.sql()
                + " FROM sys.partition_range_values v WHERE v.function_id = ? ORDER BY v.boundary_id;"
                + " SELECT f.modify_date FROM sys.partition_functions f WHERE f.function_id = ?;";
        List<String> modifiedBefore = modified;
        try (Results results = db.queryOften(what, sql, functionId, functionId)) {
            results.eachRow(row -> boundaries.add(
                    BOUNDARY.read(row, 1)[0] instanceof SqlVariant variant
                            ? ValueText.format(
                                    column.type().family() == SqlType.Family.VARIANT ? variant : variant.value())
                            : null));
            modified = results.list(row -> row.getString(1));
        }
        return !boundaries.equals(before) || !modified.equals(modifiedBefore);
    }

    /** The conditions that limit a query on the table {@code t} to the slice. It adds their parameters. */
    List<String> conditions(List<Parameter> parameters) {
        String name = "t." + Sql.identifier(column.name());
        String from = slice.from();
        String to = slice.to();
        if (!function.isEmpty()
                && right == slice.right()
                && (from == null || boundaries.contains(from))
                && Objects.equals(to, endAfter(from))) {
            parameters.add(Parameter.of(boundaries.indexOf(from) + 2));
            return List.of(function + "(" + name + ") = ?");
        }
        List<String> conditions = new ArrayList<>();
        if (from != null) {
            conditions.add(name + (slice.right() ? " >= " : " > ") + Parameter.add(parameters, column, value(from)));
        }
        if (to != null) {
            conditions.add(name + (slice.right() ? " < " : " <= ") + Parameter.add(parameters, column, value(to)));
        }
        return conditions;
    }

    /** The next boundary, if there is one. */
    private @Nullable String endAfter(@Nullable String from) {
        int next = boundaries.indexOf(from) + 1;
        if (next == 0 && from != null && !boundaries.isEmpty()) {
            // It has been merged away, and only the server can say between which two it lies.
            List<Parameter> parameters = new ArrayList<>();
            String sql = "SELECT " + function + "(" + Parameter.add(parameters, column, value(from)) + ")";
            try (Results results = db.stream(what, sql, Parameter.binder(parameters))) {
                next = results.single(row -> row.getInt(1)) - 1;
            }
        }
        return next < boundaries.size() ? boundaries.get(next) : null;
    }

    private Object value(String text) {
        return ValueText.parse(column.type().family(), text);
    }
}
