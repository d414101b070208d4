package io.typedcdc.internal.apply;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.source.AssumedKey;
import io.typedcdc.internal.source.Overlap;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.RawChange;
import io.typedcdc.internal.source.SourceTable;
import io.typedcdc.internal.source.Timeline;
import io.typedcdc.internal.value.RowKey;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sees to it that a key which the source does not enforce costs a replica no row. A change that brings a key must not find it in the
 * replica. That cannot be asked of a change that a load may have seen; if such a one takes a key away, the source is asked whether
 * another row still has it.
 */
public final class KeyWatch {
    private final TargetTable table;
    private final SourceTable<?, ?> source;
    private final Supplier<Db> sourceDb;
    private final List<Integer> key;

    /** Whether each key that has been written since the last check has a row now. */
    private final Map<RowKey, Boolean> present = new HashMap<>();

    /** Those of them that began as new. */
    private final Map<RowKey, Write> brought = new LinkedHashMap<>();

    /** By the source's key. */
    private final Map<RowKey, RawChange<?, ?>> takenAway = new LinkedHashMap<>();

    private @Nullable RawChange<?, ?> last;

    /** The commits that the rows which were read again may show. */
    private @Nullable Overlap readAhead;

    private @Nullable Lsn checkedFrom;

    KeyWatch(TargetTable table, SourceTable<?, ?> source, Supplier<Db> sourceDb) {
        this.table = table;
        this.source = source;
        this.sourceDb = sourceDb;
        this.key = table.shape().rowKey();
    }

    /**
     * Takes each change before its writes. It needs the commit's time.
     *
     * @return what is to be written of it; null for nothing
     */
    public @Nullable RawChange<?, ?> see(RawChange<?, ?> change, boolean reprocessing) {
        // A load has found no NULL, so one among the changes that it overlaps has been corrected.
        if (!reprocessing) {
            AssumedKey.requireNotNull(change);
        }
        RawChange<?, ?> keyed = AssumedKey.withoutNullKeys(change);
        if (keyed != null) {
            follow(keyed, reprocessing);
        }
        return keyed;
    }

    private void follow(RawChange<?, ?> change, boolean reprocessing) {
        last = change;
        Lsn commit = change.position().commitLsn();
        if (reprocessing
                || (readAhead != null
                        && readAhead.covers(
                                new Poll.Commit(commit, requireNonNull(change.commitTime())), LocalDateTime.MAX))) {
            checkedFrom = null;
        } else if (checkedFrom == null) {
            checkedFrom = commit;
            readAhead = null;
        }
        @Nullable Object[] before = change.before();
        @Nullable Object[] after = change.after();
        RowKey old = before == null ? null : RowKey.of(before, source.spec().key());
        RowKey now = after == null ? null : RowKey.of(after, source.spec().key());
        if (reprocessing && before != null && !Objects.equals(old, now)) {
            takenAway.put(requireNonNull(old), change);
        }
        takenAway.remove(now);
    }

    /** Takes each write on its way to the table. */
    void add(Write write) {
        if (table.mode().isLog()) {
            return;
        }
        Position position = write.position();

        RowKey written = RowKey.of(write.row(), key);
        Boolean was = present.put(written, !write.delete());
        boolean isNew = !write.delete()
                && !write.existed()
                && position != null
                && position.operation() != RawChange.LOADED
                && checkedFrom != null
                && !position.commitLsn().isBefore(checkedFrom);
        if (isNew && was == null) {
            brought.put(written, write);
        } else if (isNew && was) {
            throw duplicate(write);
        }
    }

    /**
     * Called before the writes so far are carried out.
     *
     * @param andCondition leaves out the rows, called {@code t}, that are about to be deleted; null while the table is not up to date
     * @param restored takes the rows that the source still has
     */
    void check(@Nullable String andCondition, Consumer<Write> restored) {
        if (!takenAway.isEmpty()) {
            readAgain(requireNonNull(last), restored);
        }
        List<Write> writes = List.copyOf(brought.values());
        if (!writes.isEmpty() && andCondition != null) {
            new NewestVersions(table, Clause.of(" AND ").then(table.isLive("t")).then(andCondition))
                    .read(writes, (row, i) -> {
                        // To the database, a new key may equal one in another spelling that has just gone.
                        RowKey stored = RowKey.of(row, key);
                        if (brought.containsKey(stored) || !present.containsKey(stored)) {
                            throw duplicate(writes.get(i));
                        }
                    });
        }
        forget();
    }

    void forget() {
        brought.clear();
        present.clear();
    }

    private void readAgain(RawChange<?, ?> newest, Consumer<Write> restored) {
        Db db = sourceDb.get();
        List<@Nullable Object[]> rows = new ArrayList<>();
        AssumedKey.readAgain(
                db,
                source,
                takenAway.values().stream()
                        .<@Nullable Object[]>map(change -> requireNonNull(change.before()))
                        .toList(),
                rows::add);
        if (!rows.isEmpty()) {
            readAhead = new Timeline(db).overlapEndingNow();
            checkedFrom = null;
        }
        for (@Nullable Object[] row : rows) {
            // A log has one entry for a position and an operation, and a history goes by the order of its writes.
            RawChange<?, ?> at = table.mode().isLog()
                    ? takenAway.remove(RowKey.of(row, source.spec().key()))
                    : newest;
            if (at != null) {
                table.planner().plan(new Edit(row, row, at.position(), at.commitTime(), 0, false), restored);
            }
        }
        takenAway.clear();
    }

    private CdcException duplicate(Write write) {
        return AssumedKey.duplicate(table.planner().describe(write.row(), write.position()), source);
    }
}
