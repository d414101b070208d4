package io.typedcdc.spi;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcTable;
import io.typedcdc.TableColumn;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the testkit and the tools need of an entity's table. The testkit may not be a module that can see internals. */
public final class EntityTables {
    private EntityTables() {}

    /** A table without a Java class, whose rows and keys are lists of stored values. It is for typed-cdc's own tools. */
    @SuppressWarnings("exports") // They run on the class path.
    public static CdcTable<?, ?> withoutClass(TableSpec spec) {
        List<TableColumn<List<@Nullable Object>, ?>> columns = new ArrayList<>();
        for (ColumnSpec column : spec.columns()) {
            columns.add(new MappedColumn<>(
                    columns.size(), column.name(), column.type().toString(), column.member(), Codec.STORED));
        }
        return new MappedTable<>(
                spec,
                List.copyOf(columns),
                spec.key().stream()
                        .<TableColumn<List<@Nullable Object>, ?>>map(columns::get)
                        .toList(),
                new AsList());
    }

    private static final class AsList implements RowMapper<List<@Nullable Object>, List<@Nullable Object>> {
        @Override
        public List<@Nullable Object> read(Row<List<@Nullable Object>> row) {
            return row.values();
        }

        @Override
        public List<@Nullable Object> readKey(Row<List<@Nullable Object>> row) {
            return read(row);
        }

        @Override
        public void write(List<@Nullable Object> values, Row<List<@Nullable Object>> row) {
            Collections.copy(row.values(), values);
        }

        @Override
        public void writeKey(List<@Nullable Object> values, Row<List<@Nullable Object>> row) {
            write(values, row);
        }
    }

    /**
     * Returns the T-SQL that creates the table with its declared types and its key, and its schema if that is missing.
     */
    public static String createScript(CdcTable<?, ?> table) {
        TableSpec spec = EntityMapping.of(table).spec();
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < spec.columns().size(); i++) {
            ColumnSpec column = spec.columns().get(i);
            boolean notNull = column.required() || spec.key().contains(i);
            parts.add(Sql.identifier(column.name()) + " " + column.type() + (notNull ? " NOT NULL" : " NULL"));
        }
        if (!spec.key().isEmpty() && !spec.keyAssumed()) {
            String index = spec.capture().index();
            parts.add(spec.key().stream()
                    .map(i -> Sql.identifier(spec.columns().get(i).name()))
                    .collect(joining(
                            ", ",
                            index == null ? "PRIMARY KEY (" : "CONSTRAINT " + Sql.identifier(index) + " UNIQUE (",
                            ")")));
        }
        return Sql.createSchemaIfMissing(spec.table().schema()) + "\nCREATE TABLE "
                + spec.table().quoted() + " (" + String.join(", ", parts) + ");";
    }
}
