package io.typedcdc.internal.jdbc;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection whose failures are unchecked. Each call says {@code what} it is for, as words that follow "Could not".
 */
public final class Db implements AutoCloseable {
    /** A server that keeps a limit itself has this long to say so, before the socket is dropped. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(Db.class);
    private static final int FETCH_SIZE = 256;

    /** JDBC work with a result. */
    @FunctionalInterface
    public interface Call<T> {
        T get() throws SQLException;
    }

    /** JDBC work without a result. */
    @FunctionalInterface
    public interface Action {
        void run() throws SQLException;
    }

    /** Sets a statement's parameters. */
    @FunctionalInterface
    public interface Binder {
        void bind(PreparedStatement statement) throws SQLException;
    }

    private final Connection connection;
    private final Deque<Action> undoOnClose = new ArrayDeque<>();
    private final ReadAhead readAhead = new ReadAhead();
    private final Map<Class<?>, Object> attachments = new HashMap<>();
    private final KeptStatements kept;
    private volatile Optional<Server> server = Optional.empty();
    private int statementSeconds;
    private boolean inLimitedTransaction;

    private Db(Connection connection) {
        this.connection = connection;
        this.kept = new KeptStatements(connection);
    }

    /** A caller's connection, whose settings and life remain the caller's. */
    public static Db borrow(Connection connection) {
        return new Db(connection);
    }

    /** Keeps whatever timeouts the data source has. */
    public static Db open(DataSource dataSource, String role) {
        return open(dataSource, role, null);
    }

    /**
     * Opens an auto-commit, read-committed connection, whatever the pool's defaults: a dirty read can skip rows, and an
     * old snapshot would hide a cleanup.
     */
    public static Db open(DataSource dataSource, String role, @Nullable Duration timeout) {
        String what = "connect to the " + role;
        Db db = new Db(connect(what, dataSource));
        db.onClose(db.connection::close);
        try {
            db.run(what, () -> {
                if (!db.connection.getAutoCommit()) {
                    db.connection.setAutoCommit(true);
                    db.onClose(() -> db.connection.setAutoCommit(false));
                }
            });
            db.setUp(what, timeout);
            return db;
        } catch (RuntimeException | Error e) {
            db.close();
            throw e;
        }
    }

    private static Connection connect(String what, DataSource dataSource) {
        try {
            return dataSource.getConnection();
        } catch (SQLException e) {
            throw DatabaseException.of(what, e, () -> false);
        } catch (CdcException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new CdcException(
                    Code.DATABASE,
                    "Could not " + what + ": its DataSource threw "
                            + e.getClass().getName() + ". See the cause.",
                    e);
        }
    }

    /** Sets the timeout and read committed, until this is closed. No statement may have run in an open transaction. */
    public void setUp(String what, @Nullable Duration timeout) {
        run(what, () -> {
            if (timeout != null) {
                int networkTimeout = connection.getNetworkTimeout();
                onClose(() -> connection.setNetworkTimeout(Runnable::run, networkTimeout));
                dropAfter(timeout);
            }
            int isolation = connection.getTransactionIsolation();
            if (isolation != Connection.TRANSACTION_READ_COMMITTED) {
                onClose(() -> connection.setTransactionIsolation(isolation));
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            }
        });
        String product = product();
        server = Server.ALL.stream().filter(it -> it.product().equals(product)).findFirst();
        server.ifPresent(it -> it.setUp(this));
        if (timeout != null) {
            server.ifPresent(it -> it.limitWaits(this, timeout));
        }
    }

    /** For the open transaction of a connection that was set up with a timeout. */
    public void limitTransaction(Duration lockWait, Duration silence) {
        run("limit the transaction", () -> dropAfter(silence));
        server.ifPresent(it -> it.limitTransaction(this, lockWait, silence));
        inLimitedTransaction = true;
    }

    /** Has the driver cancel a statement that runs for this long, outside a transaction that is limited. */
    public void cancelStatementsAfter(Duration timeout) {
        statementSeconds = millis(timeout) / 1000 + 1;
    }

    private void dropAfter(Duration silence) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, millis(silence.plus(GRACE)));
    }

    public static int millis(Duration duration) {
        return (int) Math.min(Integer.MAX_VALUE, duration.toMillis());
    }

    public String product() {
        return call("identify the database", () -> connection.getMetaData().getDatabaseProductName());
    }

    /** Has a setting undone, the last one first, when this is closed. */
    public void onClose(Action undo) {
        undoOnClose.push(undo);
    }

    public Connection connection() {
        return connection;
    }

    /** The one object of a type that is kept for as long as this is, and needs no closing. */
    public <T> T attachment(Class<T> type, Supplier<T> create) {
        return type.cast(attachments.computeIfAbsent(type, missing -> create.get()));
    }

    /** Runs a statement whose parameters are strings, numbers, {@link Lsn}s or times for a {@code CAST}. */
    public Results query(String what, String sql, Object... parameters) {
        return stream(what, sql, statement -> JdbcValues.bindAll(statement, parameters));
    }

    public Results stream(String what, String sql, Binder binder) {
        PreparedStatement statement = call(what, () -> limited(connection.prepareStatement(sql)));
        return new Results(this, what, statement, start(what, statement, binder, false), null);
    }

    /** As {@link #query}, for text that recurs, on a connection that was opened here. It stays prepared. */
    public Results queryOften(String what, String sql, Object... parameters) {
        return streamOften(what, sql, statement -> JdbcValues.bindAll(statement, parameters));
    }

    public Results streamOften(String what, String sql, Binder binder) {
        PreparedStatement statement = call(what, () -> kept.take(sql));
        boolean atResultSet = start(what, statement, binder, KeptStatements.isLong(sql));
        return new Results(this, what, statement, atResultSet, () -> kept.keep(sql, statement));
    }

    private boolean start(String what, PreparedStatement statement, Binder binder, boolean isLong) {
        try {
            statement.setFetchSize(FETCH_SIZE);
            binder.bind(statement);
            return (isLong && server.isPresent()) ? server.get().executeLong(this, statement) : statement.execute();
        } catch (SQLException e) {
            quietly(statement::close);
            throw failure(what, e);
        }
    }

    private <S extends Statement> S limited(S statement) throws SQLException {
        if (statementSeconds > 0 && !inLimitedTransaction) {
            statement.setQueryTimeout(statementSeconds);
        }
        return statement;
    }

    public <T> List<T> list(String what, String sql, Results.RowReader<T> reader, Object... parameters) {
        try (Results results = stream(what, sql, statement -> {
            // All rows are wanted, so they may as well come at once.
            statement.setFetchSize(0);
            JdbcValues.bindAll(statement, parameters);
        })) {
            return results.list(reader);
        }
    }

    /**
     * Gives the same pages, each read while the caller works on the one before. Several such iterators can share the
     * connection, but until the last page of each is taken nothing else may use it, except to abort or close it.
     */
    public <P> Iterator<P> readAhead(Iterator<P> pages) {
        return readAhead.over(pages);
    }

    /** Has the thread of {@link #readAhead} do some work on this connection. */
    @SuppressWarnings("FutureReturnValueIgnored") // The work reports its own result.
    public void inBackground(Runnable work) {
        readAhead.submit(Executors.callable(work));
    }

    /** Waits until the connection is free of the reads that were begun ahead. */
    public void finishReads() {
        readAhead.finish();
    }

    /** Runs one statement and returns how many rows it changed. */
    public int update(String what, String sql, Object... parameters) {
        return call(what, () -> {
            try (PreparedStatement statement = limited(connection.prepareStatement(sql))) {
                JdbcValues.bindAll(statement, parameters);
                return statement.executeUpdate();
            }
        });
    }

    /** Runs one statement for each list of parameters, in one round trip. */
    public void batch(String what, String sql, List<Object[]> rows) {
        if (!rows.isEmpty()) {
            run(what, () -> {
                try (PreparedStatement statement = limited(connection.prepareStatement(sql))) {
                    for (Object[] row : rows) {
                        JdbcValues.bindAll(statement, row);
                        statement.addBatch();
                    }
                    statement.executeBatch();
                }
            });
        }
    }

    /** Runs a batch as it is written. Settings that it makes outlast it, which those of a prepared one do not. */
    public Results queryAsWritten(String what, String sql) {
        Statement statement = call(what, () -> limited(connection.createStatement()));
        try {
            statement.setEscapeProcessing(false);
            return new Results(this, what, statement, statement.execute(sql), null);
        } catch (SQLException e) {
            quietly(statement::close);
            throw failure(what, e);
        }
    }

    public void execute(String what, String sql) {
        try (Results results = queryAsWritten(what, sql)) {
            results.drain();
        }
    }

    /** Does {@code work} in one transaction, and leaves nothing of it if it throws. */
    public <T> T inTransaction(Supplier<T> work) {
        run("begin a transaction", () -> connection.setAutoCommit(false));
        boolean committed = false;
        try {
            T result = work.get();
            commit();
            committed = true;
            run("end a transaction", () -> connection.setAutoCommit(true));
            return result;
        } finally {
            inLimitedTransaction = false;
            if (!committed) {
                abandonTransaction();
            }
        }
    }

    /** Deferred constraints and triggers object at the commit. */
    private void commit() {
        try {
            connection.commit();
        } catch (SQLException e) {
            throw failure("commit", e).redacted("commit");
        }
    }

    private void abandonTransaction() {
        try {
            connection.rollback();
            connection.setAutoCommit(true);
        } catch (SQLException | RuntimeException e) {
            // Switching auto-commit on, here or in a pool, would commit the half-done work.
            LOG.debug("Rollback failed; discarding the connection", e);
            abort();
            quietly(connection::close);
        }
    }

    /** Breaks off whatever another thread is doing on this connection. */
    public void abort() {
        server.ifPresent(it -> quietly(() -> it.cancel(this)));
        quietly(() -> connection.abort(Runnable::run));
    }

    public boolean isAlive() {
        try {
            return connection.isValid((int) GRACE.toSeconds());
        } catch (SQLException e) {
            return false;
        }
    }

    /** With any error, a server may have dropped the statements that it had prepared, so they are prepared anew. */
    public DatabaseException failure(String what, SQLException cause) {
        kept.markStale();
        return DatabaseException.of(what, cause, this::isAlive);
    }

    /** Never throws: the work is committed or rolled back by now, and a failure here must not hide which. */
    @Override
    public void close() {
        if (!readAhead.stop()) {
            abort();
        }
        kept.close();
        attachments.clear();
        while (!undoOnClose.isEmpty()) {
            quietly(undoOnClose.pop());
        }
    }

    public <T> T call(String what, Call<T> call) {
        try {
            return call.get();
        } catch (SQLException e) {
            throw failure(what, e);
        }
    }

    public void run(String what, Action action) {
        try {
            action.run();
        } catch (SQLException e) {
            throw failure(what, e);
        }
    }

    /** For a step of clearing up, whose failure must not hide an earlier one. */
    public static void quietly(Action action) {
        try {
            action.run();
        } catch (SQLException | RuntimeException e) {
            LOG.debug("Could not release a connection or statement", e);
        }
    }
}
