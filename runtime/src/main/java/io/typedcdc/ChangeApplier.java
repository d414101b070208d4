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
 * Writes one entity's changes to an existing table, for jobs that keep their own checkpoint. Applying the same changes
 * again does no harm.
 *
 * <p>On a connection with auto-commit off it works in the caller's transaction, which the caller must roll back after
 * an exception. Otherwise each call is a transaction of its own. It writes the last change per key, and knows of one
 * table only: tables with foreign keys between them are work for {@link CdcSync}.
 */
public final class ChangeApplier<E, K> {
    private final ReplicaSpec<E, K> replica;
    private final EntityMapping<E, K> mapping;

    ChangeApplier(ReplicaSpec<E, K> replica) {
        this.replica = replica;
        this.mapping = EntityMapping.of(replica.source());
    }

    /** Applies changes, given in their order, and returns how many there were. */
    public long apply(Connection target, Stream<? extends Change<E, K>> changes) {
        required(target, "target");
        required(changes, "changes");
        return DirectApply.run(target, replica, changes.map(change -> edit(required(change, "changes[]"))), false);
    }

    /**
     * Applies net changes, and returns how many there were. They lack
     * the old spelling of a key that changed only in case, so a target that compares text keys exactly is refused.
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
        if (change instanceof NetChange.Insert<E, K> insert) {
            return new Edit(null, mapping.fromEntity(insert.row()), null);
        } else if (change instanceof NetChange.Update<E, K> update) {
            return new Edit(key, mapping.fromEntity(update.row()), null);
        } else if (change instanceof NetChange.Upsert<E, K> upsert) {
            return new Edit(key, mapping.fromEntity(upsert.row()), null);
        }
        return new Edit(key, null, null);
    }
}
