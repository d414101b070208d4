package io.typedcdc.mysql;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.model.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The statements that create and alter tables. */
final class Definitions {
    /** The server's default engine may have no transactions, and its default row format only short keys. */
    private static final String OPTIONS = " ENGINE = InnoDB ROW_FORMAT = DYNAMIC";

    private final Dialect dialect;

    Definitions(Dialect dialect) {
        this.dialect = dialect;
    }

    String createTable(TableName table, List<CatalogColumn> columns, List<CatalogColumn> key) {
        List<String> types = MySqlTypes.typesFor(columns, key);
        return create(
                table,
                IntStream.range(0, columns.size())
                        .mapToObj(i -> dialect.quote(columns.get(i).name()) + " " + types.get(i)
                                + (columns.get(i).nullable() && !key.contains(columns.get(i)) ? " NULL" : " NOT NULL")),
                key);
    }

    String createWorkTable(TableName table, TableLayout original, List<CatalogColumn> flags) {
        return create(
                table,
                Stream.concat(
                        original.columns().stream().map(it -> dialect.quote(it.name()) + " " + MySqlTypes.declared(it)),
                        flags.stream().map(it -> dialect.quote(it.name()) + " " + dialect.typeFor(it))),
                original.keyColumns());
    }

    private String create(TableName table, Stream<String> columns, List<CatalogColumn> key) {
        String primaryKey = key.isEmpty()
                ? ""
                : key.stream().map(it -> dialect.quote(it.name())).collect(joining(", ", ", PRIMARY KEY (", ")"));
        return columns.collect(
                joining(", ", "CREATE TABLE " + dialect.quote(table) + " (", primaryKey + ")" + OPTIONS));
    }

    /** MODIFY replaces the whole definition, so what is to stay is repeated. */
    String alterColumn(TableName table, CatalogColumn column, CatalogColumn like, boolean nullable) {
        Collation collation = column.collation();
        String type = like.equals(column) ? MySqlTypes.declared(column) : dialect.typeFor(like);
        if (collation != null && MySqlTypes.isUnicode(collation)) {
            type = type.replaceFirst(MySqlTypes.EXACT + "$", collation.name());
        }
        return "ALTER TABLE " + dialect.quote(table) + " MODIFY " + dialect.quote(column.name()) + " " + type
                + (nullable || column.nullable() ? " NULL" : " NOT NULL")
                + column.traits().attributes();
    }

    /** Gives a text column a collation that tells all letters apart. */
    String makeExact(TableName table, CatalogColumn column) {
        CatalogColumn exact = new CatalogColumn(
                column.name(),
                0,
                column.type(),
                false,
                column.origin(),
                new Collation(MySqlTypes.EXACT, 0),
                false,
                column.traits());
        return alterColumn(table, exact, exact, column.nullable());
    }

    /** Makes a text column a time, with its companions. */
    String timeFromText(
            CatalogTable table, CatalogColumn column, String type, Optional<String> nanos, Optional<String> offset) {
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
                + nanos.flatMap(it -> addToKey(table, column.name(), it))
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
    Optional<String> addToKey(CatalogTable table, String column, String companion) {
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
