package io.typedcdc.internal.model;

import io.typedcdc.internal.Sql;
import java.util.Collection;

/** The two-part name of a table or function. */
public record TableName(String schema, String name) {
    /** The name as T-SQL. */
    public String quoted() {
        return Sql.identifier(schema) + "." + Sql.identifier(name);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }

    /** The first of them and how many more there are, for a message. */
    public static String several(Collection<TableName> names) {
        return names.iterator().next() + (names.size() == 1 ? "" : " and " + (names.size() - 1) + " more");
    }
}
