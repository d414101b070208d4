package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.CheckpointStorage;
import io.typedcdc.internal.Waiting;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.Destinations;
import io.typedcdc.internal.engine.ReloadRequest;
import io.typedcdc.internal.engine.Sink;
import io.typedcdc.internal.source.CapturedTable;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Handlers with no target, and a checkpoint in a {@link CheckpointStorage}. It is written after their work, so they get each change
 * at least once.
 */
public final class StorageSink implements Sink {
    private final SinkConfig config;
    private final Stored stored;
    private boolean hasSeenOne;

    public StorageSink(SinkConfig config, CheckpointStorage storage) {
        this.config = config;
        this.stored = new Stored(storage, config.name());
    }

    public static Checkpoint read(CheckpointStorage storage, String sync) {
        return new Stored(storage, sync).read();
    }

    /** As {@link Checkpoints#forget}. */
    public static void forget(CheckpointStorage storage, String sync, List<String> labels) {
        new Stored(storage, sync).change(at -> {
            Checkpoints.requireKnown(
                    sync,
                    labels,
                    at.states().values().stream()
                            .map(state -> state.identity().label())
                            .collect(Collectors.toCollection(TreeSet::new)));
            return Checkpoints.without(at, labels).withRevision(at.revision() + 1);
        });
    }

    @Override
    public Checkpoint read() {
        Checkpoint found = stored.read();
        boolean lost = hasSeenOne && !found.hasBegun();
        hasSeenOne = found.hasBegun();
        if (lost) {
            throw new CdcException(
                    Code.CHECKPOINT_UNREADABLE,
                    "The checkpoint of sync " + config.name() + " has gone from " + stored.place()
                            + ". Restore it and run again. Or just run again, to have the sync begin anew from its start point, without the changes in between.");
        }
        return found;
    }

    @Override
    public Destinations open(Map<CdcTable<?, ?>, CapturedTable<?, ?>> tables) {
        // It is never lent, and no handler of such a sync is shown it.
        return new Handlers(config, tables, new GuardedConnection()::forOneCall);
    }

    @Override
    public Checkpoint commit(Checkpoint from, Supplier<Checkpoint> work) {
        // Nothing undoes a handler's work, so it must not begin from a checkpoint that another instance has passed.
        requireSame(from, read());
        Checkpoint next = DatabaseSink.asTransaction(work);
        Checkpoint written = stored.change(at -> {
            requireSame(from, at);
            return next.withRevision(at.revision() + 1)
                    .withRequests(at.requests().stream()
                            .filter(request -> next.requests().contains(request)
                                    || !from.requests().contains(request))
                            .toList());
        });
        hasSeenOne = written.hasBegun();
        return written;
    }

    private void requireSame(Checkpoint from, Checkpoint at) {
        if (at.revision() != from.revision() || !at.lease().equals(from.lease())) {
            throw Checkpoint.superseded(config.name());
        }
    }

    @Override
    public void takeLease(String lease) {
        stored.change(at -> at.withLease(lease).withRevision(at.revision() + 1));
    }

    /** Any thread may call it, and it waits for no handler. */
    public void store(List<ReloadRequest> requests) {
        stored.change(at -> at.withRequests(Stream.concat(at.requests().stream(), requests.stream())
                .distinct()
                .toList()));
    }

    @Override
    public void abort() {}

    @Override
    public void close() {}

    private record Stored(CheckpointStorage storage, String sync) {
        /** By the sync's name, since several of its instances may be in this process. */
        private static final Map<String, Object> LOCKS = new ConcurrentHashMap<>();

        Checkpoint read() {
            return call("read", () -> storage.read(sync))
                    .map(text -> CheckpointText.read(
                            sync, text, place(), "Restore it, or delete it to have the sync begin anew."))
                    .orElseGet(() -> Checkpoint.none(List.of()));
        }

        Checkpoint change(UnaryOperator<Checkpoint> change) {
            Callable<Checkpoint> replace = () -> {
                Checkpoint next = change.apply(read());
                String text = CheckpointText.write(sync, next);
                if (storage instanceof CheckpointFile file) {
                    file.replace(text);
                } else {
                    storage.write(sync, text);
                }
                return next;
            };
            synchronized (LOCKS.computeIfAbsent(sync, name -> new Object())) {
                return call(
                        "write", () -> storage instanceof CheckpointFile file ? file.locked(replace) : replace.call());
            }
        }

        private <T> T call(String verb, Callable<T> call) {
            try {
                return requireNonNull(call.call(), "the storage returned null");
            } catch (CdcException e) {
                throw e;
            } catch (InterruptedException e) {
                throw Waiting.interrupted(e);
            } catch (Exception e) {
                // A user's client may put credentials into its messages.
                throw new Outage(
                        "Could not " + verb + " the checkpoint of sync " + sync + " in " + place() + ": "
                                + (storage instanceof CheckpointFile
                                        ? e
                                        : "it threw " + e.getClass().getName() + ". See the cause")
                                + ".",
                        e);
            }
        }

        private String place() {
            return storage instanceof CheckpointFile
                    ? storage.toString()
                    : storage.getClass().getName();
        }
    }

    /** A started sync waits it out. */
    private static final class Outage extends CdcException {
        private static final long serialVersionUID = 1;

        Outage(String message, Exception cause) {
            super(Code.DATABASE, message, cause);
        }

        @Override
        public boolean isTransient() {
            return true;
        }
    }
}
