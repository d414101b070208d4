package io.typedcdc;

import static io.typedcdc.internal.Arguments.allRequired;
import static io.typedcdc.internal.Arguments.required;
import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.Names;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.control.JobStart;
import io.typedcdc.internal.engine.Clock;
import io.typedcdc.internal.engine.Progress;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.sink.Checkpoints;
import io.typedcdc.internal.sink.DatabaseSink;
import io.typedcdc.internal.sink.Handlers;
import io.typedcdc.internal.sink.SinkConfig;
import io.typedcdc.internal.sink.StorageSink;
import io.typedcdc.internal.sync.RetryPolicy;
import io.typedcdc.internal.sync.StartPoints;
import io.typedcdc.internal.sync.Supervisor;
import io.typedcdc.internal.sync.SyncConfig;
import io.typedcdc.internal.sync.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps target tables and handlers in step with source tables. Each batch of changes commits together with the
 * checkpoint, so whatever crashes, every change takes effect in the target exactly once. With no target, handlers get every
 * change at least once.
 */
public final class CdcSync implements AutoCloseable {
    private static final int DIFFERENCES_LISTED = 1000;
    private static final int MOST_LOAD_CONNECTIONS = 32;
    private static final int MOST_REJECTED = 1000;

    private final SyncConfig config;
    private final Supervisor supervisor;

    private CdcSync(SyncConfig config, Clock clock) {
        this.config = config;
        this.supervisor = new Supervisor(config, clock);
    }

    /** Starts to describe a sync. The name identifies its checkpoint in the target: up to 128 characters. */
    public static Builder builder(String name) {
        return new Builder(name);
    }

    /**
     * Forgets destinations that a sync no longer has. Until then it keeps their positions, purges wait for them, and no other
     * sync may write their tables. It changes no replica's rows. A forgotten destination that comes back begins anew.
     *
     * @param name the sync's; it need not be running in this process
     * @param destinations as messages name them, such as {@code "replica public.orders"} or
     *     {@code "handlers of dbo.Orders as com.example.Order"}
     */
    public static void forget(DataSource target, String name, String... destinations) {
        Names.requireValid(name);
        List<String> labels = allRequired(destinations, "destinations");
        DatabaseSink.refuseInHandler("forget");
        required(target, "target");
        RetryPolicy.persist(() -> {
            try (Db db = Db.open(target, "target")) {
                Checkpoints.forget(db, name, labels);
            }
        });
    }

    /** As {@link #forget(DataSource, String, String...)}, for a sync that has no target. */
    public static void forget(CheckpointStorage storage, String name, String... destinations) {
        Names.requireValid(name);
        List<String> labels = allRequired(destinations, "destinations");
        required(storage, "storage");
        RetryPolicy.persist(() -> StorageSink.forget(storage, name, labels));
    }

    public String name() {
        return config.name();
    }

    /** The source tables that it replicates or handles. */
    public List<CdcTable<?, ?>> tables() {
        return config.sink().tables();
    }

    /** Loads what is not loaded yet, applies everything captured so far, and returns. */
    public SyncResult runOnce() {
        return supervisor.runOnce();
    }

    /**
     * Checks the configuration against both databases, then keeps going in the background, and keeps the JVM alive, until it is closed or
     * meets an error that is not transient. Of several instances with one name, one works and the others stand by. In a
     * group it returns at once, and {@link #status()} shows what the check finds.
     */
    public void start() {
        supervisor.start();
    }

    public SyncStatus status() {
        return supervisor.assembly().status();
    }

    /**
     * Has these tables copied again, which also removes rows that the source no longer has. Their handlers first get the
     * changes that they have yet to see. It returns at once, and any thread may call it. If this instance is started, or runs
     * later, it takes over from any other and does the reload itself, with its own filters and handlers.
     */
    public void reload(CdcTable<?, ?>... tables) {
        supervisor.assembly().reload(allRequired(tables, "tables"));
    }

    /**
     * Compares every replica with its source, and lists up to 1,000 differing keys of each; empty if they are equal. Rows
     * whose changes have yet to be applied differ too.
     */
    public List<Difference> verify() {
        return supervisor.assembly().verify(DIFFERENCES_LISTED);
    }

    /**
     * Waits until all that the source had committed before this call has been captured and applied, as a cut-over needs. If this
     * instance is not started, the call runs it.
     *
     * @return false if the time ran out first
     */
    public boolean awaitApplied(Duration timeout) {
        return supervisor.awaitApplied(required(timeout, "timeout"));
    }

    /** Stops within a few seconds. Work that has not committed is rolled back, and done again by the next run. */
    @Override
    public void close() {
        supervisor.close();
    }

    Supervisor supervisor() {
        return supervisor;
    }

    /** Describes a sync. It needs a source, a target or a place for its checkpoint, and something to replicate or to handle. */
    public static final class Builder {
        private final String name;
        private final List<Replica<?, ?>> replicas = new ArrayList<>();
        private Function<Replica<?, ?>, Replica<?, ?>> eachReplica = Function.identity();
        private final List<SinkConfig.Subscription<?, ?>> subscriptions = new ArrayList<>();
        private final List<Consumer<SyncStatus>> listeners = new ArrayList<>();
        private final List<Consumer<CommitSummary>> commitListeners = new ArrayList<>();
        private final List<Runnable> flushes = new ArrayList<>();
        private @Nullable DataSource source;
        private @Nullable DataSource target;
        private @Nullable CheckpointStorage storage;
        private boolean lendsConnection;
        private @Nullable CdcSyncGroup group;
        private SinkConfig.@Nullable TransactionSubscription transactions;
        private StartPoint startPoint = StartPoint.load();
        private boolean createMissingTables;
        private boolean alterCreatedTables;
        private boolean truncateTimes;
        private @Nullable CdcNaming targetNaming;
        private int mostRejected;
        private int windowSize = 10_000;
        private boolean windowsGrow = true;
        private int loadConnections = 1;
        private Duration pollInterval = Duration.ofSeconds(1);
        private Duration timeout = Duration.ofMinutes(5);
        private Duration takeoverAfter = Duration.ofSeconds(15);
        private @Nullable Duration retention;

        private Builder(String name) {
            this.name = Names.requireValid(name);
        }

        public Builder source(DataSource source) {
            this.source = required(source, "source");
            return this;
        }

        /** SQL Server, PostgreSQL or H2. It holds the checkpoint, in {@code typed_cdc_checkpoints}. */
        public Builder target(DataSource target) {
            this.target = required(target, "target");
            storage = null;
            return this;
        }

        /** Has the sync run with no target, in place of any that was given. Its handlers get every change at least once. */
        public Builder checkpointIn(CheckpointStorage storage) {
            this.storage = required(storage, "storage");
            target = null;
            return this;
        }

        public Builder replicate(CdcTable<?, ?>... tables) {
            allRequired(tables, "tables").forEach(table -> replicas.add(Replica.of(table)));
            return this;
        }

        public Builder replicate(Replica<?, ?> replica) {
            replicas.add(required(replica, "replica"));
            return this;
        }

        /** Changes every replica, whether it is given before or after this call, as in {@code eachReplica(Replica::softDelete)}. */
        public Builder eachReplica(UnaryOperator<Replica<?, ?>> change) {
            required(change, "change");
            eachReplica = eachReplica.andThen(replica -> required(change.apply(replica), "the result of change"));
            return this;
        }

        public <E, K> Builder onChange(CdcTable<E, K> table, ChangeHandler<E, K> handler) {
            subscribe(table, required(handler, "handler"));
            lendsConnection = true;
            return this;
        }

        /** As {@link #onChange}, for a handler that needs no connection. */
        public <E, K> Builder forEachChange(CdcTable<E, K> table, CdcReceiver<? super Change<E, K>> handler) {
            required(handler, "handler");
            return subscribe(table, (change, connection) -> handler.receive(change));
        }

        private <E, K> Builder subscribe(CdcTable<E, K> table, ChangeHandler<E, K> handler) {
            subscriptions.add(new SinkConfig.Subscription<>(required(table, "table"), handler));
            return this;
        }

        /** Hands over each source transaction that changed any of {@code tables}. A sync can have one such handler. */
        public Builder onTransaction(TransactionHandler handler, CdcTable<?, ?>... tables) {
            subscribe(handler, tables);
            lendsConnection = true;
            return this;
        }

        /** As {@link #onTransaction}, for a handler that needs no connection. */
        public Builder forEachTransaction(CdcReceiver<SourceTransaction> handler, CdcTable<?, ?>... tables) {
            required(handler, "handler");
            return subscribe((transaction, connection) -> handler.receive(transaction), tables);
        }

        /** Called after the handlers have had a window or a chunk, and before its checkpoint is stored. */
        public Builder beforeCheckpoint(CdcFlush flush) {
            flushes.add(Handlers.flushing(required(flush, "flush")));
            return this;
        }

        private Builder subscribe(TransactionHandler handler, CdcTable<?, ?>... tables) {
            require(transactions == null, "can have only one transaction handler. Call the second from the first");
            List<CdcTable<?, ?>> all = allRequired(tables, "tables");
            require(!all.isEmpty(), "has a transaction handler without tables. Name them after the handler");
            transactions = new SinkConfig.TransactionSubscription(required(handler, "handler"), all);
            return this;
        }

        /** Called on the sync's thread after each poll, commit and failure. */
        public Builder onProgress(Consumer<SyncStatus> listener) {
            listeners.add(required(listener, "listener"));
            return this;
        }

        /** Called on the sync's thread after each window and each chunk of a load has committed. */
        public Builder onCommit(Consumer<CommitSummary> listener) {
            commitListeners.add(required(listener, "listener"));
            return this;
        }

        /** Creates target tables that do not exist, with a key and with types that lose nothing. */
        public Builder createMissingTables() {
            createMissingTables = true;
            return this;
        }

        /** Widens and adds columns as the replicas need them, in the tables that {@link #createMissingTables()} has created. */
        public Builder alterCreatedTables() {
            alterCreatedTables = true;
            return this;
        }

        /** As {@link Replica#truncateTimes()}, for all replicas. */
        public Builder truncateTimes() {
            truncateTimes = true;
            return this;
        }

        /** As {@link Replica#targetNaming}, for all replicas that name none of their own. */
        public Builder targetNaming(CdcNaming naming) {
            targetNaming = required(naming, "naming");
            return this;
        }

        /** Once it is started, it takes turns with the group's other syncs. */
        public Builder group(CdcSyncGroup group) {
            this.group = required(group, "group");
            return this;
        }

        /**
         * Puts a change that a replica or a handler does not take into {@code typed_cdc_rejected}, and goes on. While 1,000 are open
         * there, a further one stops the sync. {@link RejectedChanges} lists and retries them.
         */
        public Builder setAsideRejected() {
            return setAsideRejected(MOST_REJECTED);
        }

        /** As {@link #setAsideRejected()}, with another limit. */
        public Builder setAsideRejected(int limit) {
            require(limit > 0, "needs a limit of at least 1 for rejected changes");
            mostRejected = limit;
            return this;
        }

        /** Where the first run begins; by default with a load. */
        public Builder startFrom(StartPoint startPoint) {
            this.startPoint = required(startPoint, "startPoint");
            return this;
        }

        /**
         * The rows of a load, or the changes, per target transaction. No source transaction is split. By default it is 10,000,
         * and in a backlog up to 100,000 changes, if they take no more than half a second.
         */
        public Builder windowSize(int rows) {
            require(rows > 0, "needs a window size of at least 1");
            windowSize = rows;
            windowsGrow = false;
            return this;
        }

        /**
         * How many connections to the source a load may read through, across tables and within one; 1 by default. Each takes up to
         * 16 MB of memory. It pays where one connection is what limits a load, as across a long distance.
         */
        public Builder loadConnections(int connections) {
            require(
                    connections > 0 && connections <= MOST_LOAD_CONNECTIONS,
                    "needs from 1 to " + MOST_LOAD_CONNECTIONS + " load connections");
            loadConnections = connections;
            return this;
        }

        /** How often an idle source is polled; 1 second by default. A busy one is polled sooner. */
        public Builder pollInterval(Duration interval) {
            pollInterval = positive(required(interval, "interval"), "poll interval");
            return this;
        }

        /** How long a database may stay silent before the work is tried again; 5 minutes by default. */
        public Builder timeout(Duration timeout) {
            this.timeout = positive(required(timeout, "timeout"), "timeout");
            return this;
        }

        /** How long a started instance may give no sign of life before another takes over; 15 seconds by default. */
        public Builder takeoverAfter(Duration silence) {
            takeoverAfter = positive(required(silence, "silence"), "takeover time");
            return this;
        }

        /**
         * How long the source keeps changes, for {@link SyncStatus#retentionLeft()}. By default it is read from the cleanup
         * job. If the login may not read that, the sync assumes 3 days and logs a warning.
         */
        public Builder sourceRetention(Duration retention) {
            this.retention = positive(required(retention, "retention"), "retention");
            return this;
        }

        /** Does not connect yet. */
        public CdcSync build() {
            return build(Clock.SYSTEM);
        }

        CdcSync build(Clock clock) {
            require(source != null, "has no source. Call source(dataSource)");
            if (target == null) {
                require(
                        mostRejected == 0,
                        "has no target in which to keep rejected changes. Call target(dataSource), or leave setAsideRejected out");
                require(replicas.isEmpty(), "has no target for its replicas. Call target(dataSource)");
                require(
                        !lendsConnection,
                        "has no target whose connection its handlers could get. Call target(dataSource), or use forEachChange and forEachTransaction");
                require(
                        storage != null,
                        "has no target. Call target(dataSource), or checkpointIn(storage) to do without one");
                require(
                        !createMissingTables && !alterCreatedTables && !truncateTimes && targetNaming == null,
                        "has no target, so createMissingTables, alterCreatedTables, truncateTimes and targetNaming mean nothing. Leave them out");
            }
            require(
                    !replicas.isEmpty() || !subscriptions.isEmpty() || transactions != null,
                    "has nothing to do. Call replicate, onChange, onTransaction or forEachChange");
            require(
                    group == null || loadConnections == 1,
                    "is in a group, which gives each sync one connection to its source. Leave loadConnections out");
            SinkConfig sink = new SinkConfig(
                    name,
                    target,
                    timeout,
                    replicas.stream()
                            .map(eachReplica)
                            .<ReplicaSpec<?, ?>>map(replica -> replica.spec().withDefaults(targetNaming, truncateTimes))
                            .toList(),
                    createMissingTables,
                    alterCreatedTables,
                    mostRejected,
                    List.copyOf(subscriptions),
                    transactions);

            return new CdcSync(
                    new SyncConfig(
                            requireNonNull(source),
                            sink,
                            storage,
                            group == null ? Workers.SHARED : group.workers(),
                            new Progress.Listeners(
                                    List.copyOf(listeners), List.copyOf(commitListeners), List.copyOf(flushes)),
                            startPoint instanceof StartPoint.FromControl from
                                    ? new JobStart(from.control().job())
                                    : new StartPoints(startPoint),
                            windowSize,
                            windowsGrow,
                            loadConnections,
                            pollInterval,
                            takeoverAfter,
                            retention),
                    clock);
        }

        private Duration positive(Duration value, String what) {
            require(value.toMillis() > 0, "needs a " + what + " of at least a millisecond");
            return value;
        }

        private void require(boolean condition, String problem) {
            if (!condition) {
                throw new CdcException(Code.INVALID_ARGUMENT, "Sync " + name + " " + problem + ".");
            }
        }
    }
}
