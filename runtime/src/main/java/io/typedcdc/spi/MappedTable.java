package io.typedcdc.spi;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.TableColumn;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code TABLE} of a generated class. */
final class MappedTable<E, K> implements CdcTable<E, K>, EntityMapping<E, K> {
    private final TableSpec spec;
    private final List<TableColumn<E, ?>> columns;
    private final List<TableColumn<E, ?>> keyColumns;
    private final RowMapper<E, K> mapper;

    MappedTable(
            TableSpec spec,
            List<TableColumn<E, ?>> columns,
            List<TableColumn<E, ?>> keyColumns,
            RowMapper<E, K> mapper) {
        this.spec = spec;
        this.columns = columns;
        this.keyColumns = keyColumns;
        this.mapper = mapper;
    }

    @Override
    public String schema() {
        return spec.table().schema();
    }

    @Override
    public String name() {
        return spec.table().name();
    }

    @Override
    public String captureInstance() {
        return spec.capture().instance();
    }

    @Override
    public List<TableColumn<E, ?>> columns() {
        return columns;
    }

    @Override
    public List<TableColumn<E, ?>> keyColumns() {
        return keyColumns;
    }

    @Override
    public TableSpec spec() {
        return spec;
    }

    @Override
    public CdcTable<E, K> withSpec(TableSpec other) {
        return new MappedTable<>(other, columns, keyColumns, mapper);
    }

    @Override
    public E toEntity(@Nullable Object[] row) {
        try {
            return mapper.read(new Row<>(spec, row));
        } catch (CdcException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new CdcException(
                    Code.VALUE_REJECTED,
                    "A constructor or setter of " + spec.entity() + " refused a row of " + spec.table() + " with "
                            + e.getClass().getName() + ".",
                    e);
        }
    }

    @Override
    public K toKey(@Nullable Object[] row) {
        return mapper.readKey(new Row<>(spec, row));
    }

    @Override
    public @Nullable Object[] fromEntity(E entity) {
        @Nullable Object[] row = new Object[columns.size()];
        mapper.write(entity, new Row<>(spec, row));
        return row;
    }

    @Override
    public @Nullable Object[] fromKey(K key) {
        @Nullable Object[] row = new Object[columns.size()];
        mapper.writeKey(key, new Row<>(spec, row));
        return row;
    }

    @Override
    public int indexOf(TableColumn<E, ?> column) {
        return MappedColumn.of(column).index();
    }

    @Override
    public <T> @Nullable T toMember(TableColumn<E, T> column, @Nullable Object value) {
        return MappedColumn.of(column).decode(spec, value);
    }

    @Override
    public <T> @Nullable Object fromMember(TableColumn<E, T> column, @Nullable T member) {
        return MappedColumn.of(column).encode(spec, member);
    }

    @Override
    public String toString() {
        return spec.table().toString();
    }
}
