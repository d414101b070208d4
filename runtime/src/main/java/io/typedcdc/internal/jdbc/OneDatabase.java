package io.typedcdc.internal.jdbc;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A server's data source whose connections are in one of its databases for as long as they are open. */
public final class OneDatabase {
    private OneDatabase() {}

    public static DataSource of(DataSource server, String database) {
        return proxy(DataSource.class, (self, method, arguments) -> {
            Object result = forward(server, self, method, arguments);
            return result instanceof Connection connection ? switched(connection, database) : result;
        });
    }

    private static Connection switched(Connection connection, String database) throws SQLException {
        String home;
        try {
            home = connection.getCatalog();
            connection.setCatalog(database);
            // JDBC lets a driver ignore the call, and every tenant would then get the same rows.
            if (!database.equalsIgnoreCase(connection.getCatalog())) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        "The data source cannot switch to database " + database
                                + ". Give that database a data source of its own.");
            }
        } catch (SQLException | RuntimeException e) {
            Db.quietly(connection::close);
            throw e;
        }
        return proxy(Connection.class, (self, method, arguments) -> {
            if (method.getName().equals("close") && !connection.isClosed()) {
                try {
                    connection.setCatalog(home);
                } catch (SQLException e) {
                    // Its next borrower would be in the wrong database.
                    Db.quietly(() -> connection.abort(Runnable::run));
                }
            }
            return forward(connection, self, method, arguments);
        });
    }

    private static @Nullable Object forward(Object to, Object self, Method method, Object @Nullable [] arguments)
            throws Throwable {
        if (arguments != null && method.getName().equals("equals")) {
            return self == arguments[0];
        }
        try {
            return method.invoke(to, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(OneDatabase.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
