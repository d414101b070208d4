package io.typedcdc.internal.source;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcRangeException;
import io.typedcdc.Lsn;
import io.typedcdc.LsnRange;
import io.typedcdc.internal.drift.ServerCheck;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.JdbcValues;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.SqlServerCatalog;
import io.typedcdc.internal.jdbc.SqlServerValues;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.script.InstanceFamily;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one capture instance holds, read through functions that need no right on the CDC tables.
 *
 * @param floorTime null if the floor is not a commit
 * @param idle whether {@code max} may be an entry that capture wrote because nothing had happened for five minutes
 */
public record CaptureBounds(
        TableSpec spec, Lsn floor, Lsn max, @Nullable LocalDateTime floorTime, LocalDateTime maxTime, boolean idle) {
    /** Once a rollover has dropped the declared instance, its oldest successor counts. */
    private static final String READ = """
            DECLARE @max binary(10) = sys.fn_cdc_get_max_lsn();
            DECLARE @declared nvarchar(100) = ?;
            DECLARE @floor binary(10) = sys.fn_cdc_get_min_lsn(@declared);
            DECLARE @version int = 1;
            WHILE @floor = 0x00000000000000000000 AND @version < 100
            BEGIN
                SET @version = @version + 1;
                SET @floor = sys.fn_cdc_get_min_lsn(@declared + %s);
            END;
            DECLARE @maxTime datetime = CASE WHEN @max IS NOT NULL THEN sys.fn_cdc_map_lsn_to_time(@max) END;
            DECLARE @idle int = 0;
            IF @maxTime IS NOT NULL
                IF sys.fn_cdc_map_time_to_lsn(N'smallest greater than', DATEADD(second, -290, @maxTime)) = @max
                    AND sys.fn_cdc_map_time_to_lsn(N'smallest greater than', @maxTime) IS NULL
                    SET @idle = 1;
            SELECT @floor, @max, CASE WHEN @floor IS NOT NULL THEN sys.fn_cdc_map_lsn_to_time(@floor) END, @maxTime, @idle;
            """.formatted(InstanceFamily.suffixSql("@version"));

    /** Empty while capture has not reached the instance. */
    public static Optional<CaptureBounds> find(Db db, TableSpec spec) {
        try (Results results = db.query(
                "read the LSN range of " + spec.table(),
                READ,
                new SqlServerValues.Unicode(spec.capture().instance()))) {
            return results.single(row -> {
                Lsn floor = JdbcValues.lsn(row, 1);
                Lsn max = JdbcValues.lsn(row, 2);
                LocalDateTime floorTime = JdbcValues.time(row, 3);
                LocalDateTime maxTime = JdbcValues.time(row, 4);
                if (Lsn.ZERO.equals(floor)) {
                    throw new CdcException(
                            Code.NOT_INSTALLED,
                            CapturedTable.notInstalled(spec, null).getMessage()
                                    + " The server says the same when rights are missing. If so: "
                                    + CapturedTable.noAccess(spec, null).getMessage());
                }
                return floor == null || max == null || maxTime == null || max.isBefore(floor)
                        ? Optional.empty()
                        : Optional.of(new CaptureBounds(spec, floor, max, floorTime, maxTime, row.getInt(5) == 1));
            });
        } catch (DatabaseException e) {
            throw e.code() == Code.NOT_INSTALLED ? CapturedTable.notInstalled(spec, e) : e;
        }
    }

    public static CaptureBounds read(Db db, TableSpec spec) {
        return find(db, spec).orElseThrow(() -> notReady(spec));
    }

    public static CdcException notReady(TableSpec spec) {
        return new CdcException(
                Code.CAPTURE_NOT_READY,
                "Capture has not reached instance " + spec.capture().instance() + " of " + spec.table()
                        + " yet. Try again later. If it takes longer than the job's polling interval: "
                        + ServerCheck.START_CAPTURE);
    }

    /** Goes last in a batch that reads changes: cleanup raises the floor before it deletes anything. */
    static String selectFloors(List<CaptureInstance> instances) {
        return "SELECT t.object_id, t.start_lsn FROM cdc.change_tables t WHERE t.object_id IN ("
                + SqlServerCatalog.idList(
                        instances.stream().map(CaptureInstance::objectId).toList()) + ");";
    }

    /** Null for an instance that is gone. */
    static Function<CaptureInstance, @Nullable Lsn> floors(Results results) {
        Map<Integer, @Nullable Lsn> floors = new HashMap<>();
        results.eachRow(row -> {
            floors.put(row.getInt(1), JdbcValues.lsn(row, 2));
            return true;
        });
        return instance -> floors.get(instance.objectId());
    }

    /** Whether an instance still has every change from {@code from} on. Neither NULL nor zero means "no lower bound". */
    static boolean covers(@Nullable Lsn floor, Lsn from) {
        return floor != null && !floor.equals(Lsn.ZERO) && !floor.isAfter(from);
    }

    /** The bounds of the instances that have all of the entity's columns. */
    public static CaptureBounds read(Db db, CapturedTable<?, ?> table) {
        CaptureBounds declared = read(db, table.spec());
        Lsn floor = table.floor().filter(lsn -> !lsn.isAfter(declared.max)).orElseThrow(() -> notReady(table.spec()));
        return floor.equals(declared.floor)
                ? declared
                : new CaptureBounds(table.spec(), floor, declared.max, null, declared.maxTime, declared.idle);
    }

    public LsnRange range() {
        return new LsnRange(floor, max);
    }

    public void require(LsnRange range) {
        if (range.from().isBefore(floor)) {
            throw startTooEarly(range.from());
        }
        if (range.to().isAfter(max)) {
            throw outOfRange(CdcRangeException.Bound.END, range.to(), "Wait for capture to get there, or end earlier.");
        }
    }

    CdcRangeException startTooEarly(Object start) {
        return outOfRange(
                CdcRangeException.Bound.START,
                start,
                "Earlier changes were cleaned up or never captured: load the table again, then go on from there.");
    }

    CdcRangeException outOfRange(CdcRangeException.Bound bound, Object value, String remedy) {
        return new CdcRangeException(
                "The " + bound.name().toLowerCase(Locale.ROOT) + " " + value + " is outside the captured changes of "
                        + spec.table() + ", which span " + range() + " (" + (floorTime == null ? "" : floorTime + " ")
                        + "to " + maxTime + "). " + remedy,
                bound,
                range());
    }
}
