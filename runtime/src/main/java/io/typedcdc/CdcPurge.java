package io.typedcdc;

import static io.typedcdc.internal.Arguments.allRequired;
import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.SqlServerValues;
import io.typedcdc.internal.source.Capture;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.Timeline;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import javax.sql.DataSource;

/**
 * Removes changes from the source's change tables as soon as every consumer has read them. This is optional and only
 * saves space, since the server's cleanup job removes them after the retention anyway.
 *
 * <pre>{@code
 * CdcPurge.run(source, List.of(CdcConsumer.sync("warehouse", target)), CustomerCdc.TABLE);
 * }</pre>
 */
public final class CdcPurge {
    private static final String CLEANUP = """
            DECLARE @mark binary(10) = ?;
            DECLARE @failed int;
            EXEC @failed = sys.sp_cdc_cleanup_change_table @capture_instance = ?, @low_water_mark = @mark, @threshold = 4999;
            SELECT @failed;
            """;

    private CdcPurge() {}

    /**
     * Removes the tables' changes up to the position of the slowest consumer. Besides the listed consumers, it counts
     * the other syncs and jobs in their targets that read these tables. The login must be in {@code db_owner}.
     *
     * @return the oldest commit whose changes are kept, or nothing if there was nothing to remove
     * @throws CdcException if a consumer cannot be asked, has not begun or is still loading. Nothing is removed then
     */
    public static Optional<Lsn> run(
            DataSource source, List<? extends CdcConsumer> consumers, CdcTable<?, ?>... tables) {
        required(source, "source");
        allRequired(consumers, "consumers");
        allRequired(tables, "tables");
        Lsn slowestListed = consumers.stream()
                .map(CdcPurge::passed)
                .min(Comparator.naturalOrder())
                .orElseThrow(() -> new CdcException(
                        Code.INVALID_ARGUMENT,
                        "Nothing was purged, as no consumer was named. List all that read these tables."));
        try (Db db = Db.open(source, "source")) {
            Lsn slowest = ListedConsumers.beside(consumers, db, List.of(tables)).stream()
                    .map(CdcPurge::passed)
                    .reduce(slowestListed, BinaryOperator.minBy(Comparator.naturalOrder()));
            Optional<Lsn> mark = new Timeline(db).lastAtOrBefore(slowest).map(Poll.Commit::lsn);
            boolean purged = false;
            for (CapturedTable<?, ?> table :
                    CapturedTable.describeAll(db, List.of(tables)).values()) {
                for (Capture capture : table.captures()) {
                    Lsn floor = capture.instance().floor();
                    if (mark.isPresent() && floor != null && floor.isBefore(mark.get())) {
                        purge(db, capture.instance().name(), mark.get());
                        purged = true;
                    }
                }
            }
            return purged ? mark : Optional.empty();
        }
    }

    private static void purge(Db db, String instance, Lsn mark) {
        String what = "purge capture instance " + instance;
        if (db.list(what, CLEANUP, row -> row.getInt(1), mark, new SqlServerValues.Unicode(instance))
                        .get(0)
                != 0) {
            throw new CdcException(
                    Code.DATABASE,
                    "Could not " + what + ": sys.sp_cdc_cleanup_change_table failed. See sys.dm_cdc_errors.");
        }
    }

    private static Lsn passed(CdcConsumer consumer) {
        Optional<Lsn> passed;
        try {
            passed = consumer.passed();
        } catch (CdcException e) {
            throw new CdcException(
                    e.code(),
                    "Nothing was purged, as consumer " + consumer.name() + " could not be asked. " + e.getMessage(),
                    e);
        }
        return passed.orElseThrow(() -> new CdcException(
                Code.INVALID_ARGUMENT,
                "Nothing was purged, as consumer " + consumer.name()
                        + " has not begun or is still loading. Purge when it has finished."));
    }
}
