package io.typedcdc.internal.dialect.postgres;

import io.typedcdc.internal.dialect.Drivers;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.Server;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL's errors, which have states and no numbers, and its timeouts. */
public final class PostgresServer implements Server {
    static final String PRODUCT = "PostgreSQL";
    static final boolean HAS_DRIVER = Drivers.isPresent("org.postgresql.PGConnection");

    private static final Pattern FUNCTION = Pattern.compile("^PL/pgSQL function ([^\\s(]+)\\(", Pattern.MULTILINE);

    /** For this transaction only, which also suits a pooler. A shorter limit of the user's stays. */
    private static final String LIMITS = """
            SELECT set_config(name, most, true) FROM (VALUES ('lock_timeout', ?), ('statement_timeout', ?),
                ('idle_in_transaction_session_timeout', ?), ('tcp_keepalives_idle', ?)) AS limits (name, most)
            WHERE CAST(current_setting(name) AS interval) NOT BETWEEN '1ms' AND CAST(most AS interval)
            """;

    /** Whether each of the driver's connections leads to a pooler. The application's pool lends the same ones again and again. */
    private final Map<Object, Boolean> pooled = Collections.synchronizedMap(new WeakHashMap<>());

    @Override
    public String product() {
        return PRODUCT;
    }

    @Override
    public Meaning meaningOf(SQLException failure) {
        return switch (failure.getErrorCode() == 0 ? String.valueOf(failure.getSQLState()) : "") {
            case "42501" -> Meaning.DENIED;
            case "42P01" -> Meaning.MISSING;
            case "23001", "23503", "23505", "23P01" -> Meaning.VIOLATION;
            case "42P07" -> Meaning.NAME_TAKEN;
            case "25P02" -> Meaning.AFTER_EARLIER_ERROR;
            case "3D000" -> Meaning.NO_DATABASE;
            // Deadlock; out of connections; lock, statement, idle and transaction timeouts.
            case "40P01", "53300", "55P03", "57014", "25P03", "57P05", "25P04" -> Meaning.TRANSIENT;
            // A restart; a failover, after which a connection may be to a standby.
            case "57P01", "57P02", "57P03", "25006" -> Meaning.TRANSIENT;
            default -> Meaning.UNKNOWN;
        };
    }

    @Override
    public Optional<String> explain(SQLException failure) {
        ServerErrorMessage error =
                HAS_DRIVER && failure instanceof PSQLException own ? own.getServerErrorMessage() : null;
        if (error == null) {
            return Optional.empty();
        }
        Matcher function = FUNCTION.matcher(String.valueOf(error.getWhere()));
        boolean inFunction = function.find();
        String state = String.valueOf(error.getSQLState());
        // The server keeps rows out of its first line, but for a value that it cannot take. A function says what it
        // likes.
        boolean mayQuote = error.getWhere() != null
                && !error.getWhere().startsWith("COPY ")
                && (meaningOf(failure) == Meaning.UNKNOWN || "exec_stmt_raise".equals(error.getRoutine()));
        String words;
        if (error.getConstraint() != null) {
            words = "constraint " + error.getConstraint();
        } else if (error.getColumn() != null) {
            words = "column " + error.getColumn();
        } else if ("enum_in".equals(error.getRoutine())) {
            words = "an enum has no such label";
        } else if (state.startsWith("22")) {
            words = state.equals("22001")
                    ? "a value is too long for its type"
                    : "a value does not suit its type or an expression";
        } else {
            words = mayQuote ? "an error whose text is in the server's log" : String.valueOf(error.getMessage());
        }
        return Optional.of(words + (inFunction ? ", in function " + function.group(1) : ""));
    }

    /** A pooler may give each transaction another backend, where the name of a prepared statement means nothing, or another one. */
    @Override
    public void setUp(Db db) {
        PGConnection driver =
                HAS_DRIVER ? Drivers.unwrap(db, PGConnection.class).orElse(null) : null;
        if (driver == null || driver.getPrepareThreshold() == 0) {
            return;
        }
        // When it is made to use binary results, the driver gives one statement of a batch the formats of another.
        PgConnection forced = driver instanceof PgConnection own && own.getForceBinary() ? own : null;
        if (forced != null) {
            db.onClose(() -> forced.setForceBinary(true));
            forced.setForceBinary(false);
        }
        if (!pooled.containsKey(driver)) {
            try (Results results = db.queryAsWritten("look for a pooler", "SELECT pg_backend_pid()")) {
                pooled.put(driver, results.single(row -> row.getInt(1)) != driver.getBackendPID());
            }
        }
        if (forced != null || pooled.getOrDefault(driver, false)) {
            int threshold = driver.getPrepareThreshold();
            db.onClose(() -> driver.setPrepareThreshold(threshold));
            driver.setPrepareThreshold(0);
        }
    }

    /** A setting of the session would reach a pooler's other clients. */
    @Override
    public void limitWaits(Db db, Duration timeout) {
        db.cancelStatementsAfter(timeout);
    }

    @Override
    public void limitTransaction(Db db, Duration lockWait, Duration silence) {
        String most = Db.millis(silence) + "ms";
        db.list("limit the transaction", LIMITS, row -> true, Db.millis(lockWait) + "ms", most, most, most);
    }

    @Override
    public void cancel(Db db) throws SQLException {
        PGConnection driver =
                HAS_DRIVER ? Drivers.unwrap(db, PGConnection.class).orElse(null) : null;
        if (driver != null) {
            driver.cancelQuery();
        }
    }
}
