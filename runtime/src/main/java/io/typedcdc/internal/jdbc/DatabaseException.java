package io.typedcdc.internal.jdbc;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.Causes;
import io.typedcdc.internal.jdbc.Server.Meaning;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** A {@link SQLException}, unchecked and classified. */
public final class DatabaseException extends CdcException {
    private static final long serialVersionUID = 1;

    /** The standard's classes for data, integrity, triggers, check options, signals and limits, and PL/pgSQL's. */
    private static final Pattern VALUE_STATES = Pattern.compile("(09|2[237]|4[45]|54|P0)...");

    /** Drivers and pools quote a URL that they cannot use. A password in it may hold any character, so the line's rest goes too. */
    private static final Pattern URL = Pattern.compile("(?i)jdbc:\\w+:.*");

    private final SQLException failure;
    private final Meaning meaning;
    private final boolean redacted;

    /** Goes by the error alone. {@link Db#failure} also asks whether the connection has survived it. */
    public DatabaseException(String what, SQLException failure) {
        this(what, failure, meaningOf(failure), false);
    }

    private DatabaseException(String what, SQLException failure, Meaning meaning, boolean redacted) {
        super(
                switch (meaning) {
                    case DENIED -> Code.ACCESS_DENIED;
                    case MISSING -> Code.NOT_INSTALLED;
                    default -> Code.DATABASE;
                },
                "Could not " + what + ": "
                        + URL.matcher(String.valueOf(failure.getMessage())).replaceAll("<url>"),
                failure);
        this.failure = failure;
        this.meaning = meaning;
        this.redacted = redacted;
    }

    /** No list of errors is complete, so an unknown one is transient if it leaves the caller without a connection. */
    public static DatabaseException of(String what, SQLException failure, BooleanSupplier connected) {
        Meaning meaning = meaningOf(failure);
        return new DatabaseException(
                what,
                failure,
                meaning == Meaning.UNKNOWN && !connected.getAsBoolean() ? Meaning.TRANSIENT : meaning,
                false);
    }

    public SQLException failure() {
        return failure;
    }

    public boolean means(Meaning what) {
        return meaning == what;
    }

    @Override
    public boolean isTransient() {
        return means(Meaning.TRANSIENT);
    }

    public boolean isConstraintViolation() {
        return means(Meaning.VIOLATION);
    }

    /**
     * Whether a row's values may have caused it: a constraint, a conversion, a length, or an error that a trigger or a procedure has
     * raised. A full disk or a missing column is not.
     */
    public boolean isAboutValues() {
        SQLException own = serversOwn(failure);
        return isConstraintViolation()
                || ((means(Meaning.UNKNOWN) || means(Meaning.REFUSED))
                        && (VALUE_STATES
                                        .matcher(String.valueOf(own.getSQLState()))
                                        .matches()
                                || Server.ALL.stream().anyMatch(server -> server.isAboutValues(own))));
    }

    /** For a failed write: servers and drivers quote the row in their messages, so only the codes and names are kept. */
    public DatabaseException redacted(String what) {
        if (redacted) {
            return this;
        }
        SQLException own = serversOwn(failure);
        String summary =
                "SQLSTATE " + own.getSQLState() + (own.getErrorCode() == 0 ? "" : ", error " + own.getErrorCode())
                        + Server.ALL.stream()
                                .flatMap(server -> server.explain(own).stream())
                                .findFirst()
                                .or(() -> Optional.of("the connection was lost or the work was broken off")
                                        .filter(words -> isTransient()))
                                .map(words -> ", " + words)
                                .orElse("");
        SQLException safe = new SQLException(summary, own.getSQLState(), own.getErrorCode());
        safe.setStackTrace(failure.getStackTrace());
        return new DatabaseException(what, safe, meaning, true);
    }

    /**
     * The error that {@code thrown} is or was caused by. Handlers write through the sync's connection, so its
     * deadlocks and lost connections reach us inside their exceptions.
     */
    public static Optional<DatabaseException> in(Throwable thrown) {
        return Causes.of(thrown)
                .filter(cause -> cause instanceof DatabaseException || cause instanceof SQLException)
                .findFirst()
                .map(cause -> cause instanceof DatabaseException known
                        ? known
                        : new DatabaseException("go on", (SQLException) cause));
    }

    /** A driver's exception for a batch may begin with the statement and its values, and lack the codes. */
    private static SQLException serversOwn(SQLException failure) {
        return failure instanceof BatchUpdateException && failure.getNextException() != null
                ? failure.getNextException()
                : failure;
    }

    private static Meaning meaningOf(SQLException failure) {
        for (Server server : Server.ALL) {
            Meaning meaning = server.meaningOf(serversOwn(failure));
            if (meaning != Meaning.UNKNOWN) {
                return meaning;
            }
        }
        // The states of the SQL standard, and JDBC's own classes.
        String state = String.valueOf(failure.getSQLState());
        if (state.startsWith("28")) {
            return Meaning.DENIED;
        }
        boolean passes = failure instanceof SQLTransientException
                || failure instanceof SQLRecoverableException
                || state.startsWith("08")
                || state.equals("40001");
        return passes ? Meaning.TRANSIENT : Meaning.UNKNOWN;
    }
}
