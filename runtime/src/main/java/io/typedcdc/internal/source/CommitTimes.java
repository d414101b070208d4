package io.typedcdc.internal.source;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.JdbcValues;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.source.ChangeTable.Row;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the times of a round's commits. Joining the mapping to the pages would look it up once per row, which can cost the
 * server twice as much as the rows themselves.
 */
record CommitTimes(Db db, ChangeQueries queries, ChangeFeed.LossReport lossReport) {
    /** How much of the mapping is worth reading through, rather than looking up each commit. */
    private static final int ENTRIES_PER_COMMIT = 3;

    private static final int SPARE_ENTRIES = 100;
    private static final String SCAN = "SELECT TOP (?) m.start_lsn, m.tran_end_time FROM cdc.lsn_time_mapping m"
            + " WHERE m.start_lsn >= CAST(? AS binary(10)) AND m.start_lsn <= CAST(? AS binary(10))"
            + " ORDER BY m.start_lsn";

    /** Gives each of the rows, which are in the order of their commits, its time. */
    void addTo(List<Row> rows) {
        int timed = rows.isEmpty() ? 0 : scan(rows);
        if (timed < rows.size()) {
            lookUp(rows.subList(timed, rows.size()));
        }
    }

    /** Returns how many rows it got to. */
    private int scan(List<Row> rows) {
        int commits = 1;
        for (int i = 1; i < rows.size(); i++) {
            commits += commitOf(rows, i).equals(commitOf(rows, i - 1)) ? 0 : 1;
        }
        int[] next = {0};
        try (Results entries = db.queryOften(
                "read the commit times",
                SCAN,
                commits * ENTRIES_PER_COMMIT + SPARE_ENTRIES,
                commitOf(rows, 0),
                commitOf(rows, rows.size() - 1))) {
            entries.eachRow(entry -> {
                Lsn commit = Lsn.of(entry.getBytes(1));
                LocalDateTime time = commit.equals(commitOf(rows, next[0])) ? JdbcValues.time(entry, 2) : null;
                while (time != null && next[0] < rows.size() && commit.equals(commitOf(rows, next[0]))) {
                    rows.get(next[0]++).commitTime = time;
                }
                return next[0] < rows.size();
            });
        }
        return next[0];
    }

    /** For tables that few of the database's commits touch. It also finds out whether a cleanup has removed times. */
    private void lookUp(List<Row> rows) {
        Lsn last = commitOf(rows, rows.size() - 1);
        Map<ChangeTable, Lsn> first = new LinkedHashMap<>();
        rows.forEach(row -> first.putIfAbsent(row.from, row.position.commitLsn()));
        Map<Lsn, @Nullable LocalDateTime> times = new HashMap<>();
        List<ChangeQueries.Request> requests = new ArrayList<>();
        first.forEach((changes, from) ->
                requests.add(new ChangeQueries.Request(changes, List.of(from, last), results -> {
                    results.eachRow(entry -> {
                        times.put(Lsn.of(entry.getBytes(1)), JdbcValues.time(entry, 2));
                        return true;
                    });
                    lossReport.requireFloor(results, changes.table, from);
                })));
        queries.run(db, ChangeTable.Query.COMMIT_TIMES, requests);
        for (Row row : rows) {
            row.commitTime = times.get(row.position.commitLsn());
            if (row.commitTime == null) {
                throw new CdcException(
                        Code.DATABASE,
                        "cdc.lsn_time_mapping has no entry for the commit " + row.position.commitLsn() + " of "
                                + row.from.table.spec().table()
                                + ". Somebody changed the CDC tables by hand: create the capture instance again and reload.");
            }
        }
    }

    private static Lsn commitOf(List<Row> rows, int index) {
        return rows.get(index).position.commitLsn();
    }
}
