package io.typedcdc.tools;

import io.typedcdc.CdcTable;
import io.typedcdc.TableColumn;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entity without its Java class: a raw row stands for both the entity and its key. */
public record RawTable(TableSpec spec)
        implements CdcTable<RawTable.Raw, RawTable.Raw>, EntityMapping<RawTable.Raw, RawTable.Raw> {
    /** One value per column. */
    public static final class Raw {
        private final @Nullable Object[] values;

        Raw(@Nullable Object[] values) {
            this.values = values;
        }
    }

    private record RawColumn(String name, String sqlType) implements TableColumn<Raw, Object> {}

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
    public List<TableColumn<Raw, ?>> columns() {
        return spec.columns().stream()
                .<TableColumn<Raw, ?>>map(
                        column -> new RawColumn(column.name(), column.type().toString()))
                .toList();
    }

    @Override
    public List<TableColumn<Raw, ?>> keyColumns() {
        return spec.key().stream().<TableColumn<Raw, ?>>map(columns()::get).toList();
    }

    @Override
    public Raw toEntity(@Nullable Object[] row) {
        return new Raw(row);
    }

    @Override
    public Raw toKey(@Nullable Object[] row) {
        return new Raw(row);
    }

    @Override
    public @Nullable Object[] fromEntity(Raw entity) {
        return entity.values;
    }

    @Override
    public @Nullable Object[] fromKey(Raw key) {
        return key.values;
    }

    @Override
    public int indexOf(TableColumn<Raw, ?> column) {
        return columns().indexOf(column);
    }

    @Override
    @SuppressWarnings("unchecked") // Every column of this table is a column of Object.
    public <T> @Nullable T toMember(TableColumn<Raw, T> column, @Nullable Object value) {
        return (T) value;
    }

    @Override
    public <T> @Nullable Object fromMember(TableColumn<Raw, T> column, @Nullable T value) {
        return value;
    }
}
