package io.typedcdc.internal.source;

import io.typedcdc.CdcException;
import io.typedcdc.internal.Threads;
import io.typedcdc.internal.Waiting;
import io.typedcdc.internal.drift.RowSecurity;
import io.typedcdc.internal.jdbc.Db;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads tables ahead of whoever takes their chunks, on one connection or on several. The chunks come in the order of the tables
 * and of their keys however many read them, so one key says how far a table has got.
 */
public final class Scans {
    /** A table, the place from which it is read, and how many rows its next chunk may have. */
    public record Request(CapturedTable<?, ?> table, TableScan.Place from, IntSupplier mostRows) {}

    /**
     * A chunk in its turn.
     *
     * @param overlap null unless it ends its table; then the commits that the scan may have seen
     * @param hidden the error if row-level security has kept rows from the scan
     */
    public record Result(
            TableScan.Chunk chunk,
            @Nullable Overlap overlap,
            @Nullable CdcException hidden) {}

    /** What is asked when all of a table has been read. */
    private record Ending(Overlap overlap, @Nullable CdcException hidden) {}

    private static final class Table {
        final Request request;
        final AtomicInteger unread = new AtomicInteger();
        final CompletableFuture<Ending> ending = new CompletableFuture<>();

        /** What its chunks so far have shown of the size of its rows. */
        volatile PageSize size;

        Table(Request request, int chunkRows) {
            this.request = request;
            this.size = new PageSize(request.table().source().columns(), chunkRows, PageSize.BUDGET);
        }
    }

    /** A range of keys that is expected to fit in one chunk. */
    private static final class Segment {
        final Table table;
        final TableScan.Place from;
        final CompletableFuture<Result> result = new CompletableFuture<>();
        boolean first;
        boolean begun;
        /** Null if it runs to the table's end. */
        volatile TableScan.@Nullable Place stop;

        Segment(Table table, TableScan.Place from) {
            this.table = table;
            this.from = from;
            table.unread.incrementAndGet();
        }
    }

    private final Db shared;
    private final int connections;
    private final Supplier<Optional<Db>> connect;
    private final List<Segment> segments = new ArrayList<>();
    private final List<Db> extra = new CopyOnWriteArrayList<>();
    private final Deque<Db> idle = new ArrayDeque<>();
    private final List<Thread> connecting = new ArrayList<>();
    private int begun;
    private boolean mayUseShared;
    private boolean usesShared;
    private boolean closed;

    /**
     * @param shared the connection that {@link #pause} frees for other work
     * @param connect gives one more connection, if it can
     */
    Scans(List<Request> requests, int chunkRows, Db shared, int connections, Supplier<Optional<Db>> connect) {
        this.shared = shared;
        this.connections = connections;
        this.connect = connect;
        for (Request request : requests) {
            Segment whole = new Segment(new Table(request, chunkRows), request.from());
            whole.first = true;
            segments.add(whole);
        }
    }

    /** Waits for the next chunk. */
    public Result next(String remedy) {
        Segment head;
        synchronized (this) {
            mayUseShared = true;
            head = segments.get(0);
            dispatch();
        }
        Result result = Waiting.forResult(head.result);
        CapturedTable<?, ?> table = head.table.request.table();
        if (result.chunk().objectId() != table.identity().objectId()) {
            throw Gaps.replaced(table, remedy);
        }
        if (!result.chunk().more() && head.stop == null && result.hidden() == null) {
            Ending ending = Waiting.forResult(head.table.ending);
            result = new Result(result.chunk(), ending.overlap(), ending.hidden());
        }
        synchronized (this) {
            segments.remove(0);
            begun--;
            dispatch();
        }
        return result;
    }

    /** Begins nothing more on the shared connection until the next chunk is asked for. */
    synchronized void pause() {
        mayUseShared = false;
    }

    void abort() {
        extra.forEach(Db::abort);
    }

    void close() {
        synchronized (this) {
            closed = true;
            // They may be waiting for a pool that has nothing to spare.
            connecting.forEach(Thread::interrupt);
        }
        extra.forEach(Db::close);
    }

    /** Memory holds two chunks for each connection at most. The first segment may always begin, since all others wait for it. */
    private synchronized void dispatch() {
        boolean earlierMayGrow = false;
        for (int i = 0; !closed && i < Math.min(2 * connections - 1, segments.size()); i++) {
            Segment segment = segments.get(i);
            // A later table's chunks would wait in memory for all of an earlier one.
            boolean wanted = i == 0 || (begun < 2 * connections && (segment.first || !earlierMayGrow));
            if (!segment.begun && wanted) {
                if (idle.isEmpty() && (usesShared || !mayUseShared)) {
                    connectMore();
                    return;
                }
                begin(segment, idle.isEmpty() ? shared : idle.pop());
            }
            earlierMayGrow |= segment.stop == null && !segment.result.isDone();
        }
    }

    private void begin(Segment segment, Db db) {
        usesShared |= db.equals(shared);
        segment.begun = true;
        begun++;
        db.inBackground(() -> {
            try {
                segment.result.complete(read(db, segment));
                if (segment.table.unread.decrementAndGet() == 0) {
                    segment.table.ending.complete(
                            new Ending(new Timeline(db).overlapEndingNow(), hiddenRows(db, segment)));
                }
                takeBack(db);
            } catch (RuntimeException | Error e) {
                segment.result.completeExceptionally(e);
                segment.table.ending.completeExceptionally(e);
            }
        });
    }

    private void connectMore() {
        while (connecting.size() < connections - 1) {
            Thread thread = Threads.daemon("connect", () -> connect.get().ifPresent(this::add));
            connecting.add(thread);
            thread.start();
        }
    }

    private synchronized void add(Db db) {
        if (closed) {
            db.close();
        } else {
            extra.add(db);
            takeBack(db);
        }
    }

    private synchronized void takeBack(Db db) {
        if (db.equals(shared)) {
            usesShared = false;
        } else {
            idle.push(db);
        }
        dispatch();
    }

    private Result read(Db db, Segment segment) {
        Request request = segment.table.request;
        CdcException hidden = segment.first ? hiddenRows(db, segment) : null;
        PageSize size = segment.table.size.copy(request.mostRows().getAsInt());
        TableScan scan = new TableScan(db, request.table().source(), segment.from, size);
        if (connections > 1 && segment.stop == null) {
            scan.lookAhead().ifPresent(place -> {
                segment.stop = place;
                follow(segment, place, null);
            });
        }
        TableScan.Chunk chunk = scan.read(segment.stop);
        segment.table.size = size;
        if (chunk.more()) {
            follow(segment, chunk.reached(), segment.stop);
        }
        return new Result(chunk, null, hidden);
    }

    /** Asked at both ends of a scan, since a policy can come or go while it runs. */
    private static @Nullable CdcException hiddenRows(Db db, Segment segment) {
        return RowSecurity.hiddenRows(db, segment.table.request.table().spec()).orElse(null);
    }

    private synchronized void follow(Segment segment, TableScan.Place from, TableScan.@Nullable Place stop) {
        Segment next = new Segment(segment.table, from);
        next.stop = stop;
        segments.add(segments.indexOf(segment) + 1, next);
        dispatch();
    }
}
