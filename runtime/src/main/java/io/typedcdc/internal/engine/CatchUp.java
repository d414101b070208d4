package io.typedcdc.internal.engine;

import static java.util.Objects.requireNonNull;

import io.typedcdc.Lsn;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.ChangeFeed;
import io.typedcdc.internal.source.Overlap;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.RawChange;
import io.typedcdc.internal.source.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies changes that a poll has found to some destinations, a window to a commit. */
final class CatchUp implements Task {
    /** A window that may grow takes up to so many times its size, for so long. Each commit costs round trips. */
    private static final int GROWTH = 10;

    private static final Duration GROWS_FOR = Duration.ofMillis(500);

    /**
     * Some destinations, and how far they are to go.
     *
     * @param timeIsUp whether to leave the rest for later
     * @param pastBadRows whether it is one window, which goes as far as the corrections of bad rows
     */
    record Lane(
            Map<Destination, String> ids,
            HeldReplicas held,
            Poll.Commit end,
            BooleanSupplier timeIsUp,
            boolean pastBadRows) {}

    /** A destination, and which changes are for it. */
    private record Receiver(
            Destination destination, Lsn after, @Nullable Overlap overlap) {}

    private final Source source;
    private final Destinations destinations;
    private final HeldReplicas held;
    private final Poll poll;
    private final Poll.Commit head;
    private final int windowSize;
    private final boolean windowsGrow;
    private final Map<Destination, String> streaming;
    private final BooleanSupplier timeIsUp;
    private final Map<CapturedTable<?, ?>, List<Receiver>> receivers = new HashMap<>();

    /** The destinations that have yet to get past an overlap, by the id of their state. */
    private final Set<String> overlapping = new HashSet<>();

    private final boolean pastBadRows;
    private final BadRows.Span span;
    private final ChangeFeed feed;
    private boolean done;

    CatchUp(
            Source source,
            Destinations destinations,
            Lane lane,
            Checkpoint checkpoint,
            Poll poll,
            Engine.Settings settings) {
        this.source = source;
        this.destinations = destinations;
        this.held = lane.held();
        this.poll = poll;
        this.head = lane.end();
        this.windowSize = settings.windowSize();
        this.windowsGrow = settings.windowsGrow();
        this.streaming = lane.ids();
        this.timeIsUp = lane.timeIsUp();
        Map<CapturedTable<?, ?>, Lsn> processed = new LinkedHashMap<>();
        streaming.forEach((destination, id) -> {
            if (checkpoint.stateOf(id).overlap() != null) {
                overlapping.add(id);
            }
            Lsn position = checkpoint.positionOf(id).lsn();
            // One that is here only because it goes with another may be past the lane's end already.
            if (position.isBefore(head.lsn())
                    && poll.changed().contains(destination.source().source().table())) {
                processed.merge(destination.source(), position, (a, b) -> a.isBefore(b) ? a : b);
            }
        });
        processed.forEach((table, after) -> {
            // Until a new column's instance begins, its values come from the table itself.
            if (table.completeFrom(after.next()).isEmpty()
                    && table.captureFor(after.next()).isPresent()) {
                source.hiddenRows(table).ifPresent(hidden -> {
                    throw hidden;
                });
            }
        });
        source.prepareFeeds(
                poll.tables(),
                destinations.all().stream()
                        .filter(Destination::needsDetails)
                        .<CapturedTable<?, ?>>map(Destination::source)
                        .collect(Collectors.toSet()));
        boolean timed = !overlapping.isEmpty() || streaming.keySet().stream().anyMatch(Destination::needsTimes);
        this.pastBadRows = lane.pastBadRows();
        this.span = !pastBadRows
                ? BadRows.Span.NONE
                : destinations
                        .badRows()
                        .lookAhead(
                                streaming.entrySet().stream()
                                        .collect(Collectors.toMap(
                                                Map.Entry::getKey,
                                                it -> checkpoint
                                                        .positionOf(it.getValue())
                                                        .lsn())),
                                head.lsn(),
                                tables -> source.feed(tables, head.lsn(), windowSize, timed, GapCheck.RELOAD));
        this.feed = source.feed(processed, head.lsn(), windowSize, timed, GapCheck.RELOAD);
        this.done = !checkpoint.earliest(streaming.values()).lsn().isBefore(head.lsn()) && !held.hasRows(checkpoint);
    }

    @Override
    public boolean isDone() {
        return done;
    }

    /** Whether constraints kept held rows from showing. */
    boolean wasRefused() {
        return held.wasRefused();
    }

    @Override
    public Supplier<Checkpoint> next(Checkpoint from, CommitCounts counts) {
        return () -> window(from, counts);
    }

    private Checkpoint window(Checkpoint from, CommitCounts counts) {
        Checkpoint at = from;
        address(at);
        Bookmark end = Bookmark.of(head);
        Lsn next = feed.nextCommit();
        for (long size = windowSize;
                next != null && (counts.total() < size || !next.isAfter(span.to()));
                size = grown(size, counts)) {
            Bookmark commit = new Bookmark(next, feed.nextCommitTime());
            if ((!overlapping.isEmpty() || !held.isEmpty()) && !span.joins(next)) {
                // A replica that is exact from here on must get this commit as one of its own, not netted with the
                // load.
                Checkpoint settled = held.showExact(
                        endOverlaps(at, commit), new Bookmark(commit.lsn().previous(), commit.time()));
                if (!settled.equals(at)) {
                    at = settled;
                    address(at);
                }
            }
            deliver(commit, counts);
            next = feed.nextCommit();
            end = next == null ? Bookmark.of(head) : commit;
            if ((destinations.needCommit() || timeIsUp.getAsBoolean()) && (next == null || next.isAfter(span.to()))) {
                break;
            }
        }
        done = next == null || pastBadRows || timeIsUp.getAsBoolean();
        destinations.flush();
        if (end.time() == null) {
            end = new Bookmark(end.lsn(), feed.timeOf(end.lsn()));
        }
        at = held.showExact(endOverlaps(at, end), end).advance(streaming.values(), end);
        return next == null && head.equals(poll.head()) ? beginReloads(held.offer(at, end)) : at;
    }

    /** In steps, since looking at the clock after each small commit would show in the speed. */
    private long grown(long size, CommitCounts counts) {
        long most = windowsGrow ? (long) GROWTH * windowSize : windowSize;
        return counts.total() >= size && size < most && counts.elapsed().compareTo(GROWS_FOR) < 0
                ? Math.min(most, counts.total() + windowSize / GROWTH)
                : size;
    }

    private void address(Checkpoint at) {
        receivers.clear();
        streaming.forEach((destination, id) -> receivers
                .computeIfAbsent(destination.source(), table -> new ArrayList<>())
                .add(new Receiver(
                        destination, at.positionOf(id).lsn(), at.stateOf(id).overlap())));
    }

    private void deliver(Bookmark commit, CommitCounts counts) {
        for (RawChange<?, ?> change = feed.nextOf(commit.lsn()); change != null; change = feed.nextOf(commit.lsn())) {
            counts.count(change);
            for (Receiver receiver : requireNonNull(receivers.get(change.table()))) {
                if (commit.lsn().isAfter(receiver.after())) {
                    receiver.destination().accept(change, isReprocessing(receiver, commit));
                }
            }
        }
        if (commit.lsn().isBefore(span.from()) || !span.joins(feed.nextCommit())) {
            destinations.endTransaction(commit.lsn(), wanted -> replay(commit, wanted));
        }
    }

    private boolean isReprocessing(Receiver receiver, Bookmark commit) {
        return receiver.overlap() != null && covers(receiver.overlap(), commit);
    }

    private boolean covers(Overlap overlap, Bookmark commit) {
        return overlap.covers(new Poll.Commit(commit.lsn(), requireNonNull(commit.time())), poll.now());
    }

    private Iterator<Delivered> replay(Bookmark commit, Set<? extends Destination> wanted) {
        Map<CapturedTable<?, ?>, Lsn> tables = new LinkedHashMap<>();
        Set<CapturedTable<?, ?>> reprocessing = new HashSet<>();
        for (Destination destination : streaming.keySet()) {
            if (wanted.contains(destination)) {
                tables.put(destination.source(), commit.lsn().previous());
                if (requireNonNull(receivers.get(destination.source())).stream()
                        .anyMatch(it -> it.destination().equals(destination) && isReprocessing(it, commit))) {
                    reprocessing.add(destination.source());
                }
            }
        }
        ChangeFeed again = source.feed(tables, commit.lsn(), windowSize, true, GapCheck.RELOAD);
        return Stream.<RawChange<?, ?>>generate(() -> again.nextOf(commit.lsn()))
                .takeWhile(Objects::nonNull)
                .map(change -> new Delivered(change, reprocessing.contains(change.table())))
                .iterator();
    }

    /** An overlap ends for good at the first commit that it does not cover. */
    private Checkpoint endOverlaps(Checkpoint at, Bookmark commit) {
        List<String> ended = overlapping.stream()
                .filter(id -> !covers(requireNonNull(at.stateOf(id).overlap()), commit))
                .toList();
        ended.forEach(overlapping::remove);
        return at.with(ended, state -> state.in(DestinationState.Streaming.EXACT));
    }

    /** Handlers that are to be loaded again have now had all that was unread. */
    private Checkpoint beginReloads(Checkpoint at) {
        return at.with(
                streaming.values(),
                state -> state.reloadRequested() && !state.isLoading() ? state.loadingFrom(Bookmark.of(head)) : state);
    }
}
