package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Change;
import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.internal.value.RowKey;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A change, or a loaded row, as raw values.
 *
 * @param capture the instance that it was read from; null for a loaded row
 * @param commitTime null in a feed without times
 * @param before the old row of an update or a delete. Without details, only its key can be relied on
 * @param after the new row of anything but a delete
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and copying every row would only cost time.
public record RawChange<E, K>(
        CapturedTable<E, K> table,
        @Nullable Capture capture,
        Position position,
        @Nullable LocalDateTime commitTime,
        byte @Nullable [] mask,
        @Nullable Object @Nullable [] before,
        @Nullable Object @Nullable [] after) {
    public static final int LOADED = 0;
    public static final int DELETE = 1;
    public static final int INSERT = 2;
    static final int BEFORE_UPDATE = 3;
    public static final int UPDATE = 4;

    /** The row that holds the key. */
    public @Nullable Object[] keyRow() {
        return after != null ? after : requireNonNull(before);
    }

    public static <E, K> RawChange<E, K> loaded(CapturedTable<E, K> table, Poll.Commit began, @Nullable Object[] row) {
        return new RawChange<>(
                table, null, new Position(began.lsn(), 0, Lsn.ZERO, LOADED), began.time(), null, null, row);
    }

    /**
     * A change that was stored with all of the entity's columns.
     *
     * @param mask as {@link #maskByColumn} gave it
     */
    public static <E, K> RawChange<E, K> restored(
            CapturedTable<E, K> table,
            Position position,
            LocalDateTime commitTime,
            byte @Nullable [] mask,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after) {
        int[] ordinals =
                IntStream.rangeClosed(1, table.source().columns().size()).toArray();
        return new RawChange<>(
                table,
                new Capture(table.captures().get(0).instance(), ordinals, ordinals.length),
                position,
                commitTime,
                mask,
                before,
                after);
    }

    /** The mask of an instance that has just the entity's columns, in its order. One that may have changed is flagged. */
    public byte @Nullable [] maskByColumn() {
        BigInteger flags = BigInteger.ZERO;
        for (int i = 0; capture != null && i < table.source().columns().size(); i++) {
            flags = Objects.equals(capture.changed(i, mask), false) ? flags : flags.setBit(i);
        }
        return mask == null ? null : flags.toByteArray();
    }

    /** Names the table, the key and the position, and no other value. */
    public String describe() {
        SourceTable<E, K> source = table.source();
        return source.spec().table()
                + (source.spec().key().isEmpty()
                        ? ""
                        : " with key "
                                + RowKey.of(keyRow(), source.spec().key()).describe(source.keyColumns()))
                + " at position " + position;
    }

    public Change<E, K> typed(boolean reprocessing) {
        try {
            return build(reprocessing);
        } catch (RuntimeException e) {
            // An entity's constructor or converter may quote the value, so only our own messages are repeated.
            String reason = e instanceof CdcException
                    ? e.getMessage()
                    : "It threw " + e.getClass().getName() + ".";
            throw new CdcException(
                    Code.VALUE_REJECTED,
                    table.spec().entity() + " cannot hold the row of " + describe() + ". " + reason,
                    e);
        }
    }

    /** The old row of an update or a delete that was read with its details. It fills in what {@code before} lacks. */
    public OldRow<E> oldRow() {
        SourceTable<E, K> source = table.source();
        OldRow<E> old = after == null
                ? OldRow.ofDelete(source, keyRow())
                : OldRow.ofUpdate(source, before, after, changedColumns());
        return old.onlyFrom(requireNonNull(capture));
    }

    private ColumnFlags<E> changedColumns() {
        Capture from = requireNonNull(capture);
        return new ColumnFlags<>(table.source(), column -> from.changed(column, mask));
    }

    private Change<E, K> build(boolean reprocessing) {
        SourceTable<E, K> source = table.source();
        Change.Origin<E, K> origin = new Change.Origin<>(
                source.table(),
                position,
                requireNonNull(commitTime),
                reprocessing || (capture != null && !capture.isComplete()));
        K key = source.mapping().toKey(keyRow());
        if (after == null) {
            return new Change.Delete<>(origin, key, oldRow());
        }
        E row = source.mapping().toEntity(after);
        if (position.operation() == UPDATE) {
            return new Change.Update<>(origin, key, oldRow(), row, changedColumns());
        }
        return position.operation() == LOADED
                ? new Change.Loaded<>(origin, key, row)
                : new Change.Insert<>(origin, key, row);
    }
}
