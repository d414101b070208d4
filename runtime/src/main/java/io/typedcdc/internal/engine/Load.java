package io.typedcdc.internal.engine;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import io.typedcdc.internal.source.AssumedKey;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.Overlap;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.RawChange;
import io.typedcdc.internal.source.Scans;
import io.typedcdc.internal.source.TablePass;
import io.typedcdc.internal.source.TableScan;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Copies the tables of the destinations that are loading, a chunk to a commit. A table that needs a {@link TablePass} gets one
 * commit, so that a crash leaves nothing of it. This lasts from one poll to the next.
 */
final class Load {
    /** Handlers can be slow, so beside other destinations their chunks begin this small and grow as far as their time allows. */
    private static final int FEWEST_ROWS = 50;

    private static final Duration CHUNK_TIME = Duration.ofMillis(250);

    /** Destinations that have got equally far with one table, and so share a scan of it. */
    private static final class Scan {
        final List<Destination> sharing;
        final boolean paced;
        volatile int mostRows;

        Scan(List<Destination> sharing, boolean paced) {
            this.sharing = sharing;
            this.paced = paced;
            this.mostRows = paced ? FEWEST_ROWS : Integer.MAX_VALUE;
        }

        CapturedTable<?, ?> table() {
            return sharing.get(0).source();
        }
    }

    private final EngineContext context;
    private final Map<Destination, String> ids;
    private final Queue<Scan> waiting = new ArrayDeque<>();
    private final Queue<List<Destination>> passes = new ArrayDeque<>();
    private final Scans scans;
    private final Map<Lsn, Poll.Commit> beginnings = new HashMap<>();

    /** The states as this left them. */
    private final Map<Destination, DestinationState> left;

    private LocalDateTime readAt;
    private @Nullable CdcException hiddenRows;

    Load(EngineContext context, Map<Destination, String> ids, Checkpoint checkpoint, Poll poll, boolean started) {
        this.context = context;
        this.ids = ids;
        this.readAt = poll.now();
        this.left = loading(ids, checkpoint);
        Map<List<Object>, List<Destination>> byScan = new LinkedHashMap<>();
        left.forEach((destination, state) -> {
            byScan.computeIfAbsent(
                            List.of(destination.source(), loadingOf(destination).place()), it -> new ArrayList<>())
                    .add(destination);
            Bookmark position = checkpoint.positionOf(idOf(destination));
            beginnings.computeIfAbsent(position.lsn(), lsn -> commitAt(position));
        });

        List<Scans.Request> requests = new ArrayList<>();
        for (List<Destination> sharing : byScan.values()) {
            if (TablePass.isNeededFor(sharing.get(0).source())) {
                passes.add(sharing);
                continue;
            }
            boolean paced =
                    started && sharing.size() < ids.size() && !sharing.stream().allMatch(TableCopy.class::isInstance);
            Scan scan = new Scan(sharing, paced);
            waiting.add(scan);
            requests.add(
                    new Scans.Request(scan.table(), loadingOf(sharing.get(0)).place(), () -> scan.mostRows));
        }
        List<CapturedTable<?, ?>> tables = left.keySet().stream()
                .<CapturedTable<?, ?>>map(Destination::source)
                .distinct()
                .toList();
        context.progress().tables().expect(tables, context.source().rowCounts(tables));
        this.scans = context.source()
                .scan(
                        requests,
                        context.settings().windowSize(),
                        context.settings().loadConnections(),
                        requireNonNull(poll.head()));
    }

    /**
     * Whether the chunks that it has read ahead are still good. Those of a replica that has had changes meanwhile are not: they
     * would overwrite newer rows.
     */
    boolean goesOnFrom(Map<Destination, String> present, Checkpoint checkpoint) {
        return left.equals(loading(present, checkpoint));
    }

    /** How many it has yet to finish. */
    int destinations() {
        return left.size();
    }

    /** @param enough is told the source's time at the last chunk, and says whether to leave the rest for later */
    Task slice(Poll poll, Predicate<LocalDateTime> enough, ObjLongConsumer<String> finished) {
        return new Task() {
            private boolean begun;

            @Override
            public boolean isDone() {
                return hiddenRows == null
                        && ((waiting.isEmpty() && passes.isEmpty()) || (begun && enough.test(readAt)));
            }

            @Override
            public Supplier<Checkpoint> next(Checkpoint from, CommitCounts counts) {
                begun = true;
                return waiting.isEmpty() && hiddenRows == null
                        ? pass(passes.remove(), from, poll, counts, finished)
                        : chunk(from, counts, finished);
            }
        };
    }

    private Supplier<Checkpoint> chunk(Checkpoint from, CommitCounts counts, ObjLongConsumer<String> finished) {
        if (hiddenRows != null) {
            throw hiddenRows;
        }
        Scan scan = waiting.element();
        Scans.Result result = reading(() -> scans.next(GapCheck.RELOAD));
        TableScan.Chunk chunk = result.chunk();
        readAt = chunk.readAt();
        hiddenRows = result.hidden();
        if (hiddenRows != null) {
            // The chunks so far may have missed rows, so no later run may go on after them. The next step raises the
            // error.
            return () ->
                    from.with(scan.sharing.stream().map(this::idOf).toList(), DestinationState::withReloadRequested);
        }
        Overlap overlap = result.overlap();
        if (overlap != null) {
            waiting.remove();
        }
        if (waiting.isEmpty()) {
            context.source().endScans();
        }
        context.progress().sourceTimeIs(readAt);
        counts.countLoaded(scan.table(), chunk.rows().size());
        return () -> {
            long began = context.clock().now();
            Checkpoint at = from;
            for (Destination destination : scan.sharing) {
                write(destination, chunk.rows(), loadingOf(destination).rows(), at);
                at = reached(destination, chunk.reached(), chunk.rows().size(), overlap, at, finished);
            }
            pace(scan, chunk.rows().size(), context.clock().since(began));
            return at;
        };
    }

    private Supplier<Checkpoint> pass(
            List<Destination> sharing,
            Checkpoint from,
            Poll poll,
            CommitCounts counts,
            ObjLongConsumer<String> finished) {
        CapturedTable<?, ?> table = sharing.get(0).source();
        Poll.Commit head = requireNonNull(poll.head());
        beginnings.put(head.lsn(), head);
        // The rows show every commit up to the head. Without a key, nothing could tell those changes from new ones.
        Checkpoint start = from.advance(
                sharing.stream()
                        .filter(this::beginsWithoutKeyOrPast)
                        .map(this::idOf)
                        .toList(),
                Bookmark.of(head));
        return () -> {
            Overlap overlap = reading(() -> TablePass.read(
                    context.source().db(), table, context.settings().windowSize(), GapCheck.RELOAD, rows -> {
                        context.progress().requireOpen();
                        context.progress().began();
                        sharing.forEach(destination -> write(destination, rows, counts.total(), start));
                        counts.countLoaded(table, rows.size());
                    }));
            readAt = overlap.clock();
            context.progress().sourceTimeIs(readAt);
            Checkpoint at = start;
            for (Destination destination : sharing) {
                at = reached(destination, TableScan.Place.START, counts.total(), overlap, at, finished);
            }
            return at;
        };
    }

    private boolean beginsWithoutKeyOrPast(Destination destination) {
        return destination.source().spec().key().isEmpty()
                && !loadingOf(destination).followed();
    }

    private <T> T reading(Supplier<T> read) {
        try {
            return read.get();
        } catch (CdcException e) {
            if (!e.isTransient() && (e.code() == Code.DATABASE || e.code() == Code.NOT_INSTALLED)) {
                // If the table has changed since the poll, this says how, and what to do.
                context.source().describe();
            }
            throw e;
        }
    }

    private void write(Destination destination, List<@Nullable Object[]> rows, long before, Checkpoint at) {
        Poll.Commit began =
                requireNonNull(beginnings.get(at.positionOf(idOf(destination)).lsn()));
        destination.load(new LoadedRows(
                rows.stream()
                        .<RawChange<?, ?>>map(row -> RawChange.loaded(destination.source(), began, row))
                        .toList(),
                began,
                readAt,
                before,
                // A pass can meet a row again that has moved meanwhile.
                loadingOf(destination).followed()
                        || AssumedKey.isOf(destination.source().source())));
    }

    /** @param overlap null unless the table has ended */
    private Checkpoint reached(
            Destination destination,
            TableScan.Place place,
            long written,
            @Nullable Overlap overlap,
            Checkpoint at,
            ObjLongConsumer<String> finished) {
        String id = idOf(destination);
        DestinationState.Loading before = loadingOf(destination);
        long rows = before.rows() + written;
        DestinationState.Phase reached = overlap == null
                ? new DestinationState.Loading(place, rows, before.followed())
                : new DestinationState.Streaming(overlap);
        Checkpoint next = at.with(List.of(id), state -> state.in(reached));
        if (overlap == null) {
            left.put(destination, next.stateOf(id));
        } else {
            left.remove(destination);
            context.progress().tables().loaded(destination.source(), rows);
            finished.accept(id, rows);
        }
        return next;
    }

    private void pace(Scan scan, int rows, Duration took) {
        if (scan.paced) {
            long fitting = rows * CHUNK_TIME.toNanos() / Math.max(1, took.toNanos());
            scan.mostRows = (int) Math.min(Integer.MAX_VALUE, Math.max(FEWEST_ROWS, fitting));
        }
    }

    private static Map<Destination, DestinationState> loading(Map<Destination, String> ids, Checkpoint checkpoint) {
        Map<Destination, DestinationState> states = new LinkedHashMap<>();
        ids.forEach((destination, id) -> {
            if (checkpoint.stateOf(id).isLoading()) {
                states.put(destination, checkpoint.stateOf(id));
            }
        });
        return states;
    }

    private DestinationState.Loading loadingOf(Destination destination) {
        return (DestinationState.Loading) requireNonNull(left.get(destination)).phase();
    }

    private Poll.Commit commitAt(Bookmark position) {
        LocalDateTime time = position.time();
        return new Poll.Commit(
                position.lsn(),
                time != null
                        ? time
                        : context.source().timeline().timeOf(position.lsn()).orElse(readAt));
    }

    private String idOf(Destination destination) {
        return requireNonNull(ids.get(destination));
    }
}
