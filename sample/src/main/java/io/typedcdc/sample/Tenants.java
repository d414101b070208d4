package io.typedcdc.sample;

import com.zaxxer.hikari.HikariDataSource;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcSyncGroup;
import io.typedcdc.Replica;
import io.typedcdc.SyncStatus;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.io.PrintStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Twenty shops, each with a database of its own, replicated into one table through one pool of ten. */
public final class Tenants {
    private static final int SHOPS = 20;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private Tenants() {}

    public static void main(String[] args) throws SQLException, InterruptedException {
        run(SHOPS, System.out);
    }

    static void run(int shops, PrintStream out) throws SQLException, InterruptedException {
        List<EmbeddedSqlServer> databases =
                Stream.generate(EmbeddedSqlServer::start).limit(shops).toList();
        try (EmbeddedSqlServer warehouse = EmbeddedSqlServer.start();
                HikariDataSource pool = new HikariDataSource();
                CdcSyncGroup group = CdcSyncGroup.of(8)) {
            pool.setDataSource(warehouse.dataSource());
            List<CdcSync> syncs = new ArrayList<>();
            for (EmbeddedSqlServer database : databases) {
                new Shop(database.dataSource()).open();
                CdcSetup.install(database.dataSource(), CustomerCdc.TABLE);

                String tenant = "shop-" + (syncs.size() + 1);
                CdcSync sync = CdcSync.builder("customers/" + tenant)
                        .source(database.dataSource())
                        .target(pool)
                        .group(group)
                        .replicate(Replica.of(CustomerCdc.TABLE).scope("tenant", tenant))
                        .createMissingTables()
                        .build();
                sync.start();
                syncs.add(sync);
            }
            awaitAll(syncs, status -> status.rowsLoaded() > 0);
            out.println("Loaded "
                    + syncs.stream()
                            .mapToLong(sync -> sync.status().rowsLoaded())
                            .sum() + " customers of " + shops + " shops into one table.");

            for (EmbeddedSqlServer database : databases) {
                new Shop(database.dataSource()).trade();
            }
            awaitAll(syncs, status -> status.changesApplied() == 3);
            out.println(syncs.stream().filter(sync -> sync.verify().isEmpty()).count()
                    + " shops equal their part of it after trading.");
        } finally {
            databases.forEach(EmbeddedSqlServer::close);
        }
    }

    private static void awaitAll(List<CdcSync> syncs, Predicate<SyncStatus> condition) throws InterruptedException {
        long began = System.nanoTime();
        for (CdcSync sync : syncs) {
            for (SyncStatus status = sync.status(); !condition.test(status); status = sync.status()) {
                if (status.phase() == SyncStatus.Phase.FAILED || System.nanoTime() - began > PATIENCE.toNanos()) {
                    throw new IllegalStateException(
                            sync.name() + " is " + status.phase(),
                            status.failure().orElse(null));
                }
                Thread.sleep(50);
            }
        }
    }
}
