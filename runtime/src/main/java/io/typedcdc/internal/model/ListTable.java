package io.typedcdc.internal.model;

import io.typedcdc.CdcTable;
import io.typedcdc.TableColumn;
import io.typedcdc.spi.Codec;
import io.typedcdc.spi.MappedColumn;
import io.typedcdc.spi.Row;
import io.typedcdc.spi.RowMapper;
import io.typedcdc.spi.TableBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table without a Java class, for the tools and the connector. Its rows and keys are lists of stored values. */
public final class ListTable implements RowMapper<List<@Nullable Object>, List<@Nullable Object>> {
    private final List<TableColumn<List<@Nullable Object>, Object>> columns = new ArrayList<>();

    private ListTable(TableSpec spec) {
        for (ColumnSpec column : spec.columns()) {
            columns.add(new MappedColumn<>(
                    columns.size(), column.name(), column.type().toString(), column.member(), Codec.STORED));
        }
    }

    public static CdcTable<?, ?> of(TableSpec spec) {
        ListTable mapper = new ListTable(spec);
        TableName wrapper = spec.wrappers().allChanges();
        CdcTable<?, ?> table = new TableBuilder<List<@Nullable Object>>(
                        spec.entity(), spec.table().schema(), spec.table().name())
                .columns(List.copyOf(mapper.columns))
                .key(List.copyOf(spec.key().stream().map(mapper.columns::get).toList()))
                .allChangesWrapper(wrapper.schema(), wrapper.name())
                .build(mapper);
        return EntityMapping.of(table).withSpec(spec);
    }

    @Override
    public List<@Nullable Object> read(Row<List<@Nullable Object>> row) {
        return columns.stream().<@Nullable Object>map(row::get).toList();
    }

    @Override
    public List<@Nullable Object> readKey(Row<List<@Nullable Object>> row) {
        return read(row);
    }

    @Override
    public void write(List<@Nullable Object> values, Row<List<@Nullable Object>> row) {
        for (int i = 0; i < columns.size(); i++) {
            row.set(columns.get(i), values.get(i));
        }
    }

    @Override
    public void writeKey(List<@Nullable Object> values, Row<List<@Nullable Object>> row) {
        write(values, row);
    }
}
