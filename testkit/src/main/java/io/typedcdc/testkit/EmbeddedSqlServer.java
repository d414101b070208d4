package io.typedcdc.testkit;

import io.typedcdc.CdcException;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcTable;
import io.typedcdc.spi.EntityTables;
import io.typedcdc.testkit.internal.SqlError;
import io.typedcdc.testkit.internal.engine.Database;
import io.typedcdc.testkit.internal.jdbc.EmbeddedDataSource;
import io.typedcdc.testkit.internal.syntax.Lexer;
import io.typedcdc.testkit.internal.types.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * An in-process stand-in for one SQL Server database with Change Data Capture, for tests.
 *
 * <pre>{@code
 * try (EmbeddedSqlServer db = EmbeddedSqlServer.start()) {
 *     db.execute("CREATE TABLE Customers (ID int PRIMARY KEY, Name varchar(50))");
 *     DataSource source = db.dataSource();
 * }
 * }</pre>
 *
 * <p>It runs a subset of T-SQL, and refuses the rest by name with {@code SQLFeatureNotSupportedException}. Instances are
 * independent of each other, and safe to use from several threads.
 */
public final class EmbeddedSqlServer implements AutoCloseable {
    private final Database database;
    private final DataSource dataSource;

    private EmbeddedSqlServer(String databaseName) {
        database = new Database(databaseName);
        dataSource = new EmbeddedDataSource(database);
    }

    /** Starts an empty database named {@code testkit}. Its default schema is {@code dbo}, and CDC is not yet enabled. */
    public static EmbeddedSqlServer start() {
        return start("testkit");
    }

    /** Starts an empty database with this name, for scripts that have it in {@code USE} or in three-part names. */
    public static EmbeddedSqlServer start(String databaseName) {
        if (required(databaseName, "databaseName").isBlank() || databaseName.length() > SqlType.SYSNAME.length()) {
            throw new IllegalArgumentException(
                    "A database's name must have 1 to 128 characters, not all of them blank.");
        }
        return new EmbeddedSqlServer(databaseName);
    }

    /**
     * Returns the data source to use as a source or a target. Each connection is a session of its own, with its own
     * transaction.
     */
    public DataSource dataSource() {
        return dataSource;
    }

    /**
     * Runs a T-SQL script on a new connection, and discards its results. A line that holds only {@code GO} separates
     * batches.
     *
     * @throws IllegalStateException if a batch raises an error, which is then the cause, or if the script leaves a
     *     transaction open. Later batches do not run.
     */
    public void execute(String script) {
        required(script, "script");
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement()) {
            for (String batch : Lexer.splitBatches(script)) {
                boolean isResultSet = statement.execute(batch);
                while (isResultSet || statement.getUpdateCount() != -1) {
                    isResultSet = statement.getMoreResults();
                }
            }
            statement.execute("IF @@TRANCOUNT > 0 THROW 50000, 'The script left a transaction open.', 1");
        } catch (SQLException e) {
            throw failure(e);
        } catch (SqlError e) {
            throw failure(e.toSqlException());
        }
    }

    /** Creates each entity's table, with the types that it declares, and installs CDC and the wrappers for it. */
    public void createTables(CdcTable<?, ?>... tables) {
        for (int i = 0; i < required(tables, "tables").length; i++) {
            required(tables[i], "tables[" + i + "]");
        }
        for (CdcTable<?, ?> table : tables) {
            execute(EntityTables.createScript(table));
        }
        CdcSetup.install(dataSource, Duration.ZERO, tables);
    }

    private static IllegalStateException failure(SQLException e) {
        return new IllegalStateException(
                (e.getErrorCode() == 0 ? "" : "Error " + e.getErrorCode() + ": ") + e.getMessage(), e);
    }

    /** Stops the capture job. Commits wait in the log, and the maximum LSN stands still. */
    public void pauseCapture() {
        database.cdc().setPaused(true);
    }

    /** Starts the capture job again. It captures at once all that is older than the lag. */
    public void resumeCapture() {
        database.cdc().setPaused(false);
    }

    /**
     * Makes commits appear in the change tables this much later, in real time whatever the clock is set to. It also
     * applies to commits that are still waiting. The default is zero.
     */
    public void setCaptureLag(Duration lag) {
        database.cdc().setLag(requireNotNegative(lag, "lag"));
    }

    /** Stops the server's clock at this local time. {@code GETDATE()} and commit times use it. */
    public void setClock(LocalDateTime time) {
        database.clock().set(required(time, "time"));
    }

    /** Moves the server's clock, backwards if the duration is negative, and stops it there. */
    public void advanceClock(Duration duration) {
        database.clock().advance(required(duration, "duration"));
    }

    /**
     * Adds the dummy entry to {@code cdc.lsn_time_mapping} that an idle server writes every few minutes, which raises the
     * maximum LSN. Unless the clock is set, its time is later than every earlier entry's and {@code GETDATE()}'s. Like a
     * commit, it waits for a paused or lagging capture job. It does nothing while no table is tracked.
     */
    public void heartbeat() {
        database.clock().awaitNextTick();
        database.cdc().heartbeat();
    }

    /**
     * Runs the cleanup job: removes the changes that are older than the newest entry of {@code cdc.lsn_time_mapping} by
     * more than the retention, whether or not anybody has read them.
     */
    public void cleanup(Duration retention) {
        database.cdc().cleanUp(requireNotNegative(retention, "retention"));
    }

    /** Closes all connections and discards the data. */
    @Override
    public void close() {
        database.close();
    }

    /** As the runtime's check, which is in a package that this module cannot see. */
    private static <T> T required(@Nullable T value, String name) {
        if (value == null) {
            throw new CdcException(CdcException.Code.INVALID_ARGUMENT, "The argument " + name + " must not be null.");
        }
        return value;
    }

    private static Duration requireNotNegative(Duration duration, String name) {
        if (required(duration, name).isNegative()) {
            throw new IllegalArgumentException("The " + name + " must not be negative: " + duration);
        }
        return duration;
    }
}
