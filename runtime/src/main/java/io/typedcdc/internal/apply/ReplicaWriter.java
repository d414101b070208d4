package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.AssumedKey;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Collects one replica's writes, and sends them to its table or its work table. */
public final class ReplicaWriter {
    /** How writes reach the table. */
    enum Routing {
        /** Netted over the window. For a table that has only its key. */
        NET,
        /** As {@link ReplicaSet} orders. Deletes, and rows that a constraint blocks, wait in the work table. */
        ORDERED,
        /** All wait in the work table, because a load is not one point in time and cannot satisfy constraints. */
        DEFERRED
    }

    /** Finding the blocked rows of a batch can take two statements for each of its rows. */
    private static final int SEARCHED_ROWS = 100;

    private final TargetTable table;
    private final WorkTable work;
    private final WriteBuffer buffer;

    /** Copies for the work table, during a reload in which changes go on to the table: one that is begun again must not lose them. */
    private @Nullable WriteBuffer copies;

    private @Nullable KeyWatch keys;
    private @Nullable IntPredicate captured;
    private Routing routing = Routing.NET;
    private boolean upsertsAlwaysWait;
    private boolean deletesWait;
    private boolean upsertsWait;

    public ReplicaWriter(TargetTable table, String owner) {
        this.table = table;
        this.work = new WorkTable(table, owner);
        this.buffer = table.mode().buffer(table);
        if ((table.isConstrained() || !table.mode().mayRewriteRows()) && table.hasFrozenColumn()) {
            throw new CdcException(
                    Code.TARGET_UNSUITABLE,
                    table.name()
                            + " has an identity column outside its key, which cannot be updated, and a mode, constraints or triggers that rule out writing its rows anew. Make the column a plain one.");
        }
        refuseCascadesOnMoves();
    }

    /** A move is a delete from one partition, and only the deletes that the source sends wait for their children. */
    private void refuseCascadesOnMoves() {
        boolean rowsMove = table.layout().updatableColumns().stream()
                .map(CatalogColumn::name)
                .anyMatch(table.catalog().partitionedBy()::contains);
        for (CatalogTable.ForeignKey key : table.catalog().foreignKeys()) {
            if (rowsMove && key.cascadesOnMove() && key.parent().equals(table.name())) {
                throw new CdcException(
                        Code.TARGET_UNSUITABLE,
                        "A row of " + table.name() + " that moves to another partition would delete or change rows of "
                                + key.child() + " that the source still has. Make constraint " + key.name()
                                + " ON DELETE NO ACTION: the sync carries out the source's deletes itself.");
            }
        }
    }

    /** Old versions and entries outlive the rows that they refer to, and are no rows to refer to. */
    void refuseLinksToChanges(Set<TableName> replicated) {
        for (CatalogTable.ForeignKey key : table.catalog().foreignKeys()) {
            if (table.mode().keepsChanges() && replicated.containsAll(List.of(key.child(), key.parent()))) {
                throw new CdcException(
                        Code.TARGET_UNSUITABLE,
                        "Constraint " + key.name() + " of " + key.child() + " links " + table.name()
                                + ", which keeps past rows, with a replica that the sync writes in another order. Drop it.");
            }
        }
    }

    public TargetTable table() {
        return table;
    }

    public WorkTable work() {
        return work;
    }

    public void defer(boolean deferred) {
        copies = deferred ? table.mode().reloadCopies(table).orElse(null) : null;
        routing = deferred && copies == null ? Routing.DEFERRED : table.isConstrained() ? Routing.ORDERED : Routing.NET;
    }

    /** Whether a load's rows go to the work table. */
    private boolean isHeldBack() {
        return routing == Routing.DEFERRED || copies != null;
    }

    Routing routing() {
        return routing;
    }

    /** Whether it refers to other columns of {@code parent} than the key. An update can change those, and cascade. */
    boolean followsValuesOf(ReplicaWriter parent) {
        List<String> key = parent.table.layout().keyColumns().stream()
                .map(CatalogColumn::name)
                .toList();
        return table.catalog().foreignKeys().stream()
                .anyMatch(foreign -> foreign.child().equals(table.name())
                        && foreign.parent().equals(parent.table.name())
                        && !key.containsAll(foreign.parentColumns()));
    }

    /** Keeps its rows from being written before the parent's, whose cascade would then change them. */
    void waitForParents() {
        upsertsAlwaysWait = true;
    }

    /**
     * Writes a chunk of a load.
     *
     * @param mayExist false if neither the table nor the work table has any of the rows
     */
    public void load(List<Write> rows, boolean mayExist) {
        boolean held = isHeldBack();
        if (held && mayExist) {
            work.put(List.of(), rows);
        } else if (held) {
            work.insert(rows);
        } else if (mayExist || table.mode().isLog()) {
            rows.forEach(this::add);
            flush();
        } else {
            table.load(rows);
        }
    }

    /**
     * Adds the writes of a change from before some of its columns were captured, for which it has the row's present values. Those
     * are no past for a history, and the reload that a new column brings has them anyway.
     */
    public void addPartlyCaptured(IntPredicate sourceColumns, Runnable adding) {
        captured = copies != null
                        && table.mode().omitsUncapturedValues()
                        && !table.shape().isMapped()
                ? sourceColumns
                : null;
        try {
            adding.run();
        } finally {
            captured = null;
        }
    }

    /** See {@link WriteBuffer#beginLoad}. */
    public void beginLoad(@Nullable Edit empty) {
        buffer.beginLoad(empty);
    }

    /** Leaves in the work table the writes that are still to be carried out. It is {@code complete} if it has all rows but those that were set aside. */
    void prepareToShow(boolean complete, List<Write> setAside, Bookmark asOf) {
        if (complete) {
            work.asIfItHad(setAside, () -> table.mode().reloaded(table, work, asOf));
        }
        if (table.mode().keepsChanges()) {
            work.clear();
        }
    }

    /** For a source table that may not enforce its key. */
    public void watchKeys(SourceTable<?, ?> source, Supplier<Db> sourceDb) {
        keys = AssumedKey.isOf(source) ? new KeyWatch(table, source, sourceDb) : null;
    }

    /** Null unless its key is only assumed. */
    public @Nullable KeyWatch keys() {
        return keys;
    }

    private void drain(WriteBuffer.Sink sink) {
        if (keys != null) {
            keys.check(
                    isHeldBack() ? null : deletesWait ? " AND NOT " + work.hasRowFor("t", Action.DELETE) : "",
                    this::add);
        }
        buffer.drain(sink);
    }

    /** Forgets the writes that it has collected. */
    void discard() {
        Optional.ofNullable(keys).ifPresent(KeyWatch::forget);
        buffer.drain((deletes, upserts) -> {});
    }

    void add(Write write) {
        if (keys != null) {
            keys.add(write);
        }
        if (captured != null) {
            buffer.add(new Write(
                    table.shape().withOnly(captured, write.row(), table.layout()),
                    write.delete(),
                    write.existed(),
                    write.position()));
            return;
        }
        buffer.add(write);
        if (copies != null) {
            copies.add(write);
        }
    }

    boolean hasUpsertFor(Write write) {
        return buffer.hasUpsertFor(write);
    }

    /** Takes the writes that it has collected, for the caller to carry out. */
    List<JointWrites.Netted> take() {
        List<JointWrites.Netted> taken = new ArrayList<>();
        drain((deletes, upserts) -> taken.add(new JointWrites.Netted(table, deletes, upserts)));
        return taken;
    }

    boolean waitsForParents() {
        return upsertsAlwaysWait;
    }

    void flush() {
        drain(
                switch (routing) {
                    case NET -> table::write;
                    case DEFERRED -> work::put;
                    case ORDERED -> (deletes, upserts) -> holdAndUpsert(deletes, upserts, this::blockedAmong);
                });
        if (copies != null) {
            copies.drain(work::put);
        }
    }

    /** As {@link #flush}, but does not search for the rows that are blocked: set-based statements sort them out sooner. */
    void flushMerged() {
        drain((deletes, upserts) -> holdAndUpsert(deletes, upserts, this::allIfAnyIsBlocked));
    }

    /** As {@link #flush}, but with no savepoint, so a row that is blocked fails the caller's work. */
    void flushOrFail() {
        drain((deletes, upserts) -> holdAndUpsert(deletes, upserts, rows -> {
            table.writes().upsert(rows);
            return List.of();
        }));
    }

    private void holdAndUpsert(List<Write> deletes, List<Write> upserts, UnaryOperator<List<Write>> upsertOrBlocked) {
        // A delete that is followed by an insert is an update, and must not cascade.
        boolean mayBeWaiting =
                isWaiting() || (!deletes.isEmpty() && table.layout().keyHasEqualVariants());
        work.put(deletes, List.of());
        deletesWait |= !deletes.isEmpty() && !table.layout().endsRows();
        if (!upserts.isEmpty()) {
            if (mayBeWaiting) {
                work.remove(upserts);
            }
            List<Write> blocked = upsertsAlwaysWait ? upserts : upsertOrBlocked.apply(upserts);
            work.put(List.of(), blocked);
            upsertsWait |= !blocked.isEmpty();
        }
    }

    private List<Write> allIfAnyIsBlocked(List<Write> upserts) {
        return table.upsertAllOrNone(upserts) ? List.of() : upserts;
    }

    private List<Write> blockedAmong(List<Write> upserts) {
        if (upserts.size() > SEARCHED_ROWS) {
            return allIfAnyIsBlocked(upserts);
        }
        List<RefusedWrite> refused = table.tryUpsert(upserts);
        List<RefusedWrite> bad = refused.stream()
                .filter(it -> !it.failure().isConstraintViolation())
                .toList();
        if (!bad.isEmpty()) {
            throw bad.get(0).exception("", bad.subList(1, bad.size()));
        }
        return refused.stream().map(RefusedWrite::write).toList();
    }

    boolean isWaiting() {
        return deletesWait || upsertsWait;
    }

    boolean deletesWait() {
        return deletesWait || routing == Routing.DEFERRED;
    }

    boolean upsertsWait() {
        return upsertsWait
                || routing == Routing.DEFERRED
                || (copies != null && !table.mode().keepsChanges());
    }

    void stopWaiting() {
        deletesWait = false;
        upsertsWait = false;
    }
}
