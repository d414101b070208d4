package io.typedcdc.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.Waiting;
import io.typedcdc.testkit.EmbeddedSqlServer;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

class StarterTest {
    private final EmbeddedSqlServer source = EmbeddedSqlServer.start();
    private final ApplicationContextRunner withoutSource = new ApplicationContextRunner()
            .withBean(
                    CdcSyncDefinition.class,
                    () -> new CdcSyncDefinition("default", sync -> sync.replicate(ItemCdc.TABLE)))
            .withConfiguration(AutoConfigurations.of(TypedCdcAutoConfiguration.class));
    private final ApplicationContextRunner application = withoutSource
            .withUserConfiguration(Application.class)
            .withBean(
                    "cdcSource",
                    DataSource.class,
                    source::dataSource,
                    bean -> ((AbstractBeanDefinition) bean).setDefaultCandidate(false))
            .withPropertyValues(
                    "typed-cdc.install=true",
                    "typed-cdc.syncs.default.poll-interval=20ms",
                    "spring.datasource.hikari.maximum-pool-size=3");

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Application {
        @Bean
        Bookkeeper bookkeeper(JdbcTemplate jdbc) {
            return new Bookkeeper(jdbc);
        }

        @Bean
        MeterRegistry registry() {
            return new SimpleMeterRegistry();
        }
    }

    static class Bookkeeper implements CdcHandler<Item, ItemCdc.Key> {
        private final JdbcTemplate jdbc;

        @PersistenceContext
        EntityManager entities;

        Bookkeeper(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Override
        public CdcTable<Item, ItemCdc.Key> table() {
            return ItemCdc.TABLE;
        }

        @Override
        @Transactional
        public void handle(Change<Item, ItemCdc.Key> change) {
            if (change instanceof Change.Insert<Item, ItemCdc.Key> insert) {
                jdbc.update("INSERT INTO by_jdbc VALUES (?)", insert.row().id());
                Receipt receipt = new Receipt();
                receipt.id = insert.row().id();
                receipt.v = insert.row().v();
                entities.persist(receipt);
                if (receipt.v == 13) {
                    entities.flush();
                    throw new IllegalStateException("unlucky");
                }
            }
        }
    }

    @BeforeEach
    void createTable() {
        source.execute("CREATE TABLE items (id int PRIMARY KEY, v int NOT NULL); INSERT INTO items VALUES (1, 1)");
    }

    @AfterEach
    void stop() {
        source.close();
    }

    @Test
    void startsAfterTheMigrationsAndCommitsJdbcAndJpaWorkWithTheCheckpoint() {
        AtomicReference<CdcSync> sync = new AtomicReference<>();
        application.run(context -> {
            sync.set(context.getBean(CdcSyncs.class).get("default"));
            await(context, status -> status.rowsLoaded() == 1);
            source.execute("INSERT INTO items VALUES (2, 2), (3, 3)");

            await(context, status -> status.changesApplied() == 2);

            assertThat(counts(context)).containsExactly(3, 2, 2);
            assertThat(health(context).getStatus()).isEqualTo(Status.UP);
            assertThat(context.getBean(MeterRegistry.class)
                            .get("typedcdc.load.rows")
                            .counter()
                            .count())
                    .isEqualTo(1);
        });

        assertThat(sync.get().status().phase()).isEqualTo(SyncStatus.Phase.CLOSED);
    }

    @Test
    void propertiesGiveAReplicaItsModeNamesAndMasks() {
        application
                .withPropertyValues(
                        "typed-cdc.syncs.default.create-missing-tables=true",
                        "typed-cdc.syncs.default.target-naming=upper-snake-case",
                        "typed-cdc.syncs.default.mode=soft-delete",
                        "typed-cdc.syncs.default.metadata-columns=true",
                        "typed-cdc.syncs.default.hash-secret=0123456789abcdef",
                        "typed-cdc.syncs.default.replicas[dbo.Items].mode=keep-history",
                        "typed-cdc.syncs.default.replicas[dbo.Items].into=DIM",
                        "typed-cdc.syncs.default.replicas[dbo.Items].hash=v")
                .run(context -> {
                    await(context, status -> status.rowsLoaded() == 1);
                    source.execute("UPDATE items SET v = 2");
                    await(context, status -> status.changesApplied() == 1);

                    assertThat(context.getBean(JdbcTemplate.class)
                                    .queryForList(
                                            "SELECT V FROM DIM WHERE \"cdc_synced_at\" IS NOT NULL ORDER BY \"cdc_valid_from\"",
                                            String.class))
                            .hasSize(2)
                            .allMatch(hash -> hash.matches("[0-9a-f]{64}"));
                    assertThat(context.getBean(TypedCdcProperties.class).toString())
                            .doesNotContain("0123456789abcdef");
                });
    }

    @ParameterizedTest
    @CsvSource({
        "replicas.itms.leave-out=v, does not replicate",
        "replicas.items.leave-out=w, none of the entity's columns",
        "replicas.items.hsah=v, no properties called",
        "replicas.items.hash=v, hash-secret"
    })
    void aSettingThatCouldLeaveAColumnUnmaskedStopsTheStart(String setting, String message) {
        application
                .withPropertyValues("typed-cdc.syncs.default." + setting)
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining(message));
    }

    /** 13 makes the handler throw. -1 fails only when JPA flushes, as the transaction commits. */
    @ParameterizedTest
    @CsvSource({"13, HANDLER_FAILED", "-1, DATABASE"})
    void failureUndoesReplicaJdbcJpaAndCheckpointAlike(int value, String code) {
        application.run(context -> {
            await(context, status -> status.rowsLoaded() == 1);
            Object checkpoint = checkpoint(context);
            source.execute("INSERT INTO items VALUES (2, 2), (3, " + value + ")");

            await(context, status -> status.phase() == SyncStatus.Phase.FAILED);

            assertThat(counts(context)).containsExactly(1, 0, 0);
            assertThat(checkpoint(context)).isEqualTo(checkpoint);
            assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
            assertThat(health(context).getDetails().get("default"))
                    .asString()
                    .contains("phase=FAILED", "error=" + code);
        });
    }

    @Test
    void aChangeThatIsSetAsideLeavesNothingOfItsHandlersWork() {
        application
                .withPropertyValues(
                        "typed-cdc.syncs.default.set-aside-rejected=true", "typed-cdc.syncs.default.rejected-limit=1")
                .run(context -> {
                    await(context, status -> status.rowsLoaded() == 1);
                    source.execute("INSERT INTO items VALUES (2, 2), (3, 13), (4, 4)");
                    await(context, status -> status.rejected() == 1);
                    assertThat(counts(context)).containsExactly(4, 2, 2);

                    source.execute("INSERT INTO items VALUES (5, 13)");
                    await(context, status -> status.phase() == SyncStatus.Phase.FAILED);
                });
    }

    @Test
    void aSyncThatKeepsRetryingOrIsClosedIsDown() {
        AtomicBoolean failing = new AtomicBoolean(true);
        application
                .withBean(
                        "flaky",
                        CdcSyncDefinition.class,
                        () -> new CdcSyncDefinition(
                                "default",
                                sync -> sync.onChange(ItemCdc.TABLE, (change, connection) -> {
                                    if (change.key().id() == 2 && failing.get()) {
                                        throw new SQLTransientException();
                                    }
                                })))
                .run(context -> {
                    await(context, status -> status.rowsLoaded() == 1);
                    source.execute("INSERT INTO items VALUES (2, 2)");
                    await(context, status -> status.phase() == SyncStatus.Phase.RETRYING);
                    assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);

                    failing.set(false);
                    await(context, status -> status.changesApplied() == 1);
                    assertThat(health(context).getStatus()).isEqualTo(Status.UP);

                    context.getBean(CdcSyncs.class).get("default").close();
                    assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
                });
    }

    @Test
    void alterCreatedTablesWidensAColumn() {
        application
                .withPropertyValues(
                        "typed-cdc.syncs.default.create-missing-tables=true",
                        "typed-cdc.syncs.default.alter-created-tables=true",
                        "typed-cdc.syncs.default.replicas.items.into=WIDE",
                        "typed-cdc.syncs.default.target-naming=upper-snake-case")
                .run(context -> {
                    await(context, status -> status.rowsLoaded() == 1);
                    source.execute("ALTER TABLE items ALTER COLUMN v bigint NOT NULL");
                    source.execute("INSERT INTO items VALUES (2, 2)");
                    await(context, status -> status.changesApplied() == 1);

                    assertThat(context.getBean(JdbcTemplate.class)
                                    .queryForObject("SELECT V FROM WIDE WHERE ID = 2", Object.class))
                            .isEqualTo(2L);
                });
    }

    @ParameterizedTest
    @CsvSource({", ERROR", "DEBUG, DEBUG"})
    void mariaDbsErrorsWhichQuoteRowsAreNotLoggedUnlessAskedFor(LogLevel given, LogLevel expected) {
        String logger = "org.mariadb.jdbc.message.server.ErrorPacket";
        LoggingSystem logging = LoggingSystem.get(getClass().getClassLoader());
        logging.setLogLevel(logger, given);

        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(TypedCdcAutoConfiguration.class))
                .withBean(LoggingSystem.class, () -> logging)
                .run(context -> assertThat(
                                logging.getLoggerConfiguration(logger).getConfiguredLevel())
                        .isEqualTo(expected));
    }

    @Test
    void canBeSwitchedOff() {
        withoutSource
                .withPropertyValues("typed-cdc.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean(CdcSyncs.class));
    }

    @Test
    void mistakesFailTheStartWithTheirRemedy() {
        withoutSource.run(
                context -> assertThat(context).getFailure().rootCause().hasMessageContaining("typed-cdc.source.url"));
        withoutSource
                .withPropertyValues("typed-cdc.syncs.defualt.window-size=5")
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContainingAll("defualt", "[default]"));
        withoutSource
                .withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
                .withBean("cdcSource", DataSource.class, source::dataSource)
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("defaultCandidate = false"));
    }

    @Test
    void describesItsPropertiesToTheIde() throws IOException {
        String metadata = Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json"));

        assertThat(metadata).contains("typed-cdc.source.url", "JDBC URL of the source.", "typed-cdc.syncs");
    }

    private static void await(ApplicationContext context, Predicate<SyncStatus> condition) {
        CdcSync sync = context.getBean(CdcSyncs.class).get("default");
        assertThat(Waiting.until(() -> condition.test(sync.status()), Duration.ofMillis(10), Duration.ofSeconds(60)))
                .as(() -> sync.status().toString())
                .isTrue();
    }

    private static List<Integer> counts(ApplicationContext context) {
        JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
        return Stream.of("items", "by_jdbc", "receipt")
                .map(table -> jdbc.queryForObject("SELECT COUNT(*) FROM " + table, Integer.class))
                .toList();
    }

    private static Object checkpoint(ApplicationContext context) {
        return context.getBean(JdbcTemplate.class)
                .queryForObject("SELECT \"lsn\" FROM \"typed_cdc_checkpoints\"", String.class);
    }

    private static Health health(ApplicationContext context) {
        return context.getBean("typedCdcHealthIndicator", HealthIndicator.class).health();
    }
}
