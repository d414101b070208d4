package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.model.EntityMapping;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** How one entity's rows are kept in a target table. Immutable: each method returns a changed copy. */
public final class Replica<E, K> {
    private final ReplicaSpec<E, K> spec;

    private Replica(ReplicaSpec<E, K> spec) {
        this.spec = spec;
    }

    /** The table under its own name and with its own columns. The target's default schema stands in for dbo. */
    public static <E, K> Replica<E, K> of(CdcTable<E, K> table) {
        requireKey(required(table, "table"));
        return new Replica<>(ReplicaSpec.of(table));
    }

    public Replica<E, K> into(String table) {
        return new Replica<>(spec.into(spec.schema(), required(table, "table")));
    }

    public Replica<E, K> into(String schema, String table) {
        return new Replica<>(spec.into(required(schema, "schema"), required(table, "table")));
    }

    /** Writes a column under another name. */
    public Replica<E, K> column(TableColumn<E, ?> column, String targetName) {
        Map<String, String> renames = new HashMap<>(spec.renames());
        renames.put(required(column, "column").name(), required(targetName, "targetName"));
        return checked(spec.withRenames(Map.copyOf(renames)));
    }

    /** Keeps only the rows that pass this and every earlier filter. A row that stops passing is deleted. */
    public Replica<E, K> where(Predicate<? super E> filter) {
        required(filter, "filter");
        Predicate<? super E> earlier = spec.filter();
        Predicate<? super E> all = earlier == null ? filter : (E row) -> earlier.test(row) && filter.test(row);
        return new Replica<>(spec.withFilter(all));
    }

    /**
     * Writes another entity's table. A delete has only a key to go by, so keys have a function of their own, which must
     * give different keys for different keys.
     */
    public <T, J> Replica<E, K> map(
            CdcTable<T, J> target, Function<? super E, ? extends T> row, Function<? super K, ? extends J> key) {
        requireKey(required(target, "target"));
        return checked(spec.withMapping(
                new ReplicaSpec.Mapping<E, K, T, J>(target, required(row, "row"), required(key, "key"))));
    }

    /**
     * Numbers this definition; 0 by default. Raise it whenever a filter, a mapping function or a converter changes, which a
     * sync cannot see for itself. A sync loads the table again when it finds that another revision wrote it.
     */
    public Replica<E, K> revision(int revision) {
        return new Replica<>(spec.withRevision(revision));
    }

    /**
     * Accepts the precision of the table's time columns, and UTC in place of an offset that they cannot hold. Times are cut, never
     * rounded up. Those in the key keep all their digits, or two rows could become one.
     */
    public Replica<E, K> truncateTimes() {
        return new Replica<>(spec.truncatingTimes());
    }

    public ChangeApplier<E, K> applier() {
        return new ChangeApplier<>(spec);
    }

    ReplicaSpec<E, K> spec() {
        return spec;
    }

    private static <E, K> Replica<E, K> checked(ReplicaSpec<E, K> spec) {
        if (spec.mapping() != null && !spec.renames().isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "A mapped replica has the columns of the entity that it maps to. Name them there, not with column().");
        }
        return new Replica<>(spec);
    }

    private static void requireKey(CdcTable<?, ?> table) {
        if (table.keyColumns().isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    EntityMapping.of(table).spec().entity()
                            + " has no key, so an update or a delete could not find its row in a replica. Put @CdcKey on the members of a unique index, or only read its changes.");
        }
    }
}
