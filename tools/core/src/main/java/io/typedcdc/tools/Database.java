package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.function.BiFunction;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A database that the user named by URL. Nothing that it throws or prints holds the URL or the password. */
public final class Database implements DataSource {
    /** The drivers log what they also throw, and PostgreSQL's logs a malformed URL. A level lasts only while its logger is held. */
    private static final List<Logger> DRIVER_LOGS =
            List.of(Logger.getLogger("org.postgresql"), Logger.getLogger("com.microsoft.sqlserver.jdbc"));

    static {
        DRIVER_LOGS.forEach(log -> log.setLevel(Level.OFF));
        System.getProperties().putIfAbsent("mariadb.logging.disable", "true");
    }

    private static final Pattern LOGIN_BEFORE_HOST = Pattern.compile("jdbc:[\\w:]+//[^=]*@");

    private final String url;
    private final Driver driver;
    private final Properties login = new Properties();

    private Database(String url, Driver driver) {
        this.url = url;
        this.driver = driver;
    }

    /** A login, of which either part may be left to the URL. */
    public record Login(@Nullable String user, @Nullable String password) {
        public static final Login NONE = new Login(null, null);

        @Override
        public String toString() {
            return "a login";
        }
    }

    /** Which database. The names start those of the environment variables. */
    public enum Role {
        SOURCE,
        TARGET;

        String variable(String part) {
            return "TYPEDCDC_" + name() + "_" + part;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Takes what is not given from the environment. Empty if there is no URL in either. */
    public static Optional<Database> find(
            Role role, @Nullable String url, Login login, Map<String, String> environment) {
        BiFunction<@Nullable String, String, Optional<String>> setting = (given, part) -> Optional.ofNullable(given)
                .or(() -> Optional.ofNullable(environment.get(role.variable(part))))
                .filter(text -> !text.isEmpty());
        return setting.apply(url, "URL").map(String::strip).map(found -> {
            Database database = new Database(found, driver(role, found));
            setting.apply(login.user(), "USER").ifPresent(user -> database.login.setProperty("user", user));
            setting.apply(login.password(), "PASSWORD")
                    .ifPresent(secret -> database.login.setProperty("password", secret));
            if (found.startsWith("jdbc:mariadb:")) {
                // A step of a migration can have several statements.
                database.login.setProperty("allowMultiQueries", "true");
            }
            return database;
        });
    }

    /** A source whose driver gets these properties, the login among them. */
    public static Database source(String url, Map<String, String> properties) {
        Database database = new Database(url, driver(Role.SOURCE, url));
        database.login.putAll(properties);
        return database;
    }

    /** The error for a missing URL; {@code setting} is how the front that is in use takes one. */
    public static CdcException missing(Role role, String setting) {
        return new CdcException(
                Code.INVALID_ARGUMENT,
                "No " + role + " database is given. Set " + role.variable("URL") + " or " + setting
                        + " to its JDBC URL.");
    }

    private static boolean accepts(Driver driver, String url) {
        try {
            return driver.acceptsURL(url);
        } catch (SQLException malformed) {
            return false;
        }
    }

    /** DriverManager would miss the drivers of a Maven plugin, and quote the URL. */
    private static Driver driver(Role role, String url) {
        // No driver reads user:password@host, and they quote the parts that they cannot read.
        boolean suits = !LOGIN_BEFORE_HOST.matcher(url).lookingAt()
                && (role == Role.TARGET
                        || !(url.startsWith("jdbc:postgresql:")
                                || url.startsWith("jdbc:h2:")
                                || url.startsWith("jdbc:mariadb:")));
        for (Driver driver : ServiceLoader.load(Driver.class, Database.class.getClassLoader())) {
            if (suits && accepts(driver, url)) {
                return driver;
            }
        }
        throw new CdcException(
                Code.INVALID_ARGUMENT,
                "The " + role + "'s URL is not valid. Write it as jdbc:sqlserver://host:1433;databaseName=name"
                        + (role == Role.TARGET
                                ? ", jdbc:postgresql://host:5432/name, jdbc:h2:path or, for MySQL too, jdbc:mariadb://host:3306/name."
                                : "."));
    }

    boolean hasUrlOf(Database other) {
        return url.equals(other.url);
    }

    @Override
    public Connection getConnection() throws SQLException {
        try {
            return driver.connect(url, login);
        } catch (SQLException e) {
            // Without the cause, whose message a debug log would print.
            String message = String.valueOf(e.getMessage()).replace(url, "<url>");
            throw new SQLException(Failures.withoutSecrets(message), e.getSQLState(), e.getErrorCode());
        }
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLoginTimeout(int seconds) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
