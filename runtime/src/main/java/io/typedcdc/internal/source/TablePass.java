package io.typedcdc.internal.source;

import io.typedcdc.internal.Sql;
import io.typedcdc.internal.drift.RowSecurity;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.SelectList;
import io.typedcdc.internal.model.TableName;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a whole table with one query, a chunk at a time. It is for a table whose rows no index identifies, and which so has no
 * place from which a later query could go on.
 */
public final class TablePass implements Iterator<List<@Nullable Object[]>> {
    private final Results results;
    private final SelectList values;
    private final PageSize size;
    private volatile boolean more = true;

    private TablePass(Results results, SelectList values, PageSize size) {
        this.results = results;
        this.values = values;
        this.size = size;
    }

    /** Whether a load of the table takes this way. */
    public static boolean isNeededFor(CapturedTable<?, ?> table) {
        return table.identity().scanOrder().isEmpty();
    }

    /**
     * Nothing that {@code taker} did may stay if this throws.
     *
     * @return the commits that the query may have seen
     */
    public static Overlap read(
            Db db, CapturedTable<?, ?> table, int chunkRows, String remedy, Consumer<List<@Nullable Object[]>> taker) {
        requireAllRows(db, table, remedy);
        stream(db, table.source(), chunkRows, taker);
        Overlap overlap = new Timeline(db).overlapEndingNow();
        // After the overlap's end, since a replica cannot tell a duplicate among those changes from a row that it has
        // loaded.
        AssumedKey.requireInTable(db, table.source());
        requireAllRows(db, table, remedy);
        return overlap;
    }

    /** Reads any table, by its key where that can be done. */
    public static void eachRow(Db db, SourceTable<?, ?> table, int chunkRows, Consumer<@Nullable Object[]> taker) {
        if (ScanOrder.of(table).isPresent()) {
            TableScan.of(db, table, chunkRows)
                    .forEachRemaining(chunk -> chunk.rows().forEach(taker));
        } else {
            stream(db, table, chunkRows, rows -> rows.forEach(taker));
        }
    }

    private static void stream(
            Db db, SourceTable<?, ?> table, int chunkRows, Consumer<List<@Nullable Object[]>> taker) {
        TableName name = table.spec().table();
        SelectList values = new SelectList("t", table.columns());
        PageSize size = new PageSize(table.columns(), chunkRows, PageSize.BUDGET);
        AssumedKey.requireInTable(db, table);
        try (Results results = db.query("load " + name, "SELECT " + values.sql() + " FROM " + name.quoted() + " t;")) {
            results.nextSet();
            TablePass pass = new TablePass(results, values, size);
            try {
                db.readAhead(pass).forEachRemaining(taker);
            } finally {
                if (pass.more) {
                    Db.quietly(results::cancel);
                    db.finishReads();
                }
            }
        }
    }

    /** Asked at both ends, since a policy can come or go meanwhile, and another table can take the name. */
    private static void requireAllRows(Db db, CapturedTable<?, ?> table, String remedy) {
        String sql = "SELECT OBJECT_ID(" + Sql.literal(table.spec().table().quoted()) + ");";
        if (!db.list("load " + table.spec().table(), sql, row -> row.getInt(1))
                .contains(table.identity().objectId())) {
            throw Gaps.replaced(table, remedy);
        }
        RowSecurity.hiddenRows(db, table.spec()).ifPresent(hidden -> {
            throw hidden;
        });
    }

    @Override
    public boolean hasNext() {
        return more;
    }

    @Override
    public List<@Nullable Object[]> next() {
        List<@Nullable Object[]> rows = new ArrayList<>();
        while (more && size.room() > 0) {
            @Nullable Object[] row = results.nextRow(current -> values.read(current, 1));
            if (row == null) {
                more = false;
            } else {
                rows.add(row);
                size.add(row);
            }
        }
        size.endPage();
        return rows;
    }
}
