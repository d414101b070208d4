package io.typedcdc.spring;

import io.typedcdc.CdcSync;
import java.util.Map;
import java.util.function.BiConsumer;
import javax.sql.DataSource;

/**
 * A bean that says what a sync does for each of several sources. Each source gets a sync called {@code name/source}.
 *
 * <pre>{@code
 * @Bean
 * CdcSourcesDefinition shops() {
 *     return new CdcSourcesDefinition(
 *             "shops", (shop, sync) -> sync.replicate(Replica.of(OrderCdc.TABLE).scope("shop", shop)));
 * }
 * }</pre>
 *
 * <p>The syncs run side by side, so whatever their handlers share must be thread-safe.
 *
 * @param name also the key under {@code typed-cdc.syncs}
 * @param sources by name, beside those that {@code typed-cdc.syncs.<name>.sources} lists. They should be pools
 * @param configuration is given the source's name, and a builder that has its source, its target and the properties already
 */
public record CdcSourcesDefinition(
        String name, Map<String, DataSource> sources, BiConsumer<String, CdcSync.Builder> configuration) {
    /** For the sources that the properties list. */
    public CdcSourcesDefinition(String name, BiConsumer<String, CdcSync.Builder> configuration) {
        this(name, Map.of(), configuration);
    }
}
