package io.typedcdc.internal.dialect.sqlserver;

import com.microsoft.sqlserver.jdbc.ISQLServerConnection;
import io.typedcdc.internal.dialect.Drivers;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.Server;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQL Server's errors, which have numbers, and its lock timeout. */
public final class SqlServer implements Server {
    static final String PRODUCT = "Microsoft SQL Server";

    /** The server names what objected before it quotes any value. */
    private static final Pattern CULPRIT =
            Pattern.compile("(constraint|unique index|column) [\"']([^\"']{1,128})[\"']");

    private static final boolean HAS_DRIVER = Drivers.isPresent("com.microsoft.sqlserver.jdbc.ISQLServerConnection");
    private static final int TRUNCATED = 2628;

    static final String USUAL_SETTINGS = "SET NOCOUNT OFF; SET XACT_ABORT OFF; SET ROWCOUNT 0;";

    /** Bits of {@code @@OPTIONS}. */
    private static final int NOCOUNT = 512;

    private static final int XACT_ABORT = 16384;

    @Override
    public String product() {
        return PRODUCT;
    }

    @Override
    public Meaning meaningOf(SQLException failure) {
        return switch (failure.getErrorCode()) {
            case 229, 230, 262, 297, 300, 916, 2760, 15247, 18456, 22902, 22904 -> Meaning.DENIED;
            case 208, 4121 -> Meaning.MISSING;
            case 547, 2601, 2627 -> Meaning.VIOLATION;
            case 2714 -> Meaning.NAME_TAKEN;
            // A NOLOCK scan lost its place; out of locks; deadlock; lock timeout; a snapshot met a write or DDL.
            case 601, 1204, 1205, 1222, 3960, 3961 -> Meaning.TRANSIENT;
            // The session was killed; shutdown; a patch is being applied; the database is offline, in single-user mode
            // or in recovery.
            case 596, 6005, 18401, 615, 921, 922, 924, 926, 927, 941, 942, 952, 4060 -> Meaning.TRANSIENT;
            // Failover, after which a connection may be to a secondary.
            case 976, 983, 1219, 3906, 3947, 4221 -> Meaning.TRANSIENT;
            // The network dropped the connection.
            case 64, 233, 10053, 10054 -> Meaning.TRANSIENT;
            // Azure SQL: throttled, moving or resuming.
            case 10928, 10929, 40020, 40143, 40166, 40197, 40501, 40540, 40613, 42108, 42109, 49918, 49919, 49920 ->
                Meaning.TRANSIENT;
            // The driver's own query timeout.
            default -> "HY008".equals(failure.getSQLState()) ? Meaning.TRANSIENT : Meaning.UNKNOWN;
        };
    }

    @Override
    public boolean isAboutValues(SQLException failure) {
        int number = failure.getErrorCode();
        return switch (number) {
            // Overflows, conversions and lengths; NULL; a row or an index key that is too large; a trigger's ROLLBACK.
            case 220,
                    232,
                    241,
                    242,
                    244,
                    245,
                    248,
                    8114,
                    8115,
                    8134,
                    8152,
                    8169,
                    TRUNCATED,
                    515,
                    550,
                    511,
                    1946,
                    3609 -> true;
            // XML that is not valid or not well formed; THROW and RAISERROR.
            default ->
                String.valueOf(failure.getSQLState()).startsWith("S")
                        && (number / 100 == 69 || number / 100 == 94 || number >= 50_000);
        };
    }

    @Override
    public Optional<String> explain(SQLException failure) {
        String message =
                String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        Matcher name = CULPRIT.matcher(message);
        if ("23000".equals(failure.getSQLState())
                || failure.getErrorCode() == TRUNCATED
                || meaningOf(failure) == Meaning.VIOLATION) {
            return name.find() ? Optional.of(name.group(1) + " " + name.group(2)) : Optional.empty();
        }
        return meaningOf(failure) == Meaning.UNKNOWN ? Optional.empty() : Optional.of(message);
    }

    /** By default the driver prepares a statement at its second use, and so sends it twice. */
    @Override
    public boolean executeLong(Db db, PreparedStatement statement) throws SQLException {
        ISQLServerConnection driver =
                HAS_DRIVER ? Drivers.unwrap(db, ISQLServerConnection.class).orElse(null) : null;
        if (driver == null || driver.getEnablePrepareOnFirstPreparedStatementCall()) {
            return statement.execute();
        }
        driver.setEnablePrepareOnFirstPreparedStatementCall(true);
        try {
            return statement.execute();
        } finally {
            driver.setEnablePrepareOnFirstPreparedStatementCall(false);
        }
    }

    @Override
    public void limitWaits(Db db, Duration timeout) {
        int millis = Db.millis(timeout);
        prepare(db, " IF @@LOCK_TIMEOUT < 0 OR @@LOCK_TIMEOUT > " + millis + " SET LOCK_TIMEOUT " + millis + ";");
    }

    /** Makes the usual settings and further ones in one round trip, and has them undone in another. */
    static void prepare(Db db, String further) {
        try (Results results = db.queryAsWritten(
                "set up the session", "SELECT @@LOCK_TIMEOUT, @@OPTIONS; " + USUAL_SETTINGS + further)) {
            String restore = results.single(row -> "SET LOCK_TIMEOUT " + row.getInt(1) + "; SET NOCOUNT "
                    + ((row.getInt(2) & NOCOUNT) == 0 ? "OFF" : "ON") + "; SET XACT_ABORT "
                    + ((row.getInt(2) & XACT_ABORT) == 0 ? "OFF;" : "ON;"));
            db.onClose(() -> db.execute("restore the session's settings", restore));
            results.drain();
        }
    }
}
