package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.internal.apply.DirectApply;
import io.typedcdc.internal.apply.Edit;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.source.OldRow;
import java.sql.Connection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes one entity's changes to an existing table, for a job that keeps its own checkpoint. Applying the same changes
 * again does no harm. Get one from {@link CdcTable#applier()} or {@link Replica#applier()}.
 *
 * <pre>{@code
 * ChangeReader<Customer, CustomerCdc.Key> reader = CustomerCdc.TABLE.reader(source);
 * try (Connection connection = target.getConnection();
 *         Stream<Change<Customer, CustomerCdc.Key>> changes = reader.allChanges(reader.availableRange())) {
 *     CustomerCdc.TABLE.applier().apply(connection, changes);
 * }
 * }</pre>
 *
 * <p>On a connection with auto-commit off, it works in your transaction, which you must roll back after an exception.
 * Otherwise each call is a transaction of its own. It writes only the last change of each key, and knows of only one
 * table, so use a {@link CdcSync} for tables with foreign keys between them.
 *
 * <p>An applier is immutable. Threads can share it if each brings its own connection.
 */
public final class ChangeApplier<E, K> {
    private final ReplicaSpec<E, K> replica;
    private final EntityMapping<E, K> mapping;

    ChangeApplier(ReplicaSpec<E, K> replica) {
        this.replica = replica;
        this.mapping = EntityMapping.of(replica.source());
    }

    /** Writes changes, which must be in the order in which they were read, and returns how many there were. */
    public long apply(Connection target, Stream<? extends Change<E, K>> changes) {
        required(target, "target");
        required(changes, "changes");
        return DirectApply.run(target, replica, changes.map(change -> edit(required(change, "changes[]"))), false);
    }

    /**
     * Writes net changes, and returns how many there were. Net changes lack the old spelling of a key that changed only
     * in case, so a target that compares text keys exactly is refused.
     */
    public long applyNet(Connection target, Stream<? extends NetChange<E, K>> changes) {
        required(target, "target");
        required(changes, "changes");
        return DirectApply.run(target, replica, changes.map(change -> edit(required(change, "changes[]"))), true);
    }

    private Edit edit(Change<E, K> change) {
        if (change instanceof Change.Update<E, K> update) {
            @Nullable Object[] after = mapping.fromEntity(update.after());
            return new Edit(OldRow.keyRowOf(update.before()).orElse(after), after, change.position());
        }
        return change.newRow()
                .map(row -> new Edit(null, mapping.fromEntity(row), change.position()))
                .orElseGet(() -> new Edit(mapping.fromKey(change.key()), null, change.position()));
    }

    private Edit edit(NetChange<E, K> change) {
        @Nullable Object[] key = mapping.fromKey(change.key());
        return new Edit(
                change instanceof NetChange.Insert ? null : key,
                change.newRow().map(mapping::fromEntity).orElse(null),
                null);
    }
}
