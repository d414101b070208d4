package io.typedcdc.internal.apply;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.Digests;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.KeyAfter;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table beside a target table that holds the last write per key until it can be carried out. It has no constraint but
 * its key, so it takes rows in any order, and any number of them without using memory.
 */
public final class WorkTable {
    private static final SqlType FLAG = SqlType.parse("smallint");
    private static final CatalogColumn ACTION = CatalogColumn.plain("__cdc_action", FLAG, true);
    private static final CatalogColumn EXISTED = CatalogColumn.plain("__cdc_existed", FLAG, true);

    private static final int PAGE_ROWS = 500;
    private static final int PAGE_OF_LARGE_ROWS = 8;

    private final TargetTable table;
    private final TableLayout layout;
    private final Target target;
    private final TableName name;
    private final TableWrites writes;

    /** Does not create it. The name covers the columns, so a table left from other columns is never used. */
    public WorkTable(TargetTable table, String owner) {
        this.table = table;
        this.target = table.target();
        this.layout = table.rowLayout();
        String signature = layout.columns().stream()
                .map(column -> column.name() + " " + column.type()
                        + column.traits().type() + " "
                        + (column.collation() == null ? "" : column.collation().name()))
                .collect(joining(
                        "\n",
                        owner
                                + table.shape()
                                        .scope()
                                        .map(scope -> "\n" + scope.text())
                                        .orElse("") + "\n" + layout.name() + "\n" + layout.key() + "\n",
                        ""));
        this.name = new TableName(layout.name().schema(), "typed_cdc_work_" + Digests.shortHex(signature));
        List<CatalogColumn> columns = Stream.concat(
                        layout.columns().stream().map(column -> column.copyAs(column.name(), true)),
                        Stream.of(ACTION, EXISTED))
                .toList();
        // Whether the row existed is a fact about a key's first write.
        List<Integer> updatable = TableLayout.of(name, columns.subList(0, columns.size() - 1), layout.key())
                .updatable();
        this.writes = new TableWrites(
                target, new TableLayout(name, columns, layout.key(), updatable).withEnding(layout.ending()));
    }

    public TableName name() {
        return name;
    }

    public boolean exists() {
        return target.hasOwnTable(name);
    }

    public String definition() {
        return target.dialect().createWorkTable(name, layout, List.of(ACTION, EXISTED));
    }

    public void create() {
        if (!exists()) {
            target.ensureTable(name, () -> target.db().execute("create " + name, definition()));
        }
    }

    public boolean isEmpty() {
        return !target.anyRow("look into " + name, quoted());
    }

    public void clear() {
        target.write(name, "DELETE FROM " + quoted());
    }

    public void clearFormer(String formerName) {
        TableName former = new TableName(name.schema(), formerName);
        if (target.hasOwnTable(former)) {
            target.write(former, "DELETE FROM " + target.dialect().quote(former));
        }
    }

    void insert(List<Write> rows) {
        table.writeToCopy(flagged(rows, Action.UPSERT), writes::insert);
    }

    void put(List<Write> deletes, List<Write> upserts) {
        List<Write> flagged = flagged(deletes, Action.DELETE);
        // Deleted keys such as 'a' and 'A' can be one to the database, which trips a set-based statement.
        if (layout.endsRows()) {
            // Such a delete can break no reference, so it need not wait. Its row may be in either table.
            writes.delete(flagged);
            table.write(deletes, List.of());
        } else if (flagged.size() < 2 || !layout.keyHasEqualVariants()) {
            writes.upsert(flagged);
        } else if (target.attempt(() -> writes.upsert(flagged)).isPresent()) {
            writes.statements().upsert(flagged);
        }
        table.writeToCopy(flagged(upserts, Action.UPSERT), writes::upsert);
    }

    /** Runs an action while rows with these keys are here, with nothing to be done for them. */
    void asIfItHad(List<Write> keys, Runnable action) {
        // One that is here already stays as it is.
        flagged(keys, Action.DONE).forEach(key -> target.attempt(name, () -> writes.insert(List.of(key))));
        action.run();
        if (!keys.isEmpty()) {
            target.write(
                    name,
                    "DELETE FROM " + quoted() + " WHERE " + target.dialect().quote(ACTION.name()) + " = "
                            + Action.DONE.stored());
        }
    }

    public void remove(List<Write> rows) {
        writes.remove(rows);
    }

    /** The live rows, here or in the table, whose key the database takes for a write's though it may be spelled otherwise. */
    public List<@Nullable Object[]> rowsLike(Write write) {
        List<@Nullable Object[]> found = new ArrayList<>();
        if (layout.keyHasEqualVariants()) {
            Clause same = target.dialect()
                    .equalTo(layout.columns(), layout.key(), write.row())
                    .then(" AND ");
            Clause live = same.then(table.isLive("t"));
            found.addAll(target.read(table.name(), layout.columns(), live.sql(), live, 1));
            if (exists()) {
                Clause held = same.then(is("t", Action.UPSERT));
                found.addAll(target.read(name, layout.columns(), held.sql(), held, 1));
            }
        }
        return found;
    }

    long count(Action action) {
        return target.db()
                .list(
                        "look into " + name,
                        "SELECT COUNT(*) FROM " + quoted() + " w WHERE " + is(action),
                        row -> row.getLong(1))
                .get(0);
    }

    /** The next writes that wait, in the order of their keys or against it. Only the last page is empty, but any may be short. */
    List<Write> page(Action action, @Nullable Write after, boolean backwards) {
        if (after == null) {
            return read(action, backwards, "", statement -> {});
        }
        Dialect dialect = target.dialect();
        List<CatalogColumn> key = layout.keyColumns();
        IntFunction<@Nullable Object> last = part -> after.row()[layout.key().get(part)];
        List<Write> page = List.of();
        for (int parts = key.size(); parts > 0 && page.isEmpty(); parts--) {
            List<CatalogColumn> compared = key.subList(0, parts);
            String range = KeyAfter.range(
                    parts - 1,
                    backwards,
                    part -> "t." + dialect.quote(key.get(part).name()),
                    part -> dialect.keyPlaceholder(key.get(part), last.apply(part)));
            page = read(action, backwards, " AND " + range, statement -> {
                for (int part = 0; part < compared.size(); part++) {
                    dialect.bind(statement, part + 1, compared.get(part), last.apply(part));
                }
            });
        }
        return page;
    }

    private List<Write> read(Action action, boolean backwards, String andCondition, Db.Binder parameters) {
        int rows = layout.hasLargeColumn() ? PAGE_OF_LARGE_ROWS : PAGE_ROWS;
        // A work table has no statistics, so a planner would expect less than a page and sort all that is left.
        // It takes a CASE to hold for most rows.
        String condition = "CASE WHEN " + is("t", action) + " THEN 1 ELSE 0 END <> 0" + andCondition + " ORDER BY "
                + layout.keyColumns().stream()
                        .map(column -> "t." + target.dialect().quote(column.name()) + (backwards ? " DESC" : ""))
                        .collect(joining(", "))
                + target.dialect().firstRows(rows);
        return target.read(name, layout.columns(), condition, parameters, rows).stream()
                .map(row -> new Write(row, action == Action.DELETE, true, null))
                .toList();
    }

    /** Chooses the upserts whose row {@code w} also meets a condition, and returns how many there are. */
    int choose(String andCondition) {
        return mark(Action.CHOSEN, is(Action.UPSERT) + andCondition);
    }

    void markChosenDone() {
        mark(Action.DONE, is(Action.CHOSEN));
    }

    void markDone(List<Write> upserts) {
        writes.upsert(flagged(upserts, Action.DONE));
    }

    private int mark(Action action, String condition) {
        Dialect dialect = target.dialect();
        return target.write(
                name, dialect.update(name, "w", dialect.quote(ACTION.name()) + " = " + action.stored(), condition));
    }

    /** Adds a delete for every live row of the target table that has no row here. */
    void deleteAllOthers() {
        Dialect dialect = target.dialect();
        List<CatalogColumn> key = layout.keyColumns();
        target.write(
                name,
                Clause.of("INSERT INTO " + quoted() + " (" + dialect.names("", key) + ", "
                                + dialect.quote(ACTION.name())
                                + ") SELECT "
                                + dialect.names("t.", key) + ", " + Action.DELETE.stored() + " FROM "
                                + dialect.quote(table.name())
                                + " t WHERE NOT EXISTS (SELECT 1 FROM " + quoted()
                                + " w WHERE " + dialect.sameKey(layout, "w", "t") + ") AND ")
                        .then(table.isLive("t")));
    }

    String quoted() {
        return target.dialect().quote(name);
    }

    /** A condition on the row called {@code w}. */
    String is(Action action) {
        return is("w", action);
    }

    String is(String alias, Action action) {
        return alias + "." + target.dialect().quote(ACTION.name()) + " = " + action.stored();
    }

    /** The condition that the target table's row called {@code alias} waits here. */
    String hasRowFor(String alias, Action action) {
        return "EXISTS (SELECT 1 FROM " + quoted() + " w WHERE "
                + target.dialect().sameKey(layout, "w", alias) + " AND " + is(action) + ")";
    }

    /** A condition on the row called {@code w}. */
    String existed(boolean existed) {
        return "w." + target.dialect().quote(EXISTED.name()) + (existed ? " = 1" : " = 0");
    }

    private static List<Write> flagged(List<Write> writes, Action action) {
        return writes.stream()
                .map(write -> {
                    @Nullable Object[] row = Arrays.copyOf(write.row(), write.row().length + 2);
                    row[row.length - 2] = action.stored();
                    row[row.length - 1] = write.existed() ? 1L : 0L;
                    return new Write(row, write.delete(), write.existed(), write.position());
                })
                .toList();
    }
}
