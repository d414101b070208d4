package io.typedcdc.internal.sink;

import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.transaction.Transactions;
import java.time.Duration;
import java.util.function.Function;
import javax.sql.DataSource;

/** Gives work a connection to the target for the length of a call. */
interface Connections extends AutoCloseable {
    static Connections to(DataSource target, Duration timeout) {
        return target instanceof Transactions transactions
                ? new ManagedConnections(target, transactions, timeout)
                : new KeptConnection(target, timeout);
    }

    /** Each statement commits by itself. */
    <T> T withoutTransaction(Function<Db, T> work);

    <T> T inTransaction(Function<Db, T> work);

    /** As {@link KeptDb#rest}, if any connection outlasts a call. */
    default void rest(boolean always) {}

    /** Breaks off what another thread is doing, its commit included. */
    void abort();

    @Override
    void close();
}
