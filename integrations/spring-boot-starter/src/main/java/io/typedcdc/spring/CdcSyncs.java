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
 * any bean is destroyed. {@link #all} and {@link #get} may be called from any thread.
 *
 * <pre>{@code
 * Duration lag = syncs.get("default").status().lag();
 * }</pre>
 */
public final class CdcSyncs implements SmartLifecycle {
    private final Supplier<SyncFactory> factories;
    private volatile @Nullable SyncFactory factory;
    private volatile List<CdcSync> syncs = List.of();
    private volatile boolean running;

    CdcSyncs(Supplier<SyncFactory> factories) {
        this.factories = factories;
    }

    /** Every sync, in the order of their names. There are none before the start. */
    public List<CdcSync> all() {
        return syncs;
    }

    /**
     * A sync, for its status, a reload or a verification.
     *
     * @param name {@code name/source} for one of a list
     * @throws CdcException if no sync of this name has started
     */
    public CdcSync get(String name) {
        return syncs.stream()
                .filter(sync -> sync.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new CdcException(
                        Code.INVALID_ARGUMENT,
                        "No sync " + name + " has started. Those that have: "
                                + syncs.stream().map(CdcSync::name).toList() + "."));
    }

    /** Builds and starts the syncs. Spring calls it. */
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

    /** Closes the syncs. Spring calls it. */
    @Override
    public void stop() {
        running = false;
        Optional.ofNullable(factory).ifPresent(SyncFactory::close);
        syncs.forEach(CdcSync::close);
    }

    /** Whether the syncs have been started and not stopped, even if one has failed. */
    @Override
    public boolean isRunning() {
        return running;
    }

    boolean isHealthy() {
        return syncs.stream().map(CdcSync::status).noneMatch(CdcSyncs::isDown);
    }

    /** A failure stays until a try gets somewhere, whatever the phase is during that try. */
    private static boolean isDown(SyncStatus status) {
        return status.failure().isPresent()
                || status.phase() == SyncStatus.Phase.STALLED
                || status.phase() == SyncStatus.Phase.CLOSED
                || status.captureStalled()
                || status.retentionLeft().isNegative();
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
