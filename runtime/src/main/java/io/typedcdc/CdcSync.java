package io.typedcdc;

import static io.typedcdc.internal.Arguments.allRequired;
import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.internal.Names;
import io.typedcdc.internal.engine.Clock;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.sink.Checkpoints;
import io.typedcdc.internal.sink.DatabaseSink;
import io.typedcdc.internal.sink.Handlers;
import io.typedcdc.internal.sink.SinkConfig;
import io.typedcdc.internal.sink.StorageSink;
import io.typedcdc.internal.sync.RetryPolicy;
import io.typedcdc.internal.sync.Supervisor;
import io.typedcdc.internal.sync.SyncConfig;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/**
 * Follows the changes of source tables, and delivers them to <em>replicas</em>, which are tables in a target database,
 * and to <em>handlers</em>, which are your own code.
 *
 * <pre>{@code
 * CdcSync sync = CdcSync.builder("warehouse")
 *         .source(source)
 *         .target(target)
 *         .replicate(CustomerCdc.TABLE)
 *         .createMissingTables()
 *         .onChange(CustomerCdc.TABLE, (change, connection) -> System.out.println(change.toJson()))
 *         .build();
 * sync.start(); // Runs in the background until close() is called.
 * }</pre>
 *
 * <p>Change tables do not hold the rows that existed before CDC was enabled, so a new sync begins with a <em>load</em>,
 * which copies the source tables in chunks. After that it delivers changes in <em>windows</em>, which are batches of
 * whole source transactions. Each window commits in one target transaction with the <em>checkpoint</em>, the record of
 * how far the sync has got. So whatever crashes, every change takes effect in the target exactly once. A handler's
 * effects outside the target, such as sending a message, happen at least once.
 *
 * <p>A sync writes nothing to its source. It retries outages by itself, and stops with a {@link CdcException} when
 * going on could lose or corrupt data.
 *
 * <p>This class is thread-safe, but an instance runs only once at a time: {@link #start()} and {@link #runOnce()} are
 * refused while it is running. It calls its handlers one at a time, though not always on the same thread.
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

    /**
     * Begins to describe a sync.
     *
     * @param name up to 128 characters. The checkpoint is stored under this name, so keep it the same from one
     *     deployment to the next, and give different syncs different names
     */
    public static Builder builder(String name) {
        return new Builder(name);
    }

    /**
     * Removes the stored positions of replicas or handlers that a sync no longer has. Until they are forgotten, purges
     * wait for them, and no other sync may write their tables. The replicas' rows stay as they are. A forgotten
     * destination that is added again starts from the beginning. A handler cannot call this method.
     *
     * @param name the name of the sync, which need not be running in this process
     * @param destinations named as in the sync's messages, such as {@code "replica public.orders"} or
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

    /** Does the same as {@link #forget(DataSource, String, String...)} for a sync that has no target. */
    public static void forget(CheckpointStorage storage, String name, String... destinations) {
        Names.requireValid(name);
        List<String> labels = allRequired(destinations, "destinations");
        required(storage, "storage");
        RetryPolicy.persist(() -> StorageSink.forget(storage, name, labels));
    }

    /** Returns the name under which the sync stores its checkpoint. */
    public String name() {
        return config.name();
    }

    /** Returns the source tables that have a replica or a handler in this sync. */
    public List<CdcTable<?, ?>> tables() {
        return config.sink().tables();
    }

    /**
     * Loads what is not loaded yet, delivers everything that has been captured so far, and returns. It runs on the
     * caller's thread, which suits scheduled jobs and tests. Capture trails the source's commits by some seconds, so
     * use {@link #awaitApplied} if you need the very latest ones.
     *
     * @throws CdcException if the sync stops, or if an outage outlasts a few retries. What it has committed stays, and
     *     the next run goes on from there
     */
    public SyncResult runOnce() {
        return supervisor.runOnce();
    }

    /**
     * Checks the configuration against both databases, then follows the source in the background. The sync runs until
     * it is closed or meets a failure that retrying cannot cure, which it logs and shows in {@link #status()}. It keeps
     * the JVM alive, unless a daemon thread started it.
     *
     * <p>You can start several instances with one name, in one process or in many. One of them works, and the others
     * stand by to take over.
     *
     * <p>A sync in a {@link CdcSyncGroup} makes its check in the background too, so this call returns at once.
     *
     * @throws CdcException if the check fails, or if this instance is running already or is closed
     */
    public void start() {
        supervisor.start();
    }

    /** Returns how this instance is doing. It asks no database, so it is cheap enough for a health check. */
    public SyncStatus status() {
        return supervisor.assembly().status();
    }

    /**
     * Has these tables copied again, which is how you recover from a {@linkplain CdcGapException gap}. Replicas lose the
     * rows that the source no longer has. Handlers first get the changes that they have yet to see, as far as the
     * source still has them, and then every row as {@link Change.Loaded}.
     *
     * <p>The call stores a request and returns without waiting for the reload. Any thread may call it, including a
     * handler's. If this instance is started, or runs later, it takes over from any other instance and does the reload
     * with its own filters and handlers.
     *
     * @param tables at least one of {@link #tables()}
     */
    public void reload(CdcTable<?, ?>... tables) {
        supervisor.assembly().reload(allRequired(tables, "tables"));
    }

    /**
     * Compares every replica with its source table, and returns up to 1,000 differing keys for each. The list is empty
     * if all are equal. A row whose latest change has not been applied yet differs too, so compare while the source is
     * quiet. The sync must have a target, and a handler cannot call this method.
     */
    public List<Difference> verify() {
        return supervisor.assembly().verify(DIFFERENCES_LISTED);
    }

    /**
     * Waits until everything that the source had committed before this call has been captured and applied. Call it
     * before you move an application from the source to the target. If this instance is not running, the call runs it
     * on the caller's thread.
     *
     * @return false if the time ran out first
     * @throws CdcException if a failure has stopped the sync
     */
    public boolean awaitApplied(Duration timeout) {
        return supervisor.awaitApplied(required(timeout, "timeout"));
    }

    /**
     * Stops the sync within a few seconds. Work that has not committed is rolled back, and the next run does it again.
     * A closed instance cannot run again, so build a new one. The data sources stay open.
     */
    @Override
    public void close() {
        supervisor.close();
    }

    Supervisor supervisor() {
        return supervisor;
    }

    /**
     * Collects the settings of a sync. Every sync needs a {@linkplain #source source}, either a {@linkplain #target target} or
     * {@linkplain #checkpointIn another place for its checkpoint}, and at least one replica or handler. A builder is not
     * thread-safe.
     */
    public static final class Builder {
        private final SyncSettings settings;

        private Builder(String name) {
            this.settings = new SyncSettings(name);
        }

        /** Sets the SQL Server database whose changes are read. CDC must be enabled there: see {@link CdcSetup}. */
        public Builder source(DataSource source) {
            settings.source = required(source, "source");
            return this;
        }

        /**
         * Sets the database that holds the replicas, and the checkpoint in its table {@code typed_cdc_checkpoints}. It
         * can be SQL Server, PostgreSQL or H2, and with {@code typed-cdc-mysql} also MySQL or MariaDB. This replaces an
         * earlier call of {@link #checkpointIn}.
         */
        public Builder target(DataSource target) {
            settings.target = required(target, "target");
            settings.storage = null;
            return this;
        }

        /**
         * Has the sync run without a target, and keep its checkpoint in {@code storage}. This replaces an earlier call
         * of {@link #target}. Such a sync has no replicas, and its handlers, which you add with {@link #forEachChange}
         * or {@link #forEachTransaction}, get every change at least once.
         */
        public Builder checkpointIn(CheckpointStorage storage) {
            settings.storage = required(storage, "storage");
            settings.target = null;
            return this;
        }

        /**
         * Keeps a mirror of each table in the target, under the same table and column names. The target's tables must
         * exist, unless you call {@link #createMissingTables()}.
         */
        public Builder replicate(CdcTable<?, ?>... tables) {
            allRequired(tables, "tables").forEach(table -> settings.replicas.add(Replica.of(table)));
            return this;
        }

        /** Adds a replica that has other names, a filter or a mode such as history. A table can have several. */
        public Builder replicate(Replica<?, ?> replica) {
            settings.replicas.add(required(replica, "replica"));
            return this;
        }

        /**
         * Applies a function to every replica, whether it is added before or after this call. For example,
         * {@code eachReplica(Replica::softDelete)} has them all keep their deleted rows.
         */
        public Builder eachReplica(UnaryOperator<Replica<?, ?>> change) {
            required(change, "change");
            settings.eachReplica =
                    settings.eachReplica.andThen(replica -> required(change.apply(replica), "the result of change"));
            return this;
        }

        /**
         * Calls a handler with each loaded row and each change of a table, in the source's order. The handler also gets
         * the connection of the sync's target transaction, so what it writes there happens exactly once.
         * {@link ChangeHandler} has an example.
         */
        public <E, K> Builder onChange(CdcTable<E, K> table, ChangeHandler<E, K> handler) {
            subscribe(table, required(handler, "handler"));
            settings.lendsConnection = true;
            return this;
        }

        /**
         * Does the same as {@link #onChange} for a handler that needs no connection, so it also works without a target.
         */
        public <E, K> Builder forEachChange(CdcTable<E, K> table, CdcReceiver<? super Change<E, K>> handler) {
            required(handler, "handler");
            return subscribe(table, (change, connection) -> handler.receive(change));
        }

        private <E, K> Builder subscribe(CdcTable<E, K> table, ChangeHandler<E, K> handler) {
            settings.subscriptions.add(new SinkConfig.Subscription<>(required(table, "table"), handler));
            return this;
        }

        /**
         * Calls a handler once for each source transaction that changed any of {@code tables}, after the change
         * handlers have had all of that transaction. Use it when changes only make sense together, such as an order and
         * its lines. A sync can have one transaction handler.
         */
        public Builder onTransaction(TransactionHandler handler, CdcTable<?, ?>... tables) {
            subscribe(handler, tables);
            settings.lendsConnection = true;
            return this;
        }

        /**
         * Does the same as {@link #onTransaction} for a handler that needs no connection, so it also works without a
         * target.
         */
        public Builder forEachTransaction(CdcReceiver<SourceTransaction> handler, CdcTable<?, ?>... tables) {
            required(handler, "handler");
            return subscribe((transaction, connection) -> handler.receive(transaction), tables);
        }

        /**
         * Calls {@code flush} on the handlers' thread after they have had a window or a chunk of a load, and before its
         * checkpoint is stored. A handler that buffers its output, as a message producer does, needs this so that a
         * crash cannot lose the buffer.
         */
        public Builder beforeCheckpoint(CdcFlush flush) {
            settings.flushes.add(Handlers.flushing(required(flush, "flush")));
            return this;
        }

        private Builder subscribe(TransactionHandler handler, CdcTable<?, ?>... tables) {
            settings.require(
                    settings.transactions == null,
                    "can have only one transaction handler. Call the second from the first");
            List<CdcTable<?, ?>> all = allRequired(tables, "tables");
            settings.require(!all.isEmpty(), "has a transaction handler without tables. Name them after the handler");
            settings.transactions = new SinkConfig.TransactionSubscription(required(handler, "handler"), all);
            return this;
        }

        /**
         * Calls a listener after each poll, commit and failure. It runs on the sync's thread, so the sync waits for it.
         * If it throws an exception, the sync logs that and goes on.
         */
        public Builder onProgress(Consumer<SyncStatus> listener) {
            settings.listeners.add(required(listener, "listener"));
            return this;
        }

        /**
         * Calls a listener after each window and each chunk of a load has committed, on the terms of
         * {@link #onProgress}.
         */
        public Builder onCommit(Consumer<CommitSummary> listener) {
            settings.commitListeners.add(required(listener, "listener"));
            return this;
        }

        /** Has the sync create the replicas' tables that do not exist, with a key and with types that lose nothing. */
        public Builder createMissingTables() {
            settings.createMissingTables = true;
            return this;
        }

        /**
         * Has the sync add and widen columns when the replicas need that. It alters only tables that
         * {@link #createMissingTables()} has created.
         */
        public Builder alterCreatedTables() {
            settings.alterCreatedTables = true;
            return this;
        }

        /** Applies {@link Replica#truncateTimes()} to all replicas. */
        public Builder truncateTimes() {
            settings.truncateTimes = true;
            return this;
        }

        /** Applies {@link Replica#targetNaming} to all replicas that have no naming of their own. */
        public Builder targetNaming(CdcNaming naming) {
            settings.targetNaming = required(naming, "naming");
            return this;
        }

        /** Has the sync, once it is started, take turns with the group's other syncs on the group's threads. */
        public Builder group(CdcSyncGroup group) {
            settings.group = required(group, "group");
            return this;
        }

        /**
         * Has the sync go on when a replica or a handler refuses a change, where by default it would stop. The change
         * is put into the target's table {@code typed_cdc_rejected}, and {@link RejectedChanges} lists and retries it.
         * While 1,000 changes are open there, a further one stops the sync.
         */
        public Builder setAsideRejected() {
            return setAsideRejected(MOST_REJECTED);
        }

        /** Does the same as {@link #setAsideRejected()}, with another limit on the number of open changes. */
        public Builder setAsideRejected(int limit) {
            settings.require(limit > 0, "needs a limit of at least 1 for rejected changes");
            settings.mostRejected = limit;
            return this;
        }

        /** Sets where the first run begins, which by default is with a load. Later runs go on from the checkpoint. */
        public Builder startFrom(StartPoint startPoint) {
            settings.startPoint = required(startPoint, "startPoint");
            return this;
        }

        /**
         * Sets how many changes, or loaded rows, go into one target transaction. A source transaction is never split,
         * so a window can be larger. By default the size is 10,000, and grows to as many as 100,000 changes in a
         * backlog, as long as a window takes no more than half a second. A size that you set does not grow.
         */
        public Builder windowSize(int rows) {
            settings.require(rows > 0, "needs a window size of at least 1");
            settings.windowSize = rows;
            settings.windowsGrow = false;
            return this;
        }

        /**
         * Sets how many connections to the source a load may read through, from 1, the default, to 32. They are used
         * across tables and within one, and each takes up to 16 MB of memory. More of them help where one connection
         * limits a load, as it does across a long distance. A sync in a group has only one.
         */
        public Builder loadConnections(int connections) {
            settings.require(
                    connections > 0 && connections <= MOST_LOAD_CONNECTIONS,
                    "needs from 1 to " + MOST_LOAD_CONNECTIONS + " load connections");
            settings.loadConnections = connections;
            return this;
        }

        /**
         * Sets how often an idle source is asked for changes. The default is 1 second. A busy source is asked sooner.
         */
        public Builder pollInterval(Duration interval) {
            settings.pollInterval = settings.positive(required(interval, "interval"), "poll interval");
            return this;
        }

        /** Sets how long a database may stay silent before the sync tries the work again. The default is 5 minutes. */
        public Builder timeout(Duration timeout) {
            settings.timeout = settings.positive(required(timeout, "timeout"), "timeout");
            return this;
        }

        /**
         * Sets how long the working instance may give no sign of life before one that stands by takes over. The default
         * is 15 seconds.
         */
        public Builder takeoverAfter(Duration silence) {
            settings.takeoverAfter = settings.positive(required(silence, "silence"), "takeover time");
            return this;
        }

        /**
         * Tells the sync how long the source keeps changes, from which it computes {@link SyncStatus#retentionLeft()}.
         * It changes nothing on the server. By default the sync reads the retention from the cleanup job. If the login
         * may not read that, it assumes 3 days and logs a warning.
         */
        public Builder sourceRetention(Duration retention) {
            settings.retention = settings.positive(required(retention, "retention"), "retention");
            return this;
        }

        /**
         * Returns a sync that is not running yet. It connects to no database until it is used.
         *
         * @throws CdcException if a setting is missing, or if two contradict each other
         */
        public CdcSync build() {
            return build(Clock.SYSTEM);
        }

        CdcSync build(Clock clock) {
            return new CdcSync(settings.toConfig(), clock);
        }
    }
}
