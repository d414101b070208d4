package io.typedcdc;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.Names;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.control.JobStart;
import io.typedcdc.internal.engine.Progress;
import io.typedcdc.internal.sink.SinkConfig;
import io.typedcdc.internal.sync.StartPoints;
import io.typedcdc.internal.sync.SyncConfig;
import io.typedcdc.internal.sync.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What a {@link CdcSync.Builder} has been told. It checks that the settings fit together, and turns them into a configuration. */
final class SyncSettings {
    private final String name;
    final List<Replica<?, ?>> replicas = new ArrayList<>();
    Function<Replica<?, ?>, Replica<?, ?>> eachReplica = Function.identity();
    final List<SinkConfig.Subscription<?, ?>> subscriptions = new ArrayList<>();
    final List<Consumer<SyncStatus>> listeners = new ArrayList<>();
    final List<Consumer<CommitSummary>> commitListeners = new ArrayList<>();
    final List<Runnable> flushes = new ArrayList<>();

    @Nullable
    DataSource source;

    @Nullable
    DataSource target;

    @Nullable
    CheckpointStorage storage;

    boolean lendsConnection;

    @Nullable
    CdcSyncGroup group;

    SinkConfig.@Nullable TransactionSubscription transactions;
    StartPoint startPoint = StartPoint.load();
    boolean createMissingTables;
    boolean alterCreatedTables;
    boolean truncateTimes;

    @Nullable
    CdcNaming targetNaming;

    int mostRejected;
    int windowSize = 10_000;
    boolean windowsGrow = true;
    int loadConnections = 1;
    Duration pollInterval = Duration.ofSeconds(1);
    Duration timeout = Duration.ofMinutes(5);
    Duration takeoverAfter = Duration.ofSeconds(15);

    @Nullable
    Duration retention;

    SyncSettings(String name) {
        this.name = Names.requireValid(name);
    }

    SyncConfig toConfig() {
        requireConsistent();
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

        return new SyncConfig(
                requireNonNull(source),
                sink,
                storage,
                group == null ? Workers.SHARED : group.workers(),
                new Progress.Listeners(List.copyOf(listeners), List.copyOf(commitListeners), List.copyOf(flushes)),
                startPoint instanceof StartPoint.FromControl from
                        ? new JobStart(from.control().job())
                        : new StartPoints(startPoint),
                windowSize,
                windowsGrow,
                loadConnections,
                pollInterval,
                takeoverAfter,
                retention);
    }

    private void requireConsistent() {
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
    }

    Duration positive(Duration value, String what) {
        require(value.toMillis() > 0, "needs a " + what + " of at least a millisecond");
        return value;
    }

    void require(boolean condition, String problem) {
        if (!condition) {
            throw new CdcException(Code.INVALID_ARGUMENT, "Sync " + name + " " + problem + ".");
        }
    }
}
