package io.typedcdc.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.jdbc.Db;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection's settings. They are made fit when it is first used, and put back when it is closed, since a pool lends it on. */
final class Session {
    static final String MODE = "sql_mode";
    private static final String CHARSET = "utf8mb4";
    private static final String RESULTS = "character_set_results";
    private static final List<String> LOCK_WAITS = List.of("innodb_lock_wait_timeout", "lock_wait_timeout");
    /** MySQL has neither. */
    private static final List<String> SILENCES = List.of("max_statement_time", "idle_transaction_timeout");

    /** These would let duplicates in, find rows by NULL, refuse statements or cut their results short. */
    private static final Map<String, String> FIXED = Map.of(
            "unique_checks", "1",
            "sql_auto_is_null", "0",
            "sql_safe_updates", "0",
            "sql_big_selects", "1",
            "sql_select_limit", "18446744073709551615");

    /** These stay as the application has them, but a handler may not change them for the sync. */
    private static final List<String> KEPT =
            List.of("foreign_key_checks", "time_zone", "character_set_client", "collation_connection", RESULTS);

    private static final List<String> NEEDED_MODES = List.of("STRICT_ALL_TABLES", "NO_ENGINE_SUBSTITUTION");
    private static final Set<String> HARMFUL_MODES = Set.of("", "EMPTY_STRING_IS_NULL", "ORACLE", "MAXDB");
    private static final String ESCAPED = "\\n";
    private static final Pattern NUMBER = Pattern.compile("[0-9.]+");

    private final Db db;
    private final boolean mariaDb;
    private final Map<String, @Nullable String> found = new LinkedHashMap<>();
    private final Map<String, @Nullable String> current = new LinkedHashMap<>();
    private final long packetBytes;
    private final boolean mySqlDriver;

    private Session(Db db) {
        this.db = db;
        this.mariaDb = isMariaDb(db);
        this.mySqlDriver = db.call("identify the driver", () -> isMySqlDriver(db.connection()));
        List<String> names = Stream.of(
                        List.of(MODE), FIXED.keySet(), KEPT, LOCK_WAITS, mariaDb ? SILENCES : List.<String>of())
                .flatMap(Collection::stream)
                .toList();
        this.packetBytes = db.list(
                        "read the session's settings",
                        "SELECT @@max_allowed_packet, CHAR_LENGTH(?), @@session." + String.join(", @@session.", names)
                                + " LIMIT 1",
                        row -> {
                            for (int i = 0; i < names.size(); i++) {
                                found.put(names.get(i), row.getString(i + 3));
                            }
                            requireSameEscapes(row.getInt(2));
                            return row.getLong(1);
                        },
                        ESCAPED)
                .get(0);
        requireUnicode();
        current.putAll(found);
        db.onClose(() -> send(found));
        Map<String, @Nullable String> fit = new LinkedHashMap<>(FIXED);
        fit.put(
                MODE,
                Stream.concat(Arrays.stream(mode().split(",", -1)), NEEDED_MODES.stream())
                        .filter(mode -> !HARMFUL_MODES.contains(mode))
                        .distinct()
                        .collect(joining(",")));
        change(fit);
    }

    static Session of(Db db) {
        return db.attachment(Session.class, () -> new Session(db));
    }

    static boolean isMariaDb(Db db) {
        return db.call(
                        "identify the database",
                        () -> db.connection().getMetaData().getDatabaseProductVersion())
                .contains("MariaDB");
    }

    static boolean isMySqlDriver(Connection connection) throws SQLException {
        return connection.getMetaData().getDriverName().startsWith("MySQL");
    }

    /** MySQL's driver goes by the mode that the session had when it connected. */
    private static void requireSameEscapes(int length) {
        if (length != ESCAPED.length()) {
            throw new CdcException(
                    Code.TARGET_UNSUITABLE,
                    "The target's driver and its session disagree on NO_BACKSLASH_ESCAPES, so text would be changed on its way."
                            + " Set sql_mode with sessionVariables in the URL, and not after connecting.");
        }
    }

    /** The driver or the server would put a question mark for each character that the connection lacks. */
    private void requireUnicode() {
        String results = found.get(RESULTS);
        if (!CHARSET.equals(found.get("character_set_client"))
                || !String.valueOf(found.get("collation_connection")).startsWith(CHARSET)
                || (results != null && !results.equals(CHARSET))) {
            throw new CdcException(
                    Code.TARGET_UNSUITABLE,
                    "The target's connection does not use utf8mb4, so text could be changed on its way."
                            + " Set characterEncoding=UTF-8 in its URL, and remove any other character set from the URL and from the pool's initial SQL.");
        }
    }

    long packetBytes() {
        return packetBytes;
    }

    /** Whether the driver spells each byte of a binary value as two. */
    boolean sendsHex() {
        return mySqlDriver;
    }

    /** Whether a batch of inserts goes by MariaDB's bulk protocol, unless the user has turned that off. */
    boolean hasBulkProtocol() {
        return mariaDb && !mySqlDriver;
    }

    /** No setting ends with the transaction, so these hold until the next call. A shorter limit of the user's stays. */
    void limit(Duration lockWait, @Nullable Duration silence) {
        Map<String, @Nullable String> limits = new LinkedHashMap<>();
        LOCK_WAITS.forEach(name -> limits.put(name, atMost(name, lockWait)));
        if (mariaDb && silence != null) {
            SILENCES.forEach(name -> limits.put(name, atMost(name, silence)));
        }
        change(limits);
    }

    private String atMost(String name, Duration limit) {
        long seconds = Math.max(1, (Db.millis(limit) + 999L) / 1000);
        String own = requireNonNull(found.get(name));
        double ownSeconds = Double.parseDouble(own);
        return ownSeconds > 0 && ownSeconds < seconds ? own : Long.toString(seconds);
    }

    /** Undoes whatever a handler has set. */
    void reset() {
        send(current);
    }

    String mode() {
        return requireNonNull(current.get(MODE));
    }

    int with(String setting, String value, IntSupplier work) {
        send(Map.of(setting, value));
        int count;
        try {
            count = work.getAsInt();
        } catch (RuntimeException e) {
            Db.quietly(this::reset);
            throw e;
        }
        reset();
        return count;
    }

    private void change(Map<String, @Nullable String> settings) {
        settings.entrySet().removeIf(it -> Objects.equals(current.get(it.getKey()), it.getValue()));
        if (!settings.isEmpty()) {
            send(settings);
            current.putAll(settings);
        }
    }

    private void send(Map<String, ? extends @Nullable String> settings) {
        StringJoiner sql = new StringJoiner(", ", "SET ", "");
        settings.forEach((name, value) -> sql.add("@@session." + name + " = "
                + (value == null ? "NULL" : NUMBER.matcher(value).matches() ? value : MySqlDialect.string(value))));
        db.execute("set up the session", sql.toString());
    }
}
