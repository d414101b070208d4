package io.typedcdc.contract.life;

import io.typedcdc.CdcTable;
import io.typedcdc.TableColumn;
import io.typedcdc.spi.Codec;
import io.typedcdc.spi.MappedColumn;
import io.typedcdc.spi.Row;
import io.typedcdc.spi.RowMapper;
import io.typedcdc.spi.TableBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of any of the simulation's tables.
 *
 * @param parent in the second table, a row of the first
 * @param statement the number of the source statement that wrote it last
 */
public record Entry(
        int id, @Nullable Integer parent, @Nullable Integer statement) {
    public static final String COLUMNS = "(id int PRIMARY KEY, parent int NULL, stmt int NULL)";

    static final TableColumn<Entry, Integer> ID = new MappedColumn<>(0, "id", "int", "id", Codec.INT);
    static final TableColumn<Entry, Integer> PARENT = new MappedColumn<>(1, "parent", "int", "parent", Codec.INT);
    static final TableColumn<Entry, Integer> STATEMENT = new MappedColumn<>(2, "stmt", "int", "statement", Codec.INT);

    private static final RowMapper<Entry, Integer> MAPPER = new RowMapper<>() {
        @Override
        public Entry read(Row<Entry> row) {
            return new Entry(row.require(ID), row.get(PARENT), row.get(STATEMENT));
        }

        @Override
        public Integer readKey(Row<Entry> row) {
            return row.require(ID);
        }

        @Override
        public void write(Entry entry, Row<Entry> row) {
            row.set(ID, entry.id());
            row.set(PARENT, entry.parent());
            row.set(STATEMENT, entry.statement());
        }

        @Override
        public void writeKey(Integer key, Row<Entry> row) {
            row.set(ID, key);
        }
    };

    /** What the processor generates, for names that a version of the application only has at run time. */
    public static CdcTable<Entry, Integer> entity(String className, String table, String instance) {
        return new TableBuilder<Entry>(className, "dbo", table)
                .columns(List.of(ID, PARENT, STATEMENT))
                .key(List.of(ID))
                .captureInstance(instance)
                .allChangesWrapper("dbo", "all_" + instance)
                .build(MAPPER);
    }

    String values() {
        return "(" + id + ", " + parent + ", " + statement + ")";
    }
}
