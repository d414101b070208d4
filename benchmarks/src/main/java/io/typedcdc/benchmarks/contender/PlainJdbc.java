package io.typedcdc.benchmarks.contender;

import io.typedcdc.benchmarks.data.Checksum;
import io.typedcdc.benchmarks.data.Operation;
import io.typedcdc.benchmarks.data.Shape;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;

/**
 * The loop that one would write by hand: one streaming query over the change table, in its index order, for no more
 * than the commit LSN, the operation and the row. It has no commit times, and does not notice a cleanup.
 */
public final class PlainJdbc {
    private static final int BATCH = 500;
    private static final int CHANGES_PER_COMMIT = 10_000;

    @FunctionalInterface
    private interface Handler<E> {
        void handle(Operation operation, E row, boolean beginsTransaction) throws SQLException;
    }

    private PlainJdbc() {}

    public static Timing toHandler(Source source) throws SQLException {
        return toHandler(source, false);
    }

    /** Also has the server send what typed-cdc gives with each change: its position, its update mask and its commit time. */
    public static Timing toHandlerWithOrigins(Source source) throws SQLException {
        return toHandler(source, true);
    }

    private static Timing toHandler(Source source, boolean origins) throws SQLException {
        Checksum seen = new Checksum();
        Shape<?> shape = source.workload().shapes().get(0);
        Timing time;
        try (Connection connection = source.dataSource().getConnection()) {
            Stopwatch watch = new Stopwatch();
            read(source, connection, shape, origins, (operation, row, first) -> seen.addChange(operation, row));
            time = watch.stop();
        }
        seen.require(source.backlog().stream());
        return time;
    }

    /** Takes one table after the other, which does for a workload that deletes no parent. */
    public static Timing replicate(Source source, Target.Kind kind) throws SQLException {
        return replicate(source, Target.create(kind, source));
    }

    /** With further settings of the driver. */
    public static Timing toMariaDb(Source source, String options) throws SQLException {
        return replicate(source, Target.create(Target.Kind.MARIADB, source).with(options));
    }

    private static Timing replicate(Source source, Target target) throws SQLException {
        try (target) {
            Timing time;
            try (Connection connection = source.dataSource().getConnection()) {
                Stopwatch watch = new Stopwatch();
                for (Shape<?> shape : source.workload().shapes()) {
                    copy(source, connection, shape, target);
                }
                time = watch.stop();
            }
            target.requireRowsOf(source);
            return time;
        }
    }

    private static <E> void copy(Source source, Connection connection, Shape<E> shape, Target target)
            throws SQLException {
        try (Connection written = target.dataSource().getConnection()) {
            written.setAutoCommit(false);
            BatchWriter writer = BatchWriter.upserting(written, target.kind(), shape, BATCH);
            int[] uncommitted = {0};
            read(source, connection, shape, false, (operation, row, beginsTransaction) -> {
                if (beginsTransaction && uncommitted[0] >= CHANGES_PER_COMMIT) {
                    writer.flush();
                    written.commit();
                    uncommitted[0] = 0;
                }
                writer.write(operation, shape.values().apply(row));
                uncommitted[0]++;
            });
            writer.flush();
            written.commit();
        }
    }

    private static <E> void read(
            Source source, Connection connection, Shape<E> shape, boolean origins, Handler<E> handler)
            throws SQLException {
        String sql = "DECLARE @after binary(10) = ?; DECLARE @max binary(10) = sys.fn_cdc_get_max_lsn();"
                + " SELECT __$start_lsn, __$operation, " + shape.columnList()
                + (origins ? ", __$command_id, __$seqval, __$update_mask, tran_end_time" : "")
                + " FROM cdc.dbo_" + shape.name() + "_CT"
                + (origins ? " LEFT JOIN cdc.lsn_time_mapping ON start_lsn = __$start_lsn" : "")
                + " WHERE __$start_lsn > @after AND __$start_lsn <= @max"
                + " ORDER BY __$start_lsn, __$command_id, __$seqval, __$operation";
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            byte[] previous = source.start().toBytes();
            statement.setBytes(1, previous);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    byte[] commit = rows.getBytes(1);
                    Operation operation = Operation.of(rows.getInt(2));
                    E row = shape.reader().read(rows, 3);
                    if (operation != Operation.BEFORE_UPDATE) {
                        handler.handle(operation, row, !Arrays.equals(commit, previous));
                        previous = commit;
                    }
                }
            }
        }
    }
}
