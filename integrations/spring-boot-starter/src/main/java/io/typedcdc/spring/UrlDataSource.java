package io.typedcdc.spring;

import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.AbstractDataSource;

/**
 * Connects by a URL, within its {@code loginTimeout}. Boot 3.5's mssql-jdbc would wait for ever for a server that accepts the
 * connection and stays silent, unless there is a socket timeout.
 */
final class UrlDataSource extends AbstractDataSource {
    private final String url;
    private final @Nullable String username;
    private final @Nullable String password;

    UrlDataSource(String url, @Nullable String username, @Nullable String password) {
        this.url = url;
        this.username = username;
        this.password = password;
    }

    @Override
    public Connection getConnection() throws SQLException {
        return getConnection(username, password);
    }

    @Override
    public Connection getConnection(@Nullable String user, @Nullable String secret) throws SQLException {
        SQLServerDataSource server = new SQLServerDataSource();
        server.setURL(url);
        Optional.ofNullable(user).ifPresent(server::setUser);
        Optional.ofNullable(secret).ifPresent(server::setPassword);
        Map<String, String> settings = new HashMap<>();
        for (DriverPropertyInfo setting : new SQLServerDriver().getPropertyInfo(url, new Properties())) {
            settings.put(setting.name, setting.value);
        }
        server.setSocketTimeout(1000 * Integer.parseInt(settings.get("loginTimeout")));
        int ownTimeout = Integer.parseInt(settings.get("socketTimeout"));
        Connection connection = server.getConnection();
        connection.setNetworkTimeout(Runnable::run, ownTimeout);
        return connection;
    }

    /** A pool asks for this. The URL decides. */
    @Override
    public void setLoginTimeout(int seconds) {}
}
