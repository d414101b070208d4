package io.typedcdc.internal.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;

/** The statements of one connection that were used last and are idle, so that they need not be sent and parsed again. */
final class KeptStatements {
    /** Each table that changes has a statement of its own. */
    private static final int CAPACITY = 256;

    private final Connection connection;
    private final Map<String, PreparedStatement> oldestFirst = new LinkedHashMap<>();

    KeptStatements(Connection connection) {
        this.connection = connection;
    }

    /** Whether it takes many packets, as a statement about many tables does. */
    static boolean isLong(String sql) {
        return sql.length() > 10_000;
    }

    synchronized PreparedStatement take(String sql) throws SQLException {
        PreparedStatement kept = oldestFirst.remove(sql);
        return kept != null ? kept : connection.prepareStatement(sql);
    }

    synchronized void keep(String sql, PreparedStatement statement) throws SQLException {
        oldestFirst.put(sql, statement);
        shrinkTo(CAPACITY);
    }

    synchronized void close() throws SQLException {
        shrinkTo(0);
    }

    private void shrinkTo(int size) throws SQLException {
        while (oldestFirst.size() > size) {
            take(oldestFirst.keySet().iterator().next()).close();
        }
    }
}
