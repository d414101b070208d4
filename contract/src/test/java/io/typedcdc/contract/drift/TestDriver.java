package io.typedcdc.contract.drift;

import io.typedcdc.contract.engine.TestDatabase;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;

/** Gives a test database a URL within this process, so that the command line runs on every engine. */
public final class TestDriver implements Driver {
    private static final Map<String, DataSource> BY_URL = new ConcurrentHashMap<>();

    static String urlOf(TestDatabase db) {
        return urlOf(db.dataSource());
    }

    public static String urlOf(DataSource db) {
        String url = "jdbc:test:" + UUID.randomUUID();
        BY_URL.put(url, db);
        return url;
    }

    public static void forget(String url) {
        BY_URL.remove(url);
    }

    @Override
    public Connection connect(String url, Properties login) throws SQLException {
        return acceptsURL(url) ? BY_URL.get(url).getConnection() : null;
    }

    @Override
    public boolean acceptsURL(String url) {
        return BY_URL.containsKey(url);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties login) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }
}
