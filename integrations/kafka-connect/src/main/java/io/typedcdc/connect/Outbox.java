package io.typedcdc.connect;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.Waiting;
import io.typedcdc.internal.source.PageSize;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.TransactionContext;
import org.jspecify.annotations.Nullable;

/**
 * Takes records from a task's databases to its {@code poll()}, and says where Kafka transactions end. A task has one producer,
 * so while one database is inside a source transaction the others wait, or their commits would show a part of it.
 */
final class Outbox {
    /** Roughly the bytes of raw rows that may wait here. One piece may, whatever its size. */
    private static final long ROOM = PageSize.BUDGET;

    private enum End {
        COMMIT,
        OPEN,
        ABORT
    }

    private record Piece(List<ReleasableRecord> records, long weight, End end) {}

    private final @Nullable TransactionContext transactions;
    private final Deque<Piece> pieces = new ArrayDeque<>();
    private long weight;
    private @Nullable Object holder;
    private List<ReleasableRecord> toRelease = List.of();
    private @Nullable ConnectException failure;
    private boolean closed;

    /** @param transactions null unless the connector ends the worker's transactions */
    Outbox(@Nullable TransactionContext transactions) {
        this.transactions = transactions;
    }

    /** Whether records that do not end at a commit can be taken back. */
    boolean canAbort() {
        return transactions != null;
    }

    /**
     * Waits for room.
     *
     * @param whole whether the records end at a source commit, or with a chunk of a load
     */
    synchronized void put(Object sender, List<ReleasableRecord> records, long recordsWeight, boolean whole) {
        while (!closed && (weight >= ROOM || (holder != null && !holder.equals(sender)))) {
            try {
                wait();
            } catch (InterruptedException e) {
                throw Waiting.interrupted(e);
            }
        }
        if (closed) {
            throw new CdcException(Code.CANCELLED, "The task has stopped.");
        }
        holder = whole || !canAbort() ? null : sender;
        add(new Piece(records, recordsWeight, whole ? End.COMMIT : End.OPEN));
    }

    /** Takes back what the sender has put since its last commit, if that can be done. */
    synchronized void abandon(Object sender) {
        if (sender.equals(holder)) {
            holder = null;
            add(new Piece(List.of(), 0, End.ABORT));
        }
    }

    /** Makes the task fail once it has handed on what is here. */
    synchronized void fail(ConnectException cause) {
        failure = failure == null ? cause : failure;
        close();
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    /** The next batch. Each ends with a piece, whose last record has the offset that covers it. */
    @SuppressWarnings("WaitNotInLoop") // The worker asks again.
    synchronized List<SourceRecord> take(Duration timeout) throws InterruptedException {
        toRelease.forEach(ReleasableRecord::release);
        toRelease = List.of();
        if (pieces.isEmpty() && !closed) {
            wait(timeout.toMillis());
        }
        Piece first = pieces.poll();
        if (first == null) {
            if (failure != null) {
                throw failure;
            }
            return List.of();
        }
        List<SourceRecord> batch = new ArrayList<>(first.records());
        weight -= first.weight();
        while (first.end() == End.COMMIT
                && !pieces.isEmpty()
                && pieces.element().end() == End.COMMIT) {
            Piece next = pieces.remove();
            batch.addAll(next.records());
            weight -= next.weight();
        }
        notifyAll();
        if (transactions != null) {
            switch (first.end()) {
                // By its record, or a worker that stops inside the batch would commit a part of it.
                case COMMIT -> transactions.commitTransaction(batch.get(batch.size() - 1));
                case ABORT -> transactions.abortTransaction();
                case OPEN -> toRelease = first.records();
            }
        }
        return batch;
    }

    private void add(Piece piece) {
        pieces.add(piece);
        weight += piece.weight();
        notifyAll();
    }
}
