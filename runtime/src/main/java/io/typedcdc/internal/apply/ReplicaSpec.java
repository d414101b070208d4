package io.typedcdc.internal.apply;

import io.typedcdc.CdcTable;
import io.typedcdc.internal.model.EntityMapping;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a user said about one replica.
 *
 * @param schema null for the entity's own, with the target's default schema standing in for dbo
 * @param renames target column names by the entity's
 * @param revision what the user raises when the filter or the mapping changes
 */
public record ReplicaSpec<E, K>(
        CdcTable<E, K> source,
        @Nullable String schema,
        @Nullable String table,
        Map<String, String> renames,
        @Nullable Predicate<? super E> filter,
        @Nullable Mapping<E, K, ?, ?> mapping,
        int revision,
        boolean truncatesTimes) {

    /** How a source entity becomes another one. */
    public record Mapping<E, K, T, J>(
            CdcTable<T, J> target, Function<? super E, ? extends T> row, Function<? super K, ? extends J> key) {
        @Nullable
        Object[] rowOf(E entity) {
            return EntityMapping.of(target).fromEntity(row.apply(entity));
        }

        @Nullable
        Object[] keyOf(K sourceKey) {
            return EntityMapping.of(target).fromKey(key.apply(sourceKey));
        }
    }

    /** The table under its own name and with its own columns. */
    public static <E, K> ReplicaSpec<E, K> of(CdcTable<E, K> source) {
        return new ReplicaSpec<>(source, null, null, Map.of(), null, null, 0, false);
    }

    public ReplicaSpec<E, K> into(@Nullable String newSchema, String newTable) {
        return new ReplicaSpec<>(source, newSchema, newTable, renames, filter, mapping, revision, truncatesTimes);
    }

    public ReplicaSpec<E, K> withRenames(Map<String, String> newRenames) {
        return new ReplicaSpec<>(source, schema, table, newRenames, filter, mapping, revision, truncatesTimes);
    }

    public ReplicaSpec<E, K> withFilter(Predicate<? super E> newFilter) {
        return new ReplicaSpec<>(source, schema, table, renames, newFilter, mapping, revision, truncatesTimes);
    }

    public ReplicaSpec<E, K> withMapping(Mapping<E, K, ?, ?> newMapping) {
        return new ReplicaSpec<>(source, schema, table, renames, filter, newMapping, revision, truncatesTimes);
    }

    public ReplicaSpec<E, K> withRevision(int newRevision) {
        return new ReplicaSpec<>(source, schema, table, renames, filter, mapping, newRevision, truncatesTimes);
    }

    public ReplicaSpec<E, K> truncatingTimes() {
        return new ReplicaSpec<>(source, schema, table, renames, filter, mapping, revision, true);
    }

    ReplicaMode mode() {
        return new Mirror();
    }

    /** The entity whose columns the target has. */
    public CdcTable<?, ?> written() {
        return mapping == null ? source : mapping.target();
    }
}
