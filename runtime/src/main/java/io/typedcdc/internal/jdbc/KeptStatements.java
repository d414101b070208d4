package io.typedcdc.internal.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The statements of one connection that were used last and are idle, so that they need not be sent and parsed again. */
final class KeptStatements {
    /** Each table that changes has a statement of its own. */
    private static final int CAPACITY = 256;

    private final Connection connection;
    private final Map<String, PreparedStatement> oldestFirst = new LinkedHashMap<>();

    private volatile boolean stale;

    KeptStatements(Connection connection) {
        this.connection = connection;
    }

    /** Whether it takes many packets, as a statement about many tables does. */
    static boolean isLong(String sql) {
        return sql.length() > 10_000;
    }

    /** Has the next {@link #take} close them all. Closing them now could wait for another thread's read. */
    void markStale() {
        stale = true;
    }

    synchronized PreparedStatement take(String sql) throws SQLException {
        if (stale) {
            stale = false;
            shrinkTo(0);
        }
        PreparedStatement kept = oldestFirst.remove(sql);
        return kept != null ? kept : connection.prepareStatement(sql);
    }

    synchronized void keep(String sql, PreparedStatement statement) {
        oldestFirst.put(sql, statement);
        shrinkTo(CAPACITY);
    }

    synchronized void close() {
        shrinkTo(0);
    }

    private void shrinkTo(int size) {
        Iterator<PreparedStatement> idle = oldestFirst.values().iterator();
        while (oldestFirst.size() > size) {
            Db.quietly(idle.next()::close);
            idle.remove();
        }
    }
}
