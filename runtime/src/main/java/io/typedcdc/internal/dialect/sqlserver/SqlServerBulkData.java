package io.typedcdc.internal.dialect.sqlserver;

import static java.util.stream.Collectors.joining;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Pipeline;
import io.typedcdc.internal.jdbc.SqlServerValues;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.value.ValueText;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows for bulk copy or for {@code sp_executesql}, in the types that parameters have: text as Unicode, and times and GUIDs as text. Decimals go as
 * text too, as the driver miscounts the digits of very small ones and refuses them.
 */
@SuppressWarnings("serial") // The driver's interface is Serializable, but it serialises nothing.
final class SqlServerBulkData implements ISQLServerBulkData {
    private static final int LONGEST_NVARCHAR = 4000;
    private static final int LONGEST_VARBINARY = 8000;

    /** A sign, a zero, a point and 38 digits. Times and GUIDs are shorter. */
    private static final int LONGEST_AS_TEXT = 41;

    /** How the values at one index of a row travel. */
    private record Wire(int index, String sqlType, String collate, int jdbcType, int precision) {
        Wire(int index, String sqlType, int jdbcType, int precision) {
            this(index, sqlType, "", jdbcType, precision);
        }
    }

    private final TableLayout table;
    private final List<Wire> wires;
    private final @Nullable Object[] current;
    private Iterator<@Nullable Object[]> rows;

    SqlServerBulkData(TableLayout table, List<Integer> columns, List<@Nullable Object[]> rows) {
        this.wires = columns.stream().map(i -> wire(i, table.columns().get(i))).toList();
        this.table = table;
        this.rows = rows.iterator();
        this.current = new Object[columns.size()];
    }

    static String nameOf(int index) {
        return "c" + index;
    }

    /** The columns of a table that takes these rows unconverted. */
    String definition() {
        return wires.stream()
                .map(wire -> nameOf(wire.index()) + " " + wire.sqlType() + wire.collate() + " NULL")
                .collect(joining(", "));
    }

    /** So many rows of parameters, as a table like the one that {@link #definition} gives, called {@code w}. */
    String values(int count) {
        StringJoiner values = new StringJoiner(", ", "(VALUES ", ") w ");
        for (int i = 0; i < count; i++) {
            int row = i;
            values.add(wires.stream()
                    .map(wire -> parameter(wire, row) + (table.key().contains(wire.index()) ? wire.collate() : ""))
                    .collect(joining(", ", "(", ")")));
        }
        return values + wires.stream().map(wire -> nameOf(wire.index())).collect(joining(", ", "(", ")"));
    }

    /** What {@code sp_executesql} needs to run statements on the {@link #values} of the next rows. */
    List<Pipeline.Parameter> arguments(String statements, int count) {
        StringJoiner declarations = new StringJoiner(", ");
        List<Pipeline.Parameter> arguments = new ArrayList<>();
        arguments.add((statement, index) -> statement.setNString(index, statements));
        arguments.add((statement, index) -> statement.setNString(index, declarations.toString()));
        for (int i = 0; i < count; i++) {
            @Nullable Object[] row = rows.next();
            for (Wire wire : wires) {
                declarations.add(parameter(wire, i) + " " + wire.sqlType());
                SqlType.Family family = wire.jdbcType() == Types.VARCHAR
                        ? SqlType.Family.TEXT
                        : table.columns().get(wire.index()).type().family();
                arguments.add((statement, index) -> SqlServerValues.bind(statement, index, family, row[wire.index()]));
            }
        }
        return arguments;
    }

    private static String parameter(Wire wire, int row) {
        return "@r" + row + nameOf(wire.index());
    }

    private static Wire wire(int index, CatalogColumn column) {
        SqlType type = column.type();

        return switch (type.family()) {
            case BIT -> new Wire(index, "bit", Types.BIT, 0);
            case INTEGER -> new Wire(index, "bigint", Types.BIGINT, 0);

            case REAL -> new Wire(index, "real", Types.REAL, 0);
            case FLOAT -> new Wire(index, "float", Types.DOUBLE, 0);
            case TEXT -> sized(index, column, "nvarchar", Types.NVARCHAR, LONGEST_NVARCHAR);
            case BINARY -> sized(index, column, "varbinary", Types.VARBINARY, LONGEST_VARBINARY);
            case DECIMAL, GUID, DATE, TIME, DATETIME, DATETIMEOFFSET, VARIANT ->
                new Wire(index, "varchar(" + LONGEST_AS_TEXT + ")", Types.VARCHAR, LONGEST_AS_TEXT);
        };
    }

    /** With the column's collation, as tempdb's may be another. */
    private static Wire sized(int index, CatalogColumn column, String typeName, int jdbcType, int longest) {
        boolean max = TypeCoverage.length(column.type()) > longest;
        return new Wire(
                index,
                typeName + "(" + (max ? "max" : column.type().size()) + ")",
                SqlServerDialect.collate(column),
                jdbcType,
                max ? Integer.MAX_VALUE : column.type().size());
    }

    @Override
    public Set<Integer> getColumnOrdinals() {
        return IntStream.rangeClosed(1, wires.size()).boxed().collect(Collectors.toCollection(LinkedHashSet::new));
    }

    @Override
    public String getColumnName(int column) {
        return nameOf(wires.get(column - 1).index());
    }

    @Override
    public int getColumnType(int column) {
        return wires.get(column - 1).jdbcType();
    }

    @Override
    public int getPrecision(int column) {
        return wires.get(column - 1).precision();
    }

    @Override
    public int getScale(int column) {
        return 0;
    }

    @Override
    public boolean next() {
        if (!rows.hasNext()) {
            // The driver keeps this object until its next copy.
            rows = Collections.emptyIterator();
            Arrays.fill(current, null);
            return false;
        }
        @Nullable Object[] row = rows.next();
        for (int i = 0; i < current.length; i++) {
            Wire wire = wires.get(i);
            Object value = row[wire.index()];
            current[i] = value != null && wire.jdbcType() == Types.VARCHAR ? ValueText.format(value) : value;
        }
        return true;
    }

    @Override
    public @Nullable Object[] getRowData() {
        return current;
    }
}
