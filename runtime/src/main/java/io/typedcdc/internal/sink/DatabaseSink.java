package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.Clock;
import io.typedcdc.internal.engine.Destinations;
import io.typedcdc.internal.engine.ReloadRequest;
import io.typedcdc.internal.engine.Sink;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.source.CapturedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Commits replicas' rows, handlers' work and the checkpoint in one transaction of a database. */
public final class DatabaseSink implements Sink {
    private static final ThreadLocal<Boolean> IN_TRANSACTION = new ThreadLocal<>();

    /** What is known of the target once it has been reached. It holds no connection. */
    private record Reached(
            Target target,
            CheckpointStore store,
            Owners owners,
            HandlerTransaction handlerTransaction,
            OpenEntries rejected) {}

    private final SinkConfig config;
    private final Supplier<Db> source;
    private final Connections connections;
    private final Clock clock;
    private final GrowingTimeout growingTimeout;
    private final GrowingTimeout swapTimeout;
    private final Runnable wake;
    private final AtomicBoolean metChangedTable = new AtomicBoolean();
    private final FailedRows failedRows = new FailedRows();
    private volatile @Nullable HomeSchema home;
    private @Nullable Reached reached;

    /** Whether the last attempt to read the checkpoint succeeded. */
    private boolean answers;

    private @Nullable DatabaseDestinations destinations;

    /**
     * @param source only serves to tell a replica's table from a source table
     * @param wake is called, on any thread, when work beside the sync's own wants its next step
     */
    public DatabaseSink(SinkConfig config, Supplier<Db> source, Clock clock, Runnable wake) {
        this.wake = wake;
        this.swapTimeout = new GrowingTimeout(config.name(), config.timeout(), clock);
        this.clock = clock;
        this.growingTimeout = new GrowingTimeout(config.name(), config.timeout(), clock);
        this.config = config;
        this.source = source;
        this.connections = Connections.to(config.target(), config.timeout());
    }

    /** For a call that would wait for the transaction of the handler that makes it. */
    public static void refuseInHandler(String call) {
        if (IN_TRANSACTION.get() != null) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "A handler may not call " + call
                            + ", which would wait for the handler's own transaction. Call it from a listener, or from another thread.");
        }
    }

    @Override
    public Checkpoint read() {
        answers = false;
        Reached at = reached();
        Checkpoint stored = withoutTransaction(() -> {
            Checkpoint read = at.store().read();
            at.rejected().readUnless(at.store().rejected, read.revision() == 0);
            return read;
        });
        answers = true;
        Optional.ofNullable(destinations).ifPresent(it -> it.badRows().at(stored));
        return stored;
    }

    @Override
    public Destinations open(Map<CdcTable<?, ?>, CapturedTable<?, ?>> tables) {
        Reached at = reached();
        boolean first = destinations == null;
        DatabaseDestinations opened = withoutTransaction(() -> {
            TableWatch watch = new TableWatch(at.target(), metChangedTable);
            ReplicaTables replicas = new ReplicaTables(config, at.target(), at.store(), at.owners(), watch);
            return new DatabaseDestinations(
                    config,
                    tables,
                    replicas.open(tables, source, first),
                    watch,
                    at.target(),
                    at.handlerTransaction(),
                    failedRows,
                    at.rejected(),
                    this::withoutTransaction,
                    rows -> new BackgroundSwap(config, requireNonNull(home), watch, rows, wake).start(swapTimeout));
        });
        destinations = opened;
        return opened;
    }

    @Override
    public Checkpoint commit(Checkpoint from, Supplier<Checkpoint> work) {
        Reached at = reached();
        DatabaseDestinations found = destinations;
        try {
            Checkpoint stored = inTransaction(() -> {
                at.store().open(from);
                Checkpoint next = at.handlerTransaction().during(work);
                if (found != null) {
                    // The writes have locked their tables, so none can be altered or replaced before the commit.
                    found.requireSameTables();
                    found.badRows().beforeCommit(next);
                    at.store().rejected = at.rejected().write();
                }
                return at.store().close(from, next);
            });
            Optional.ofNullable(found).ifPresent(it -> it.badRows().committed(stored));
            return stored;
        } catch (CdcException e) {
            throw found == null ? e : found.badRows().failed(found.explain(e));
        }
    }

    /** It does not wait once more for a target that is down, or has never let it in. */
    @Override
    public void storeStop(CdcException cause, boolean retrying) {
        if (answers || (home != null && !cause.isTransient())) {
            Stop stop = Stop.of(cause, retrying);
            withoutTransaction(() -> {
                reached().store().storeStop(stop);
                return true;
            });
        }
    }

    @Override
    public void clearStop() {
        CheckpointStore store = reached().store();
        if (store.mayHaveStop()) {
            withoutTransaction(() -> {
                store.clearStop();
                return true;
            });
        }
    }

    @Override
    public void takeLease(String lease) {
        CheckpointStore store = reached().store();
        inTransaction(() -> {
            store.takeOver(lease);
            return true;
        });
    }

    @Override
    public void rest(boolean always) {
        connections.rest(always);
    }

    @Override
    public void abort() {
        connections.abort();
    }

    @Override
    public void close() {
        reached = null;
        destinations = null;
        connections.close();
    }

    /** Any thread may call it. It uses a connection of its own, and waits for no transaction of the sync. */
    public void store(List<ReloadRequest> requests) {
        try (Db db = Db.open(config.target(), "target", config.timeout())) {
            Checkpoints.request(new Target(db, home(db).schema()), config.name(), requests);
        }
    }

    /** Found once, since whoever else uses a pooled connection may change its search path. */
    public HomeSchema home(Db db) {
        HomeSchema found = home;
        if (found == null) {
            found = HomeSchema.of(db, config.name());
            home = found;
        }
        return found;
    }

    private <T> T withoutTransaction(Supplier<T> work) {
        Target target = reached().target();
        return connections.withoutTransaction(db -> target.using(db, work));
    }

    private <T> T inTransaction(Supplier<T> work) {
        Target target = reached().target();
        return asTransaction(() -> growingTimeout.with(silence -> connections.inTransaction(db -> {
            db.limitTransaction(config.timeout(), silence);
            return target.using(db, work);
        })));
    }

    /** Does work that may call handlers, for {@link #refuseInHandler} to notice. */
    static <T> T asTransaction(Supplier<T> work) {
        Boolean outer = IN_TRANSACTION.get();
        IN_TRANSACTION.set(true);
        try {
            return work.get();
        } finally {
            if (outer == null) {
                IN_TRANSACTION.remove();
            }
        }
    }

    private Reached reached() {
        if (reached == null) {
            reached = connections.withoutTransaction(this::reach);
        }
        return reached;
    }

    private Reached reach(Db db) {
        HomeSchema found = home(db);
        Target target = Target.unconnected(Dialect.of(db), found.schema());
        CheckpointStore store = new CheckpointStore(target, config.name(), found);
        Owners owners = Owners.ofSyncs(target);
        return target.using(db, () -> {
            store.createIfMissing();
            if (!config.replicas().isEmpty()) {
                owners.createIfMissing();
            }
            RejectedTable rejected = new RejectedTable(target, config.name());
            if (config.mostRejected() > 0) {
                rejected.createIfMissing();
            }
            return new Reached(
                    target,
                    store,
                    owners,
                    new HandlerTransaction(config, target, store, clock),
                    new OpenEntries(rejected));
        });
    }
}
