package io.typedcdc.spring;

import io.typedcdc.CdcSync;
import java.util.function.Consumer;

/**
 * A bean that says what a sync does. The builder has its source, its target and the properties already.
 *
 * <pre>{@code
 * @Bean
 * CdcSyncDefinition customers() {
 *     return new CdcSyncDefinition("default", sync -> sync.replicate(CustomerCdc.TABLE));
 * }
 * }</pre>
 *
 * @param name also the key under {@code typed-cdc.syncs}. Definitions and handlers with one name make one sync
 * @param configuration is called at each start of the application context, on the thread that starts it
 */
public record CdcSyncDefinition(String name, Consumer<CdcSync.Builder> configuration) {
    /** The name of the sync that handlers belong to unless they say otherwise. */
    public static final String DEFAULT_NAME = "default";
}
