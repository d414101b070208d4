package io.typedcdc.contract.sync;

import com.zaxxer.hikari.HikariDataSource;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSyncGroup;
import io.typedcdc.contract.engine.TestDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.AbstractDataSource;

/** Source databases with the table of {@link Item}, all behind one pool of ten. */
final class Tenants implements AutoCloseable {
    final List<TestDatabase> databases = new ArrayList<>();
    final HikariDataSource pool = new HikariDataSource();
    private final List<String> names = new ArrayList<>();

    Tenants(int count) {
        for (int i = 0; i < count; i++) {
            TestDatabase database = TestDatabase.create();
            databases.add(database);
            database.execute(
                    "CREATE TABLE items (id int PRIMARY KEY, v int NULL); INSERT INTO items VALUES (1, " + i + ")");
            CdcSetup.install(database.dataSource(), ItemCdc.TABLE);
            names.add(TestDatabase.areEmbedded() ? Integer.toString(i) : (String) database.scalar("SELECT DB_NAME()"));
        }
        if (TestDatabase.areEmbedded()) {
            pool.setDataSource(new AbstractDataSource() {
                @Override
                public Connection getConnection() throws SQLException {
                    return switchable();
                }

                @Override
                public Connection getConnection(String user, String password) throws SQLException {
                    return switchable();
                }

                @Override
                public void setLoginTimeout(int seconds) {}
            });
        } else {
            pool.setJdbcUrl(databases.get(0).jdbcUrl());
        }
    }

    DataSource source(int tenant) {
        return CdcSyncGroup.database(pool, names.get(tenant));
    }

    /** An embedded server has one database, so switching means connecting to another server. */
    private Connection switchable() throws SQLException {
        Connection[] current = {databases.get(0).dataSource().getConnection()};
        String[] name = {"0"};
        return (Connection) Proxy.newProxyInstance(
                Tenants.class.getClassLoader(), new Class<?>[] {Connection.class}, (self, method, arguments) -> {
                    if (method.getName().equals("setCatalog")) {
                        current[0].close();
                        name[0] = (String) arguments[0];
                        current[0] = databases
                                .get(Integer.parseInt(name[0]))
                                .dataSource()
                                .getConnection();
                        return null;
                    }
                    try {
                        return method.getName().equals("getCatalog") ? name[0] : method.invoke(current[0], arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }

    @Override
    public void close() {
        pool.close();
        databases.forEach(TestDatabase::close);
    }
}
