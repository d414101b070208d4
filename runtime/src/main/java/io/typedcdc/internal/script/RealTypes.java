package io.typedcdc.internal.script;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableSpec;
import java.util.Arrays;
import java.util.List;

/**
 * Has the install script look up the types that a JPA entity leaves open. A wrapper then returns a column in its real type
 * where the member's usual one would round or cut it.
 */
final class RealTypes {
    /** Stands in a wrapper's text for the lines of its mapped columns, each with a line break before it. */
    static final String COLUMNS = InstanceFamily.SUFFIX + "@columns" + InstanceFamily.SUFFIX;

    /** Whether a wrapper's {@code definition} has those lines. CHARINDEX cannot look for a long text. */
    static final String ARE_INSTALLED =
            "SUBSTRING(definition, CHARINDEX(LEFT(@columns, 200), definition), LEN(@columns)) = @columns";

    private static final String LOOK_UP = """
            DECLARE @types TABLE (name nvarchar(128), kind nvarchar(128), size nvarchar(30));
            INSERT INTO @types
            SELECT c.name, c.kind, CASE
                WHEN c.kind IN (N'decimal', N'numeric') THEN CONCAT(N'(', c.precision, N',', c.scale, N')')
                WHEN c.kind IN (N'time', N'datetime2', N'datetimeoffset') THEN CONCAT(N'(', c.scale, N')')
                WHEN c.kind NOT IN (N'char', N'varchar', N'nchar', N'nvarchar', N'binary', N'varbinary') THEN N''
                WHEN c.max_length = -1 THEN N'(max)'
                WHEN c.kind IN (N'nchar', N'nvarchar') THEN CONCAT(N'(', c.max_length / 2, N')')
                ELSE CONCAT(N'(', c.max_length, N')') END
            FROM (SELECT s.name, COALESCE(TYPE_NAME(s.system_type_id), TYPE_NAME(s.user_type_id)) AS kind,
                         s.max_length, s.precision, s.scale
                  FROM sys.columns s WHERE s.object_id = @table) c;""";

    private RealTypes() {}

    /** Whether the wrappers take their mapped columns from {@link #COLUMNS}. */
    static boolean areNeeded(TableSpec spec) {
        return spec.columns().stream().anyMatch(column -> !kindsToTake(column).isEmpty());
    }

    /** Fills {@code @columns}, with a statement for each column so that no expression grows with the table. */
    static void declare(Batch batch, TableSpec spec) {
        batch.comment("Where the entity's usual type may not hold a column's values, the wrappers take the table's.")
                .line(LOOK_UP)
                .line("DECLARE @columns nvarchar(max) = N'';");
        for (ColumnSpec column : spec.columns()) {
            String type = Sql.literal(column.type().stored().toString());
            String kinds = kindsToTake(column).stream()
                    .map(kind -> Sql.literal(kind.sqlName()))
                    .collect(joining(", "));
            if (!kinds.isEmpty()) {
                type = "COALESCE((SELECT kind + size FROM @types\n    WHERE name = " + ScriptText.value(column.name())
                        + " AND kind IN (" + kinds + ")), " + type + ")";
            }
            batch.line("SET @columns = @columns + NCHAR(10) + "
                    + ScriptText.value("    " + Sql.identifier(column.name()) + " ") + " + " + type + " + N' NULL,';");
        }
    }

    private static List<SqlType.Kind> kindsToTake(ColumnSpec column) {
        return Arrays.stream(SqlType.Kind.values())
                .filter(kind -> column.allows(kind.widest()) && !TypeCoverage.holds(column.type(), kind.widest()))
                .toList();
    }
}
