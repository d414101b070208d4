package io.typedcdc.benchmarks.data;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Lets a source's backlog appear to a contender that is already running. A commit counts as captured once it is in
 * {@code cdc.lsn_time_mapping}, so this takes the backlog's entries out and puts them back.
 */
public final class HeldBacklog implements AutoCloseable {
    private final Connection connection = Servers.babelfishAsPostgres().getConnection();
    private final String mapping;
    private final long commits;
    private long released;

    public HeldBacklog(Source source) throws SQLException {
        mapping = source.name() + "_cdc.lsn_time_mapping";
        commits = source.backlog().commits();
        // Statistics of the emptied table would mislead every contender's plans.
        execute("ALTER TABLE " + mapping + " SET (autovacuum_enabled = off)");
        execute("CREATE TEMP TABLE held AS SELECT row_number() OVER (ORDER BY (entry).start_lsn) AS n, entry FROM"
                + " (SELECT m AS entry FROM " + mapping + " m ORDER BY start_lsn DESC LIMIT " + commits + ") newest");
        execute("CREATE INDEX ON held (n)");
        execute("ANALYZE held");
    }

    public long commits() {
        return commits;
    }

    public void holdAll() throws SQLException {
        execute("DELETE FROM " + mapping
                + " WHERE start_lsn OPERATOR(sys.>=) (SELECT (entry).start_lsn FROM held WHERE n = 1)");
        released = 0;
    }

    public void release(long next) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(
                "INSERT INTO " + mapping + " SELECT (entry).* FROM held WHERE n > ? AND n <= ?")) {
            insert.setLong(1, released);
            insert.setLong(2, released + next);
            insert.execute();
        }
        released += next;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
