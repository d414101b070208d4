package io.typedcdc.internal.source;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.KeyAfter;
import io.typedcdc.internal.jdbc.SelectList;
import io.typedcdc.internal.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One query of a scan, written so that a seek is the only sensible plan. Its steps are called in the order given here. */
final class ScanQuery {
    private final TableName table;
    private final ScanOrder order;
    private final List<Parameter> parameters = new ArrayList<>();
    private final List<String> conditions = new ArrayList<>();

    /** Those of {@link #filter}, which come last in the text. */
    private final List<Parameter> filterParameters = new ArrayList<>();

    private String filter = "";
    private String top = "";
    private String offset = "";
    private boolean backwards;

    ScanQuery(TableName table, ScanOrder order, @Nullable Partitions partitions) {
        this.table = table;
        this.order = order;
        if (partitions != null) {
            conditions.addAll(partitions.conditions(parameters));
        }
    }

    /** @param part the range after the key, as in {@link KeyAfter}; -1 for all keys */
    ScanQuery after(int part, List<Object> key) {
        if (part >= 0) {
            conditions.add(KeyAfter.range(part, order.descends(part), this::name, i -> value(parameters, i, key)));
        }
        return this;
    }

    ScanQuery at(List<Object> key) {
        for (int part = 0; part < key.size(); part++) {
            conditions.add(name(part) + " = " + value(parameters, part, key));
        }
        return this;
    }

    /**
     * Ends at a key, unless that is empty. A seek can end at a value of the first column only. The others filter the rows that
     * the query has counted off: as a condition on the table, they would have the server search on through all that follow.
     */
    ScanQuery upTo(List<Object> key) {
        if (!key.isEmpty()) {
            conditions.add(name(0) + " <= " + value(parameters, 0, key));
            filter = key.size() > 1 ? notAfter(0, key) : "";
        }
        return this;
    }

    ScanQuery first(int rows) {
        top = "TOP (?) ";
        parameters.add(0, Parameter.of(rows));
        return this;
    }

    /** Only the row that follows so many. */
    ScanQuery skipping(int rows) {
        offset = " OFFSET ? ROWS FETCH NEXT 1 ROWS ONLY";
        parameters.add(Parameter.of(rows));
        return this;
    }

    ScanQuery last() {
        backwards = true;
        return first(1);
    }

    String selecting(List<CatalogColumn> columns) {
        String values = new SelectList("t", columns).sql();
        String orderBy = IntStream.range(0, order.key().size())
                .mapToObj(i -> name(i) + (order.descends(i) != backwards ? " DESC" : ""))
                .collect(joining(", ", " ORDER BY ", ""));
        String from = " FROM " + table.quoted() + " t"
                + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions)) + orderBy + offset;
        String plain = columns.stream()
                .map(column -> "t." + Sql.identifier(column.name()))
                .distinct()
                .collect(joining(", "));
        // FAST 1 rules out a scan and a sort, which can look cheaper than the lookups that a non-clustered key needs.
        return (filter.isEmpty()
                        ? "SELECT " + top + values + from
                        : "SELECT " + values + " FROM (SELECT " + top + plain + from + ") t WHERE " + filter + orderBy)
                + " OPTION (FAST 1);";
    }

    Db.Binder binder() {
        return Parameter.binder(
                Stream.concat(parameters.stream(), filterParameters.stream()).toList());
    }

    private String notAfter(int part, List<Object> key) {
        String before = name(part) + (order.descends(part) ? " >" : " <");
        return part == key.size() - 1
                ? before + "= " + value(filterParameters, part, key)
                : "(" + before + " " + value(filterParameters, part, key) + " OR (" + name(part) + " = "
                        + value(filterParameters, part, key) + " AND " + notAfter(part + 1, key) + "))";
    }

    private String value(List<Parameter> addedTo, int part, List<Object> key) {
        return Parameter.add(addedTo, order.key().get(part), key.get(part));
    }

    private String name(int part) {
        return "t." + Sql.identifier(order.key().get(part).name());
    }
}
