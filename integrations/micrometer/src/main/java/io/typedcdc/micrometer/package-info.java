/**
 * Micrometer meters for a sync. The Spring Boot starter registers them by itself; elsewhere use
 * {@link io.typedcdc.micrometer.CdcMetrics}:
 *
 * <pre>{@code
 * CdcSync sync = CdcMetrics.build(
 *         CdcSync.builder("warehouse").source(source).target(target).replicate(CustomerCdc.TABLE), registry);
 * }</pre>
 */
@NullMarked
package io.typedcdc.micrometer;

import org.jspecify.annotations.NullMarked;
