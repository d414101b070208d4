package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;

import io.typedcdc.Lsn;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.JdbcValues;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Optional;

/** Questions about the source's commits and its clock. */
public final class Timeline {
    private static final String COMMIT =
            "SELECT TOP (1) m.start_lsn, m.tran_end_time FROM cdc.lsn_time_mapping m WHERE ";

    private final Db db;

    public Timeline(Db db) {
        this.db = db;
    }

    public Optional<Poll.Commit> lastAtOrBefore(Lsn lsn) {
        return commit("m.start_lsn <= CAST(? AS binary(10)) ORDER BY m.start_lsn DESC", lsn);
    }

    /** Empty if no commit has this LSN, or cleanup has removed its time. */
    public Optional<LocalDateTime> timeOf(Lsn lsn) {
        return commit("m.start_lsn = CAST(? AS binary(10))", lsn).map(Poll.Commit::time);
    }

    /** The first in log order, which for a time that the end of summer time repeats is the earlier of the two. */
    public Optional<Poll.Commit> firstLaterThan(LocalDateTime time) {
        return commit("m.tran_end_time > CAST(? AS datetime) ORDER BY m.start_lsn", WindowBounds.toTick(time, true));
    }

    public Optional<Poll.Commit> firstAfter(Lsn lsn) {
        return commit("m.start_lsn > CAST(? AS binary(10)) ORDER BY m.start_lsn", lsn);
    }

    Optional<Poll.Commit> newest() {
        return commit("m.start_lsn > CAST(? AS binary(10)) ORDER BY m.start_lsn DESC", Lsn.ZERO);
    }

    /** All that has been committed so far, captured or not. */
    public Overlap overlapEndingNow() {
        Optional<Poll.Commit> newest = newest();
        LocalDateTime clock = now().toLocalDateTime();
        return Overlap.endingAt(newest.orElse(new Poll.Commit(Lsn.ZERO, clock)), clock);
    }

    /** By the offset that the source's clock has now. */
    public LocalDateTime onSourceClock(LocalDateTime utc) {
        return utc.plusSeconds(now().getOffset().getTotalSeconds());
    }

    /** The source's clock, with its offset from UTC. */
    public OffsetDateTime now() {
        return db.list("read the source's clock", "SELECT GETDATE(), GETUTCDATE()", row -> {
                    LocalDateTime local = requireNonNull(JdbcValues.time(row, 1));
                    long minutes = Math.round(Duration.between(requireNonNull(JdbcValues.time(row, 2)), local)
                                    .toMillis()
                            / 60_000.0);
                    return local.atOffset(ZoneOffset.ofTotalSeconds(Math.toIntExact(minutes * 60)));
                })
                .get(0);
    }

    private Optional<Poll.Commit> commit(String condition, Object parameter) {
        return db
                .list(
                        "read cdc.lsn_time_mapping",
                        COMMIT + condition,
                        row -> new Poll.Commit(Lsn.of(row.getBytes(1)), requireNonNull(JdbcValues.time(row, 2))),
                        parameter)
                .stream()
                .findFirst();
    }
}
