package io.typedcdc.kafka;

import io.typedcdc.contract.engine.TestDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.sql.DataSource;

/** Fresh databases on the engine under test, and the settings with which a worker reaches them. */
final class Sources implements AutoCloseable {
    final Map<String, TestDatabase> byName = new LinkedHashMap<>();
    private final RemoteDatabases remote;

    /** @param tables each a name and its columns */
    Sources(int count, String... tables) throws IOException {
        Map<String, DataSource> dataSources = new HashMap<>();
        for (int i = 0; i < count; i++) {
            TestDatabase database = TestDatabase.create();
            String name = TestDatabase.areEmbedded() ? "shop" + i : (String) database.scalar("SELECT DB_NAME()");
            byName.put(name, database);
            dataSources.put(name, database.dataSource());
            database.execute("EXEC sys.sp_cdc_enable_db");
            for (String table : tables) {
                database.execute("CREATE TABLE " + table + "\nGO\nEXEC sys.sp_cdc_enable_table @source_schema = N'dbo',"
                        + " @role_name = NULL, @source_name = N'" + table.substring(0, table.indexOf(' ')) + "'");
            }
            database.heartbeat();
        }
        remote = new RemoteDatabases(dataSources);
    }

    String firstName() {
        return byName.keySet().iterator().next();
    }

    TestDatabase first() {
        return byName.get(firstName());
    }

    Map<String, String> config(String connector, String prefix) throws SQLException {
        Map<String, String> config = new HashMap<>(
                TestDatabase.areEmbedded()
                        ? Map.of("database.url", remote.url())
                        : Plugins.connection(first().jdbcUrl()));
        config.put("connector.class", connector);
        config.put("topic.prefix", prefix);
        config.put("database.names", String.join(",", byName.keySet()));
        return config;
    }

    @Override
    public void close() throws IOException {
        remote.close();
        byName.values().forEach(TestDatabase::close);
    }
}
