package io.typedcdc.internal.dialect;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.Digests;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import java.util.Comparator;
import java.util.List;

/** The part of a {@link Dialect} that puts names and texts into statements. */
public interface NameDialect {
    String quote(String name);

    default String quote(TableName table) {
        return quote(table.schema()) + "." + quote(table.name());
    }

    default String names(String prefix, List<CatalogColumn> columns) {
        return columns.stream().map(column -> prefix + quote(column.name())).collect(joining(", "));
    }

    /** Whether a name is short enough. */
    boolean holdsName(String name);

    /** The name and the suffix. Where they are too long, a digest of the name stands for its end. */
    default String shortened(String name, String suffix) {
        String whole = name + suffix;
        for (int end = name.length(); !holdsName(whole); end = name.offsetByCodePoints(end, -1)) {
            whole = name.substring(0, end) + "_" + Digests.shortHex(name).substring(0, 8) + suffix;
        }
        return whole;
    }

    /** Whether every table has a column of this name, so that none can be given one. */
    default boolean isSystemColumn(String name) {
        return false;
    }

    /** Orders the names of tables, so that those which the database takes for one are equal. */
    default Comparator<String> nameOrder() {
        return Comparator.naturalOrder();
    }

    /** A text in a statement that a message shows. */
    default String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** A text as a parameter of {@link Db}. */
    default Object text(String text) {
        return text;
    }
}
