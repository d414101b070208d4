package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Change;
import io.typedcdc.Lsn;
import io.typedcdc.SourceTransaction;
import io.typedcdc.TransactionHandler;
import io.typedcdc.internal.engine.Delivered;
import io.typedcdc.internal.engine.Destination;
import io.typedcdc.internal.engine.Destinations;
import io.typedcdc.internal.source.PageSize;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.RawChange;
import java.sql.Connection;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Calls the transaction handler once the other destinations have had a source transaction. Nothing else is written during
 * the call, so whatever the handler undoes is its own.
 */
final class TransactionDelivery {
    private static final long KEPT_BYTES = PageSize.BUDGET / 2;

    private final TransactionHandler handler;
    private final Supplier<Connection> handlerConnection;
    private final Set<Destination> changed = new HashSet<>();
    private List<Delivered> kept = new ArrayList<>();
    private long bytes;
    private @Nullable LocalDateTime commitTime;

    TransactionDelivery(TransactionHandler handler, Supplier<Connection> handlerConnection) {
        this.handler = handler;
        this.handlerConnection = handlerConnection;
    }

    void add(Destination table, Delivered delivered) {
        changed.add(table);
        RawChange<?, ?> change = delivered.change();
        commitTime = change.commitTime();
        bytes += PageSize.weighRows(change);
        if (bytes <= KEPT_BYTES) {
            kept.add(delivered);
        } else {
            kept.clear();
        }
    }

    void end(Lsn commit, Destinations.Replay replay) {
        if (!changed.isEmpty()) {
            Iterator<Delivered> changes = bytes <= KEPT_BYTES ? kept.iterator() : replay.changesOf(Set.copyOf(changed));
            changed.clear();
            kept = new ArrayList<>();
            bytes = 0;
            deliver(new Poll.Commit(commit, requireNonNull(commitTime)), changes);
        }
    }

    void deliver(Poll.Commit commit, Iterator<Delivered> changes) {
        Transaction transaction = new Transaction(commit, changes);
        Connection connection = handlerConnection.get();
        try {
            handler.handle(transaction, connection);
        } catch (Exception e) {
            transaction.rethrowOwnFailure();
            RawChange<?, ?> last = transaction.lastHandedOut;
            throw HandlerDestination.failed(
                    "The transaction handler failed on commit " + commit.lsn()
                            + (last == null ? "" : ", after " + last.describe()),
                    e);
        } finally {
            transaction.finished = true;
        }
        transaction.rethrowOwnFailure();
        changes.forEachRemaining(unread -> {});
    }

    private static final class Transaction implements SourceTransaction {
        private final Poll.Commit commit;
        private final Iterator<Delivered> changes;
        private @Nullable RawChange<?, ?> lastHandedOut;
        private @Nullable Throwable failure;
        private boolean iterated;
        private boolean finished;

        Transaction(Poll.Commit commit, Iterator<Delivered> changes) {
            this.commit = commit;
            this.changes = changes;
        }

        @Override
        public Lsn commitLsn() {
            return commit.lsn();
        }

        @Override
        public LocalDateTime commitTime() {
            return commit.time();
        }

        @Override
        public Iterable<Change<?, ?>> changes() {
            return () -> {
                requireUsable(!iterated);
                iterated = true;
                return new Iterator<>() {
                    @Override
                    public boolean hasNext() {
                        return read(changes::hasNext);
                    }

                    @Override
                    public Change<?, ?> next() {
                        if (!hasNext()) {
                            throw new NoSuchElementException();
                        }
                        return read(() -> {
                            Delivered next = changes.next();
                            lastHandedOut = next.change();
                            return next.change().typed(next.reprocessing());
                        });
                    }
                };
            };
        }

        private <T> T read(Supplier<T> step) {
            requireUsable(true);
            rethrowOwnFailure();
            try {
                return step.get();
            } catch (RuntimeException | Error e) {
                failure = e;
                throw e;
            }
        }

        /** A handler that catches a failure of the reading must not make the sync go on without that change. */
        void rethrowOwnFailure() {
            if (failure instanceof Error error) {
                throw error;
            } else if (failure != null) {
                throw (RuntimeException) failure;
            }
        }

        private void requireUsable(boolean condition) {
            if (finished || !condition) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        "A transaction's changes can be iterated once, during the handler's call. Copy them to a list to keep them.");
            }
        }
    }
}
