/**
 * Runs syncs in a Spring Boot application, into its own {@code DataSource}. Set {@code typed-cdc.source.url}, and say what to
 * replicate:
 *
 * <pre>{@code
 * @Configuration
 * class Replicas {
 *     @Bean
 *     CdcSyncDefinition customers() {
 *         return new CdcSyncDefinition("default", sync -> sync.replicate(CustomerCdc.TABLE).createMissingTables());
 *     }
 * }
 * }</pre>
 *
 * <p>A {@link io.typedcdc.spring.CdcHandler} bean receives a table's changes, {@link io.typedcdc.spring.CdcSyncs} gives the running
 * syncs to any thread, and {@link io.typedcdc.spring.TypedCdcProperties} lists the settings.
 */
@NullMarked
package io.typedcdc.spring;

import org.jspecify.annotations.NullMarked;
