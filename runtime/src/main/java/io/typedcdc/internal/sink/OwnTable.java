package io.typedcdc.internal.sink;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One of the small tables in which typed-cdc keeps its own records. Conditions are on equal values, by column name. */
final class OwnTable {
    private final Target target;
    private final TableName name;
    private final List<CatalogColumn> columns;
    private final int keyWidth;

    /** @param columns each a name, a space and a SQL Server type; the first {@code keyWidth} are the key */
    OwnTable(Target target, TableName name, int keyWidth, String... columns) {
        this.target = target;
        this.name = name;
        this.keyWidth = keyWidth;
        this.columns = Arrays.stream(columns)
                .map(column -> column.split(" ", -1))
                .map(parts -> CatalogColumn.plain(parts[0], SqlType.parse(parts[1]), false))
                .toList();
    }

    String quoted() {
        return target.dialect().quote(name);
    }

    boolean exists() {
        return target.hasOwnTable(name);
    }

    /** @param model the table beside it whose users need this one too */
    void createIfMissing(String model) {
        if (!exists()) {
            target.create(name, () -> {
                Dialect dialect = target.dialect();
                target.db().execute("create " + name, dialect.createTable(name, columns, columns.subList(0, keyWidth)));
                if (!model.equals(name.name())) {
                    dialect.grantLike(target.db(), name, new TableName(name.schema(), model));
                }
            });
        }
    }

    /** Reads all columns. */
    <T> List<T> select(Map<String, Object> where, Results.RowReader<T> reader) {
        return selectFirst(columns.size(), where, reader);
    }

    /** Reads so many of the columns. */
    <T> List<T> selectFirst(int count, Map<String, Object> where, Results.RowReader<T> reader) {
        return select(target.dialect().names("", columns.subList(0, count)), Stream.of(), where, reader);
    }

    /** Reads all columns, and then for each other table the number of its rows whose key begins with a value. */
    <T> List<T> selectAndCount(
            Map<String, Object> where, List<OwnTable> others, Object key, Results.RowReader<T> reader) {
        return select(
                others.stream()
                        .map(other -> ", (SELECT COUNT(*) FROM " + other.quoted()
                                + where(List.of(other.columns.get(0).name())) + ")")
                        .collect(joining("", target.dialect().names("", columns), "")),
                others.stream().map(other -> key),
                where,
                reader);
    }

    private <T> List<T> select(
            String selected, Stream<Object> itsValues, Map<String, Object> where, Results.RowReader<T> reader) {
        SortedMap<String, Object> sorted = new TreeMap<>(where);
        return target.db()
                .list(
                        "read " + name,
                        "SELECT " + selected + " FROM " + quoted() + where(sorted.keySet()),
                        reader,
                        parameters(Stream.concat(itsValues, sorted.values().stream())));
    }

    /** Returns how many rows it changed. */
    int update(Map<String, Object> values, Map<String, Object> where) {
        SortedMap<String, Object> set = new TreeMap<>(values);
        SortedMap<String, Object> sorted = new TreeMap<>(where);
        return target.db()
                .update(
                        "write " + name,
                        "UPDATE " + quoted() + " SET " + equal(set.keySet(), ", ") + where(sorted.keySet()),
                        parameters(Stream.concat(set.values().stream(), sorted.values().stream())));
    }

    void insert(List<List<Object>> rows) {
        batch(
                "INSERT INTO " + quoted() + " (" + target.dialect().names("", columns) + ") VALUES ("
                        + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")",
                rows);
    }

    /** Deletes the rows whose key begins with any of these, which are all of one length. */
    void delete(List<List<Object>> keys) {
        if (!keys.isEmpty()) {
            batch(
                    "DELETE FROM " + quoted()
                            + where(columns.subList(0, keys.get(0).size()).stream()
                                    .map(CatalogColumn::name)
                                    .toList()),
                    keys);
        }
    }

    private void batch(String sql, List<List<Object>> rows) {
        target.db()
                .batch(
                        "write " + name,
                        sql,
                        rows.stream().map(row -> parameters(row.stream())).toList());
    }

    private String where(Collection<String> names) {
        return names.isEmpty() ? "" : " WHERE " + equal(names, " AND ");
    }

    private String equal(Collection<String> names, String separator) {
        return names.stream().map(it -> target.dialect().quote(it) + " = ?").collect(joining(separator));
    }

    private Object[] parameters(Stream<Object> values) {
        return values.map(
                        value -> value instanceof String text ? target.dialect().text(text) : value)
                .toArray();
    }
}
