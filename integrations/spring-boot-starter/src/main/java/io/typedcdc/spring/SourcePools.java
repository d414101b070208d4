package io.typedcdc.spring;

import com.zaxxer.hikari.HikariDataSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** The pools of listed sources: one for each URL and login, which connects only when it is asked to. */
final class SourcePools implements AutoCloseable {
    private final Map<TypedCdcProperties.Source, HikariDataSource> pools = new HashMap<>();
    private final int size;

    /** Otherwise each pool would have a thread of its own. */
    private final ScheduledThreadPoolExecutor housekeeper = new ScheduledThreadPoolExecutor(1, work -> {
        Thread thread = new Thread(work, "typed-cdc pools");
        thread.setDaemon(true);
        return thread;
    });

    SourcePools(int atOnce) {
        // Some are left for verify and awaitApplied, and for syncs whose database does not answer.
        this.size = 2 * atOnce + 2;
        housekeeper.setRemoveOnCancelPolicy(true);
    }

    DataSource of(TypedCdcProperties.Source login, Supplier<DataSource> plain) {
        return pools.computeIfAbsent(login, it -> {
            HikariDataSource pool = new HikariDataSource();
            pool.setPoolName("typed-cdc source " + (pools.size() + 1));
            pool.setDataSource(plain.get());
            pool.setMaximumPoolSize(size);
            pool.setMinimumIdle(0);
            pool.setScheduledExecutor(housekeeper);
            return pool;
        });
    }

    @Override
    public void close() {
        pools.values().forEach(HikariDataSource::close);
        housekeeper.shutdownNow();
    }
}
