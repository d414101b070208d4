package io.typedcdc.contract.apply;

import static org.assertj.core.api.Assertions.assertThat;

import com.mysql.cj.jdbc.MysqlDataSource;
import io.typedcdc.contract.engine.SqlRunner;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Assumptions;
import org.mariadb.jdbc.MariaDbDataSource;

/**
 * A database on the MariaDB that the build names. The product gets its driver's default settings, and the URL's scheme says which
 * driver. A case's own statements run in a session that takes standard SQL.
 */
final class MariaDb {
    private static final String STANDARD =
            "&allowMultiQueries=true&sessionVariables=sql_mode='STRICT_ALL_TABLES,ANSI_QUOTES,PIPES_AS_CONCAT,REAL_AS_FLOAT,PAD_CHAR_TO_FULL_LENGTH,NO_BACKSLASH_ESCAPES,NO_AUTO_VALUE_ON_ZERO'";

    private final String server = serverUrl();
    private final String name;

    MariaDb(String name) {
        this.name = name;
        new SqlRunner(standard(server)).execute("CREATE DATABASE " + name + " COLLATE utf8mb4_bin");
    }

    String url() {
        return server.replaceFirst("/\\w*\\?", "/" + name + "?");
    }

    DataSource forTheTest() {
        return standard(url());
    }

    /** MariaDB's spelling of what the cases write for all other targets. */
    static String translate(String sql) {
        return sql.replaceAll("(?i)\\btimestamp\\((\\d)\\)( with time zone)?", "datetime($1)")
                .replaceAll("\\btimestamp(tz)?\\b( with time zone)?", "datetime(6)")
                .replaceAll("(?i)GENERATED (ALWAYS|BY DEFAULT) AS IDENTITY", "AUTO_INCREMENT UNIQUE")
                .replaceAll(
                        "(?i)(ALTER TABLE \\S+) ALTER COLUMN (\\S+) (?:SET DATA TYPE |TYPE )?(?!SET |DROP )",
                        "$1 MODIFY $2 ")
                .replaceAll("(^|;)\\s*;", "$1")
                .replaceAll("(?i)current_schema(\\(\\))?", "DATABASE()");
    }

    /** A user needs some right in a database to connect to it. */
    DataSource asNewUser(String user) {
        new SqlRunner(forTheTest())
                .execute("CREATE USER " + user + " IDENTIFIED BY '" + name + "'; GRANT EXECUTE ON `"
                        + name.replace("_", "\\_") + "`.* TO " + user);
        return connect(url().replaceFirst("\\?.*", "?user=" + user + "&password=" + name));
    }

    void drop() {
        new SqlRunner(standard(server))
                .execute("SET foreign_key_checks = 0, lock_wait_timeout = 20; DROP DATABASE IF EXISTS " + name
                        + "_2; DROP DATABASE " + name);
    }

    static DataSource connect(String url) {
        if (url.startsWith("jdbc:mysql:")) {
            MysqlDataSource dataSource = new MysqlDataSource();
            dataSource.setUrl(url);
            return dataSource;
        }
        try {
            return new MariaDbDataSource(url);
        } catch (SQLException e) {
            throw new IllegalArgumentException("The MariaDB target's URL is not valid", e);
        }
    }

    private static DataSource standard(String url) {
        return connect(url.replace("jdbc:mysql:", "jdbc:mariadb:") + STANDARD);
    }

    private static String serverUrl() {
        String url = System.getProperty("cdc.test.mariadbTarget", System.getenv("CDC_TEST_MARIADB_TARGET"));
        if (url == null || url.isEmpty()) {
            String advice =
                    "No MariaDB: give -Dcdc.test.mariadbTarget=<jdbc url>, or run the build through .ci/mariadb";
            assertThat(System.getenv("CDC_TEST_MARIADB_REQUIRED")).as(advice).isNull();
            Assumptions.abort(advice);
        }
        return url;
    }
}
