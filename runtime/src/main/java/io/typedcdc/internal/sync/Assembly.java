package io.typedcdc.internal.sync;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Difference;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.engine.Clock;
import io.typedcdc.internal.engine.Engine;
import io.typedcdc.internal.engine.OwnRequests;
import io.typedcdc.internal.engine.Progress;
import io.typedcdc.internal.engine.ReloadRequest;
import io.typedcdc.internal.engine.Sink;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.sink.DatabaseSink;
import io.typedcdc.internal.sink.StorageSink;
import io.typedcdc.internal.source.Source;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts one sync together, and does what any thread may ask of it without running it. */
public final class Assembly {
    private final SyncConfig config;
    private final OwnRequests ownRequests = new OwnRequests();
    private final Consumer<List<ReloadRequest>> storeRequests;
    private final @Nullable DatabaseSink database;
    private final Runs runs;
    private final Runnable wake;

    /** @param wake tells whoever runs the sync that there is something to do */
    Assembly(SyncConfig config, Clock clock, Runnable wake) {
        this.config = config;
        this.wake = wake;
        Progress progress = new Progress(
                config.name(), config.sink().tables(), config.listeners(), config.timeout(), config.retention(), clock);
        Source source = new Source(config.source(), config.sink().tables(), config.timeout());
        Sink sink;
        if (config.storage() == null) {
            database = new DatabaseSink(config.sink(), source::db, clock, wake);
            storeRequests = database::store;
            sink = database;
        } else {
            StorageSink stored = new StorageSink(config.sink(), config.storage());
            database = null;
            storeRequests = stored::store;
            sink = stored;
        }
        Engine.Settings settings = new Engine.Settings(
                config.name(), config.start(), config.windowSize(), config.windowsGrow(), config.loadConnections());
        this.runs = new Runs(config.name(), new Engine(settings, source, sink, ownRequests, progress, clock), progress);
    }

    Runs runs() {
        return runs;
    }

    boolean wasAskedToReload() {
        return !ownRequests.open().isEmpty();
    }

    public SyncStatus status() {
        return runs.progress().status();
    }

    /** It uses a connection of its own and waits for no window, so any thread may call it, a handler's too. */
    public void reload(List<CdcTable<?, ?>> tables) {
        runs.progress().requireOpen();
        if (tables.isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "Sync " + config.name() + " was given no table to reload. Name them; tables() gives all of them.");
        }
        List<ReloadRequest> requests = tables.stream().map(this::requestFor).toList();
        ownRequests.add(requests, () -> RetryPolicy.persist(() -> storeRequests.accept(requests)));
        wake.run();
    }

    public List<Difference> verify(int limit) {
        if (database == null) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "Sync " + config.name()
                            + " has no target, so there is nothing to verify. To renew what its handlers keep, call reload().");
        }
        return Verification.run(config, database::home, limit);
    }

    private ReloadRequest requestFor(CdcTable<?, ?> table) {
        if (!config.sink().tables().contains(table)) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "Sync " + config.name() + " cannot reload " + table.name() + ". Name one of its own tables.");
        }
        TableSpec spec = EntityMapping.of(table).spec();
        return ReloadRequest.forEntity(spec.entity(), spec.table());
    }
}
