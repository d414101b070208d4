package io.typedcdc.internal.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** What one kind of database means by its errors, and how its waits are bounded. It must load where its driver is absent. */
public interface Server {
    /** Not by the thread's class loader, which in a build tool or a shared pool of threads may not see this library. */
    List<Server> ALL = ServiceLoader.load(Server.class, Server.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();

    /** The kinds of error that the library acts on. */
    enum Meaning {
        DENIED,
        MISSING,
        /** A foreign key, a unique index or the like objected, which another order of the same writes may avoid. */
        VIOLATION,
        NAME_TAKEN,
        /** The statement was refused only because an earlier error had ended the transaction. */
        AFTER_EARLIER_ERROR,
        /** The address names no database. */
        NO_DATABASE,
        TRANSIENT,
        /** It will fail again, whatever its driver says. */
        REFUSED,
        UNKNOWN
    }

    /** The product name that this database's JDBC driver reports. */
    String product();

    /** Unknown for another database's error. Each is asked, since a handler's exception can come from anywhere. */
    Meaning meaningOf(SQLException failure);

    /** What went wrong, in words that quote no row; empty for another database's error. */
    Optional<String> explain(SQLException failure);

    /** Whether a row's values may have caused an error of this database whose SQLSTATE does not say so. */
    default boolean isAboutValues(SQLException failure) {
        return false;
    }

    /** Makes a connection fit for use, until it is closed. */
    default void setUp(Db db) {}

    /** Has the server give up a statement that waits for this long. Dropping the socket would leave it waiting. */
    default void limitWaits(Db db, Duration timeout) {}

    /** Has the server end the open transaction if a lock, or else a statement or the client, takes longer than this. */
    default void limitTransaction(Db db, Duration lockWait, Duration silence) {}

    /** Runs a long statement that will be run again, in such a way that its text need not be sent again. */
    default boolean executeLong(Db db, PreparedStatement statement) throws SQLException {
        return statement.execute();
    }

    /** Tells the server to give up what another thread is waiting for. */
    default void cancel(Db db) throws SQLException {}
}
