package io.typedcdc.internal.jdbc;

import java.sql.Connection;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A connection that is opened when it is first used, and kept until it is closed or given back. */
public final class KeptDb implements AutoCloseable {
    private final DataSource dataSource;
    private final String role;
    private final Duration timeout;
    private volatile @Nullable Db db;

    /** Null until it has been seen. */
    private @Nullable Boolean pooled;

    public KeptDb(DataSource dataSource, String role, Duration timeout) {
        this.dataSource = dataSource;
        this.role = role;
        this.timeout = timeout;
    }

    public Db get() {
        Db open = db;
        if (open == null) {
            open = Db.open(dataSource, role, timeout);
            db = open;
        }
        return open;
    }

    public boolean isOpen() {
        return db != null;
    }

    /**
     * Gives the connection back if that saves anything: a plain data source would only have to log in again. A pool shows itself by
     * lending a wrapper whose connection outlives it.
     *
     * @param always whether to take any data source for a pool
     */
    public void rest(boolean always) {
        Db open = db;
        if (open == null) {
            return;
        }
        open.finishReads();
        if (always || Boolean.TRUE.equals(pooled)) {
            close();
        } else if (pooled == null) {
            pooled = false;
            Db.quietly(() -> {
                Connection inner = open.connection().unwrap(Connection.class);
                if (isAnother(inner, open.connection())) {
                    close();
                    pooled = !inner.isClosed();
                }
            });
        }
    }

    @SuppressWarnings("ReferenceEquality") // A wrapper may say that it equals its connection.
    private static boolean isAnother(Connection a, Connection b) {
        return a != b;
    }

    /** Breaks off what another thread is doing. */
    public void abort() {
        Optional.ofNullable(db).ifPresent(Db::abort);
    }

    @Override
    public void close() {
        Db open = db;
        db = null;
        Optional.ofNullable(open).ifPresent(Db::close);
    }
}
