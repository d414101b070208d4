package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcFlush;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.engine.Destination;
import io.typedcdc.internal.engine.Destinations;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.source.CapturedTable;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sync's handlers, which are all the destinations of one that has no target. */
public final class Handlers implements Destinations {
    private final List<Destination> all = new ArrayList<>();
    private final @Nullable TransactionDelivery transactions;

    /** @param handlerConnection gives the connection for the handler that is about to be called */
    Handlers(
            SinkConfig config,
            Map<CdcTable<?, ?>, CapturedTable<?, ?>> tables,
            Supplier<Connection> handlerConnection) {
        SinkConfig.TransactionSubscription whole = config.transactions();
        this.transactions = whole == null ? null : new TransactionDelivery(whole.handler(), handlerConnection);
        for (CdcTable<?, ?> table : config.handledTables()) {
            all.add(new HandlerDestination(
                    requireNonNull(tables.get(table)),
                    config.subscriptions().stream()
                            .filter(subscription -> subscription.table().equals(table))
                            .toList(),
                    whole != null && whole.tables().contains(table) ? transactions : null,
                    handlerConnection));
        }
    }

    /** Lets changes be set aside, without the values that a replica of the same table keeps out of the target. */
    void filterWith(BadRowRecovery recovery, SinkConfig config) {
        Set<String> hidden = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (ReplicaSpec<?, ?> replica : config.replicas()) {
            Stream.concat(replica.leftOut().stream(), replica.masks().keySet().stream())
                    .forEach(column -> hidden.add(
                            EntityMapping.of(replica.source()).spec().table().quoted() + column));
        }
        for (Destination destination : all) {
            TableSpec spec = destination.source().spec();
            ((HandlerDestination) destination)
                    .filterWith(
                            recovery,
                            IntStream.range(0, spec.columns().size())
                                    .filter(i -> hidden.contains(spec.table().quoted()
                                            + spec.columns().get(i).name()))
                                    .boxed()
                                    .collect(Collectors.toSet()));
        }
    }

    /** Makes a flush fail as a handler does. */
    public static Runnable flushing(CdcFlush flush) {
        return () -> {
            try {
                flush.flush();
            } catch (Exception e) {
                throw HandlerDestination.failed("The call of beforeCheckpoint failed after the last change", e);
            }
        };
    }

    @Override
    public List<Destination> all() {
        return all;
    }

    @Override
    public void endTransaction(Lsn commit, Replay replay) {
        if (transactions != null) {
            transactions.end(commit, replay);
        }
    }

    @Override
    public boolean isOutdated() {
        return false;
    }

    @Override
    public boolean needCommit() {
        return false;
    }
}
