package io.typedcdc.internal.apply;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.Naming;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.value.RowKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that a replica is to hold, and how they follow from the source's. */
public final class RowShape<E, K> {
    private static final List<OwnColumn> METADATA = List.of(OwnColumn.LSN, OwnColumn.COMMIT_TIME, OwnColumn.SYNCED_AT);

    private final ReplicaSpec<E, K> replica;
    private final EntityMapping<E, K> source;
    private final TableSpec written;
    private final ReplicaMode mode;
    private final ValueColumns values;
    private final @Nullable TimeColumns times;
    private final List<OwnColumn> own;
    private final int valueColumns;
    private final List<Integer> entityKey;
    private final List<CatalogColumn> columns;

    /** Takes types and collations from {@code sourceColumns}, which are in the source entity's order. */
    public RowShape(ReplicaSpec<E, K> replica, List<CatalogColumn> sourceColumns) {
        this(replica, new ValueColumns(replica, writtenColumns(replica, sourceColumns)), null);
    }

    private RowShape(ReplicaSpec<E, K> replica, ValueColumns values, @Nullable TimeColumns times) {
        this.replica = replica;
        this.source = EntityMapping.of(replica.source());
        this.written = EntityMapping.of(replica.written()).spec();
        this.mode = switch (replica.mode()) {
            case MIRROR -> new Mirror();
            case SOFT_DELETE -> new SoftDelete();
            case HISTORY -> new History();
            case CHANGE_LOG -> new ChangeLog();
        };
        this.values = values;
        this.times = times;
        this.own = Stream.concat(mode.columns().stream(), replica.hasMetadata() ? METADATA.stream() : Stream.empty())
                .distinct()
                .toList();
        List<CatalogColumn> all = new ArrayList<>(times == null ? values.columns() : times.columns());
        this.valueColumns = all.size();
        this.entityKey = times == null ? values.key() : times.key();
        own.forEach(column -> all.add(column.column(mode.key().contains(column))));
        replica.scope().ifPresent(scope -> all.add(scope.column()));
        this.columns = List.copyOf(all);
    }

    private static List<CatalogColumn> writtenColumns(ReplicaSpec<?, ?> replica, List<CatalogColumn> sourceColumns) {
        if (replica.mapping() == null) {
            return sourceColumns;
        }
        return declaredColumns(
                EntityMapping.of(replica.written()).spec(),
                EntityMapping.of(replica.source()).spec().key().stream()
                        .map(i -> sourceColumns.get(i).collation())
                        .filter(Objects::nonNull)
                        .toList());
    }

    /** The same rows as a table has them, or as one that is created will: see {@link TimeColumns}. */
    RowShape<E, K> in(Dialect dialect, Optional<CatalogTable> table) {
        return new RowShape<>(
                replica,
                values,
                new TimeColumns(dialect, values.columns(), values.key(), table, replica.truncatesTimes()));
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
        TableName name = written.table();
        String schema = name.schema().equalsIgnoreCase("dbo")
                ? defaultSchema
                : Naming.inTarget(replica.naming(), name.schema());
        return new TableName(
                Objects.requireNonNullElse(replica.schema(), schema),
                Objects.requireNonNullElse(replica.table(), Naming.inTarget(replica.naming(), name.name())));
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

    /** The entity's, then any companions of its times, then its own, then that of its scope. */
    public List<CatalogColumn> columns() {
        return columns;
    }

    /** How many columns hold the entity's values. */
    public int valueColumns() {
        return valueColumns;
    }

    /** The index of the column for one of the written entity's; -1 if that is left out. */
    public int indexOf(int entityColumn) {
        return values.origins().indexOf(entityColumn);
    }

    /** -1 if the table lacks it. */
    int indexOf(OwnColumn column) {
        return own.contains(column) ? valueColumns + own.indexOf(column) : -1;
    }

    /** The member that a column is written from, if it is one of the entity's. */
    Optional<String> member(int column) {
        return column < values.origins().size()
                ? Optional.of(
                        written.columns().get(values.origins().get(column)).member())
                : Optional.empty();
    }

    public Optional<Scope> scope() {
        return replica.scope();
    }

    /** Whether the sync makes up its values, so that a narrower column is the table's fault and no row's. */
    boolean fillsColumn(int column) {
        return column < valueColumns ? values.isHashed(column) : !isScope(column);
    }

    /** The names that the columns which are left out would have. */
    List<String> leftOut() {
        return values.leftOut();
    }

    /** A copy of a row to write, with NULL for the source columns that do not pass, where the table takes it. */
    @Nullable
    Object[] withOnly(IntPredicate sourceColumns, @Nullable Object[] row, TableLayout layout) {
        @Nullable Object[] known = row.clone();
        for (int i = 0; i < values.origins().size(); i++) {
            if (!sourceColumns.test(values.origins().get(i))
                    && layout.columns().get(i).nullable()) {
                known[i] = null;
                requireNonNull(times).clearCompanions(known, i);
            }
        }
        return known;
    }

    private boolean isScope(int column) {
        return column == valueColumns + own.size();
    }

    public List<Integer> entityKey() {
        return entityKey;
    }

    /** What tells one source row from another: the scope and the entity's key. */
    List<Integer> rowKey() {
        return inScope(entityKey.stream());
    }

    /** The table's key. */
    public List<Integer> key() {
        return inScope(Stream.concat(
                mode.isLog() ? Stream.empty() : entityKey.stream(),
                mode.key().stream().map(this::indexOf)));
    }

    private List<Integer> inScope(Stream<Integer> key) {
        return Stream.concat(replica.scope().stream().map(scope -> columns.size() - 1), key)
                .toList();
    }

    /** See {@link TableLayout#ending()}. */
    List<Integer> ending() {
        return mode.ending().stream().filter(own::contains).map(this::indexOf).toList();
    }

    List<CatalogColumn> keyColumns() {
        return key().stream().map(columns::get).toList();
    }

    /** The values to write for a source row; null if the filter leaves it out. */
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
        return withTimes(values.keyOf(mapping == null ? sourceRow : mapping.keyOf(source.toKey(sourceRow))));
    }

    @Nullable
    Object[] noValues() {
        return withTimes(new Object[values.columns().size()]);
    }

    /** Whether rows are written without an entity being made of them, so that a row may lack values. */
    boolean copiesValues() {
        return replica.filter() == null && replica.mapping() == null;
    }

    /** Adds the replica's own columns to a row's values. It does not change the row that it is given. */
    @Nullable
    Object[] stamped(@Nullable Object[] row, Operation operation, Edit edit) {
        if (columns.size() == valueColumns) {
            return row;
        }
        @Nullable Object[] whole = Arrays.copyOf(row, columns.size());
        for (int i = 0; i < own.size(); i++) {
            whole[valueColumns + i] = own.get(i).valueFor(operation, edit);
        }
        replica.scope().ifPresent(scope -> whole[whole.length - 1] = scope.value());
        return whole;
    }

    private @Nullable Object[] stored(@Nullable Object[] entityRow) {
        return withTimes(values.of(entityRow));
    }

    private @Nullable Object[] withTimes(@Nullable Object[] row) {
        return times == null ? row : times.written(row);
    }
}
