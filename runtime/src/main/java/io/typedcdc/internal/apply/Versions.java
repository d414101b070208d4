package io.typedcdc.internal.apply;

import static java.util.Objects.requireNonNull;

import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.internal.engine.Sink;
import io.typedcdc.internal.source.RawChange;
import io.typedcdc.internal.value.RowKey;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns changes into a history's versions. A version begins no sooner than the one before it ends, and lasts at least a
 * microsecond, whatever the source's clock says.
 */
final class Versions implements WriteBuffer {
    /** What is known of one key's newest version. */
    private static final class Newest {
        /** Its key and own columns; null if the key has no version. */
        @Nullable
        Object @Nullable [] row;

        /** A row with its values; null if it differs from the first row that it will be compared with. */
        @Nullable
        Object @Nullable [] values;

        /** Whether {@link #row} is among the upserts, so that changing it is enough. */
        boolean unwritten;

        /** The key's last write in the commit at hand. */
        @Nullable
        Write last;
    }

    private final TargetTable table;
    private final List<Integer> key;
    private final int width;
    private final int from;
    private final int to;
    private final int lsn;
    private final boolean variants;
    private List<Write> pending = new ArrayList<>();
    private List<Write> closings = new ArrayList<>();
    private List<Write> upserts = new ArrayList<>();

    /** The last commit that was drained. If more of it comes, it was too large for memory. */
    private @Nullable Lsn drained;

    private LocalDateTime lastDelete = LocalDateTime.MIN;

    Versions(TargetTable table) {
        RowShape<?, ?> shape = table.shape();
        this.table = table;
        this.key = shape.rowKey();
        this.width = shape.valueColumns();
        this.from = shape.indexOf(OwnColumn.VALID_FROM);
        this.to = shape.indexOf(OwnColumn.VALID_TO);
        this.lsn = shape.indexOf(OwnColumn.LSN);
        this.variants = table.rowLayout().keyHasEqualVariants();
    }

    @Override
    public void add(Write write) {
        pending.add(write);
    }

    @Override
    public void drain(Sink sink) {
        if (pending.isEmpty()) {
            return;
        }
        List<Write> writes = pending;
        pending = new ArrayList<>();
        closings = new ArrayList<>();
        upserts = new ArrayList<>();
        lastDelete = LocalDateTime.MIN;
        Lsn resumed = Objects.equals(drained, commitOf(writes.get(0))) ? drained : null;
        List<Newest> newest = lookUp(writes);
        if (resumed != null && takeBack(resumed, writes, newest)) {
            newest = lookUp(writes);
        }
        List<Newest> changed = new ArrayList<>();
        for (int i = 0; i < writes.size(); i++) {
            if (newest.get(i).last == null) {
                changed.add(newest.get(i));
            }
            newest.get(i).last = writes.get(i);
            drained = commitOf(writes.get(i));
            if (i + 1 == writes.size() || !Objects.equals(drained, commitOf(writes.get(i + 1)))) {
                endCommit(changed, resumed != null && resumed.equals(drained));
            }
        }
        List<Write> closed = closings;
        List<Write> added = upserts;
        closings = List.of();
        upserts = List.of();
        if (!closed.isEmpty() || !added.isEmpty()) {
            sink.accept(closed, added);
        }
    }

    /** For each write, its key's newest version. Keys that the database takes for one share it. */
    private List<Newest> lookUp(List<Write> writes) {
        Map<RowKey, Integer> numbers = new HashMap<>();
        List<Write> firstRows = new ArrayList<>();
        int[] numberOf = new int[writes.size()];
        for (int i = 0; i < numberOf.length; i++) {
            Write write = writes.get(i);
            numberOf[i] = numbers.computeIfAbsent(RowKey.of(write.row(), key), it -> firstRows.size());
            if (numberOf[i] == firstRows.size()) {
                firstRows.add(write);
            } else if (firstRows.get(numberOf[i]).delete() || sameCommit(firstRows.get(numberOf[i]), write)) {
                firstRows.set(numberOf[i], write);
            }
        }
        List<Newest> byNumber = new ArrayList<>();
        firstRows.forEach(write -> byNumber.add(new Newest()));
        Map<RowKey, Newest> byStoredKey = new HashMap<>();
        new NewestVersions(table).read(firstRows, (stored, number) -> {
            Newest newest = variants
                    ? byStoredKey.computeIfAbsent(RowKey.of(stored, key), it -> byNumber.get(number))
                    : byNumber.get(number);
            byNumber.set(number, newest);
            Write first = firstRows.get(number);
            if (!first.delete() && haveSameValues(stored, first.row())) {
                newest.values = first.row();
            }
            // Old values can be far larger than the changes that memory was counted for.
            for (int i = 0; i < width; i++) {
                stored[i] = key.contains(i) ? stored[i] : null;
            }
            newest.row = stored;
        });
        return Arrays.stream(numberOf).mapToObj(byNumber::get).toList();
    }

    /** Removes the versions that the commit's earlier part gave to keys which it changes again, and tells whether there were any. */
    private boolean takeBack(Lsn commit, List<Write> writes, List<Newest> newest) {
        Map<Newest, Write> early = new LinkedHashMap<>();
        for (int i = 0; i < writes.size() && commit.equals(commitOf(writes.get(i))); i++) {
            @Nullable Object[] row = newest.get(i).row;
            if (row != null && row[lsn] instanceof byte[] bytes && commit.equals(Lsn.of(bytes))) {
                early.put(newest.get(i), new Write(row, true, true, null));
            }
        }
        table.writes().remove(List.copyOf(early.values()));
        return !early.isEmpty();
    }

    private void endCommit(List<Newest> changed, boolean resumed) {
        for (Newest newest : changed) {
            Write last = requireNonNull(newest.last);
            if (last.delete() && isOpen(newest)) {
                lastDelete = later(lastDelete, close(newest, last));
            }
        }
        for (Newest newest : changed) {
            Write last = requireNonNull(newest.last);
            if (!last.delete()) {
                put(newest, last, resumed);
            }
            newest.last = null;
        }
        changed.clear();
    }

    private void put(Newest newest, Write write, boolean resumed) {
        boolean same = newest.values != null && haveSameValues(newest.values, write.row());
        boolean wasOpen = isOpen(newest);
        if (same && wasOpen) {
            return;
        }
        @Nullable Object[] before = newest.row;
        @Nullable Object[] row = write.row().clone();
        LocalDateTime time = time(row, from);
        boolean reopens = same && resumed && before != null && !time(before, to).isBefore(time);
        if (reopens) {
            System.arraycopy(before, width, row, width, row.length - width);
            row[to] = null;
        } else if (wasOpen) {
            row[from] = close(newest, write);
        } else {
            // The key that was deleted may be this one in another spelling.
            LocalDateTime earliest = variants ? later(time, lastDelete) : time;
            row[from] = before == null ? earliest : later(earliest, time(before, to));
        }
        upserts.add(new Write(row, false, reopens, write.position()));
        newest.row = row;
        newest.values = row;
        newest.unwritten = true;
    }

    private LocalDateTime close(Newest newest, Write cause) {
        @Nullable Object[] row = requireNonNull(newest.row);
        LocalDateTime end = later(time(cause.row(), from), time(row, from).plus(1, ChronoUnit.MICROS));
        row[to] = end;
        if (!newest.unwritten) {
            closings.add(new Write(row, true, true, cause.position()));
        }
        return end;
    }

    private boolean isOpen(Newest newest) {
        return newest.row != null && newest.row[to] == null;
    }

    private boolean haveSameValues(@Nullable Object[] one, @Nullable Object[] other) {
        for (int i = 0; i < width; i++) {
            if (!Objects.deepEquals(RowKey.comparable(one[i]), RowKey.comparable(other[i]))) {
                return false;
            }
        }
        return true;
    }

    private static boolean sameCommit(Write one, Write other) {
        return Objects.equals(commitOf(one), commitOf(other));
    }

    /** Null for the rows of a load, which belong to no commit. */
    private static @Nullable Lsn commitOf(Write write) {
        Position position = write.position();
        return position == null || position.operation() == RawChange.LOADED ? null : position.commitLsn();
    }

    private static LocalDateTime time(@Nullable Object[] row, int column) {
        return (LocalDateTime) requireNonNull(row[column]);
    }

    private static LocalDateTime later(LocalDateTime one, LocalDateTime other) {
        return one.isAfter(other) ? one : other;
    }
}
