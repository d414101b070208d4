package io.typedcdc.spring;

import io.micrometer.core.instrument.MeterRegistry;
import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcSyncGroup;
import io.typedcdc.micrometer.CdcMetrics;
import jakarta.persistence.EntityManagerFactory;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggerConfiguration;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;
import org.springframework.transaction.PlatformTransactionManager;

/** Runs a sync for each name among the {@link CdcSyncDefinition}, {@link CdcSourcesDefinition} and {@link CdcHandler} beans, into the primary data source. */
@AutoConfiguration
@ConditionalOnProperty(name = "typed-cdc.enabled", matchIfMissing = true)
@EnableConfigurationProperties(TypedCdcProperties.class)
public class TypedCdcAutoConfiguration {
    private static final String SOURCE_BEAN = "cdcSource";
    private static final String MARIADB_ERRORS = "org.mariadb.jdbc.message.server.ErrorPacket";
    private static final String HEALTH_BEAN = "typedCdcHealthIndicator";

    TypedCdcAutoConfiguration() {}

    /** The beans are looked up at the start, so a handler may depend on {@link CdcSyncs}. */
    @Bean
    CdcSyncs cdcSyncs(
            TypedCdcProperties properties,
            ObjectProvider<CdcSyncDefinition> definitions,
            ObjectProvider<CdcSourcesDefinition> lists,
            ObjectProvider<CdcHandler<?, ?>> handlers,
            ObjectProvider<SyncFactory.Finisher> finisher,
            BeanFactory beans,
            Environment environment) {
        PropertyNames.requireKnown(environment);
        return new CdcSyncs(() -> new SyncFactory(
                properties,
                definitions.orderedStream().toList(),
                lists.orderedStream().toList(),
                handlers.orderedStream().toList(),
                finisher.getIfAvailable(() -> CdcSync.Builder::build),
                new Sources(
                        properties,
                        () -> beans.containsBean(SOURCE_BEAN) ? beans.getBean(SOURCE_BEAN, DataSource.class) : null),
                CdcSyncGroup.of(properties.atOnce()),
                () -> new SpringTransactions(target(beans), beans.getBean(PlatformTransactionManager.class))));
    }

    /** Boot 3.5's MariaDB driver logs each of the server's errors as a warning, and they quote rows. */
    @Bean
    SmartInitializingSingleton cdcDriverLogLevel(ObjectProvider<LoggingSystem> logging) {
        return () -> logging.ifUnique(system -> {
            LoggerConfiguration own = system.getLoggerConfiguration(MARIADB_ERRORS);
            if (own == null || own.getConfiguredLevel() == null) {
                system.setLogLevel(MARIADB_ERRORS, LogLevel.ERROR);
            }
        });
    }

    private static DataSource target(BeanFactory beans) {
        DataSource target = beans.getBean(DataSource.class);
        if (beans.containsBean(SOURCE_BEAN) && target.equals(beans.getBean(SOURCE_BEAN))) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The bean cdcSource has become the application's DataSource, so the syncs would write to their source. Declare it with @Bean(defaultCandidate = false).");
        }
        return target;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({EntityManagerFactory.class, EntityManagerFactoryInfo.class})
    static class Jpa {
        @Bean
        SmartInitializingSingleton cdcJpaCheck(ListableBeanFactory beans) {
            return () -> JpaCheck.requireAgreement(
                    beans.getBeansOfType(EntityManagerFactory.class).values());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static class Metrics {
        @Bean
        SyncFactory.Finisher cdcMetrics(ObjectProvider<MeterRegistry> registries) {
            return builder -> {
                MeterRegistry registry = registries.getIfUnique();
                return registry == null ? builder.build() : CdcMetrics.build(builder, registry);
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static class Boot3Health {
        @Bean(HEALTH_BEAN)
        @ConditionalOnMissingBean(name = HEALTH_BEAN)
        HealthIndicator health(CdcSyncs syncs) {
            return () -> (syncs.isHealthy() ? Health.up() : Health.down())
                    .withDetails(syncs.healthDetails())
                    .build();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(org.springframework.boot.health.contributor.HealthIndicator.class)
    static class Boot4Health {
        @Bean(HEALTH_BEAN)
        @ConditionalOnMissingBean(name = HEALTH_BEAN)
        org.springframework.boot.health.contributor.HealthIndicator health(CdcSyncs syncs) {
            return () -> org.springframework.boot.health.contributor.Health.status(syncs.isHealthy() ? "UP" : "DOWN")
                    .withDetails(syncs.healthDetails())
                    .build();
        }
    }
}
