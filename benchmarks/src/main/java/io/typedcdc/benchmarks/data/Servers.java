package io.typedcdc.benchmarks.data;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.mariadb.jdbc.MariaDbDataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** The servers that the {@code cdc.test.*} properties name. */
public final class Servers {
    private Servers() {}

    public static DataSource babelfishAsPostgres() {
        return postgres(babelfishUrl());
    }

    public static PGSimpleDataSource postgresTarget() {
        return postgres(postgresTargetUrl());
    }

    /** Babelfish's own PostgreSQL, unless another is named. */
    static String postgresTargetUrl() {
        String url = System.getProperty("cdc.test.postgresTarget", "");
        return url.isEmpty() ? babelfishUrl() : url;
    }

    public static boolean hasMariaDb() {
        return !mariaDbUrl().isEmpty();
    }

    /** Takes further settings of the driver, each after an ampersand. */
    public static DataSource mariaDb(String database, String options) throws SQLException {
        return new MariaDbDataSource(mariaDbUrl().replaceFirst("/\\w*\\?", "/" + database + "?") + options);
    }

    private static String mariaDbUrl() {
        String url = System.getProperty("cdc.test.mariadbTarget", "");
        return url.isEmpty() ? System.getenv().getOrDefault("CDC_TEST_MARIADB_TARGET", "") : url;
    }

    public static void execute(DataSource database, String sql) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public static String text(DataSource database, String query) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getString(1);
        }
    }

    private static String babelfishUrl() {
        String url = System.getProperty("cdc.test.pgUrl", "");
        if (url.isEmpty()) {
            throw new IllegalStateException("The benchmarks need a Babelfish: set cdc.test.url and cdc.test.pgUrl.");
        }
        return url;
    }

    private static PGSimpleDataSource postgres(String url) {
        PGSimpleDataSource dataSource = new PGSimpleDataSource();
        dataSource.setURL(url);
        return dataSource;
    }
}
