package io.typedcdc.internal.source;

import io.typedcdc.Lsn;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.source.ChangeTable.Query;
import io.typedcdc.internal.source.ChangeTable.Row;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Several tables' changes in the source's order, a round at a time. A round reads a page of each table that is running low,
 * all in one batch, and merges the tables until one of them has no row left in memory. It may be empty.
 */
final class Rounds implements Iterator<Rounds.Round> {
    /** @param times one for each commit among the rows; none if they are not needed */
    record Round(List<Row> rows, List<LocalDateTime> times) {}

    /** The rest of a commit comes first, so that later commits can fill the page up. */
    private static final List<Query> PAGES =
            List.of(Query.REST_OF_COMMIT_WITHOUT_COMMAND_IDS, Query.REST_OF_COMMIT, Query.LATER_COMMITS);

    /** More than a round's memory, since some of what is read turns out not to be due for long. */
    private static final long MAY_WAIT = PageSize.BUDGET * 3 / 2;

    /** Where a table's next change is. */
    private record Head(Lsn commit, Lsn sequence, int rank) implements Comparable<Head> {
        @Override
        public int compareTo(Head other) {
            int order = commit.compareTo(other.commit);
            order = order != 0 ? order : sequence.compareTo(other.sequence);
            return order != 0 ? order : Integer.compare(rank, other.rank);
        }
    }

    private final Db db;
    private final ChangeQueries queries;
    private final List<ChangePages> tables;
    private final ChangeFeed.LossReport lossReport;
    private final @Nullable CommitTimes times;

    /** @param timed whether the rows need their commit times */
    Rounds(Db db, ChangeQueries queries, List<ChangePages> tables, boolean timed, ChangeFeed.LossReport lossReport) {
        this.db = db;
        this.queries = queries;
        this.tables = tables;
        this.lossReport = lossReport;
        this.times = timed ? new CommitTimes(db, queries, lossReport) : null;
    }

    @Override
    public boolean hasNext() {
        return tables.stream().anyMatch(ChangePages::hasUnread);
    }

    @Override
    public Round next() {
        List<ChangePages> due = shareMemory();
        for (Query query : PAGES) {
            queries.run(
                    db,
                    query,
                    due.stream()
                            .filter(table -> table.nextQuery() == query)
                            .map(ChangePages::nextRequest)
                            .toList(),
                    lossReport);
        }
        List<Row> rows = new ArrayList<>();
        List<Lsn> commits = new ArrayList<>();
        if (tables.stream().noneMatch(ChangePages::needsRead)) {
            merge(rows, commits);
        }
        return new Round(rows, times == null || rows.isEmpty() ? List.of() : times.of(commits, rows));
    }

    /**
     * Tops each table up to its part of the budget, so that all last about equally long: a quarter is split evenly, and the
     * rest by what the tables gave lately. Returns those that are worth a query.
     */
    private List<ChangePages> shareMemory() {
        List<ChangePages> unread =
                tables.stream().filter(ChangePages::hasUnread).toList();
        double demand = unread.stream().mapToLong(ChangePages::demand).sum();
        ToDoubleFunction<ChangePages> lack = table -> Math.max(
                0, PageSize.BUDGET * (0.25 / unread.size() + 0.75 * table.demand() / demand) - table.waitingBytes());
        long free =
                MAY_WAIT - tables.stream().mapToLong(ChangePages::waitingBytes).sum();
        double part =
                Math.min(1, free / Math.max(1, unread.stream().mapToDouble(lack).sum()));
        long least = PageSize.BUDGET / 2 / tables.size();
        List<ChangePages> due = new ArrayList<>();
        for (ChangePages table : unread) {
            long bytes = Math.max((long) (part * lack.applyAsDouble(table)), least - table.waitingBytes());
            if (table.beginRound(bytes)) {
                due.add(table);
            }
        }
        return due;
    }

    /**
     * Within a commit, the table whose next change has the lowest sequence value goes first. Each table keeps its own order,
     * in which those values can go backwards.
     */
    private void merge(List<Row> rows, List<Lsn> commits) {
        PriorityQueue<Head> heads = new PriorityQueue<>();
        for (int rank = 0; rank < tables.size(); rank++) {
            Optional.ofNullable(headOf(rank)).ifPresent(heads::add);
        }
        Head head = heads.poll();
        while (head != null) {
            ChangePages table = tables.get(head.rank());
            rows.add(table.take());
            if (commits.isEmpty() || !commits.get(commits.size() - 1).equals(head.commit())) {
                commits.add(head.commit());
            }
            if (table.needsRead()) {
                break;
            }
            // A table stays out of the queue for as long as it leads.
            Head next = headOf(head.rank());
            Head rival = heads.peek();
            if (next != null && (rival == null || next.compareTo(rival) < 0)) {
                head = next;
            } else {
                head = heads.poll();
                if (next != null) {
                    heads.add(next);
                }
            }
        }
    }

    private @Nullable Head headOf(int rank) {
        Row row = tables.get(rank).peek();
        return row == null ? null : new Head(row.position.commitLsn(), row.position.sequence(), rank);
    }
}
