package io.typedcdc.internal.apply;

import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.RawChange;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A change of one source row, as raw values.
 *
 * @param before holds at least the old key; null for a new row
 * @param after null for a delete
 * @param position null for a net change
 * @param time that of the commit, or at which a loaded row was read; null unless the replica needs it
 * @param ordinal a loaded row's number in its load, from 0
 * @param beforeIsWhole whether {@code before} is known to have every old value
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Edit(
        @Nullable Object @Nullable [] before,
        @Nullable Object @Nullable [] after,
        @Nullable Position position,
        @Nullable LocalDateTime time,
        long ordinal,
        boolean beforeIsWhole) {

    public Edit(
            @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after, @Nullable Position position) {
        this(before, after, position, null, 0, false);
    }

    public static Edit of(RawChange<?, ?> change) {
        return new Edit(change.before(), change.after(), change.position(), change.commitTime(), 0, false);
    }

    /** For a change that was read with its details. */
    public static Edit withOldRow(RawChange<?, ?> change) {
        boolean whole = change.before() != null && change.oldRow().isComplete();
        return new Edit(change.before(), change.after(), change.position(), change.commitTime(), 0, whole);
    }

    public static Edit loaded(RawChange<?, ?> row, LocalDateTime readAt, long ordinal) {
        return new Edit(null, row.after(), row.position(), readAt, ordinal, false);
    }

    /** Stands for the beginning of a load. */
    public static Edit noRow(Lsn began, LocalDateTime readAt) {
        return new Edit(null, null, new Position(began, 0, Lsn.ZERO, RawChange.LOADED), readAt, 0, false);
    }

    /** A delete that a reload has found out about. */
    static Edit missedDelete(Bookmark foundAt) {
        // Cleanup can take a commit's time away.
        LocalDateTime time =
                Objects.requireNonNullElseGet(foundAt.time(), () -> LocalDateTime.now(ZoneId.systemDefault()));
        return new Edit(null, null, new Position(foundAt.lsn(), 0, Lsn.ZERO, RawChange.DELETE), time, 0, false);
    }

    boolean isLoaded() {
        return position != null && position.operation() == RawChange.LOADED;
    }
}
