package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;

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
import java.util.concurrent.atomic.AtomicReference;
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
     * @param last whether it ends its table
     * @param hidden the error if row-level security kept rows from the scan when it began
     */
    public record Piece(
            TableScan.Chunk chunk, boolean last, @Nullable CdcException hidden) {}

    /** A stretch of a table that is expected to fit in one chunk. */
    private static final class Stretch {
        final Request request;
        final TableScan.Place from;
        /** What the table's chunks so far have shown of the size of its rows. */
        final AtomicReference<PageSize> size;

        final CompletableFuture<Piece> piece = new CompletableFuture<>();
        boolean first;
        boolean begun;
        /** Null if it runs to the table's end. */
        volatile TableScan.@Nullable Place stop;

        Stretch(Request request, TableScan.Place from, AtomicReference<PageSize> size) {
            this.request = request;
            this.from = from;
            this.size = size;
        }
    }

    private final Db shared;
    private final int connections;
    private final Supplier<Optional<Db>> connect;
    private final List<Stretch> stretches = new ArrayList<>();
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
            PageSize size = new PageSize(request.table().source().columns(), chunkRows, PageSize.BUDGET);
            Stretch whole = new Stretch(request, request.from(), new AtomicReference<>(size));
            whole.first = true;
            stretches.add(whole);
        }
    }

    /** Waits for the next chunk. */
    public Piece next(String remedy) {
        Stretch head;
        synchronized (this) {
            mayUseShared = true;
            head = stretches.get(0);
            dispatch();
        }
        Piece piece = Waiting.forResult(head.piece);
        if (piece.chunk().objectId() != head.request.table().identity().objectId()) {
            throw Gaps.replaced(head.request.table(), remedy);
        }
        synchronized (this) {
            stretches.remove(0);
            begun--;
            dispatch();
        }
        return piece;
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

    /** Memory holds two chunks for each connection at most. The first stretch may always begin, since all others wait for it. */
    private synchronized void dispatch() {
        boolean earlierMayGrow = false;
        for (int i = 0; !closed && i < Math.min(connections, stretches.size()); i++) {
            Stretch stretch = stretches.get(i);
            // A later table's chunks would wait in memory for all of an earlier one.
            boolean wanted = i == 0 || (begun < 2 * connections && (stretch.first || !earlierMayGrow));
            if (!stretch.begun && wanted) {
                if (idle.isEmpty() && (usesShared || !mayUseShared)) {
                    connectMore();
                    return;
                }
                begin(stretch, idle.isEmpty() ? shared : idle.pop());
            }
            earlierMayGrow |= stretch.stop == null && !stretch.piece.isDone();
        }
    }

    private void begin(Stretch stretch, Db db) {
        usesShared |= db.equals(shared);
        stretch.begun = true;
        begun++;
        db.inBackground(() -> {
            try {
                stretch.piece.complete(read(db, stretch));
                takeBack(db);
            } catch (RuntimeException | Error e) {
                stretch.piece.completeExceptionally(e);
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

    private Piece read(Db db, Stretch stretch) {
        CapturedTable<?, ?> table = stretch.request.table();
        CdcException hidden =
                stretch.first ? RowSecurity.hiddenRows(db, table.spec()).orElse(null) : null;
        PageSize size = requireNonNull(stretch.size.get())
                .copy(stretch.request.mostRows().getAsInt());
        TableScan scan = new TableScan(db, table.source(), stretch.from, size);
        if (connections > 1 && stretch.stop == null) {
            scan.lookAhead().ifPresent(place -> {
                stretch.stop = place;
                follow(stretch, place, null);
            });
        }
        TableScan.Chunk chunk = scan.read(stretch.stop);
        stretch.size.set(size);
        if (chunk.more()) {
            follow(stretch, chunk.reached(), stretch.stop);
        }
        return new Piece(chunk, !chunk.more() && stretch.stop == null, hidden);
    }

    private synchronized void follow(Stretch stretch, TableScan.Place from, TableScan.@Nullable Place stop) {
        Stretch next = new Stretch(stretch.request, from, stretch.size);
        next.stop = stop;
        stretches.add(stretches.indexOf(stretch) + 1, next);
        dispatch();
    }
}
