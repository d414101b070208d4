package io.typedcdc.internal.sink;

import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.transaction.Transactions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Connections from the application's pool, each set up for one call and given back as it was. */
final class ManagedConnections implements Connections {
    private final DataSource pool;
    private final Transactions transactions;
    private final Duration timeout;
    private volatile @Nullable Db inUse;

    /** Of the last transaction, and its connection. */
    private boolean began;

    private boolean survived;

    ManagedConnections(DataSource pool, Transactions transactions, Duration timeout) {
        this.pool = pool;
        this.transactions = transactions;
        this.timeout = timeout;
    }

    @Override
    public <T> T withoutTransaction(Function<Db, T> work) {
        Db db = Db.open(pool, "target", timeout);
        inUse = db;
        try {
            return work.apply(db);
        } finally {
            close();
        }
    }

    @Override
    public <T> T inTransaction(Function<Db, T> work) {
        began = false;
        survived = true;
        try {
            return transactions.inTransaction(
                    connection -> {
                        Db db = Db.borrow(connection);
                        inUse = db;
                        began = true;
                        db.setUp("set up the target's connection", timeout);

                        return work.apply(db);
                    },
                    this::release);
        } catch (SQLException e) {
            throw began
                    ? DatabaseException.of("commit", e, () -> survived).redacted("commit")
                    : DatabaseException.of("begin a transaction in the target", e, () -> false);
        }
    }

    private void release(boolean ended) {
        Db db = inUse;
        if (!ended && db != null) {
            survived = db.isAlive();
            // After a rollback that failed, switching auto-commit on again would commit the half-done work.
            db.abort();
        }
        close();
    }

    @Override
    public void abort() {
        Optional.ofNullable(inUse).ifPresent(Db::abort);
    }

    @Override
    public void close() {
        Db db = inUse;
        inUse = null;
        Optional.ofNullable(db).ifPresent(Db::close);
    }
}
