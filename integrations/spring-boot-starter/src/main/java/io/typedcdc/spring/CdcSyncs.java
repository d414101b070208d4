package io.typedcdc.spring;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import io.typedcdc.SyncStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/**
 * The application's syncs. They start once every bean is ready, and so after Flyway or Liquibase, and are closed before
 * any bean is destroyed.
 */
public final class CdcSyncs implements SmartLifecycle {
    private final Supplier<SyncFactory> factories;
    private volatile @Nullable SyncFactory factory;
    private volatile List<CdcSync> syncs = List.of();
    private volatile boolean running;

    CdcSyncs(Supplier<SyncFactory> factories) {
        this.factories = factories;
    }

    public List<CdcSync> all() {
        return syncs;
    }

    /** The sync with this name, which is {@code name/source} for one of a list, for its status, a reload or a verification. */
    public CdcSync get(String name) {
        return syncs.stream()
                .filter(sync -> sync.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new CdcException(
                        Code.INVALID_ARGUMENT,
                        "No sync " + name + " has started. Those that have: "
                                + syncs.stream().map(CdcSync::name).toList() + "."));
    }

    @Override
    public void start() {
        SyncFactory made = factories.get();
        factory = made;
        try {
            syncs = made.build();
            syncs.forEach(CdcSync::start);
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        Optional.ofNullable(factory).ifPresent(SyncFactory::close);
        syncs.forEach(CdcSync::close);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    boolean isHealthy() {
        return syncs.stream().map(CdcSync::status).noneMatch(CdcSyncs::isDown);
    }

    private static boolean isDown(SyncStatus status) {
        return status.phase() == SyncStatus.Phase.FAILED
                || status.phase() == SyncStatus.Phase.STALLED
                || status.captureStalled()
                // One of a list has passed no check at the start, and may never have reached its source.
                || (status.phase() == SyncStatus.Phase.RETRYING
                        && status.checkpoint().isEmpty());
    }

    /** Has an error's code but not its message, which can name a key. */
    Map<String, Object> healthDetails() {
        Map<String, Object> details = new LinkedHashMap<>();
        for (CdcSync sync : syncs) {
            SyncStatus status = sync.status();
            Map<String, Object> of = new LinkedHashMap<>();
            of.put("status", isDown(status) ? "DOWN" : "UP");
            of.put("phase", status.phase().name());
            of.put("lag", status.lag().toString());
            of.put("retentionLeft", status.retentionLeft().toString());
            of.put("captureStalled", status.captureStalled());
            status.checkpoint().ifPresent(lsn -> of.put("checkpoint", lsn.toString()));
            status.failure().ifPresent(failure -> of.put("error", failure.code().name()));
            details.put(sync.name(), of);
        }
        return details;
    }
}
