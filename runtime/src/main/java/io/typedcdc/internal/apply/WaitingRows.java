package io.typedcdc.internal.apply;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.model.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The steps by which one work table's writes reach its target table. {@link OrderSearch} puts them in order. */
final class WaitingRows {
    private static final int ENOUGH_REFUSALS = 20;

    private final TargetTable table;
    private final WorkTable work;
    private final Target target;
    private final Dialect dialect;
    private final TableLayout layout;
    private final Constraints constraints;
    private Optional<RefusedWrite> refusedInOrder = Optional.empty();

    WaitingRows(TargetTable table, WorkTable work, Set<TableName> replicated) {
        this.table = table;
        this.work = work;
        this.target = table.target();
        this.dialect = target.dialect();
        this.layout = table.layout();
        this.constraints = new Constraints(table, replicated);
    }

    boolean hasTriggers() {
        return table.catalog().hasTriggers();
    }

    long count(Action action) {
        return work.count(action);
    }

    void upsertAll() {
        update(Action.UPSERT);
        insert(Action.UPSERT);
    }

    /** Undoes what an update of a parent may have cascaded to the rows after they were written. */
    void updateAgain() {
        target.write(layout.name(), dialect.updateFrom(layout, work.name(), "NOT (" + work.is(Action.DELETE) + ")"));
    }

    /** Upserts the rows that nothing is in the way of, and tells whether there were any. */
    boolean upsertReady() {
        return upsertWhere(constraints.andHasParents(key -> true) + constraints.andTakesFreeValues());
    }

    /** Writes rows that wait for each other, each once and as it is to be, and tells whether there were any. */
    boolean upsertTogether() {
        // In one statement rows can swap values and refer to each other, except where the database checks row by row.
        return upsertWhere(constraints.andHasParents(key -> !key.parent().equals(layout.name())))
                || upsertInOrder(false);
    }

    /** Takes rows through states that the source never had, and tells whether that helped. */
    boolean takeDetour() {
        // A spare value may free the one that a new row needs before it can be inserted at all.
        return target.changes(this::insertDetached)
                || (!hasTriggers() && (upsertInOrder(true) || target.changes(this::insertDetached)));
    }

    /** Where nothing tells which row holds the value that another needs, all of them hold NULL in between. */
    boolean upsertThroughNull() {
        return !hasTriggers()
                && constraints.nullableInUnknownIndexes().stream()
                        .anyMatch(column -> target.changes(() -> {
                            target.write(
                                    layout.name(),
                                    dialect.update(
                                            layout.name(),
                                            "t",
                                            dialect.quote(column.name()) + " = NULL",
                                            isWaiting(Action.UPSERT)));
                            return upsertChosen("");
                        }));
    }

    /** The constraints whose checks can be put off, as SQL. */
    Stream<String> deferrable() {
        return table.catalog().deferrable().stream()
                .map(constraint -> dialect.quote(new TableName(constraint.schema(), constraint.name())));
    }

    /** Deletes the rows that nothing refers to, or only rows that go first, and tells whether there were any. */
    boolean deleteInOrder() {
        boolean deleted = target.changes(this::deleteUnreferenced);
        if (deleted && !constraints.toItself().isEmpty()) {
            new OrderedWrites(table, work, constraints, Action.DELETE).run(false);
        }
        return deleted;
    }

    private boolean upsertInOrder(boolean spareValues) {
        OrderedWrites writes = new OrderedWrites(table, work, constraints, Action.UPSERT);
        boolean helped = writes.run(spareValues);
        refusedInOrder = writes.refusal();
        return helped;
    }

    private boolean upsertWhere(String andCondition) {
        return target.changes(() -> upsertChosen(andCondition));
    }

    private int upsertChosen(String andCondition) {
        int chosen = work.choose(andCondition);
        if (chosen > 0) {
            update(Action.CHOSEN);
            insert(Action.CHOSEN);
            work.markChosenDone();
        }
        return chosen;
    }

    /** Inserts new rows without their parents. They go on waiting, now as updates. */
    private int insertDetached() {
        Map<String, String> detached = constraints.detached("w");
        if (detached.isEmpty()) {
            return 0;
        }
        return insert(
                column -> detached.getOrDefault(column.name(), "w." + dialect.quote(column.name())),
                work.is(Action.UPSERT)
                        + constraints.andTakesFreeValues()
                        + constraints.andHasParents(
                                key -> Collections.disjoint(key.childColumns(), detached.keySet())));
    }

    int deleteUnreferenced() {
        return delete(isWaiting(Action.DELETE)
                + constraints.children().stream()
                        .map(key -> " AND NOT " + constraints.hasChild(key, ""))
                        .collect(joining()));
    }

    /** Only where all children are known, since the database may not look for any. */
    boolean deleteOwnParents() {
        return !constraints.toItself().isEmpty()
                && constraints.children().size() == table.references().count()
                && target.changes(() -> dialect.deletingOwnParents(target.db(), this::deleteUnreferenced));
    }

    void deleteAll() {
        delete(isWaiting(Action.DELETE));
    }

    /** Lets rows that refer to each other be deleted. */
    void detachDeleted() {
        String assignments = constraints.detached("t").entrySet().stream()
                .map(value -> dialect.quote(value.getKey()) + " = " + value.getValue())
                .collect(joining(", "));
        if (!assignments.isEmpty()) {
            target.write(layout.name(), dialect.update(layout.name(), "t", assignments, isWaiting(Action.DELETE)));
        }
    }

    /** The source sends the deletes of a replica's rows, so a cascade into one could only remove too much. */
    Optional<RefusedWrite> deleteThatWouldCascade(Map<TableName, WorkTable> workTables) {
        for (CatalogTable.ForeignKey key : constraints.children()) {
            if (key.cascades()) {
                WorkTable childWork = workTables.get(key.child());
                String andStays = childWork == null ? "" : " AND NOT " + childWork.hasRowFor("c", Action.DELETE);
                List<Write> needed =
                        table.keysWhere(isWaiting(Action.DELETE) + " AND " + constraints.hasChild(key, andStays), 1);
                if (!needed.isEmpty()) {
                    SQLException failure = new SQLException(
                            "rows of " + key.child() + " still refer to it, constraint " + key.name(), "23503");
                    return Optional.of(new RefusedWrite(
                            table, needed.get(0), new DatabaseException("write to " + layout.name(), failure)));
                }
            }
        }
        return Optional.empty();
    }

    /** The last resort, which needs no knowledge of the constraints. Returns a row that was refused. */
    Optional<RefusedWrite> rowByRow(Action action) {
        return rowByRow(action, false);
    }

    Optional<RefusedWrite> rowByRow(Action action, boolean backwards) {
        // The first may only be waiting for the one that is at fault.
        return refusals(action, backwards, ENOUGH_REFUSALS).stream()
                .findFirst()
                .map(first -> action == Action.UPSERT ? refusedInOrder.orElse(first) : first);
    }

    /** The other upserts of its table that fail as one has, and for which no order would help either. */
    List<RefusedWrite> refusedLike(RefusedWrite known, int enough) {
        boolean mayWait = known.failure().isConstraintViolation()
                && (!constraints.uniques().isEmpty() || !constraints.toItself().isEmpty());
        return !known.table().equals(table) || known.write().delete() || mayWait
                ? List.of()
                : refusals(Action.UPSERT, false, enough).stream()
                        .filter(it -> Objects.equals(
                                it.failure().getMessage(), known.failure().getMessage()))
                        .toList();
    }

    private List<RefusedWrite> refusals(Action action, boolean backwards, int enough) {
        List<RefusedWrite> refused = new ArrayList<>();
        List<Write> page = work.page(action, null, backwards);
        while (!page.isEmpty() && refused.size() < enough) {
            refused.addAll(tryEach(table, work, action, page));
            page = work.page(action, page.get(page.size() - 1), backwards);
        }
        return refused;
    }

    /** Carries out the writes that the table takes, and returns the others. */
    static List<RefusedWrite> tryEach(TargetTable table, WorkTable work, Action action, List<Write> writes) {
        if (action == Action.DELETE) {
            return table.tryDelete(writes);
        }
        List<RefusedWrite> refused = table.tryUpsert(writes);
        Set<Write> waiting = refused.stream().map(RefusedWrite::write).collect(Collectors.toSet());
        work.markDone(writes.stream().filter(write -> !waiting.contains(write)).toList());
        return refused;
    }

    private void update(Action action) {
        if (table.hasFrozenColumn()) {
            delete(table.frozenColumns().stream()
                    .map(i -> dialect.quote(layout.columns().get(i).name()))
                    .map(column -> "w." + column + " <> t." + column)
                    .collect(joining(
                            " OR ",
                            "EXISTS (SELECT 1 FROM " + work.quoted() + " w WHERE " + dialect.sameKey(layout, "w", "t")
                                    + " AND " + work.is(action) + " AND (",
                            "))")));
        }
        if (!layout.updatable().isEmpty()) {
            target.write(layout.name(), dialect.updateFrom(layout, work.name(), work.is(action)));
        }
    }

    private void insert(Action action) {
        insert(column -> "w." + dialect.quote(column.name()), work.is(action));
    }

    private int insert(Function<CatalogColumn, String> value, String condition) {
        String sql = dialect.insertInto(layout) + " SELECT "
                + layout.columns().stream().map(value).collect(joining(", "))
                + " FROM " + work.quoted() + " w WHERE " + condition + " AND NOT EXISTS (SELECT 1 FROM "
                + dialect.quote(layout.name()) + " t WHERE " + dialect.sameKey(layout, "t", "w") + ")";
        return dialect.inserting(target.db(), layout, () -> target.write(layout.name(), sql));
    }

    private int delete(String condition) {
        return target.write(layout.name(), dialect.delete(layout, "t", condition));
    }

    private String isWaiting(Action action) {
        return dialect.hasRowIn(layout, work.name(), work.is(action));
    }
}
