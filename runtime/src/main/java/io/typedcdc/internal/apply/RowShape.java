package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.value.RowKey;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that a replica is to hold, and how they follow from the source's. */
public final class RowShape<E, K> {
    private final ReplicaSpec<E, K> replica;
    private final EntityMapping<E, K> source;
    private final TableSpec written;
    private final ReplicaMode mode;
    private final List<CatalogColumn> named;
    private final @Nullable TimeColumns times;
    private final List<CatalogColumn> columns;
    private final List<Integer> key;

    /** Takes types and collations from {@code sourceColumns}, which are in the source entity's order. */
    public RowShape(ReplicaSpec<E, K> replica, List<CatalogColumn> sourceColumns) {
        this.replica = replica;
        this.source = EntityMapping.of(replica.source());
        this.written = EntityMapping.of(replica.written()).spec();
        List<Collation> keyCollations = source.spec().key().stream()
                .map(i -> sourceColumns.get(i).collation())
                .filter(Objects::nonNull)
                .toList();
        List<CatalogColumn> unnamed =
                replica.mapping() == null ? sourceColumns : declaredColumns(written, keyCollations);
        this.named = IntStream.range(0, unnamed.size())
                .mapToObj(i -> {
                    String name = written.columns().get(i).name();
                    return unnamed.get(i)
                            .copyAs(
                                    replica.renames().getOrDefault(name, name),
                                    unnamed.get(i).nullable());
                })
                .toList();
        this.times = null;
        this.mode = replica.mode();
        this.columns =
                Stream.concat(named.stream(), mode.extraColumns().stream()).toList();
        this.key = mode.key(written.key(), unnamed.size());
    }

    private RowShape(RowShape<E, K> plain, TimeColumns times) {
        this.replica = plain.replica;
        this.source = plain.source;
        this.written = plain.written;
        this.mode = plain.mode;
        this.named = plain.named;
        this.times = times;
        this.columns = Stream.concat(times.columns().stream(), mode.extraColumns().stream())
                .toList();
        this.key = mode.key(times.key(), times.columns().size());
    }

    /** The same rows as a table has them, or as one that is created will: see {@link TimeColumns}. */
    RowShape<E, K> in(Dialect dialect, Optional<CatalogTable> table) {
        return new RowShape<>(this, new TimeColumns(dialect, named, written.key(), table, replica.truncatesTimes()));
    }

    List<String> lackingCompanions(int column) {
        return times == null ? List.of() : times.lacking(column);
    }

    /** For when the source is not at hand. */
    public static <E, K> RowShape<E, K> declared(ReplicaSpec<E, K> replica) {
        return new RowShape<>(
                replica, declaredColumns(EntityMapping.of(replica.source()).spec(), List.of()));
    }

    private static List<CatalogColumn> declaredColumns(TableSpec spec, List<Collation> keyCollations) {
        return IntStream.range(0, spec.columns().size())
                .mapToObj(i -> {
                    ColumnSpec column = spec.columns().get(i);
                    boolean isKey = spec.key().contains(i);
                    boolean textKey =
                            isKey && column.type().family() == SqlType.Family.TEXT && !keyCollations.isEmpty();
                    return new CatalogColumn(
                            column.name(),
                            0,
                            column.type(),
                            !isKey,
                            CatalogColumn.Origin.WRITTEN,
                            textKey ? keyCollations.get(0) : null);
                })
                .toList();
    }

    public TableName targetName(String defaultSchema) {
        TableName own = written.table();
        String schema = own.schema().equalsIgnoreCase("dbo") ? defaultSchema : own.schema();
        return new TableName(
                Objects.requireNonNullElse(replica.schema(), schema),
                Objects.requireNonNullElse(replica.table(), own.name()));
    }

    public TableSpec sourceSpec() {
        return source.spec();
    }

    TableSpec writtenSpec() {
        return written;
    }

    boolean isMapped() {
        return replica.mapping() != null;
    }

    ReplicaMode mode() {
        return mode;
    }

    /** The entity's, then any companions of its times, then the mode's own. */
    public List<CatalogColumn> columns() {
        return columns;
    }

    public List<Integer> key() {
        return key;
    }

    List<CatalogColumn> keyColumns() {
        return key.stream().map(columns::get).toList();
    }

    /** The written entity's row for a source row; null if the filter leaves it out. */
    @Nullable
    Object @Nullable [] row(@Nullable Object[] sourceRow) {
        Predicate<? super E> filter = replica.filter();
        ReplicaSpec.Mapping<E, K, ?, ?> mapping = replica.mapping();
        if (filter == null && mapping == null) {
            return stored(sourceRow);
        }
        E entity = source.toEntity(sourceRow);
        if (filter != null && !filter.test(entity)) {
            return null;
        }
        if (mapping == null) {
            return stored(sourceRow);
        }
        @Nullable Object[] row = mapping.rowOf(entity);
        if (!RowKey.of(row, written.key()).equals(RowKey.of(mapping.keyOf(source.toKey(sourceRow)), written.key()))) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The mapped " + written.entity()
                            + " has another key than the key function gives, so its delete would miss it. Make the two functions of Replica.map agree.");
        }
        return stored(row);
    }

    /** A row with the written entity's key for a source row, of which only the key need be set. */
    @Nullable
    Object[] keyRow(@Nullable Object[] sourceRow) {
        ReplicaSpec.Mapping<E, K, ?, ?> mapping = replica.mapping();
        return stored(mapping == null ? sourceRow : mapping.keyOf(source.toKey(sourceRow)));
    }

    private @Nullable Object[] stored(@Nullable Object[] row) {
        return times == null ? row : times.written(row);
    }
}
