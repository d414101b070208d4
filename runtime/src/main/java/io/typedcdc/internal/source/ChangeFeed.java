package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.Lsn;
import io.typedcdc.LsnRange;
import io.typedcdc.Position;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.source.ChangeTable.Query;
import io.typedcdc.internal.source.ChangeTable.Row;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes of one table or several over a range, one by one in the source's order. It reads a round ahead. */
public final class ChangeFeed {
    /** Makes the error for a floor that is missing or has passed the next LSN to be read. */
    @FunctionalInterface
    public interface LossReport {
        CdcException lost(CapturedTable<?, ?> table, Lsn needed, @Nullable Lsn floor);
    }

    private final Db db;
    private final ChangeQueries queries;
    private final LossReport lossReport;
    private final Iterator<Rounds.Round> rounds;
    private List<Row> rows = List.of();
    private Iterator<LocalDateTime> times = Collections.emptyIterator();
    private int next;

    /** Those of the row at {@code next}. */
    private @Nullable Lsn commit;

    private @Nullable LocalDateTime commitTime;

    /** @param timed whether the changes need their commit times even if no table is detailed */
    ChangeFeed(
            Db db,
            ChangeQueries queries,
            Map<CapturedTable<?, ?>, LsnRange> ranges,
            int pageRows,
            boolean timed,
            LossReport lossReport) {
        List<ChangePages> tables = new ArrayList<>();
        ranges.forEach((table, range) ->
                tables.add(new ChangePages(queries, table, range, pageRows, ranges.size(), lossReport)));
        this.db = db;
        this.queries = queries;
        this.lossReport = lossReport;
        boolean needsTimes = timed || ranges.keySet().stream().anyMatch(queries::isDetailed);
        this.rounds = db.readAhead(new Rounds(db, queries, tables, needsTimes, lossReport));
    }

    /** One table's changes, with all that is known of them; null after the last. */
    @SuppressWarnings("unchecked") // The feed has no other table.
    public static <E, K> Supplier<@Nullable RawChange<E, K>> of(
            Db db, CapturedTable<E, K> table, LsnRange range, int pageRows, LossReport lossReport) {
        ChangeFeed feed = new ChangeFeed(
                db, new ChangeQueries(List.of(table), Set.of(table)), Map.of(table, range), pageRows, true, lossReport);
        return () -> feed.nextCommit() == null ? null : (RawChange<E, K>) feed.take();
    }

    /** The commit of the next change; null after the last. */
    public @Nullable Lsn nextCommit() {
        while (commit == null && rounds.hasNext()) {
            Rounds.Round round = rounds.next();
            rows = round.rows();
            times = round.times().iterator();
            moveTo(0);
        }
        return commit;
    }

    /** The time of {@link #nextCommit}; null in a feed without times. */
    public @Nullable LocalDateTime nextCommitTime() {
        return commitTime;
    }

    /** Takes the next change if it belongs to the commit. */
    public @Nullable RawChange<?, ?> nextOf(Lsn wanted) {
        return wanted.equals(nextCommit()) ? take() : null;
    }

    /** Asks the source, for a feed without times. Null if cleanup has removed it. */
    public @Nullable LocalDateTime timeOf(Lsn lsn) {
        return inTurn(() -> new Timeline(db).timeOf(lsn)).orElse(null);
    }

    private void moveTo(int index) {
        Lsn before = commit;
        next = index;
        commit = index < rows.size() ? rows.get(index).position.commitLsn() : null;
        if (commit != null && !commit.equals(before)) {
            commitTime = times.hasNext() ? times.next() : null;
        }
    }

    private RawChange<?, ?> take() {
        Row row = rows.get(next);
        LocalDateTime time = commitTime;
        moveTo(next + 1);
        ChangeTable from = row.from;
        int operation = row.position.operation();
        @Nullable Object[] values = valuesOf(row);
        if (operation == RawChange.DELETE) {
            return new RawChange<>(from.table, from.capture, row.position, time, null, values, null);
        }
        // Without details, an old row is read only if its key may differ.
        @Nullable
        Object[] before = row.before != null
                ? valuesOf(row.before)
                : operation == RawChange.UPDATE && !from.detailed ? values : null;
        return new RawChange<>(from.table, from.capture, row.position, time, row.mask, before, values);
    }

    private @Nullable Object[] valuesOf(Row row) {
        @Nullable Object[] values = row.values;
        return values != null ? values : requireNonNull(inTurn(() -> readAgain(row.from, row.position)).values);
    }

    private Row readAgain(ChangeTable changes, Position position) {
        Lsn lsn = position.commitLsn();
        List<Object> parameters = new ArrayList<>(List.of(1, lsn, position.sequence(), position.operation()));
        boolean numbered = position.commandId() != 0;
        if (numbered) {
            parameters.add(position.commandId());
        }
        List<Row> found = new ArrayList<>();
        queries.run(
                db,
                numbered ? Query.ONE_ROW : Query.ONE_ROW_WITHOUT_COMMAND_ID,
                List.of(new ChangeQueries.Request(
                        changes, lsn, parameters, results -> found.addAll(results.list(changes::read)))),
                lossReport);
        if (found.isEmpty()) {
            throw lossReport.lost(changes.table, lsn, null);
        }
        return found.get(0);
    }

    /** As a read of one page, so that it takes its turn on the connection. */
    private <T> T inTurn(Supplier<T> read) {
        return db.readAhead(Stream.generate(read).limit(1).iterator()).next();
    }
}
