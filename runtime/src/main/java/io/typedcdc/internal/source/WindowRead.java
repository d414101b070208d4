package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.NetChange;
import io.typedcdc.TimeWindow;
import io.typedcdc.WindowChange;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.JdbcValues;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.SelectList;
import io.typedcdc.internal.jdbc.SqlServerValues;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One read by time window, through a generated wrapper. */
public final class WindowRead<E, K> {
    private static final int RANGE_ERROR = 313;
    private static final List<String> OPERATIONS = List.of("", "D", "I", "UO", "UN", "M");
    private static final String COMMIT_ORDER = " ORDER BY w.[__CDC_STARTLSN], w.[__CDC_SEQVAL],"
            + " CASE w.[__CDC_OPERATION] WHEN 'D' THEN 1 WHEN 'I' THEN 2 WHEN 'UO' THEN 3 ELSE 4 END";

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Row<E>(
            Lsn commitLsn, int operation, @Nullable Object[] values, ColumnFlags<E> changed) {}

    private final Db db;
    private final SourceTable<E, K> source;
    private final WindowBounds window;
    private final SelectList values;
    private final List<Integer> flagged;

    private WindowRead(Db db, CdcTable<E, K> entity, TimeWindow window) {
        this.db = db;
        this.source = SourceTable.describe(db, entity, true);
        this.window = new WindowBounds(source.spec(), window);
        // A wrapper that declares datetime2 has widened a datetime's .003 to .0033333.
        this.values = new SelectList(source.columns(), i -> {
            CatalogColumn column = source.columns().get(i);
            String name = "w." + Sql.identifier(column.name());
            return column.type().kind() == SqlType.Kind.DATETIME ? "CAST(" + name + " AS datetime)" : name;
        });
        List<ColumnSpec> columns = source.spec().columns();
        this.flagged = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).updateFlag())
                .boxed()
                .toList();
    }

    public static <E, K> Stream<WindowChange<E, K>> all(
            DataSource source, CdcTable<E, K> entity, TimeWindow window, boolean oldValues) {
        return Cursor.stream(source, (db, closeFirst) -> {
            WindowRead<E, K> read = new WindowRead<>(db, entity, window);
            Results results = read.call(
                    read.source.spec().wrappers().allChanges(), oldValues ? "all update old" : "all", true, closeFirst);
            return () -> read.nextChange(results);
        });
    }

    public static <E, K> Stream<NetChange<E, K>> net(
            DataSource source, CdcTable<E, K> entity, TimeWindow window, NetMode mode) {
        TableSpec spec = EntityMapping.of(entity).spec();
        NetMode.requireSupport(spec);
        return Cursor.stream(source, (db, closeFirst) -> {
            WindowRead<E, K> read = new WindowRead<>(db, entity, window);
            Results results = read.call(requireNonNull(spec.wrappers().netChanges()), mode.option(), false, closeFirst);
            return () -> {
                Row<E> row = read.next(results);
                return row == null ? null : NetMode.change(read.source, row.operation(), row.values(), row.changed());
            };
        });
    }

    private Results call(TableName wrapper, String option, boolean ordered, Consumer<Results> closeFirst) {
        TableSpec spec = source.spec();
        window.requireCaptured(CaptureBounds.read(db, spec));
        String sql = "SELECT " + (ordered ? "w.[__CDC_STARTLSN]" : "CAST(NULL AS binary(10))")
                + ", w.[__CDC_OPERATION], " + values.sql()
                + flagged.stream()
                        .map(i -> ", w." + Sql.identifier(spec.columns().get(i).name() + "_uflag"))
                        .collect(joining())
                + " FROM " + wrapper.quoted() + "(CAST(? AS datetime), CAST(? AS datetime), " + Sql.literal(option)
                + ") w"
                + (ordered ? COMMIT_ORDER : "");
        try {
            Results results = db.stream("call " + wrapper, sql, statement -> {
                SqlServerValues.bind(statement, 1, SqlType.Family.DATETIME, window.start());
                SqlServerValues.bind(statement, 2, SqlType.Family.DATETIME, window.end());
            });
            closeFirst.accept(results);
            results.nextSet();
            return results;
        } catch (DatabaseException e) {
            throw explain(e);
        }
    }

    private CdcException explain(DatabaseException e) {
        if (e.failure().getErrorCode() == RANGE_ERROR) {
            return window.explainRefusal(CaptureBounds.read(db, source.spec()));
        }
        return switch (e.code()) {
            case NOT_INSTALLED ->
                new CdcException(e.code(), e.getMessage() + " Run CdcSetup.install to create the wrappers.", e);
            case ACCESS_DENIED -> new CdcException(e.code(), e.getMessage() + " Run the generated grants script.", e);
            default -> e;
        };
    }

    /** The server fills the wrapper's table, and may raise its error, only once the first row is asked for. */
    private @Nullable Row<E> next(Results results) {
        try {
            return results.nextRow(this::row);
        } catch (DatabaseException e) {
            throw explain(e);
        }
    }

    private @Nullable WindowChange<E, K> nextChange(Results results) {
        Row<E> row = next(results);
        @Nullable Object[] before = null;
        if (row != null && row.operation() == RawChange.BEFORE_UPDATE) {
            before = row.values();
            row = next(results);
        }
        if (row == null) {
            return null;
        }
        K key = source.mapping().toKey(row.values());
        if (row.operation() == RawChange.DELETE) {
            return new WindowChange.Delete<>(row.commitLsn(), key, OldRow.ofDelete(source, row.values()));
        }
        E entity = source.mapping().toEntity(row.values());
        return row.operation() == RawChange.INSERT
                ? new WindowChange.Insert<>(row.commitLsn(), key, entity)
                : new WindowChange.Update<>(
                        row.commitLsn(),
                        key,
                        OldRow.ofUpdate(source, before, row.values(), row.changed()),
                        entity,
                        row.changed());
    }

    private Row<E> row(ResultSet row) throws SQLException {
        Lsn commitLsn = Objects.requireNonNullElse(JdbcValues.lsn(row, 1), Lsn.ZERO);
        int operation = OPERATIONS.indexOf(row.getString(2));
        @Nullable Object[] read = values.read(row, 3);
        @Nullable Boolean[] flags = new Boolean[read.length];
        int column = 3 + values.width();
        for (int index : flagged) {
            flags[index] = (Boolean) JdbcValues.read(row, column++, SqlType.Family.BIT);
        }
        return new Row<>(commitLsn, operation, read, new ColumnFlags<>(source, index -> flags[index]));
    }
}
