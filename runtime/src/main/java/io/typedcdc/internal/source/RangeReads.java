package io.typedcdc.internal.source;

import io.typedcdc.CdcTable;
import io.typedcdc.Change;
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
            String sql = "SELECT n.[__$operation], n.[__$update_mask], " + values.sql() + " FROM "
                    + new TableName(
                                    "cdc",
                                    "fn_cdc_get_net_changes_"
                                            + capture.instance().name())
                            .quoted()
                    + "(CAST(? AS binary(10)), CAST(? AS binary(10)), " + Sql.literal(mode.option()) + ") n; "
                    + CaptureBounds.selectFloors(List.of(capture.instance()));
            Results results;
            try {
                results = db.query("read the net changes of " + spec.table(), sql, range.from(), range.to());
                closeFirst.accept(results);
                results.nextSet();
            } catch (DatabaseException e) {
                available(db, entity).require(range);
                throw e;
            }
            return () -> {
                NetChange<E, K> change = results.nextRow(row -> {
                    int operation = row.getInt(1);
                    byte[] mask = row.getBytes(2);
                    ColumnFlags<E> changed = new ColumnFlags<>(table.source(), column -> capture.changed(column, mask));
                    return NetMode.change(table.source(), operation, values.read(row, 3), changed);
                });
                if (change == null
                        && !CaptureBounds.covers(
                                CaptureBounds.floors(results).apply(capture.instance()), range.from())) {
                    throw available(db, entity).startTooEarly(range.from());
                }
                return change;
            };
        });
    }
}
