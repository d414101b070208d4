package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the tables of a source database. */
public final class Tables {
    private static final String CAPTURED = """
            SELECT s.name, t.name FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id
            WHERE t.is_tracked_by_cdc = 1
            """;
    private static final String PART = "(\\[(?:[^]]|]])+]|[^.\\[]+)";
    private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

    private Tables() {}

    static List<TableName> captured(Db db) {
        return db.list("list the captured tables", CAPTURED, row -> new TableName(row.getString(1), row.getString(2)));
    }

    /** Reads {@code table}, {@code schema.table} or either with square brackets. */
    public static TableName parse(String text) {
        Matcher name = NAME.matcher(text);
        if (!name.matches()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "'" + text
                            + "' is not a table's name. Write schema.table, or [schema].[table] if a part has a dot.");
        }
        return new TableName(name.group(1) == null ? "dbo" : unquoted(name.group(1)), unquoted(name.group(2)));
    }

    static CatalogTable require(SourceSchema schema, TableName name) {
        return schema.table(name)
                .orElseThrow(() -> new CdcException(
                        Code.NOT_INSTALLED,
                        "The source has no table " + name
                                + " that this login may see. Check the database and the name, or run: GRANT SELECT ON "
                                + name.quoted() + " TO <user>;"));
    }

    private static String unquoted(String part) {
        return part.startsWith("[") ? part.substring(1, part.length() - 1).replace("]]", "]") : part;
    }
}
