package io.typedcdc.mysql;

import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Server;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MySQL's and MariaDB's errors and timeouts. */
public class MySqlServer implements Server {
    static final int PACKET_TOO_LARGE = 1153;
    static final int NO_SUCH_SAVEPOINT = 1305;

    private static final Pattern MARIADB_DRIVER = Pattern.compile("^\\(conn=-?\\d+\\) ");

    // A value comes before the name, so each takes the last match.
    private static final Pattern INDEX = Pattern.compile("(?s).*for key '([^']+)'");
    private static final Pattern CONSTRAINT = Pattern.compile("(?is).*?constraint [`'\"]([^`'\"]+)");
    private static final Pattern COLUMN = Pattern.compile("(?is).*(?:column|field) (?:`[^`]*`\\.)*[`']([^`']+)");

    @Override
    public String product() {
        return "MySQL";
    }

    @Override
    public Meaning meaningOf(SQLException failure) {
        return switch (codeOf(failure)) {
            case 1044, 1142, 1143, 1227, 1370 -> Meaning.DENIED;
            case 1146 -> Meaning.MISSING;
            case 1022, 1062, 1216, 1217, 1451, 1452, 1586, 1761, 1762 -> Meaning.VIOLATION;
            case 1050 -> Meaning.NAME_TAKEN;
            case 1049 -> Meaning.NO_DATABASE;
            // A write met another; lock timeout; deadlock; the table was rebuilt; out of connections.
            case 1020, 1205, 1213, 1412, 1040, 1203, 1226 -> Meaning.TRANSIENT;
            // Killed; statement and idle timeouts; shutdown; a failover, after which the server may be read-only.
            case 1317, 1927, 1969, 3024, 4031, 1053, 1290, 1792, 1836 -> Meaning.TRANSIENT;
            case 0 -> Meaning.UNKNOWN;
            // MariaDB's driver calls every state that it does not know transient, such as that of a trigger's SIGNAL.
            default ->
                failure instanceof SQLTransientConnectionException
                                && !String.valueOf(failure.getSQLState()).startsWith("08")
                                && MARIADB_DRIVER
                                        .matcher(String.valueOf(failure.getMessage()))
                                        .find()
                        ? Meaning.REFUSED
                        : Meaning.UNKNOWN;
        };
    }

    @Override
    public boolean isAboutValues(SQLException failure) {
        return switch (codeOf(failure)) {
            case 1265, 1292, 1366, 1526, 1644, 3819, 4025, PACKET_TOO_LARGE -> true;
            default -> false;
        };
    }

    @Override
    public Optional<String> explain(SQLException failure) {
        String message =
                MARIADB_DRIVER.matcher(String.valueOf(failure.getMessage())).replaceFirst("");
        return switch (codeOf(failure)) {
            case 1062, 1586 -> name("constraint ", INDEX, message);
            case 1451, 1452, 3819, 4025 -> name("constraint ", CONSTRAINT, message);
            case 1048, 1264, 1265, 1292, 1364, 1366, 1406 -> name("column ", COLUMN, message);
            case 1526 -> Optional.of("no partition takes the row");
            case 1644 -> Optional.of("a trigger signalled an error");
            case 1665 -> Optional.of("READ COMMITTED needs binlog_format ROW or MIXED");
            case 1690 ->
                Optional.of(
                        message.contains(MySqlDialect.OVERFLOWS) ? "a new unique index objects" : "a number overflows");
            case PACKET_TOO_LARGE -> Optional.of("the row is larger than the server's max_allowed_packet allows");
            // These name only tables, columns and users.
            case 1044, 1054, 1142, 1143, 1146, 1205, 1213, 1290, 1442, 1449 -> Optional.of(message);
            default -> Optional.empty();
        };
    }

    /** 0 for SQL Server's errors, whose numbers overlap and whose states begin with an S. */
    private static int codeOf(SQLException failure) {
        return String.valueOf(failure.getSQLState()).startsWith("S") ? 0 : failure.getErrorCode();
    }

    private static Optional<String> name(String kind, Pattern pattern, String message) {
        Matcher name = pattern.matcher(message);
        return name.lookingAt() ? Optional.of(kind + name.group(1)) : Optional.empty();
    }

    @Override
    public void setUp(Db db) {
        Session.of(db);
    }

    @Override
    public void limitWaits(Db db, Duration timeout) {
        Session.of(db).limit(timeout, null);
    }

    @Override
    public void limitTransaction(Db db, Duration lockWait, Duration silence) {
        Session.of(db).limit(lockWait, silence);
    }
}
