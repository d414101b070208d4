package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.engine.Clock;
import io.typedcdc.internal.engine.TryAgain;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Server;
import java.sql.Connection;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lends the sync's transaction to handlers. Whenever the sync next uses it, it first checks that it is still the same
 * transaction, with all of its own writes in it, and puts the session's settings right. That holds however a handler
 * reached the connection, and whatever it caught.
 */
final class HandlerTransaction {
    private final String sync;
    private final Target target;
    private final CheckpointStore store;
    private final GuardedConnection guarded = new GuardedConnection();
    /** How long the transaction stays lent before the sync uses it, so that the server does not take it for abandoned. */
    private final long term;

    private final Clock clock;
    private @Nullable Db lent;
    private long lentAt;
    private @Nullable String transactionId;

    /** Whether the sync has written anything in this transaction since it opened the checkpoint. */
    private boolean hasWritten;

    HandlerTransaction(SinkConfig config, Target target, CheckpointStore store, Clock clock) {
        this.sync = config.name();
        this.term = TimeUnit.NANOSECONDS.convert(config.timeout()) / 4;
        this.clock = clock;
        this.target = target;
        this.store = store;
    }

    /** Does a transaction's work, which may call handlers. */
    <T> T during(Supplier<T> work) {
        lent = null;
        transactionId = null;
        hasWritten = false;
        target.beforeNextUse(() -> hasWritten = true);
        try {
            return work.get();
        } catch (CdcException e) {
            throw lent == null ? e : explain(e, lent);
        } finally {
            guarded.detach();
        }
    }

    private CdcException explain(CdcException failure, Db db) {
        // The handler that fails next is not the one that caught the error.
        if (DatabaseException.in(failure)
                .filter(cause -> cause.means(Server.Meaning.AFTER_EARLIER_ERROR))
                .isPresent()) {
            return lost(failure);
        }
        return failure.code() == Code.HANDLER_FAILED && !failure.isTransient() && !db.isAlive()
                ? new TryAgain(
                        failure.code(), "The target's connection was lost. " + failure.getMessage(), failure.getCause())
                : failure;
    }

    /** The connection for the handler that is about to be called. */
    Connection forOneCall() {
        if (lent != null && clock.now() - lentAt > term) {
            target.db();
        }
        if (lent == null) {
            boolean marks = hasWritten;
            if (marks) {
                store.mark();
            }
            Db db = target.db();
            transactionId = transactionId == null ? target.dialect().transactionId(db) : transactionId;
            target.dialect().markTransaction(db);
            guarded.attach(db.connection());
            lent = db;
            lentAt = clock.now();
            target.beforeNextUse(() -> takeBack(marks));
        }
        return guarded.forOneCall();
    }

    private void takeBack(boolean marked) {
        guarded.detach();
        lent = null;
        hasWritten = true;
        try {
            target.dialect().resetSession(target.db());
            if (!target.dialect().isSameTransaction(target.db(), requireNonNull(transactionId))
                    || (marked && !store.isMarked())) {
                throw lost(null);
            }
        } catch (DatabaseException e) {
            throw e.means(Server.Meaning.AFTER_EARLIER_ERROR) ? lost(e) : e;
        }
    }

    /** It is tried again, since the error that a handler caught may have been a deadlock. */
    private TryAgain lost(@Nullable CdcException cause) {
        return new TryAgain(
                Code.HANDLER_FAILED,
                "A handler of sync " + sync
                        + " ended the sync's transaction or undid part of it, or caught an SQL error that did."
                        + " Let such errors out of the handler, or roll back to a savepoint that the same call has set."
                        + " Nothing was skipped.",
                cause);
    }
}
