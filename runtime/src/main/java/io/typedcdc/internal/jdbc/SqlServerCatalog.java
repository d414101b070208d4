package io.typedcdc.internal.jdbc;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads tables' definitions from SQL Server's catalog views, which need no right beyond some right on each table. Any
 * number of tables takes two round trips.
 */
public final class SqlServerCatalog {
    private static final String FIND = "SELECT v.n, OBJECT_ID(v.name) FROM (VALUES %s) v (n, name);";
    private static final String DESCRIBE = """
            SELECT t.object_id, s.name, t.name,
                   (SELECT COUNT(*) FROM sys.triggers g WHERE g.parent_id = t.object_id AND g.is_disabled = 0)
            FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id
            WHERE t.object_id IN (%1$s);
            SELECT c.object_id, c.name, c.column_id, TYPE_NAME(c.system_type_id), TYPE_NAME(c.user_type_id),
                   c.max_length, c.precision, c.scale, c.is_nullable, c.is_identity, c.is_computed,
                   c.collation_name, CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int), c.is_masked,
                   c.user_type_id, c.generated_always_type
            FROM sys.columns c WHERE c.object_id IN (%1$s) ORDER BY c.object_id, c.column_id;
            SELECT i.object_id, i.name, i.index_id, i.has_filter, i.is_primary_key FROM sys.indexes i
            WHERE i.object_id IN (%1$s) AND i.is_unique = 1 AND i.is_disabled = 0 ORDER BY i.object_id, i.index_id;
            SELECT k.object_id, k.index_id, k.column_id, k.is_descending_key, k.partition_ordinal FROM sys.index_columns k
            WHERE k.object_id IN (%1$s) AND k.key_ordinal > 0 ORDER BY k.object_id, k.index_id, k.key_ordinal;
            SELECT f.parent_object_id, f.referenced_object_id, f.name,
                   (SELECT s.name FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id
                    WHERE t.object_id = f.parent_object_id),
                   (SELECT t.name FROM sys.tables t WHERE t.object_id = f.parent_object_id),
                   (SELECT c.name FROM sys.columns c
                    WHERE c.object_id = f.parent_object_id AND c.column_id = k.parent_column_id),
                   (SELECT s.name FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id
                    WHERE t.object_id = f.referenced_object_id),
                   (SELECT t.name FROM sys.tables t WHERE t.object_id = f.referenced_object_id),
                   (SELECT c.name FROM sys.columns c
                    WHERE c.object_id = f.referenced_object_id AND c.column_id = k.referenced_column_id),
                   f.delete_referential_action
            FROM sys.foreign_keys f JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
            WHERE f.is_disabled = 0 AND (f.parent_object_id IN (%1$s) OR f.referenced_object_id IN (%1$s))
            ORDER BY f.object_id, k.constraint_column_id;
            """;

    /** It is {@code sysname}. */
    private static final int FIRST_ALIAS_TYPE_ID = 256;

    private record Heading(TableName name, boolean hasTriggers) {}

    /** A row of {@code sys.columns}; {@code readable} is null if its type is not one that this library knows. */
    private record Described(
            String name, int id, String typeName, @Nullable CatalogColumn readable) {}

    private record Index(String name, int id, boolean partial, boolean primary) {}

    private record IndexColumn(int indexId, int columnId, boolean descending, boolean partitions) {}

    private record Reference(int childId, int parentId, CatalogTable.ForeignPart part) {}

    private SqlServerCatalog() {}

    /** By the names as they were given, without the tables that do not exist or that the login may not see. */
    public static Map<TableName, CatalogTable> describe(Db db, List<TableName> tables) {
        return describe(db, find(db, tables));
    }

    /** The ids that the names stand for under the server's collation, without those of objects that the login may not see. */
    public static Map<TableName, Integer> find(Db db, List<TableName> names) {
        Map<TableName, Integer> ids = new LinkedHashMap<>();
        if (!names.isEmpty()) {
            // Literals, because a request can have only 2,100 parameters.
            String rows = IntStream.range(0, names.size())
                    .mapToObj(i -> "(" + i + ", " + Sql.literal(names.get(i).quoted()) + ")")
                    .collect(joining(", "));
            db.list(
                            "look up " + TableName.several(names),
                            FIND.formatted(rows),
                            row -> Map.entry(names.get(row.getInt(1)), row.getInt(2)))
                    .forEach(entry -> ids.put(entry.getKey(), entry.getValue()));
            ids.values().removeIf(id -> id == 0);
        }
        return ids;
    }

    /** The text of each of the functions; empty where the login may not read it. */
    public static Map<TableName, String> definitions(Db db, Map<TableName, Integer> functions) {
        String sql = "SELECT m.object_id, m.definition FROM sys.sql_modules m WHERE m.object_id IN ("
                + idList(functions.values()) + ");";
        try (Results results = db.query("read the wrappers", sql)) {
            Function<Integer, List<String>> texts =
                    byObject(results, row -> Objects.requireNonNullElse(row.getString(2), ""));
            Map<TableName, String> definitions = new HashMap<>();
            functions.forEach((name, id) -> definitions.put(name, String.join("", texts.apply(id))));
            return definitions;
        }
    }

    /** Leaves out the objects that are not tables. */
    public static Map<TableName, CatalogTable> describe(Db db, Map<TableName, Integer> objects) {
        Map<TableName, CatalogTable> tables = new LinkedHashMap<>();
        if (objects.isEmpty()) {
            return tables;
        }
        String ids = idList(objects.values());
        try (Results results = db.query("describe " + TableName.several(objects.keySet()), DESCRIBE.formatted(ids))) {
            Function<Integer, List<Heading>> headings =
                    byObject(results, row -> new Heading(tableName(row, 2), row.getInt(4) > 0));
            Function<Integer, List<Described>> columns = byObject(results, SqlServerCatalog::column);
            Function<Integer, List<Index>> indexes = byObject(
                    results, row -> new Index(row.getString(2), row.getInt(3), row.getBoolean(4), row.getBoolean(5)));
            Function<Integer, List<IndexColumn>> indexColumns = byObject(
                    results,
                    row -> new IndexColumn(row.getInt(2), row.getInt(3), row.getBoolean(4), row.getInt(5) > 0));
            List<Reference> references = results.list(SqlServerCatalog::reference).stream()
                    .flatMap(Optional::stream)
                    .toList();
            objects.forEach((name, id) -> {
                for (Heading heading : headings.apply(id)) {
                    List<Described> all = columns.apply(id);
                    tables.put(
                            name,
                            new CatalogTable(
                                    heading.name(),
                                    all.stream()
                                            .flatMap(column -> Stream.ofNullable(column.readable()))
                                            .toList(),
                                    all.stream()
                                            .filter(column -> column.readable() == null)
                                            .collect(toMap(
                                                    Described::name,
                                                    Described::typeName,
                                                    (a, b) -> a,
                                                    LinkedHashMap::new)),
                                    uniqueKeys(indexes.apply(id), indexColumns.apply(id), all),
                                    CatalogTable.foreignKeysOf(references.stream()
                                            .filter(key -> key.childId() == id || key.parentId() == id)
                                            .map(Reference::part)
                                            .toList()),
                                    heading.hasTriggers()));
                }
            });
        }
        return tables;
    }

    /** What goes between the parentheses of {@code IN}. No object has the id 0. */
    public static String idList(Collection<Integer> ids) {
        return ids.isEmpty()
                ? "0"
                : ids.stream().distinct().map(String::valueOf).collect(joining(", "));
    }

    /** The rows of the next result set, by the object id in their first column. */
    public static <T> Function<Integer, List<T>> byObject(Results results, Results.RowReader<T> reader) {
        Map<Integer, List<T>> rows = new HashMap<>();
        results.list(row ->
                rows.computeIfAbsent(row.getInt(1), id -> new ArrayList<>()).add(reader.read(row)));
        return id -> rows.getOrDefault(id, List.of());
    }

    private static List<CatalogTable.UniqueKey> uniqueKeys(
            List<Index> indexes, List<IndexColumn> parts, List<Described> columns) {
        Map<Integer, String> names = columns.stream().collect(toMap(Described::id, Described::name));
        return indexes.stream()
                .map(index -> {
                    Function<Predicate<IndexColumn>, List<String>> those = test -> parts.stream()
                            .filter(part -> part.indexId() == index.id() && test.test(part))
                            .map(part -> names.getOrDefault(part.columnId(), ""))
                            .toList();
                    return new CatalogTable.UniqueKey(
                            index.name(),
                            those.apply(part -> true),
                            index.partial(),
                            index.primary(),
                            Set.copyOf(those.apply(IndexColumn::descending)),
                            those.apply(IndexColumn::partitions).stream()
                                    .findFirst()
                                    .orElse(null),
                            false,
                            false);
                })
                .toList();
    }

    private static TableName tableName(ResultSet row, int column) throws SQLException {
        return new TableName(row.getString(column), row.getString(column + 1));
    }

    /** Empty if the login may not see one of the two tables. */
    private static Optional<Reference> reference(ResultSet row) throws SQLException {
        int childId = row.getInt(1);
        int parentId = row.getInt(2);
        String name = row.getString(3);
        TableName child = tableName(row, 4);
        String childColumn = row.getString(6);
        TableName parent = tableName(row, 7);
        String parentColumn = row.getString(9);
        if (childColumn == null || parentColumn == null) {
            return Optional.empty();
        }
        boolean cascades = row.getInt(10) != 0;
        return Optional.of(new Reference(
                childId,
                parentId,
                new CatalogTable.ForeignPart(name, child, childColumn, parent, parentColumn, cascades)));
    }

    /**
     * The names that a column's type may be read by, the better one first. An alias type has its base as system type. A built-in
     * type counts by its own name alone: a CLR type has no system type, and that of {@code vector} is {@code varbinary}.
     */
    static List<String> typeNames(@Nullable String systemType, @Nullable String userType, int userTypeId) {
        return Stream.of(userTypeId < FIRST_ALIAS_TYPE_ID ? null : systemType, userType)
                .filter(Objects::nonNull)
                .toList();
    }

    private static Described column(ResultSet row) throws SQLException {
        String name = row.getString(2);
        int id = row.getInt(3);
        String systemType = row.getString(4);
        String userType = row.getString(5);
        int maxLength = row.getInt(6);
        int precision = row.getInt(7);
        int scale = row.getInt(8);
        boolean nullable = row.getBoolean(9);
        CatalogColumn.Origin origin = row.getBoolean(10)
                ? CatalogColumn.Origin.IDENTITY
                : row.getBoolean(11)
                        ? CatalogColumn.Origin.COMPUTED
                        : row.getInt(16) != 0 ? CatalogColumn.Origin.PERIOD : CatalogColumn.Origin.WRITTEN;
        String collationName = row.getString(12);
        Collation collation = collationName == null ? null : new Collation(collationName, row.getInt(13));
        boolean masked = row.getBoolean(14);
        List<String> typeNames = typeNames(systemType, userType, row.getInt(15));
        return new Described(
                name,
                id,
                typeNames.isEmpty() ? "unknown" : typeNames.get(typeNames.size() - 1),
                typeNames.stream()
                        .flatMap(typeName -> SqlType.ofCatalog(typeName, maxLength, precision, scale).stream())
                        .findFirst()
                        .map(type -> new CatalogColumn(name, id, type, nullable, origin, collation, masked))
                        .orElse(null));
    }
}
