package io.typedcdc.internal.source;

import io.typedcdc.CdcGapException;
import io.typedcdc.Lsn;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whether the source, as one poll found it, still has every change after a position. Whoever holds a position asks here,
 * however it came by it. The messages end with the caller's remedy.
 */
public final class Gaps {
    /** Room for the end of summer time, and for the clock of whoever wrote a position down. */
    private static final Duration CLOCKS_DIFFER = Duration.ofMinutes(90);

    private final Poll poll;
    private final Timeline timeline;
    private final Map<Lsn, Optional<LocalDateTime>> commitTimes = new HashMap<>();

    public Gaps(Poll poll, Timeline timeline) {
        this.poll = poll;
        this.timeline = timeline;
        commitTimes.put(poll.after(), Optional.ofNullable(poll.timeOfAfter()));
    }

    /** Those of the poll. */
    public List<CapturedTable<?, ?>> tables() {
        return poll.tables();
    }

    /** Whether the table is another than the one that was read so far. */
    public Optional<CdcGapException> otherTable(CapturedTable<?, ?> table, TableIdentity known, String remedy) {
        boolean other = known.objectId() == TableIdentity.UNKNOWN
                ? table.isAnyOfAnotherTable(known.instances())
                : known.objectId() != table.identity().objectId();
        return other ? Optional.of(replaced(table, remedy)) : Optional.empty();
    }

    static CdcGapException replaced(CapturedTable<?, ?> table, String remedy) {
        return new CdcGapException(
                CdcGapException.Reason.INSTANCE_REPLACED,
                table.spec().table()
                        + " is not the table that was read so far: another has taken its name or its place,"
                        + " or this is another database. " + remedy);
    }

    /** Whether cleanup, or the drop of one of the {@code known} capture instances, has taken changes. */
    public Optional<CdcGapException> missingChanges(
            CapturedTable<?, ?> table, Set<String> known, Lsn processed, String remedy) {
        if (table.floor().isEmpty() || table.captureFor(processed.next()).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(
                table.identity().instances().containsAll(known)
                        ? purged(table, processed.next(), table.floor().get(), remedy)
                        : new CdcGapException(
                                CdcGapException.Reason.INSTANCE_REPLACED,
                                "Changes of " + table.spec().table() + " after " + processed
                                        + " may be lost: the capture instance that had them was dropped, or this is another database. "
                                        + remedy));
    }

    public static CdcGapException purged(CapturedTable<?, ?> table, Lsn needed, @Nullable Lsn floor, String remedy) {
        return new CdcGapException(
                CdcGapException.Reason.PURGED,
                "Changes of " + table.spec().table() + " may be lost: those after " + needed.previous()
                        + " are needed, but its capture instance"
                        + (floor == null || floor.equals(Lsn.ZERO) ? " is gone. " : " now starts at " + floor + ". ")
                        + remedy);
    }

    /**
     * Whether the source is a read-only copy that has yet to get as far as the position. Once it has, {@link #otherLog}
     * tells whether it is the same log. One whose commits are much newer than the position cannot be.
     */
    public boolean lagsBehind(Bookmark position) {
        Poll.Commit head = poll.head();
        LocalDateTime time = position.time();
        return poll.settings().readOnly()
                && head != null
                && position.lsn().isAfter(head.lsn())
                && (time == null || head.time().isBefore(time.plus(CLOCKS_DIFFER)));
    }

    /** Whether the source lacks a commit that was read from it. */
    public Optional<CdcGapException> otherLog(CapturedTable<?, ?> table, Bookmark position, String remedy) {
        Poll.Commit head = poll.head();
        Lsn lsn = position.lsn();
        // Cleanup removes only the commit times that lie below every floor.
        boolean other = (head != null && lsn.isAfter(head.lsn()))
                || (position.time() != null
                        && commitTimes
                                .computeIfAbsent(lsn, timeline::timeOf)
                                .map(time -> !time.equals(position.time()))
                                .orElseGet(() -> table.instances().stream().anyMatch(it -> it.covers(lsn))));
        return other
                ? Optional.of(new CdcGapException(
                        CdcGapException.Reason.SOURCE_RESTORED,
                        "The source does not have the commit " + lsn + " up to which "
                                + table.spec().table() + " was read. " + remedy))
                : Optional.empty();
    }

    /**
     * Checks a position that has no commit time, such as a start point or a batch job's state.
     *
     * @param writtenUtc when it was written down, if that is known. A newer commit up to it means that LSNs are being used again
     */
    public void requireChangesAfter(Lsn processed, @Nullable LocalDateTime writtenUtc, String remedy) {
        for (CapturedTable<?, ?> table : poll.tables()) {
            missingChanges(table, Set.of(), processed, remedy).ifPresent(gap -> {
                throw gap;
            });
        }
        if (writtenUtc != null) {
            LocalDateTime latest = timeline.onSourceClock(writtenUtc).plus(CLOCKS_DIFFER);
            if (timeline.lastAtOrBefore(processed)
                    .filter(commit -> commit.time().isAfter(latest))
                    .isPresent()) {
                throw new CdcGapException(
                        CdcGapException.Reason.SOURCE_RESTORED,
                        "The source has commits up to " + processed + " that are newer than the state that names them,"
                                + " so it was restored or is another database. " + remedy);
            }
        }
    }
}
