package io.typedcdc.connect;

import io.typedcdc.testkit.EmbeddedSqlServer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A JDBC driver for the embedded databases that tests have started, which can be made to fail. */
public final class Databases implements Driver {
    static final String URL = "jdbc:embedded:";
    static final String PASSWORD = "s3cret";
    static final Map<String, EmbeddedSqlServer> STARTED = new ConcurrentHashMap<>();
    static final AtomicInteger OPEN_CONNECTIONS = new AtomicInteger();

    /** Is given each statement's text, and returns the error that it meets, if any. */
    static volatile Function<String, SQLException> faults = sql -> null;

    public Databases() {}

    @Override
    public Connection connect(String url, Properties info) throws SQLException {
        if (!PASSWORD.equals(info.getProperty("password"))) {
            throw new SQLException("Login failed.", "S0001", 18456);
        }
        EmbeddedSqlServer database = STARTED.get(info.getProperty("databaseName"));
        if (database == null) {
            throw new SQLException("Cannot open database " + info.getProperty("databaseName"), "S0001", 4060);
        }
        Connection connection = database.dataSource().getConnection();
        OPEN_CONNECTIONS.incrementAndGet();
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("close") && !connection.isClosed()) {
                        OPEN_CONNECTIONS.decrementAndGet();
                    }
                    Object result = invoke(method, connection, arguments);
                    return result instanceof PreparedStatement statement
                            ? failing(statement, (String) arguments[0])
                            : result;
                });
    }

    private Object failing(PreparedStatement statement, String sql) {
        return Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {PreparedStatement.class}, (proxy, method, arguments) -> {
                    SQLException fault = method.getName().startsWith("execute") ? faults.apply(sql) : null;
                    if (fault != null) {
                        throw fault;
                    }
                    return invoke(method, statement, arguments);
                });
    }

    private static Object invoke(Method method, Object target, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.equals(URL);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public java.util.logging.Logger getParentLogger() {
        return java.util.logging.Logger.getGlobal();
    }
}
