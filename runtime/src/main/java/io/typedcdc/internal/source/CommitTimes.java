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
import java.util.Optional;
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

    /** The times of the rows' commits, which are in ascending order. */
    List<LocalDateTime> of(List<Lsn> commits, List<Row> rows) {
        List<LocalDateTime> times = new ArrayList<>(commits.size());
        try (Results entries = db.queryOften(
                "read the commit times",
                SCAN,
                commits.size() * ENTRIES_PER_COMMIT + SPARE_ENTRIES,
                commits.get(0),
                commits.get(commits.size() - 1))) {
            entries.eachRow(entry -> {
                boolean wanted = Lsn.of(entry.getBytes(1)).equals(commits.get(times.size()));
                LocalDateTime time = wanted ? JdbcValues.time(entry, 2) : null;
                if (time != null) {
                    times.add(time);
                }
                return times.size() < commits.size();
            });
        }
        if (times.size() < commits.size()) {
            times.addAll(lookUp(commits.subList(times.size(), commits.size()), rows));
        }
        return times;
    }

    /** For tables that few of the database's commits touch. It also finds out whether a cleanup has removed times. */
    private List<LocalDateTime> lookUp(List<Lsn> commits, List<Row> rows) {
        Lsn last = commits.get(commits.size() - 1);
        Map<ChangeTable, Lsn> first = new LinkedHashMap<>();
        rows.stream()
                .filter(row -> !row.position.commitLsn().isBefore(commits.get(0)))
                .forEach(row -> first.putIfAbsent(row.from, row.position.commitLsn()));
        Map<Lsn, @Nullable LocalDateTime> times = new HashMap<>();
        List<ChangeQueries.Request> requests = new ArrayList<>();
        first.forEach((changes, from) -> requests.add(new ChangeQueries.Request(
                changes,
                from,
                List.of(from, last),
                results -> results.eachRow(entry -> {
                    times.put(Lsn.of(entry.getBytes(1)), JdbcValues.time(entry, 2));
                    return true;
                }))));
        queries.run(db, ChangeTable.Query.COMMIT_TIMES, requests, lossReport);
        return commits.stream()
                .map(
                        commit -> Optional.ofNullable(times.get(commit))
                                .orElseThrow(
                                        () -> new CdcException(
                                                Code.DATABASE,
                                                "cdc.lsn_time_mapping has no entry for the commit " + commit
                                                        + ". Somebody changed the CDC tables by hand: create the capture instances again and reload.")))
                .toList();
    }
}
