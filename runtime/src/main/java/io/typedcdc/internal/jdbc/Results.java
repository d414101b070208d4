package io.typedcdc.internal.jdbc;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result sets of one statement or batch, read forwards only, so that the driver never has to buffer one. */
public final class Results implements AutoCloseable {
    /** Reads the current row. */
    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Takes the current row, and tells whether it wants another. */
    @FunctionalInterface
    public interface RowTaker {
        boolean take(ResultSet row) throws SQLException;
    }

    private final Db db;
    private final String what;
    private final Statement statement;
    private final Db.@Nullable Action keep;
    private boolean atResultSet;
    private boolean failed;
    private @Nullable ResultSet current;

    /** @param keep takes the statement once its results are read, instead of its being closed */
    Results(Db db, String what, Statement statement, boolean atResultSet, Db.@Nullable Action keep) {
        this.db = db;
        this.keep = keep;
        this.what = what;
        this.statement = statement;
        this.atResultSet = atResultSet;
    }

    /** Moves to the next result set, past any update counts. False after the last. */
    public boolean nextSet() {
        return call(() -> {
            if (current != null) {
                current = null;
                atResultSet = statement.getMoreResults();
            }
            while (!atResultSet) {
                if (statement.getUpdateCount() == -1) {
                    return false;
                }
                atResultSet = statement.getMoreResults();
            }
            current = statement.getResultSet();
            return true;
        });
    }

    /** The next row of the current result set, or null after its last. */
    public <T> @Nullable T nextRow(RowReader<T> reader) {
        ResultSet rows = requireNonNull(current);
        try {
            return rows.next() ? reader.read(rows) : null;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Goes through the next result set, until it ends or the taker has had enough. */
    public void eachRow(RowTaker taker) {
        if (!nextSet()) {
            throw new CdcException(Code.DATABASE, "Could not " + what + ": the server sent too few results.");
        }
        ResultSet rows = requireNonNull(current);
        call(() -> {
            boolean more = true;
            while (more) {
                more = rows.next() && taker.take(rows);
            }
            return true;
        });
    }

    /** All rows of the next result set. */
    public <T> List<T> list(RowReader<T> reader) {
        List<T> rows = new ArrayList<>();
        eachRow(row -> rows.add(reader.read(row)));
        return rows;
    }

    /** The row of a result set that always has one. */
    public <T> T single(RowReader<T> reader) {
        return list(reader).get(0);
    }

    /** Reads to the end: an error in a later statement of a batch is raised only once it is reached. */
    public void drain() {
        boolean more = true;
        while (more) {
            more = nextSet();
        }
    }

    /** Tells the server to stop sending. Closing alone would fetch every remaining row, only to drop it. */
    public void cancel() {
        db.run(what, statement::cancel);
    }

    @Override
    public void close() {
        Db.Action release = statement::close;
        try {
            if (keep != null && !failed) {
                drain();
                release = keep;
            }
        } finally {
            db.run(what, release);
        }
    }

    private <T> T call(Db.Call<T> call) {
        try {
            return call.get();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private DatabaseException failure(SQLException cause) {
        failed = true;
        return db.failure(what, cause);
    }
}
