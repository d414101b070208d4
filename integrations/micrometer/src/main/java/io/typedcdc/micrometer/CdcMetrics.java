package io.typedcdc.micrometer;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.typedcdc.CdcException;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.CommitSummary;
import io.typedcdc.SyncStatus;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Reports a sync to Micrometer. Every meter is named {@code typedcdc.*} and tagged with {@code sync}, and may be read from any
 * thread.
 *
 * <pre>{@code
 * CdcSync.Builder builder = CdcSync.builder("warehouse").source(source).target(target).replicate(CustomerCdc.TABLE);
 * CdcSync sync = CdcMetrics.build(builder, registry);
 * sync.start();
 * }</pre>
 */
public final class CdcMetrics {
    private final MeterRegistry registry;
    private Tags tags = Tags.empty();
    private Optional<CdcException> lastFailure = Optional.empty();

    private CdcMetrics(MeterRegistry registry) {
        this.registry = registry;
    }

    /**
     * Builds the sync and registers its meters. Use it in place of {@code builder.build()}, once for each builder. The gauges replace
     * those of an earlier sync with the same name.
     */
    public static CdcSync build(CdcSync.Builder builder, MeterRegistry registry) {
        if (builder == null || registry == null) {
            throw new CdcException(
                    CdcException.Code.INVALID_ARGUMENT,
                    "The argument " + (builder == null ? "builder" : "registry") + " must not be null.");
        }
        CdcMetrics metrics = new CdcMetrics(registry);
        CdcSync sync = builder.onCommit(metrics::committed)
                .onProgress(metrics::progressed)
                .build();
        metrics.watch(sync);
        return sync;
    }

    private void watch(CdcSync sync) {
        tags = Tags.of("sync", sync.name());
        duration(
                "typedcdc.lag",
                "Age of the checkpoint, counted from the newest captured commit",
                () -> sync.status().lag());
        duration(
                "typedcdc.retention.left",
                "How much further the sync can fall behind",
                () -> sync.status().retentionLeft());
        flag("typedcdc.up", "0 while it retries, is blocked, has failed or is closed", () -> isUp(sync.status()));
        forget("typedcdc.rejected");
        for (CdcTable<?, ?> table : sync.tables()) {
            Gauge.builder(
                            "typedcdc.rejected",
                            () -> sync.status().tables().stream()
                                    .filter(it -> nameOf(it.table()).equals(nameOf(table)))
                                    .mapToLong(SyncStatus.Table::rejected)
                                    .sum())
                    .description("Changes that are set aside and not settled")
                    .tags(tags.and("table", nameOf(table)))
                    .register(registry);
        }
        flag("typedcdc.loading", "1 during a load", () -> sync.status().phase() == SyncStatus.Phase.LOADING);
        flag(
                "typedcdc.capture.stalled",
                "1 while the source's capture job records nothing",
                () -> sync.status().captureStalled());
    }

    /** A failure stays until a try gets somewhere, whatever the phase is during that try. */
    private static boolean isUp(SyncStatus status) {
        return status.failure().isEmpty()
                && status.phase() != SyncStatus.Phase.STALLED
                && status.phase() != SyncStatus.Phase.CLOSED;
    }

    private void committed(CommitSummary commit) {
        registry.timer("typedcdc.window", tags).record(commit.duration());
        for (CommitSummary.Counts counts : commit.tables()) {
            Tags table = tags.and("table", nameOf(counts.table()));
            registry.counter("typedcdc.load.rows", table).increment((double) counts.loaded());
            Map.of("insert", counts.inserts(), "update", counts.updates(), "delete", counts.deletes())
                    .forEach((operation, count) -> registry.counter(
                                    "typedcdc.changes", table.and("operation", operation))
                            .increment(count.doubleValue()));
        }
    }

    private static String nameOf(CdcTable<?, ?> table) {
        return table.schema() + "." + table.name();
    }

    private void progressed(SyncStatus status) {
        if (!status.failure().equals(lastFailure)) {
            status.failure()
                    .ifPresent(failure -> registry.counter(
                                    "typedcdc.errors",
                                    tags.and("code", failure.code().name()))
                            .increment());
        }
        lastFailure = status.failure();
    }

    private void duration(String name, String description, Supplier<Duration> value) {
        forget(name);
        TimeGauge.builder(name, () -> value.get().toMillis(), TimeUnit.MILLISECONDS)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private void flag(String name, String description, BooleanSupplier value) {
        forget(name);
        Gauge.builder(name, () -> value.getAsBoolean() ? 1 : 0)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    /** The registry would keep the gauge of an earlier sync with this name. */
    private void forget(String name) {
        registry.find(name).tags(tags).meters().forEach(registry::remove);
    }
}
