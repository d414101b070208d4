package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcNaming;
import io.typedcdc.CdcTable;
import io.typedcdc.internal.model.EntityMapping;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a user said about one replica. Each method that changes something returns a copy. Columns go by the entity's names. */
public final class ReplicaSpec<E, K> implements Cloneable {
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

    /** Names a {@link ReplicaMode}. */
    public enum Mode {
        MIRROR,
        SOFT_DELETE,
        HISTORY,
        CHANGE_LOG
    }

    private final CdcTable<E, K> source;
    private @Nullable String schema;
    private @Nullable String table;
    private @Nullable CdcNaming naming;
    private Map<String, String> renames = Map.of();
    private Set<String> leftOut = Set.of();
    private Map<String, Mask> masks = Map.of();
    private @Nullable Predicate<? super E> filter;
    private @Nullable Mapping<E, K, ?, ?> mapping;
    private int revision;
    private boolean truncatesTimes;
    private Mode mode = Mode.MIRROR;
    private boolean hasMetadata;
    private @Nullable Scope scope;

    private ReplicaSpec(CdcTable<E, K> source) {
        this.source = source;
    }

    /** The table under its own name and with its own columns. */
    public static <E, K> ReplicaSpec<E, K> of(CdcTable<E, K> source) {
        return new ReplicaSpec<>(source);
    }

    public CdcTable<E, K> source() {
        return source;
    }

    /** The entity whose columns the target has. */
    public CdcTable<?, ?> written() {
        return mapping == null ? source : mapping.target();
    }

    /** Null for the entity's own, with the target's default schema standing in for dbo. */
    public @Nullable String schema() {
        return schema;
    }

    public @Nullable String table() {
        return table;
    }

    public ReplicaSpec<E, K> into(@Nullable String newSchema, String newTable) {
        return with(copy -> {
            copy.schema = newSchema;
            copy.table = newTable;
        });
    }

    /** Null if the user has named none. */
    public @Nullable CdcNaming naming() {
        return naming;
    }

    public ReplicaSpec<E, K> withNaming(CdcNaming newNaming) {
        return with(copy -> copy.naming = newNaming);
    }

    public Map<String, String> renames() {
        return renames;
    }

    public ReplicaSpec<E, K> withRenames(Map<String, String> newRenames) {
        return with(copy -> copy.renames = newRenames);
    }

    public Set<String> leftOut() {
        return leftOut;
    }

    public ReplicaSpec<E, K> leavingOut(String column) {
        Set<String> all = new HashSet<>(leftOut);
        all.add(column);
        return with(copy -> copy.leftOut = Set.copyOf(all));
    }

    public Map<String, Mask> masks() {
        return masks;
    }

    public ReplicaSpec<E, K> withMask(String column, Mask mask) {
        Map<String, Mask> all = new HashMap<>(masks);
        all.put(column, mask);
        return with(copy -> copy.masks = Map.copyOf(all));
    }

    /** Whether some of the entity's values must not reach the target. The command line also leaves out columns that it lacks. */
    public boolean hidesValues() {
        return !masks.isEmpty() || source.columns().stream().anyMatch(column -> leftOut.contains(column.name()));
    }

    public @Nullable Predicate<? super E> filter() {
        return filter;
    }

    public ReplicaSpec<E, K> withFilter(Predicate<? super E> newFilter) {
        return with(copy -> copy.filter = newFilter);
    }

    public @Nullable Mapping<E, K, ?, ?> mapping() {
        return mapping;
    }

    public ReplicaSpec<E, K> withMapping(Mapping<E, K, ?, ?> newMapping) {
        return with(copy -> copy.mapping = newMapping);
    }

    /** What the user raises when a function changes. */
    public int revision() {
        return revision;
    }

    public ReplicaSpec<E, K> withRevision(int newRevision) {
        return with(copy -> copy.revision = newRevision);
    }

    public boolean truncatesTimes() {
        return truncatesTimes;
    }

    public ReplicaSpec<E, K> truncatingTimes() {
        return with(copy -> copy.truncatesTimes = true);
    }

    /** Takes on what was said of all replicas. */
    public ReplicaSpec<E, K> withDefaults(@Nullable CdcNaming defaultNaming, boolean truncateTimes) {
        return with(copy -> {
            copy.naming = naming == null ? defaultNaming : naming;
            copy.truncatesTimes |= truncateTimes;
        });
    }

    public Mode mode() {
        return mode;
    }

    public ReplicaSpec<E, K> withMode(Mode newMode) {
        return with(copy -> copy.mode = newMode);
    }

    public boolean hasMetadata() {
        return hasMetadata;
    }

    public ReplicaSpec<E, K> withMetadata() {
        return with(copy -> copy.hasMetadata = true);
    }

    public Optional<Scope> scope() {
        return Optional.ofNullable(scope);
    }

    public ReplicaSpec<E, K> withScope(Scope newScope) {
        return with(copy -> copy.scope = newScope);
    }

    /** Whether its rows say when they changed. */
    public boolean needsTimes() {
        return mode != Mode.MIRROR || hasMetadata;
    }

    public boolean isLog() {
        return mode == Mode.CHANGE_LOG;
    }

    /** Refuses one whose changes could not find their rows. */
    public ReplicaSpec<E, K> requireKey() {
        for (CdcTable<?, ?> keyed : List.of(source, written())) {
            if (keyed.keyColumns().isEmpty() && (!isLog() || mapping != null)) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        EntityMapping.of(keyed).spec().entity()
                                + " has no key, so an update or a delete could not find its row in a replica. Put @CdcKey on the members of a unique index, or keep its changes with changeLog()"
                                + (mapping == null ? "." : " and without map()."));
            }
        }
        return this;
    }

    /** Refuses one that {@code user}, which nets changes and knows no commit times, cannot write. */
    public ReplicaSpec<E, K> requireMirror(String user) {
        if (needsTimes()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    user
                            + " writes only the last change of each row, without its time. For softDelete(), keepHistory(), changeLog() or metadataColumns(), give the replica to a CdcSync.");
        }
        return requireKey();
    }

    @SuppressWarnings("unchecked") // A clone has the same type arguments.
    private ReplicaSpec<E, K> with(Consumer<ReplicaSpec<E, K>> change) {
        try {
            ReplicaSpec<E, K> copy = (ReplicaSpec<E, K>) clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
