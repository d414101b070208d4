package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.drift.SourceSettings;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.JdbcValues;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.SqlServerCatalog;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a source has after a checkpoint. It is read in one round trip, in an order that is safe against capture and
 * cleanup running in between: the maximum first, then which tables changed and what their names mean, and the floors last.
 * If floors have moved, a second one gives them to the tables.
 *
 * @param head null before the first capture
 * @param timeOfAfter the commit time that the source has for {@code after}, if it has that commit
 * @param outdated whether a name means another table, or a table's instances or DDL history have moved on, since it
 *     was described; if so, the tables must be described and polled again before anything is read
 */
public record Poll(
        List<CapturedTable<?, ?>> tables,
        Lsn after,
        @Nullable Commit head,
        @Nullable LocalDateTime timeOfAfter,
        LocalDateTime now,
        Set<CdcTable<?, ?>> changed,
        boolean outdated,
        SourceSettings settings) {

    private static final String WHAT = "poll the source";
    private static final String HEAD = """
            DECLARE @after binary(10) = ?;
            DECLARE @max binary(10) = sys.fn_cdc_get_max_lsn();
            SELECT @max,
                   (SELECT m.tran_end_time FROM cdc.lsn_time_mapping m WHERE m.start_lsn = @max),
                   (SELECT m.tran_end_time FROM cdc.lsn_time_mapping m WHERE m.start_lsn = @after),
                   GETDATE();
            """;

    /** A commit and its time on the server's clock. */
    public record Commit(Lsn lsn, LocalDateTime time) {}

    private record Clock(@Nullable Commit head, @Nullable LocalDateTime timeOfAfter, LocalDateTime now) {}

    public static Poll read(Db db, List<CapturedTable<?, ?>> tables, Lsn after) {
        return read(db, tables, after, SourceSettings.UNKNOWN);
    }

    public static Poll read(Db db, List<CapturedTable<?, ?>> tables, Lsn after, SourceSettings settings) {
        String sql = HEAD
                + (tables.isEmpty()
                        ? ""
                        : changedTables(tables)
                                + movedNames(tables)
                                + instances(CaptureInstance.STORED_COLUMNS, tables));
        Clock clock;
        Set<CdcTable<?, ?>> changed = Set.of();
        boolean outdated = false;
        List<CaptureInstance> stored = List.of();
        try (Results results = db.queryOften(WHAT, sql, after)) {
            clock = results.single(Poll::clock);
            if (!tables.isEmpty()) {
                changed = Set.copyOf(results.<CdcTable<?, ?>>list(
                        row -> tables.get(row.getInt(1)).source().table()));
                outdated = results.single(row -> row.getInt(1)) > 0;
                stored = results.list(CaptureInstance::read);
            }
        }
        Set<CaptureInstance> known =
                tables.stream().flatMap(table -> table.instances().stream()).collect(Collectors.toSet());
        outdated = outdated || (!known.equals(Set.copyOf(stored)) && !takeFloors(db, tables));
        return new Poll(tables, after, clock.head(), clock.timeOfAfter(), clock.now(), changed, outdated, settings);
    }

    /** False if more than floors has changed. */
    private static boolean takeFloors(Db db, List<CapturedTable<?, ?>> tables) {
        Map<Integer, List<CaptureInstance>> byTable =
                db.list(WHAT, instances(CaptureInstance.COLUMNS, tables), CaptureInstance::read).stream()
                        .collect(Collectors.groupingBy(CaptureInstance::tableId));
        return tables.stream()
                .allMatch(table ->
                        table.takeFloors(byTable.getOrDefault(table.identity().objectId(), List.of())));
    }

    /** Asks for the newest row, which only the clustered index can give. For an EXISTS the server may scan the narrower one. */
    private static String changedTables(List<CapturedTable<?, ?>> tables) {
        return IntStream.range(0, tables.size())
                .mapToObj(i -> tables.get(i).captures().stream()
                        .map(
                                capture -> "(SELECT TOP (1) c.[__$start_lsn] FROM "
                                        + capture.instance().changeTable().quoted()
                                        + " c WHERE c.[__$start_lsn] > @after AND c.[__$start_lsn] <= @max ORDER BY c.[__$start_lsn] DESC) IS NOT NULL")
                        .collect(joining(" OR ", "SELECT " + i + " WHERE ", "")))
                .collect(joining("\nUNION ALL ", "", ";\n"));
    }

    /** The database may have hundreds of instances that others read. */
    private static String instances(String columns, List<CapturedTable<?, ?>> tables) {
        return "SELECT " + columns + " FROM cdc.change_tables t WHERE t.source_object_id IN ("
                + SqlServerCatalog.idList(tables.stream()
                        .map(table -> table.identity().objectId())
                        .toList()) + ");";
    }

    /** Capture records no rename, and a table keeps its instances through one. */
    private static String movedNames(List<CapturedTable<?, ?>> tables) {
        return tables.stream()
                .map(table -> "(" + Sql.literal(table.spec().table().quoted()) + ", "
                        + table.identity().objectId() + ")")
                .collect(joining(
                        ", ",
                        "SELECT COUNT(*) FROM (VALUES ",
                        ") v (name, id) WHERE COALESCE(OBJECT_ID(v.name), 0) <> v.id;\n"));
    }

    private static Clock clock(ResultSet row) throws SQLException {
        Lsn max = JdbcValues.lsn(row, 1);
        LocalDateTime maxTime = JdbcValues.time(row, 2);
        return new Clock(
                max == null || maxTime == null ? null : new Commit(max, maxTime),
                JdbcValues.time(row, 3),
                requireNonNull(JdbcValues.time(row, 4)));
    }

    /** The newest commit, if capture has reached an instance of every table that has all mapped columns. */
    public Optional<Commit> readyHead() {
        return Optional.ofNullable(head)
                .filter(commit -> tables.stream()
                        .allMatch(table -> table.completeFrom(commit.lsn()).isPresent()));
    }

    public boolean isCaptureStalled() {
        return head != null && head.time().plus(settings.stalledAfter()).isBefore(now);
    }
}
