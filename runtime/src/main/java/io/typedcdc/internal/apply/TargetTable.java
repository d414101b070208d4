package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.ColumnTraits;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.model.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A target table that is known to suit a replica, and the carrying out of writes to it. */
public final class TargetTable {
    private final Target target;
    private final RowShape<?, ?> shape;
    private final @Nullable Object scope;
    private final CatalogTable catalog;
    private final TableLayout layout;
    private final TableWrites writes;
    private final String immediateChecks;

    private final WritePlanner planner;
    private IntSupplier culpritsWanted = () -> 1;

    private TargetTable(Target target, RowShape<?, ?> plain, CatalogTable catalog) {
        this.shape = plain.in(target.dialect(), Optional.of(catalog));
        this.target = target;

        this.catalog = catalog;
        this.layout = TargetComparison.layout(target, shape, catalog);
        this.writes = new TableWrites(target, layout);
        this.immediateChecks = catalog.deferrable().stream()
                .filter(CatalogTable.Deferrable::deferred)
                .map(constraint -> target.dialect().quote(new TableName(constraint.schema(), constraint.name())))
                .collect(Collectors.joining(", "));

        this.planner = new WritePlanner(target.dialect(), shape, layout);
        this.scope = shape.scope().map(planner::fitted).orElse(null);
    }

    public static TargetTable open(Target target, RowShape<?, ?> shape, boolean createIfMissing) {
        return open(target, shape, target.describeAll(List.of(shape)), createIfMissing);
    }

    /** For one of many tables, of which those that exist were described all at once. */
    public static TargetTable open(
            Target target, RowShape<?, ?> shape, Map<TableName, CatalogTable> existing, boolean createIfMissing) {
        TableName name = shape.targetName(target.defaultSchema());
        CatalogTable catalog = existing.get(name);
        if (catalog == null) {
            RowShape<?, ?> created = TargetComparison.requireCreatable(target, shape);
            List<CatalogColumn> key = created.keyColumns();
            if (!createIfMissing) {
                throw new CdcException(
                        Code.NOT_INSTALLED,
                        "The target has no table " + name
                                + " that this login may see. Grant access to it, call createMissingTables(), or run: "
                                + target.dialect().createTable(name, created.columns(), key) + ";");
            }
            catalog = target.ensureTable(name, created.columns(), key);
        }
        return new TargetTable(target, shape, catalog);
    }

    /** The statements that create those of the replicas' tables that are missing. */
    public static Map<TableName, String> definitions(
            Target target, List<RowShape<?, ?>> shapes, Map<TableName, CatalogTable> existing) {
        Map<TableName, String> definitions = new LinkedHashMap<>();
        for (RowShape<?, ?> shape : shapes) {
            TableName name = shape.targetName(target.defaultSchema());
            if (!existing.containsKey(name)) {
                RowShape<?, ?> created = TargetComparison.requireCreatable(target, shape);
                definitions.put(name, target.dialect().createTable(name, created.columns(), created.keyColumns()));
            }
        }
        return definitions;
    }

    public TableName name() {
        return layout.name();
    }

    public TableLayout layout() {
        return layout;
    }

    public CatalogTable catalog() {
        return catalog;
    }

    public WritePlanner planner() {
        return planner;
    }

    /** Says how many bad rows a write that fails is to find, if it has so many. */
    public void searchFor(IntSupplier culprits) {
        culpritsWanted = culprits;
    }

    int culpritsWanted() {
        return culpritsWanted.getAsInt();
    }

    Target target() {
        return target;
    }

    TableWrites writes() {
        return writes;
    }

    /** The foreign keys that refer to it. */
    Stream<CatalogTable.ForeignKey> references() {
        return catalog.foreignKeys().stream().filter(key -> key.parent().equals(name()));
    }

    public RowShape<?, ?> shape() {
        return shape;
    }

    ReplicaMode mode() {
        return shape.mode();
    }

    /** The table's columns, with one row to each of the source's. */
    TableLayout rowLayout() {
        return mode().keepsChanges() ? TableLayout.of(name(), layout.columns(), shape.rowKey()) : layout;
    }

    String quoted(OwnColumn column) {
        return target.dialect()
                .quote(layout.columns().get(shape.indexOf(column)).name());
    }

    /** The condition that the row called {@code alias} is this replica's. */
    Clause isInScope(String alias) {
        CatalogColumn column = layout.columns().get(layout.columns().size() - 1);
        return scope == null
                ? Clause.of("1 = 1")
                : Clause.of(alias + "." + target.dialect().quote(column.name()) + " = ")
                        .then(target.dialect().keyValue(column, scope));
    }

    /** The condition that the row called {@code alias} is this replica's, and has not ended. */
    Clause isLive(String alias) {
        return isInScope(alias)
                .then(
                        layout.endsRows()
                                ? " AND " + alias + "."
                                        + target.dialect().quote(layout.end().name()) + " IS NULL"
                                : "");
    }

    /** See {@link ReplicaMode#currentRows}. */
    public Clause currentRows() {
        return mode().currentRows(this);
    }

    public boolean hasRowsInScope() {
        Clause query = Clause.of("SELECT 1 WHERE EXISTS (SELECT 1 FROM "
                        + target.dialect().quote(name()) + " t WHERE ")
                .then(isInScope("t"))
                .then(")");
        try (Results results = target.db().stream("look into " + name(), query.sql(), query)) {
            return !results.list(row -> true).isEmpty();
        }
    }

    /** Whether anything but its key makes the order of writes, or the steps between, matter. */
    public boolean isConstrained() {
        return !mode().keepsChanges()
                && (!mayNet()
                        || !catalog.foreignKeys().isEmpty()
                        || !otherUniqueKeys().isEmpty());
    }

    /** False if a trigger would miss the states between source transactions. */
    boolean mayNet() {
        return !catalog.hasTriggers();
    }

    List<CatalogTable.UniqueKey> otherUniqueKeys() {
        Set<String> key = layout.keyColumns().stream().map(CatalogColumn::name).collect(Collectors.toSet());
        return catalog.uniqueKeys().stream()
                .filter(unique -> unique.loose() || !unique.columns().containsAll(key))
                .toList();
    }

    /** An identity column outside the key cannot be updated, only written with a new row. */
    List<Integer> frozenColumns() {
        return layout.all().stream()
                .filter(i -> layout.columns().get(i).origin() == CatalogColumn.Origin.IDENTITY
                        && !layout.key().contains(i))
                .toList();
    }

    boolean hasFrozenColumn() {
        return !frozenColumns().isEmpty();
    }

    /** An objection at the commit could name no key, and would come too late for another order. */
    static void checkImmediately(Target target, Stream<TargetTable> tables) {
        String names = tables.filter(table -> !table.immediateChecks.isEmpty() && table.isConstrained())
                .map(table -> table.immediateChecks)
                .collect(Collectors.joining(", "));
        if (!names.isEmpty()) {
            target.db().execute("check the replicas' constraints", "SET CONSTRAINTS " + names + " IMMEDIATE");
        }
    }

    /** The keys of the first rows {@code t} that qualify, as deletes. */
    List<Write> keysWhere(String condition, int limit) {
        return target.read(name(), layout.keyColumns(), condition, statement -> {}, limit).stream()
                .map(key -> {
                    @Nullable Object[] row = new Object[layout.columns().size()];
                    for (int i = 0; i < key.length; i++) {
                        row[layout.key().get(i)] = key[i];
                    }
                    return new Write(row, true, true, null);
                })
                .toList();
    }

    /** Inserts a chunk of a load, in a transaction that has written already. */
    void load(List<Write> rows) {
        if (rows.isEmpty() || !writes.takesSetsOf(rows.size()) || !JointWrites.insert(this, rows)) {
            insert(rows);
        }
    }

    private void insert(List<Write> rows) {
        carryOutOrStop(rows, writes::insert);
    }

    void write(List<Write> deletes, List<Write> upserts) {
        write(deletes, upserts, writes::upsertMostlyNew);
    }

    /** For a caller's session, in which the error that a wrong guess costs may end the transaction. */
    void writeWithoutGuessing(List<Write> deletes, List<Write> upserts) {
        write(deletes, upserts, writes::upsert);
    }

    private void write(List<Write> deletes, List<Write> upserts, Consumer<List<Write>> upsert) {
        carryOutOrStop(deletes, writes::delete);
        if (!hasFrozenColumn()) {
            carryOutOrStop(upserts, upsert);
        } else if (catalog.columns().size() + catalog.unreadable().size()
                == layout.columns().size()) {
            carryOutOrStop(upserts, writes::delete);
            insert(upserts);
        } else {
            // A row that is written anew loses what the table's further columns held, so only those that must are.
            carryOutOrStop(upserts, rows -> writes.statements().deleteIfDifferent(rows, frozenColumns()));
            carryOutOrStop(upserts, upsert);
        }
    }

    /** Runs a statement on a table with the same columns. The database judges xml, enums and sizes, so its refusal is traced to a row. */
    void writeToCopy(List<Write> rows, Consumer<List<Write>> statement) {
        if (layout.columns().stream()
                .anyMatch(column -> column.traits().form() == ColumnTraits.Form.XML
                        || column.traits().form() == ColumnTraits.Form.ENUM
                        || column.type().isLarge())) {
            carryOutOrStop(rows, statement);
        } else {
            statement.accept(rows);
        }
    }

    boolean upsertAllOrNone(List<Write> rows) {
        // A trigger can falsify the count that a guess goes by, and would then see the rows twice.
        return attempt(rows, catalog.hasTriggers() ? writes::upsert : writes::upsertMostlyNew)
                .isEmpty();
    }

    /** Upserts what it can, and returns the rest. */
    List<RefusedWrite> tryUpsert(List<Write> rows) {
        List<RefusedWrite> refused = new ArrayList<>();
        carryOut(rows, writes::upsert, refused::add);
        return refused;
    }

    /** Deletes what it can, and returns the rest. */
    List<RefusedWrite> tryDelete(List<Write> rows) {
        List<RefusedWrite> refused = new ArrayList<>();
        carryOut(rows, writes::delete, refused::add);
        return refused;
    }

    private void carryOutOrStop(List<Write> rows, Consumer<List<Write>> statement) {
        List<RefusedWrite> refused = new ArrayList<>();
        carryOut(rows, statement, refusal -> {
            refused.add(refusal);
            if (refused.size() >= culpritsWanted() || !refusal.failure().isAboutValues()) {
                throw refused.remove(0).exception("", refused);
            }
        });
        if (!refused.isEmpty()) {
            throw refused.remove(0).exception("", refused);
        }
    }

    /** Halves a batch that fails, down to the rows that are at fault. */
    private void carryOut(List<Write> rows, Consumer<List<Write>> statement, Consumer<RefusedWrite> refused) {
        if (rows.isEmpty()) {
            return;
        }
        Optional<DatabaseException> failure = attempt(rows, statement);
        if (failure.isPresent() && rows.size() == 1) {
            refused.accept(new RefusedWrite(this, rows.get(0), failure.get()));
        } else if (failure.isPresent()) {
            carryOut(rows.subList(0, rows.size() / 2), statement, refused);
            carryOut(rows.subList(rows.size() / 2, rows.size()), statement, refused);
        }
    }

    private Optional<DatabaseException> attempt(List<Write> rows, Consumer<List<Write>> statement) {
        try {
            return target.attempt(() -> statement.accept(rows));
        } catch (DatabaseException lost) {
            if (lost.isTransient()) {
                throw lost;
            }
            Optional<RefusedWrite> culprit = rows.size() == 1
                    ? Optional.of(new RefusedWrite(this, rows.get(0), lost))
                    : culpritAmong(rows, lost);
            throw culprit.map(refusal -> refusal.exception("")).orElse(lost);
        }
    }

    /**
     * Looks for the write that repeats a failure which took the transaction with it. These writes serve only the error
     * message: the caller throws, and they are rolled back. They may fail in other ways, for want of the lost ones.
     */
    Optional<RefusedWrite> culpritAmong(List<Write> rows, DatabaseException lost) {
        target.abandonWork();
        for (Write write : rows) {
            try {
                if (write.delete()) {
                    writes.delete(List.of(write));
                } else {
                    writes.upsert(List.of(write));
                }
            } catch (DatabaseException e) {
                if (e.isTransient()) {
                    throw e;
                }
                if (Objects.equals(e.failure().getMessage(), lost.failure().getMessage())) {
                    return Optional.of(new RefusedWrite(this, write, e));
                }
                target.abandonWork();
            }
        }
        return Optional.empty();
    }
}
