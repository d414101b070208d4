package io.typedcdc.mysql;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.dialect.Dialect;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The statements that give a time column its companions. */
final class TimeConversion {
    private TimeConversion() {}

    static String fromText(
            Dialect dialect,
            CatalogTable table,
            CatalogColumn column,
            String type,
            Optional<String> nanos,
            Optional<String> offset) {
        String name = dialect.quote(table.name());
        String text = dialect.quote(column.name());
        Map<String, String> companions = new LinkedHashMap<>();
        nanos.ifPresent(it -> companions.put(
                dialect.quote(it), "100 * NULLIF(SUBSTRING(REGEXP_SUBSTR(" + text + ", '[.][0-9]{7}'), 8), '')"));
        offset.ifPresent(it -> companions.put(
                dialect.quote(it),
                "IF(SUBSTRING(" + text + ", -6, 1) = '-', -1, 1) * TIME_TO_SEC(RIGHT(" + text + ", 5)) DIV 60"));
        String local = "REGEXP_REPLACE(" + text + ", '(?<=[.][0-9]{6})[0-9]|[+-][0-9]{2}:[0-9]{2}$', '')";
        return companions.keySet().stream()
                        .map(it -> " ADD " + it + " smallint NOT NULL DEFAULT 0")
                        .collect(joining(",", "ALTER TABLE " + name, ";\n"))
                + companions.entrySet().stream()
                        .map(it -> it.getKey() + " = COALESCE(" + it.getValue() + ", 0)")
                        .collect(joining(", ", "UPDATE " + name + " SET ", ";\n"))
                + nanos.flatMap(it -> addToKey(dialect, table, column.name(), it))
                        .map(it -> it + ";\n")
                        .orElse("")
                + "UPDATE " + name + " SET " + text + " = "
                + offset.map(it -> "CAST(" + local + " AS " + type + ") - INTERVAL " + dialect.quote(it) + " MINUTE")
                        .orElse(local)
                + ";\n"
                + "ALTER TABLE " + name + " MODIFY " + text + " " + type
                + (column.nullable() ? " NULL;" : " NOT NULL;");
    }

    /** The key is read as it is by then, since another of its columns may have got a companion first. */
    static Optional<String> addToKey(Dialect dialect, CatalogTable table, String column, String companion) {
        return table.uniqueKeys().stream()
                .filter(key -> key.primary() && key.columns().contains(column))
                .findFirst()
                .map(
                        key -> "SET @typed_cdc_sql = (SELECT CONCAT("
                                + dialect.literal("ALTER TABLE " + dialect.quote(table.name())
                                        + " DROP PRIMARY KEY, ADD PRIMARY KEY (")
                                + ", GROUP_CONCAT('`', REPLACE(column_name, '`', '``'), '`' ORDER BY seq_in_index), "
                                + dialect.literal(", " + dialect.quote(companion) + ")")
                                + ") FROM information_schema.statistics WHERE table_schema = "
                                + dialect.literal(table.name().schema())
                                + " AND table_name = "
                                + dialect.literal(table.name().name())
                                + " AND index_name = 'PRIMARY'); PREPARE typed_cdc_key FROM @typed_cdc_sql; EXECUTE typed_cdc_key");
    }
}
