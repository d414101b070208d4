package io.typedcdc.internal.source;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.Lsn;
import io.typedcdc.LsnRange;
import io.typedcdc.NetChange;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.SelectList;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Reads by LSN range. */
public final class RangeReads {
    private static final int PAGE_ROWS = 20_000;

    private RangeReads() {}

    public static CaptureBounds available(Db db, CdcTable<?, ?> entity) {
        return CaptureBounds.read(db, CapturedTable.describe(db, entity));
    }

    public static <E, K> Stream<Change<E, K>> all(DataSource source, CdcTable<E, K> entity, LsnRange range) {
        return Cursor.stream(source, (db, closeFirst) -> {
            CapturedTable<E, K> table = CapturedTable.describe(db, entity);
            CaptureBounds.read(db, table).require(range);
            Supplier<@Nullable RawChange<E, K>> feed = ChangeFeed.of(
                    db,
                    table,
                    range,
                    PAGE_ROWS,
                    (purged, needed, floor) -> available(db, entity).startTooEarly(needed));
            return () -> {
                RawChange<E, K> change = feed.get();
                return change == null ? null : change.typed(false);
            };
        });
    }

    public static <E, K> Stream<NetChange<E, K>> net(
            DataSource source, CdcTable<E, K> entity, LsnRange range, NetMode mode) {
        return net(source, entity, range, mode, false);
    }

    /** For a target that may have any of the range's changes already: upserts, and deletes also of rows that came and went. */
    public static <E, K> Stream<NetChange<E, K>> netForReprocessing(
            DataSource source, CdcTable<E, K> entity, LsnRange range) {
        return net(source, entity, range, NetMode.WITH_MERGE, true);
    }

    private static <E, K> Stream<NetChange<E, K>> net(
            DataSource source, CdcTable<E, K> entity, LsnRange range, NetMode mode, boolean allDeletes) {
        TableSpec spec = EntityMapping.of(entity).spec();
        NetMode.requireSupport(spec);
        return Cursor.stream(source, (db, closeFirst) -> {
            CapturedTable<E, K> table = CapturedTable.describe(db, entity);
            CaptureBounds.read(db, table).require(range);
            if (range.isEmpty()) {
                return () -> null;
            }
            Capture capture = table.completeFrom(range.from()).orElseThrow();
            SelectList values = new SelectList("n", table.source().columns());
            String net = function("net", capture, mode.option());
            String sql = "SELECT n.[__$operation], n.[__$update_mask], " + values.sql() + " FROM " + net + " n; ";
            List<Results.RowReader<NetChange<E, K>>> readers = new ArrayList<>();
            readers.add(row -> {
                int operation = row.getInt(1);
                byte[] mask = row.getBytes(2);
                ColumnFlags<E> changed = new ColumnFlags<>(table.source(), column -> capture.changed(column, mask));
                return NetMode.change(table.source(), operation, values.read(row, 3), changed);
            });
            List<Lsn> bounds = new ArrayList<>(List.of(range.from(), range.to()));
            if (allDeletes) {
                SelectList key = new SelectList("n", table.source().keyColumns());
                String names = table.source().keyColumns().stream()
                        .map(column -> "c." + Sql.identifier(column.name()))
                        .collect(joining(", "));
                sql += "SELECT " + key.sql() + " FROM (SELECT " + names + " FROM " + function("all", capture, "all")
                        + " c WHERE c.[__$operation] = 1 EXCEPT SELECT " + names + " FROM " + net + " c) n; ";
                readers.add(row -> deleteOf(table.source(), key.read(row, 1)));
                bounds.addAll(List.of(range.from(), range.to(), range.from(), range.to()));
            }
            Results results;
            try {
                results = db.query(
                        "read the net changes of " + spec.table(),
                        sql + CaptureBounds.selectFloors(List.of(capture.instance())),
                        bounds.toArray());
                closeFirst.accept(results);
                results.nextSet();
            } catch (DatabaseException e) {
                available(db, entity).require(range);
                throw e;
            }
            return () -> {
                NetChange<E, K> change = results.nextRow(readers.get(0));
                if (change == null && readers.size() > 1) {
                    readers.remove(0);
                    results.nextSet();
                    change = results.nextRow(readers.get(0));
                }
                if (change == null
                        && !CaptureBounds.covers(
                                CaptureBounds.floors(results).apply(capture.instance()), range.from())) {
                    throw available(db, entity).startTooEarly(range.from());
                }
                return change;
            };
        });
    }

    /** A call of one of the server's query functions, whose two parameters are the range's bounds. */
    private static String function(String kind, Capture capture, String option) {
        return new TableName(
                                "cdc",
                                "fn_cdc_get_" + kind + "_changes_"
                                        + capture.instance().name())
                        .quoted() + "(CAST(? AS binary(10)), CAST(? AS binary(10)), " + Sql.literal(option) + ")";
    }

    private static <E, K> NetChange<E, K> deleteOf(SourceTable<E, K> source, @Nullable Object[] key) {
        @Nullable Object[] row = new Object[source.columns().size()];
        for (int i = 0; i < key.length; i++) {
            row[source.spec().key().get(i)] = key[i];
        }
        return new NetChange.Delete<>(source.mapping().toKey(row));
    }
}
