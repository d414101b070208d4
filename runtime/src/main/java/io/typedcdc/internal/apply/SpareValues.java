package io.typedcdc.internal.apply;

import static java.util.stream.Collectors.toSet;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.value.RowKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets rows exchange unique values where the database checks each row as it is written: one row of the cycle holds a
 * value that no row has or wants, until its own write. The value is derived from those in use, since a check on the
 * column allows them. Whether it is allowed too, only the database can say.
 */
final class SpareValues {
    /** Where to look, the cheapest first. */
    private enum Place {
        NULL,
        ABOVE,
        BELOW,
        BETWEEN
    }

    private static final int MOST_ROWS = 10_000;
    private static final int MOST_VALUES = 100_000;

    private final Target target;
    private final Dialect dialect;
    private final TableLayout table;
    private final Constraints constraints;
    private final CatalogTable.UniqueKey unique;
    private final List<Integer> indexed;
    private final Set<RowKey> wanted;
    private int atOnce = MOST_ROWS;

    /** Takes the rows that are to be written, with the columns of {@code table}. */
    SpareValues(
            Target target,
            TableLayout table,
            Constraints constraints,
            CatalogTable.UniqueKey unique,
            Stream<@Nullable Object[]> waiting) {
        this.target = target;
        this.dialect = target.dialect();
        this.table = table;
        this.constraints = constraints;
        this.unique = unique;
        List<String> names = table.columns().stream().map(CatalogColumn::name).toList();
        this.indexed = unique.columns().stream().map(names::indexOf).toList();
        this.wanted = waiting.map(row -> RowKey.of(row, indexed)).collect(toSet());
    }

    /** For how many rows there may be room. It is halved by each failure. */
    int atOnce() {
        return atOnce;
    }

    /** Gives each of these rows of the table a spare value, or none of them. */
    boolean give(List<@Nullable Object[]> rows) {
        // The last column first: the index finds its greatest value among the rows that are equal in the others.
        for (int part = indexed.size() - 1; part >= 0; part--) {
            int column = indexed.get(part);
            if (!table.key().contains(column)
                    && table.updatable().contains(column)
                    && !constraints.isReferenced(table.columns().get(column))
                    && Stream.of(Place.values()).anyMatch(place -> target.changes(() -> give(rows, column, place)))) {
                return true;
            }
        }
        atOnce = Math.max(1, rows.size() / 2);
        return false;
    }

    private int give(List<@Nullable Object[]> rows, int column, Place place) {
        if (place == Place.NULL && (!table.columns().get(column).nullable() || constraints.nullsCollide(unique))) {
            return 0;
        }
        List<Integer> others = indexed.stream().filter(i -> i != column).toList();
        Map<RowKey, Iterator<Object>> spares = new HashMap<>();
        List<Write> moved = new ArrayList<>();
        for (@Nullable Object[] row : rows) {
            @Nullable Object[] changed = with(row, column, null);
            if (place != Place.NULL) {
                Iterator<Object> free = spares.computeIfAbsent(
                        RowKey.of(row, others),
                        group -> candidates(row, column, others, place)
                                .filter(value -> !wanted.contains(RowKey.of(with(row, column, value), indexed)))
                                .iterator());
                if (!free.hasNext()) {
                    return 0;
                }
                changed[column] = free.next();
            }
            moved.add(new Write(changed, false, true, null));
        }
        new RowStatements(target, new TableLayout(table.name(), table.columns(), table.key(), List.of(column)))
                .update(moved);
        return moved.size();
    }

    /** Values that none of the rows has which are equal to {@code row} in the other columns. */
    private Stream<Object> candidates(@Nullable Object[] row, int index, List<Integer> others, Place place) {
        CatalogColumn column = table.columns().get(index);
        Clause group = dialect.equalTo(table.columns(), others, row);
        SqlType.Family family = column.type().family();
        // PostgreSQL has no MAX of these, and their values are seldom dense.
        Object start = family == SqlType.Family.GUID || family == SqlType.Family.BINARY
                ? row[index]
                : extreme(place == Place.ABOVE ? "MAX" : "MIN", column, group);
        Stream<Object> values = column.traits().labels().isEmpty()
                ? Stream.iterate(
                                start,
                                Objects::nonNull,
                                value -> AdjacentValues.of(value, place == Place.BELOW ? -1 : 1))
                        .skip(1)
                        .limit(2L * MOST_VALUES)
                : column.traits().labels().stream().sorted().map(label -> label);
        if (place != Place.BETWEEN) {
            return values;
        }
        Set<RowKey> taken = target.read(table.name(), List.of(column), group.sql(), group, MOST_VALUES).stream()
                .map(value -> RowKey.of(value, List.of(0)))
                .collect(toSet());
        return values.filter(value -> !taken.contains(RowKey.of(new Object[] {value}, List.of(0))));
    }

    private @Nullable Object extreme(String function, CatalogColumn column, Clause group) {
        Dialect.Selection selection = dialect.select(List.of(column));
        String name = dialect.quote(column.name());
        String sql = "SELECT " + selection.sql() + " FROM (SELECT " + function + "(t." + name + ") AS " + name
                + " FROM " + dialect.quote(table.name()) + " t WHERE " + group.sql() + ") t";
        try (Results results = target.db().stream("read " + table.name(), sql, group)) {
            return results.single(selection.reader())[0];
        }
    }

    private static @Nullable Object[] with(@Nullable Object[] row, int column, @Nullable Object value) {
        @Nullable Object[] copy = row.clone();
        copy[column] = value;
        return copy;
    }
}
