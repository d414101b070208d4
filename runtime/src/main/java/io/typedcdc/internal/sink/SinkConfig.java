package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.ChangeHandler;
import io.typedcdc.TransactionHandler;
import io.typedcdc.internal.apply.ReplicaSpec;
import java.sql.Connection;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What a sync writes to its target, and whom it calls there.
 *
 * @param database the target; null if there is none
 * @param mostRejected how many changes may be set aside; 0 for none
 */
public record SinkConfig(
        String name,
        @Nullable DataSource database,
        Duration timeout,
        List<ReplicaSpec<?, ?>> replicas,
        boolean createMissingTables,
        boolean alterCreatedTables,
        int mostRejected,
        List<Subscription<?, ?>> subscriptions,
        @Nullable TransactionSubscription transactions) {

    public DataSource target() {
        return requireNonNull(database, "the sync has no target");
    }

    /** A change handler and its table. */
    public record Subscription<E, K>(CdcTable<E, K> table, ChangeHandler<E, K> handler) {
        void handle(Change<?, ?> change, Connection target) throws Exception {
            handler.handle(change.as(table).orElseThrow(), target);
        }
    }

    /** The transaction handler and its tables. */
    public record TransactionSubscription(TransactionHandler handler, List<CdcTable<?, ?>> tables) {}

    /** The tables that any handler receives, each once. */
    List<CdcTable<?, ?>> handledTables() {
        Set<CdcTable<?, ?>> tables = new LinkedHashSet<>();
        subscriptions.forEach(subscription -> tables.add(subscription.table()));
        if (transactions != null) {
            tables.addAll(transactions.tables());
        }
        return List.copyOf(tables);
    }

    /** The source tables that it replicates or handles, each once. */
    public List<CdcTable<?, ?>> tables() {
        return Stream.concat(replicas.stream().<CdcTable<?, ?>>map(ReplicaSpec::source), handledTables().stream())
                .distinct()
                .toList();
    }
}
