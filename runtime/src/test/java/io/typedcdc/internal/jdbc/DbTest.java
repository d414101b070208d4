package io.typedcdc.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DbTest {
    private static final String FAILING = "SELECT * FROM dropped";

    private final List<String> prepared = new ArrayList<>();
    private final List<String> closed = new ArrayList<>();

    @Test
    void keepsAStatementUntilAnyOtherFails() {
        try (Db db = Db.borrow(connection())) {
            db.queryOften("poll", "SELECT 1").close();
            db.queryOften("poll", "SELECT 1").close();
            assertThat(prepared).containsExactly("SELECT 1");
            assertThat(closed).isEmpty();

            assertThatThrownBy(() -> db.query("read", FAILING)).isInstanceOf(DatabaseException.class);
            db.queryOften("poll", "SELECT 1").close();
            db.queryOften("poll", "SELECT 1").close();

            assertThat(prepared).containsExactly("SELECT 1", FAILING, "SELECT 1");
            assertThat(closed).containsExactly(FAILING, "SELECT 1");
        }
    }

    private Connection connection() {
        return proxy(Connection.class, (self, method, arguments) -> statement((String) arguments[0]));
    }

    private PreparedStatement statement(String sql) {
        prepared.add(sql);
        return proxy(PreparedStatement.class, (self, method, arguments) -> switch (method.getName()) {
            case "execute" -> execute(sql);
            case "getUpdateCount" -> -1;
            case "close" -> closed.add(sql);
            default -> null;
        });
    }

    private static boolean execute(String sql) throws SQLException {
        if (sql.equals(FAILING)) {
            throw new SQLException("Invalid object name.", "S0002", 208);
        }
        return false;
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(DbTest.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
