package io.typedcdc.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.catalog.ColumnTraits;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads tables' definitions. MariaDB opens each table that a condition on the names leaves in, so nothing here is a join. */
final class MySqlCatalog {
    private static final String TABLES = """
            SELECT table_name, engine FROM information_schema.tables
            WHERE table_schema = ? AND table_name IN (%s) AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')
            """;

    private static final String COLUMNS = """
            SELECT table_name, column_name, column_type, character_maximum_length, numeric_precision,
                COALESCE(numeric_scale, datetime_precision), is_nullable, collation_name, generation_expression,
                extra, column_default, column_comment
            FROM information_schema.columns WHERE table_schema = ? AND table_name IN (%s) ORDER BY ordinal_position
            """;

    /** Only MariaDB has checks that are part of a column's definition. */
    private static final String COLUMN_CHECKS = """
            SELECT table_name, constraint_name, check_clause FROM information_schema.check_constraints
            WHERE constraint_schema = ? AND table_name IN (%s) AND level = 'Column'
            """;

    private static final String INDEXES = """
            SELECT table_name, index_name, column_name, sub_part FROM information_schema.statistics
            WHERE table_schema = ? AND table_name IN (%s) AND non_unique = 0 ORDER BY seq_in_index
            """;

    private static final String TRIGGERS = """
            SELECT event_object_table FROM information_schema.triggers
            WHERE event_object_schema = ? AND event_object_table IN (%s)
            """;

    /** A child can be in any database. */
    private static final String REFERENCES = """
            SELECT constraint_name, table_schema, table_name, column_name,
                referenced_table_schema, referenced_table_name, referenced_column_name
            FROM information_schema.key_column_usage
            WHERE table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')
                AND referenced_table_name IS NOT NULL
            ORDER BY ordinal_position
            """;

    /** MariaDB may hide a rule from the user, who must then reckon with a cascade. */
    private static final String WITHOUT_CASCADE = """
            SELECT table_name, constraint_name FROM information_schema.referential_constraints
            WHERE constraint_schema = ? AND table_name IN (%s) AND delete_rule IN ('RESTRICT', 'NO ACTION')
            """;

    private static final Pattern EXTRA = Pattern.compile("(?i)auto_increment|on update [\\w()]+|invisible");

    /** Takes a row about one of the tables that were asked for. */
    @FunctionalInterface
    interface Taker {
        void take(TableName table, ResultSet row) throws SQLException;
    }

    /** What has been read of a table. */
    private static final class Parts {
        final List<CatalogColumn> columns = new ArrayList<>();
        final Map<String, String> unreadable = new LinkedHashMap<>();
        final Map<String, List<String>> indexes = new LinkedHashMap<>();
        /** Those on a prefix or an expression. */
        final Set<String> loose = new HashSet<>();

        /** The conditions of the columns' own checks, by the name that each column had when it got its check. */
        final Map<String, String> checks = new HashMap<>();

        boolean hasTriggers;
    }

    private final Db db;
    private final Map<TableName, Parts> tables = new HashMap<>();

    private MySqlCatalog(Db db) {
        this.db = db;
    }

    static Map<TableName, CatalogTable> describe(Db db, List<TableName> wanted) {
        return new MySqlCatalog(db).describe(wanted);
    }

    /** Runs a query for each database, with its name and those of its tables for each {@code %s}. Its first column is a table's name. */
    static void eachRow(Db db, String query, Collection<TableName> tables, Taker taker) {
        int conditions = query.split("%s", -1).length - 1;
        tables.stream()
                .collect(groupingBy(TableName::schema, Collectors.mapping(TableName::name, toSet())))
                .forEach((schema, names) -> db.list(
                        "describe the tables of " + schema,
                        query.replace("%s", String.join(", ", Collections.nCopies(names.size(), "?"))),
                        row -> {
                            // MariaDB's catalog compares without regard to case, even where its tables do not.
                            if (names.contains(row.getString(1))) {
                                taker.take(new TableName(schema, row.getString(1)), row);
                            }
                            return true;
                        },
                        Collections.nCopies(conditions, schema).stream()
                                .flatMap(it -> Stream.concat(Stream.of(it), names.stream()))
                                .toArray()));
    }

    /** A rollback would leave its rows, and so could a crash. */
    static void requireTransactions(TableName table, @Nullable String engine) {
        if (!"InnoDB".equalsIgnoreCase(engine)) {
            throw new CdcException(
                    Code.TARGET_UNSUITABLE,
                    "Table " + table + " has the engine " + engine
                            + ", and only InnoDB is known to commit its rows together with the checkpoint. Run: ALTER TABLE "
                            + new MySqlDialect().quote(table) + " ENGINE = InnoDB;");
        }
    }

    private Map<TableName, CatalogTable> describe(List<TableName> wanted) {
        Map<TableName, TableName> realNames = find(wanted);
        eachRow(db, TABLES, realNames.values(), (table, row) -> {
            requireTransactions(table, row.getString(2));
            tables.put(table, new Parts());
        });
        if (tables.isEmpty()) {
            return Map.of();
        }
        boolean mariaDb = Session.isMariaDb(db);
        if (mariaDb) {
            eachRow(
                    db,
                    COLUMN_CHECKS,
                    tables.keySet(),
                    (table, row) -> partsOf(table).checks.put(row.getString(2), row.getString(3)));
        }
        eachRow(db, COLUMNS, tables.keySet(), (table, row) -> addColumn(partsOf(table), row, mariaDb));
        eachRow(db, INDEXES, tables.keySet(), (table, row) -> addIndexPart(partsOf(table), row));
        eachRow(db, TRIGGERS, tables.keySet(), (table, row) -> partsOf(table).hasTriggers = true);
        List<CatalogTable.ForeignKey> foreignKeys = foreignKeys();
        Map<TableName, CatalogTable> described = new HashMap<>();
        realNames.forEach((given, real) -> {
            if (tables.containsKey(real)) {
                described.put(given, assemble(real, foreignKeys));
            }
        });
        return described;
    }

    private Map<TableName, TableName> find(List<TableName> wanted) {
        Map<TableName, TableName> found = new HashMap<>();
        wanted.stream().collect(groupingBy(TableName::schema)).forEach((schema, inSchema) -> {
            List<TableName> existing = db.list(
                    "list the tables of " + schema,
                    "SELECT table_schema, table_name FROM information_schema.tables WHERE LOWER(table_schema) = LOWER(?)",
                    row -> new TableName(row.getString(1), row.getString(2)),
                    schema);
            Set<TableName> exact = Set.copyOf(existing);
            for (TableName name : inSchema) {
                if (exact.contains(name)) {
                    found.put(name, name);
                } else {
                    existing.stream()
                            .filter(it -> it.schema().equalsIgnoreCase(schema)
                                    && it.name().equalsIgnoreCase(name.name()))
                            .findFirst()
                            .ifPresent(real -> found.put(name, real));
                }
            }
        });
        return found;
    }

    private Parts partsOf(TableName table) {
        return requireNonNull(tables.get(table));
    }

    private static void addColumn(Parts table, ResultSet row, boolean mariaDb) throws SQLException {
        String name = row.getString(2);
        String declared = MySqlTypes.normal(row.getString(3));
        Optional<SqlType> type = MySqlTypes.like(declared, row.getLong(4), row.getInt(5), row.getInt(6));
        if (type.isEmpty()) {
            table.unreadable.put(name, declared);
            return;
        }
        String collation = type.get().family() == SqlType.Family.TEXT ? row.getString(8) : null;
        String loose = collation == null || collation.endsWith("_bin") ? null : collation;
        Set<String> labels = MySqlTypes.labels(declared);
        ColumnTraits.Form form = !labels.isEmpty()
                ? ColumnTraits.Form.ENUM
                : loose != null ? ColumnTraits.Form.CITEXT : ColumnTraits.Form.PLAIN;
        String expression = row.getString(9);
        table.columns.add(new CatalogColumn(
                name,
                0,
                type.get(),
                row.getString(7).equals("YES"),
                expression == null || expression.isEmpty()
                        ? CatalogColumn.Origin.WRITTEN
                        : CatalogColumn.Origin.COMPUTED,
                collation == null ? null : new Collation(collation, 0),
                false,
                new ColumnTraits(form, declared, labels, null, loose, attributes(row, mariaDb) + check(table, name))));
    }

    private static String attributes(ResultSet row, boolean mariaDb) throws SQLException {
        String extra = row.getString(10);
        String value = row.getString(11);
        StringBuilder sql = new StringBuilder();
        // MariaDB lists a default as SQL, and MySQL as its value.
        if (value != null && !(mariaDb && value.equals("NULL"))) {
            boolean isSql = mariaDb
                    || value.startsWith("CURRENT_TIMESTAMP")
                    || row.getString(3).startsWith("bit");
            sql.append(" DEFAULT ")
                    .append(
                            isSql
                                    ? value
                                    : extra.contains("DEFAULT_GENERATED")
                                            ? "(" + value + ")"
                                            : MySqlDialect.string(value));
        }
        EXTRA.matcher(extra)
                .results()
                .forEach(word -> sql.append(' ').append(word.group().toUpperCase(Locale.ROOT)));
        String comment = row.getString(12);
        return comment.isEmpty() ? sql.toString() : sql + " COMMENT " + MySqlDialect.string(comment);
    }

    /** A renamed column's check keeps its old name, and is then known by its condition. */
    private static String check(Parts table, String column) {
        String quoted = new MySqlDialect().quote(column);
        return Optional.ofNullable(table.checks.get(column))
                .or(() -> table.checks.values().stream()
                        .filter(it -> it.contains(quoted))
                        .findFirst())
                .map(condition -> " CHECK (" + condition + ")")
                .orElse("");
    }

    private static void addIndexPart(Parts table, ResultSet row) throws SQLException {
        String index = row.getString(2);
        String column = row.getString(3);
        List<String> columns = table.indexes.computeIfAbsent(index, it -> new ArrayList<>());
        if (column != null) {
            columns.add(column);
        }
        if (column == null || row.getString(4) != null) {
            table.loose.add(index);
        }
    }

    private List<CatalogTable.ForeignKey> foreignKeys() {
        List<CatalogTable.ForeignPart> parts = db
                .list(
                        "list the foreign keys",
                        REFERENCES,
                        row -> new CatalogTable.ForeignPart(
                                row.getString(1),
                                new TableName(row.getString(2), row.getString(3)),
                                row.getString(4),
                                new TableName(row.getString(5), row.getString(6)),
                                row.getString(7),
                                true))
                .stream()
                .filter(part -> tables.containsKey(part.child()) || tables.containsKey(part.parent()))
                .toList();
        Set<List<Object>> restricting = new HashSet<>();
        eachRow(
                db,
                WITHOUT_CASCADE,
                parts.stream().map(CatalogTable.ForeignPart::child).toList(),
                (child, row) -> restricting.add(List.of(child, row.getString(2))));
        return CatalogTable.foreignKeysOf(parts.stream()
                .map(it -> new CatalogTable.ForeignPart(
                        it.name(),
                        it.child(),
                        it.childColumn(),
                        it.parent(),
                        it.parentColumn(),
                        !restricting.contains(List.of(it.child(), it.name()))))
                .toList());
    }

    private CatalogTable assemble(TableName name, List<CatalogTable.ForeignKey> foreignKeys) {
        Parts table = partsOf(name);
        return new CatalogTable(
                name,
                List.copyOf(table.columns),
                table.unreadable,
                table.indexes.entrySet().stream()
                        .map(index -> {
                            boolean loose = table.loose.contains(index.getKey());
                            return new CatalogTable.UniqueKey(
                                    index.getKey(),
                                    List.copyOf(index.getValue()),
                                    loose,
                                    index.getKey().equals("PRIMARY"),
                                    Set.of(),
                                    null,
                                    loose,
                                    false);
                        })
                        .toList(),
                foreignKeys.stream()
                        .filter(key -> key.child().equals(name) || key.parent().equals(name))
                        .toList(),
                table.hasTriggers);
    }
}
