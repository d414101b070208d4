package io.typedcdc.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CheckpointStorage;
import io.typedcdc.Replica;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.Waiting;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;

class SourceListTest extends StarterCase {
    private final ApplicationContextRunner bare =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(TypedCdcAutoConfiguration.class));
    private final ApplicationContextRunner application = bare.withConfiguration(AutoConfigurations.of(
            DataSourceAutoConfiguration.class, DataSourceTransactionManagerAutoConfiguration.class));

    private static void tenant(String name, CdcSync.Builder sync) {
        sync.replicate(Replica.of(ItemCdc.TABLE).scope("tenant", name)).createMissingTables();
    }

    private static void until(BooleanSupplier condition) {
        assertThat(Waiting.until(condition, Duration.ofMillis(10), Duration.ofSeconds(60)))
                .isTrue();
    }

    @Test
    void eachSourceHasItsScopeItsHealthAndItsMetersAndOneThatFailsStopsNoOther() {
        try (EmbeddedSqlServer other = EmbeddedSqlServer.start();
                EmbeddedSqlServer empty = EmbeddedSqlServer.start()) {
            other.execute(
                    "CREATE TABLE items (id int PRIMARY KEY, v int NOT NULL); INSERT INTO items VALUES (1, 2), (2, 2)");
            CdcSetup.install(source.dataSource(), ItemCdc.TABLE);
            CdcSetup.install(other.dataSource(), ItemCdc.TABLE);
            application
                    .withBean(MeterRegistry.class, SimpleMeterRegistry::new)
                    .withBean(
                            CdcSourcesDefinition.class,
                            () -> new CdcSourcesDefinition(
                                    "shops",
                                    Map.of(
                                            "acme",
                                            source.dataSource(),
                                            "bolt",
                                            other.dataSource(),
                                            "absent",
                                            empty.dataSource()),
                                    SourceListTest::tenant))
                    .run(context -> {
                        CdcSyncs syncs = context.getBean(CdcSyncs.class);
                        until(() -> syncs.all().stream()
                                .map(sync -> sync.status().phase())
                                .toList()
                                .equals(List.of(
                                        SyncStatus.Phase.FAILED,
                                        SyncStatus.Phase.STREAMING,
                                        SyncStatus.Phase.STREAMING)));

                        assertThat(new JdbcTemplate(context.getBean(DataSource.class))
                                        .queryForList("SELECT \"tenant\" FROM \"items\" ORDER BY 1", String.class))
                                .containsExactly("acme", "bolt", "bolt");
                        Health health = context.getBean("typedCdcHealthIndicator", HealthIndicator.class)
                                .health();
                        assertThat(health.getStatus()).isEqualTo(Status.DOWN);
                        assertThat(health.getDetails().get("shops/absent"))
                                .asString()
                                .contains("status=DOWN", "phase=FAILED");
                        assertThat(health.getDetails().get("shops/acme"))
                                .asString()
                                .contains("status=UP");
                        assertThat(context.getBean(MeterRegistry.class)
                                        .get("typedcdc.load.rows")
                                        .tag("sync", "shops/bolt")
                                        .counter()
                                        .count())
                                .isEqualTo(2);
                    });
        }
    }

    @Test
    void aListedDatabaseIsReachedThroughTheSourceBean() throws SQLException {
        CdcSetup.install(source.dataSource(), ItemCdc.TABLE);
        try (Connection connection = source.dataSource().getConnection()) {
            withSourceBean(application)
                    .withBean(
                            CdcSourcesDefinition.class, () -> new CdcSourcesDefinition("shops", SourceListTest::tenant))
                    .withPropertyValues(
                            "typed-cdc.syncs.shops.sources.acme.database=" + connection.getCatalog(),
                            "typed-cdc.syncs.shops.sources.bolt.database=missing",
                            "typed-cdc.install=true")
                    .run(context -> {
                        CdcSyncs syncs = context.getBean(CdcSyncs.class);
                        until(() -> syncs.get("shops/acme").status().rowsLoaded() == 1);
                        until(() -> syncs.get("shops/bolt").status().failure().isPresent());
                        assertThat(syncs.get("shops/bolt").status().failure().orElseThrow())
                                .hasMessageContaining("missing");
                        assertThat(syncs.isHealthy()).isFalse();
                    });
        }
    }

    @Test
    void sourcesWithOneUrlAndLoginShareAPool() throws SQLException {
        TypedCdcProperties properties = new Binder(new MapConfigurationPropertySource(Map.of(
                        "typed-cdc.source.url",
                        "jdbc:sqlserver://127.0.0.1;databaseName=one",
                        "typed-cdc.source.username",
                        "sync")))
                .bindOrCreate("typed-cdc", TypedCdcProperties.class);
        List<HikariDataSource> pools = new ArrayList<>();
        try (Sources sources = new Sources(properties, () -> null)) {
            for (TypedCdcProperties.Source listed : List.of(
                    new TypedCdcProperties.Source(null, null, null, "a"),
                    new TypedCdcProperties.Source(null, null, null, "b"),
                    new TypedCdcProperties.Source("jdbc:sqlserver://127.0.0.1;databaseName=two", null, null, null))) {
                // No pool connects before it is asked for a connection.
                pools.add(sources.listed("key", listed).unwrap(HikariDataSource.class));
            }
            assertThat(pools.get(0)).isSameAs(pools.get(1)).isNotSameAs(pools.get(2));
            assertThat(pools.get(2).getDataSource()).extracting("username").isEqualTo("sync");
        }
        assertThat(pools).allMatch(HikariDataSource::isClosed);
    }

    @Test
    void aSyncWithNoTargetNeedsNoDataSourceOfTheApplication() {
        List<Item> cache = new CopyOnWriteArrayList<>();
        withSourceBean(bare)
                .withBean(
                        CdcSyncDefinition.class,
                        () -> new CdcSyncDefinition(
                                "default",
                                sync -> sync.checkpointIn(CheckpointStorage.inMemory())
                                        .forEachChange(
                                                ItemCdc.TABLE,
                                                change -> change.newRow().ifPresent(cache::add))))
                .withPropertyValues("typed-cdc.install=true", "typed-cdc.syncs.default.target=false")
                .run(context -> await(context, status -> status.rowsLoaded() == 1));

        assertThat(cache).containsExactly(new Item(1, 1));
    }

    @Test
    void mistakesInAListFailTheStart() {
        ApplicationContextRunner listed = application.withBean(
                CdcSourcesDefinition.class,
                () -> new CdcSourcesDefinition("shops", Map.of("acme", source.dataSource()), SourceListTest::tenant));
        listed.withPropertyValues("typed-cdc.syncs.shops.sources.bolt.username=x")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContaining("sources.bolt names no database"));
        withSourceBean(listed)
                .withPropertyValues("typed-cdc.syncs.shops.sources.acme.database=x")
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("two sources called acme"));
    }

    private ApplicationContextRunner withSourceBean(ApplicationContextRunner runner) {
        return runner.withBean(
                "cdcSource",
                DataSource.class,
                source::dataSource,
                bean -> ((AbstractBeanDefinition) bean).setDefaultCandidate(false));
    }
}
