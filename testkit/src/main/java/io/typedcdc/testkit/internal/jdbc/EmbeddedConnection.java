package io.typedcdc.testkit.internal.jdbc;

import static java.util.Objects.requireNonNull;

import io.typedcdc.testkit.internal.SqlError;
import io.typedcdc.testkit.internal.engine.Session;
import io.typedcdc.testkit.internal.syntax.Name;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** The methods of {@link Connection} that are implemented. */
final class EmbeddedConnection implements Facade.Target {
    /** {@code SQLServerConnection.TRANSACTION_SNAPSHOT}. */
    private static final int TRANSACTION_SNAPSHOT = 0x1000;

    private static final Map<String, Integer> ISOLATION_LEVELS = Map.of(
            "READ UNCOMMITTED", Connection.TRANSACTION_READ_UNCOMMITTED,
            "READ COMMITTED", Connection.TRANSACTION_READ_COMMITTED,
            "REPEATABLE READ", Connection.TRANSACTION_REPEATABLE_READ,
            "SERIALIZABLE", Connection.TRANSACTION_SERIALIZABLE,
            "SNAPSHOT", TRANSACTION_SNAPSHOT);

    private final Session session;
    private final Connection facade = Facade.of(Connection.class, this);
    private final AtomicInteger savepoints = new AtomicInteger();
    private volatile int networkTimeout;

    EmbeddedConnection(Session session) {
        this.session = session;
    }

    Connection facade() {
        return facade;
    }

    Session session() {
        return session;
    }

    @Override
    public void checkOpen() throws SQLException {
        if (session.isClosed()) {
            throw new SQLException("The connection is closed.", "08S01");
        }
    }

    public Statement createStatement() {
        return new EmbeddedStatement(this, Statement.class).facade();
    }

    public Statement createStatement(int type, int concurrency) {
        requireForwardOnly(type, concurrency);
        return createStatement();
    }

    public Statement prepareStatement(String sql) {
        return new EmbeddedPreparedStatement(this, sql).facade();
    }

    public Statement prepareStatement(String sql, int type, int concurrency) {
        requireForwardOnly(type, concurrency);
        return prepareStatement(sql);
    }

    private static void requireForwardOnly(int type, int concurrency) {
        if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
            throw SqlError.unsupported("scrollable and updatable result sets");
        }
    }

    public boolean getAutoCommit() {
        return session.getAutoCommit();
    }

    public void setAutoCommit(boolean autoCommit) {
        session.setAutoCommit(autoCommit);
    }

    public void commit() {
        if (!getAutoCommit()) {
            session.commit();
        }
    }

    public void rollback() throws SQLException {
        requireManualCommit("invoke a rollback operation");
        session.rollback(null);
    }

    public void rollback(Savepoint savepoint) throws SQLException {
        requireManualCommit("invoke a rollback operation");
        session.rollback(savepoint.getSavepointName());
    }

    public Savepoint setSavepoint() throws SQLException {
        return setSavepoint("S" + (savepoints.get() + 1));
    }

    public Savepoint setSavepoint(String name) throws SQLException {
        requireManualCommit("set a savepoint");
        session.save(name);
        return new NamedSavepoint(savepoints.incrementAndGet(), name);
    }

    private void requireManualCommit(String action) throws SQLException {
        if (getAutoCommit()) {
            throw new SQLException("Cannot " + action + " when the AutoCommit mode is set to \"true\".");
        }
    }

    public int getTransactionIsolation() {
        return requireNonNull(ISOLATION_LEVELS.get(session.isolation()));
    }

    public void setTransactionIsolation(int level) throws SQLException {
        session.setIsolation(ISOLATION_LEVELS.entrySet().stream()
                .filter(entry -> entry.getValue() == level)
                .findFirst()
                .orElseThrow(() -> new SQLException("The transaction level " + level + " is not valid."))
                .getKey());
    }

    public DatabaseMetaData getMetaData() {
        return Facade.of(DatabaseMetaData.class, new EmbeddedMetaData(facade));
    }

    public String getCatalog() {
        return session.databaseName();
    }

    /** It has one database. */
    public void setCatalog(String name) throws SQLException {
        if (!getCatalog().equalsIgnoreCase(name)) {
            throw new SQLException("Database '" + name + "' does not exist.", "S0001", 911);
        }
    }

    public String getSchema() {
        return Name.DEFAULT_SCHEMA;
    }

    public boolean isReadOnly() {
        return false;
    }

    /** Microsoft's driver ignores this too. */
    public void setReadOnly(boolean readOnly) {}

    public int getHoldability() {
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    public int getNetworkTimeout() {
        return networkTimeout;
    }

    public void setNetworkTimeout(Executor executor, int millis) {
        networkTimeout = millis;
    }

    public boolean isValid(int timeoutSeconds) {
        return !isClosed();
    }

    public boolean isClosed() {
        return session.isClosed();
    }

    public void abort(Executor executor) {
        close();
    }

    public void close() {
        session.close();
    }

    private record NamedSavepoint(int id, String name) implements Savepoint {
        @Override
        public int getSavepointId() {
            return id;
        }

        @Override
        public String getSavepointName() {
            return name;
        }
    }
}
