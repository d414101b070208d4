package io.typedcdc.internal.sink;

import io.typedcdc.CdcException;
import io.typedcdc.internal.Threads;
import io.typedcdc.internal.Waiting;
import io.typedcdc.internal.apply.ReplicaSet;
import io.typedcdc.internal.apply.ReplicaWriter;
import io.typedcdc.internal.apply.RowShape;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.apply.TargetTable;
import io.typedcdc.internal.apply.Write;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.Swap;
import io.typedcdc.internal.engine.TableCopy;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.Bookmark;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows held rows on a thread and a connection of its own. It touches the checkpoint only at its end, when the sync hands it
 * over, so the sync's windows go on meanwhile.
 */
final class BackgroundSwap implements Swap {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundSwap.class);

    /** The sync may itself be waiting for these locks, in a handler that reads the table. */
    private static final Duration HANDOVER_WAIT = Duration.ofSeconds(5);

    /** A pool may have no connection to spare for as long as the sync has its own. */
    private static final Duration CONNECTION_WAIT = Duration.ofSeconds(2);

    /** What is to be shown, as {@link Destinations#show} has it. */
    record Rows(
            List<ReplicaDestination> linked,
            List<TableCopy> replacing,
            Map<TableName, List<Write>> missing,
            Bookmark asOf,
            boolean exact) {}

    private record Handover(Checkpoint from, Checkpoint next) {}

    private final SinkConfig config;
    private final HomeSchema home;
    private final TableWatch watch;
    private final Rows rows;
    private final Runnable wake;
    private final Connections connection;
    private final CompletableFuture<Optional<Handover>> handover = new CompletableFuture<>();
    private final CompletableFuture<Checkpoint> committed = new CompletableFuture<>();
    private final CompletableFuture<Boolean> connected = new CompletableFuture<>();
    private volatile State state = State.RUNNING;

    /** @param wake tells the sync that its state has changed */
    BackgroundSwap(SinkConfig config, HomeSchema home, TableWatch watch, Rows rows, Runnable wake) {
        this.config = config;
        this.home = home;
        this.watch = watch;
        this.rows = rows;
        this.wake = wake;
        this.connection = new KeptConnection(config.target(), config.timeout());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing in it can fail.
    Swap start(GrowingTimeout growingTimeout) {
        Thread thread = Threads.daemon("swap", () -> run(growingTimeout));
        thread.start();
        connected
                .completeOnTimeout(false, CONNECTION_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        handover.complete(Optional.empty());
                        thread.interrupt();
                        end(State.FAILED);
                    }
                });
        return this;
    }

    @Override
    public State state() {
        return state;
    }

    @Override
    public Optional<Checkpoint> commit(Checkpoint from, Checkpoint next) {
        return handover.complete(Optional.of(new Handover(from, next)))
                ? Optional.of(Waiting.forResult(committed))
                : Optional.empty();
    }

    @Override
    public void cancel() {
        if (handover.complete(Optional.empty())) {
            Threads.daemon("abort", connection::abort).start();
        }
    }

    private void run(GrowingTimeout growingTimeout) {
        try (connection) {
            committed.complete(growingTimeout.with(silence -> connection.inTransaction(db -> {
                if (!connected.complete(true)) {
                    throw new IllegalStateException("The connection came too late");
                }
                db.limitTransaction(config.timeout(), silence);
                return swap(new Target(db, home.schema()));
            })));
        } catch (Refused e) {
            // The sync is not woken, or it would try again without a pause.
            state = State.REFUSED;
        } catch (RuntimeException | Error e) {
            LOG.debug("Sync {} has undone a swap beside its windows", config.name(), e);
            committed.completeExceptionally(e);
            if (connected.getNow(false) && e instanceof CdcException failure && failure.isTransient()) {
                LOG.warn("Sync {} will try again to put loaded rows in place: {}", config.name(), e.getMessage());
                state = State.REFUSED;
            } else {
                end(State.FAILED);
            }
        }
    }

    private void end(State reached) {
        state = reached;
        wake.run();
    }

    private Checkpoint swap(Target target) {
        List<ReplicaWriter> writers = writersOn(target);
        List<ReplicaWriter> replacing = rows.replacing().stream()
                .map(copy -> writers.get(rows.linked().indexOf(copy)))
                .toList();
        if (handover.isDone()
                || !new ReplicaSet(target, writers)
                        .showDeferred(writers, replacing, rows.missing(), rows.asOf(), rows.exact())) {
            throw new Refused();
        }
        if (watch.haveChanged(
                target, rows.linked().stream().map(it -> it.table().name()).toList())) {
            throw new IllegalStateException("A table was altered or replaced");
        }
        end(State.READY);
        Handover last = handover.completeOnTimeout(Optional.empty(), HANDOVER_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .join()
                .orElseThrow(() -> new IllegalStateException("The sync did not commit it"));
        CheckpointStore store = new CheckpointStore(target, config.name(), home);
        if (store.read().revision() != last.from().revision()) {
            throw Checkpoint.superseded(config.name());
        }
        store.open(last.from());
        return store.close(last.from(), last.next());
    }

    /** The sync's own writers belong to its thread and its connection. */
    private List<ReplicaWriter> writersOn(Target target) {
        List<ReplicaWriter> writers = new ArrayList<>();
        for (ReplicaDestination replica : rows.linked()) {
            ReplicaTables.Opened opened = replica.opened();
            RowShape<?, ?> shape =
                    new RowShape<>(opened.spec(), opened.source().source().columns());
            Map<TableName, CatalogTable> described = Map.of(
                    shape.targetName(home.schema()), opened.writer().table().catalog());
            ReplicaWriter writer = new ReplicaWriter(TargetTable.open(target, shape, described, false), config.name());
            writer.defer(true);
            writers.add(writer);
        }
        return writers;
    }

    /** Rolls the transaction back. */
    private static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1;
    }
}
