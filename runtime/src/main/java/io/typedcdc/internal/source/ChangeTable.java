package io.typedcdc.internal.source;

import static java.util.stream.Collectors.joining;

import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.jdbc.SelectList;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One capture instance's change table: the SQL that reads an entity's changes from it, and the rows that come back. */
final class ChangeTable {
    private static final int FIRST_VALUE = 5;
    private static final String LSN = "CAST(? AS binary(10))";
    private static final String COMMIT = "c.[__$start_lsn] = " + LSN;
    private static final String COMMITS = "c.[__$start_lsn] >= " + LSN + " AND c.[__$start_lsn] <= " + LSN;
    private static final String LATER_ROW =
            "c.[__$seqval] > " + LSN + " OR (c.[__$seqval] = " + LSN + " AND c.[__$operation] > ?)";
    private static final String ROW = COMMIT + " AND c.[__$seqval] = " + LSN + " AND c.[__$operation] = ?";

    /** What can be asked. All but the last take the number of rows first. */
    enum Query {
        /** A query of its own, because the server would not seek into a large transaction on an OR of both conditions. */
        REST_OF_COMMIT(COMMIT + " AND c.[__$command_id] >= ? AND (c.[__$command_id] > ? OR " + LATER_ROW + ")"),
        REST_OF_COMMIT_WITHOUT_COMMAND_IDS(COMMIT + " AND (c.[__$command_id] IS NOT NULL OR " + LATER_ROW + ")"),
        LATER_COMMITS(COMMITS),
        ONE_ROW(ROW + " AND c.[__$command_id] = ?"),
        ONE_ROW_WITHOUT_COMMAND_ID(ROW),
        COMMIT_TIMES(COMMITS);

        private final String condition;

        Query(String condition) {
            this.condition = condition;
        }
    }

    /** A row of a change table on its way to becoming a change. */
    static final class Row {
        final ChangeTable from;
        final Position position;
        byte @Nullable [] mask;

        /** Null if they are too large to wait in memory for their turn. */
        @Nullable
        Object @Nullable [] values;

        long bytes;

        /** The old row of an update. */
        @Nullable
        Row before;

        Row(ChangeTable from, Position position) {
            this.from = from;
            this.position = position;
        }
    }

    final CapturedTable<?, ?> table;
    final Capture capture;

    /** Whether masks and whole old rows are read. Otherwise an old row has only its key. */
    final boolean detailed;

    private final SelectList values;

    ChangeTable(CapturedTable<?, ?> table, Capture capture, boolean detailed) {
        List<CatalogColumn> columns = table.source().columns();
        this.table = table;
        this.capture = capture;
        this.detailed = detailed;
        this.values = new SelectList(
                columns,
                i -> (capture.has(i) ? "c." : "t.")
                        + Sql.identifier(columns.get(i).name()));
    }

    String sql(Query query) {
        return query == Query.COMMIT_TIMES ? selectTimes() : selectRows(query.condition);
    }

    private String selectRows(String condition) {
        return "SELECT TOP (?) c.[__$start_lsn], c.[__$command_id], c.[__$seqval], c.[__$operation], " + values.sql()
                + (detailed ? ", CASE WHEN c.[__$operation] = 4 THEN c.[__$update_mask] END" : "")
                + " FROM " + capture.instance().changeTable().quoted() + " c"
                + (capture.isComplete() ? "" : joinCurrentRow()) + " WHERE " + condition
                + (detailed ? "" : oldRowsOfChangedKeys())
                + " ORDER BY c.[__$start_lsn], c.[__$command_id], c.[__$seqval], c.[__$operation]; ";
    }

    private String selectTimes() {
        return "SELECT m.start_lsn, m.tran_end_time FROM (SELECT DISTINCT c.[__$start_lsn] AS start_lsn FROM "
                + capture.instance().changeTable().quoted() + " c WHERE " + COMMITS
                + ") k JOIN cdc.lsn_time_mapping m ON m.start_lsn = k.start_lsn; ";
    }

    /** Most changes of a key come as a delete and an insert, but one from 'a' to 'A', for example, need not. */
    private String oldRowsOfChangedKeys() {
        return " AND (c.[__$operation] <> 3 OR "
                + capture.mayHaveChanged(table.spec().key(), "c.[__$update_mask]") + ")";
    }

    /** No instance recorded a column before its own began, so the row's present value is the only one there is. */
    private String joinCurrentRow() {
        return table.source().keyColumns().stream()
                .map(column -> "t." + Sql.identifier(column.name()) + " = c." + Sql.identifier(column.name()))
                .collect(joining(" AND ", " LEFT JOIN " + table.spec().table().quoted() + " t ON ", ""));
    }

    Row read(ResultSet result) throws SQLException {
        Position position = new Position(
                Lsn.of(result.getBytes(1)), result.getInt(2), Lsn.of(result.getBytes(3)), result.getInt(4));
        Row row = new Row(this, position);
        int operation = position.operation();
        boolean old = operation == RawChange.DELETE || operation == RawChange.BEFORE_UPDATE;
        row.values =
                values.read(result, FIRST_VALUE, old && !detailed ? table.spec().key() : null);
        if (detailed && operation == RawChange.UPDATE) {
            row.mask = result.getBytes(FIRST_VALUE + values.width());
        }
        return row;
    }
}
