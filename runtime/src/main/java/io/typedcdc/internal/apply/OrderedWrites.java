package io.typedcdc.internal.apply;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.value.RowKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of one table that wait for each other one by one, in the order that they need. Set-based statements
 * would take a pass over all of them for each link of a chain. The database finds the links, so it compares the values.
 */
final class OrderedWrites {
    /** Few enough for statements, which keep their order, and for SQL Server's 2,100 parameters. */
    private static final int PAGE = 50;

    private static final int PAGE_OF_LARGE_ROWS = 8;

    /** Under a filtered index any number of rows can seem to hold one value. */
    private static final int MOST_WAITS_PER_ROW = 4;

    private final TargetTable table;
    private final WorkTable work;
    private final Constraints constraints;
    private final Action action;
    private final Target target;
    private final Dialect dialect;
    private final TableLayout layout;

    /** The columns that the graph holds: the key, then those of unique indexes. */
    private final TableLayout narrow;

    private final WaitGraph graph;
    private boolean wrote;
    private @Nullable RefusedWrite refusal;

    OrderedWrites(TargetTable table, WorkTable work, Constraints constraints, Action action) {
        this.table = table;
        this.work = work;
        this.constraints = constraints;
        this.action = action;
        this.target = table.target();
        this.dialect = target.dialect();
        this.layout = table.layout();
        List<CatalogColumn> columns = Stream.concat(
                        layout.keyColumns().stream(),
                        layout.columns().stream()
                                .filter(column -> action == Action.UPSERT && constraints.isUnique(column)))
                .distinct()
                .toList();
        this.narrow = TableLayout.of(
                layout.name(),
                columns,
                IntStream.range(0, layout.key().size()).boxed().toList());
        this.graph = new WaitGraph(narrow.key(), WaitGraph.MEMORY);
    }

    /** Tells whether it wrote rows and none was refused. With {@code spareValues} it also unties cycles. */
    boolean run(boolean spareValues) {
        if (target.attempt(layout.name(), action == Action.DELETE ? this::readDeletes : this::readUpserts)
                .isPresent()) {
            return false;
        }
        graph.start();
        writeReady();
        if (spareValues) {
            constraints.uniques().forEach(unique -> breakCycles(unique, graph.blockingWaits(unique.name())));
            // What is left are cycles that run through several constraints.
            constraints.uniques().forEach(unique -> breakCycles(unique, graph.open(unique.name())));
        }
        return wrote && refusal == null;
    }

    /** A row that was refused although nothing that is known stood in its way. */
    Optional<RefusedWrite> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** Row {@code w} waits for the row whose write is {@code v}. */
    private void readUpserts() {
        String waiting = work.quoted() + " w";
        for (CatalogTable.UniqueKey unique : constraints.uniques()) {
            readWaits(
                    waiting + " JOIN " + dialect.quote(layout.name()) + " t ON " + constraints.collide(unique)
                            + joinWork("t") + " WHERE " + work.is(Action.UPSERT) + " AND ("
                            + work.is("v", Action.DELETE) + " OR ("
                            + work.is("v", Action.UPSERT) + " AND " + constraints.givesUp(unique) + "))",
                    unique.name());
        }
        for (CatalogTable.ForeignKey key : constraints.toItself()) {
            readWaits(
                    waiting + " JOIN " + work.quoted() + " v ON " + constraints.refers(key, "w", "v") + " WHERE "
                            + work.is(Action.UPSERT) + " AND " + work.is("v", Action.UPSERT) + " AND NOT "
                            + constraints.hasParent(key),
                    null);
        }
        readBlocked(waiting + " WHERE NOT (" + work.is(Action.DONE) + ") AND NOT (" + work.is(Action.UPSERT)
                + constraints.andHasParents(key -> !constraints.toItself().contains(key)) + ")");
    }

    private void readDeletes() {
        String toDelete = work.quoted() + " w JOIN " + dialect.quote(layout.name()) + " t ON "
                + dialect.sameKey(layout, "t", "w");
        for (CatalogTable.ForeignKey key : constraints.toItself()) {
            readWaits(
                    toDelete + " JOIN " + dialect.quote(layout.name()) + " c ON " + constraints.isChild(key)
                            + joinWork("c") + " WHERE " + work.is(Action.DELETE) + " AND "
                            + work.is("v", Action.DELETE),
                    null);
        }
        // A delete could cascade to a child that is to stay, or is yet to move.
        for (CatalogTable.ForeignKey key : constraints.children()) {
            String andStays = key.child().equals(layout.name()) ? " AND NOT " + work.hasRowFor("c", Action.DELETE) : "";
            readBlocked(toDelete + " WHERE " + work.is(Action.DELETE) + " AND " + constraints.hasChild(key, andStays));
        }
    }

    private String joinWork(String alias) {
        return " JOIN " + work.quoted() + " v ON " + dialect.sameKey(layout, "v", alias);
    }

    private void readWaits(String from, @Nullable String index) {
        int width = narrow.columns().size();
        long[] waits = {0};
        read(List.of("w", "v"), from, both -> {
            graph.add(Arrays.copyOf(both, width), Arrays.copyOfRange(both, width, 2 * width), index);
            return index == null
                    || ++waits[0] < (long) MOST_WAITS_PER_ROW * graph.nodes().size();
        });
    }

    private void readBlocked(String from) {
        if (!graph.nodes().isEmpty()) {
            read(List.of("w"), from, row -> {
                graph.block(row);
                return true;
            });
        }
    }

    private void read(List<String> aliases, String from, Predicate<@Nullable Object[]> taker) {
        List<CatalogColumn> columns = new ArrayList<>();
        StringJoiner values = new StringJoiner(", ");
        for (String alias : aliases) {
            for (CatalogColumn column : narrow.columns()) {
                String name = "c" + columns.size();
                columns.add(column.copyAs(name, true));
                values.add(alias + "." + dialect.quote(column.name()) + " AS " + dialect.quote(name));
            }
        }
        Dialect.Selection selection = dialect.select(columns);
        try (Results results = target.db()
                .query(
                        "read " + work.name(),
                        "SELECT " + selection.sql() + " FROM (SELECT " + values + " FROM " + from + ") t")) {
            results.eachRow(row -> taker.test(selection.reader().read(row)));
        }
    }

    private void breakCycles(CatalogTable.UniqueKey unique, List<WaitGraph.Wait> waits) {
        if (waits.isEmpty()) {
            return;
        }
        SpareValues spares = new SpareValues(
                target, narrow, constraints, unique, graph.nodes().stream().map(node -> node.row));
        Deque<WaitGraph.Wait> left = new ArrayDeque<>(waits);
        while (!left.isEmpty() && refusal == null) {
            List<WaitGraph.Wait> some = new ArrayList<>();
            while (!left.isEmpty() && some.size() < spares.atOnce()) {
                // Only a row that is yet to be written may get a spare value, or it would keep it.
                Optional.of(left.remove()).filter(wait -> !wait.isOver()).ifPresent(some::add);
            }
            if (some.isEmpty() || spares.give(some.stream().map(this::holderOf).toList())) {
                some.forEach(graph::end);
                writeReady();
            } else if (some.size() == 1) {
                return;
            } else {
                left.addAll(some);
            }
        }
    }

    /** The blocker as the table has it: its own key, with the values that the other row waits for. */
    private @Nullable Object[] holderOf(WaitGraph.Wait wait) {
        @Nullable Object[] row = wait.waiter.row.clone();
        System.arraycopy(wait.blocker.row, 0, row, 0, narrow.key().size());
        return row;
    }

    private void writeReady() {
        int size = layout.hasLargeColumn() ? PAGE_OF_LARGE_ROWS : PAGE;
        while (refusal == null) {
            List<Write> page = wholeRows(graph.take(size));
            if (page.isEmpty()) {
                return;
            }
            List<RefusedWrite> refused = WaitingRows.tryEach(table, work, action, page);
            refusal = refused.isEmpty() ? null : refused.get(0);
            wrote = true;
        }
    }

    /** The work table's rows for these keys, in the same order. With an OR, a database might not seek each of them. */
    private List<Write> wholeRows(List<@Nullable Object[]> keys) {
        if (keys.isEmpty()) {
            return List.of();
        }
        Dialect.Selection selection = dialect.select(layout.columns());

        Clause query = keys.stream()
                .map(key -> Clause.of("SELECT " + selection.sql() + " FROM " + work.quoted() + " t WHERE ")
                        .then(dialect.equalTo(narrow.columns(), narrow.key(), key)))
                .reduce((left, right) -> left.then(" UNION ALL ").then(right))
                .orElseThrow();
        Map<RowKey, Write> found = new HashMap<>();
        try (Results results = target.db().stream("read " + work.name(), query.sql(), query)) {
            results.list(selection.reader())
                    .forEach(row -> found.put(
                            RowKey.of(row, layout.key()), new Write(row, action == Action.DELETE, true, null)));
        }
        return keys.stream()
                .map(key -> found.get(RowKey.of(key, narrow.key())))
                .filter(Objects::nonNull)
                .toList();
    }
}
