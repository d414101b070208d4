package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;

import io.typedcdc.Position;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.source.ChangeTable.Query;
import io.typedcdc.internal.source.ChangeTable.Row;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Several tables' changes in the source's order, a round at a time. A round reads a page of each table that is running low,
 * all in one batch, and merges the tables until one of them runs dry. It may be empty.
 */
final class Rounds implements Iterator<List<Row>> {
    /** The rest of a commit comes first, so that later commits can fill the page up. */
    private static final List<Query> PAGES =
            List.of(Query.REST_OF_COMMIT_WITHOUT_COMMAND_IDS, Query.REST_OF_COMMIT, Query.LATER_COMMITS);

    /** More than a round's memory, since some of what is read turns out not to be due for long. */
    private static final long MAY_WAIT = PageSize.BUDGET * 3 / 2;

    private final Db db;
    private final ChangeQueries queries;
    private final List<ChangePages> tables;
    private final @Nullable CommitTimes times;

    /** @param times null if the rows need none */
    Rounds(Db db, ChangeQueries queries, List<ChangePages> tables, @Nullable CommitTimes times) {
        this.db = db;
        this.queries = queries;
        this.tables = tables;
        this.times = times;
    }

    @Override
    public boolean hasNext() {
        return tables.stream().anyMatch(ChangePages::hasUnread);
    }

    @Override
    public List<Row> next() {
        List<ChangePages> due = shareMemory();
        for (Query query : PAGES) {
            queries.run(
                    db,
                    query,
                    due.stream()
                            .filter(table -> table.nextQuery() == query)
                            .map(ChangePages::nextRequest)
                            .toList());
        }
        List<Row> rows = tables.stream().anyMatch(ChangePages::isDry) ? List.of() : merge();
        if (times != null) {
            times.addTo(rows);
        }
        return rows;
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
    private List<Row> merge() {
        List<Row> rows = new ArrayList<>();
        PriorityQueue<Integer> ranks = new PriorityQueue<>(this::compareHeads);
        IntStream.range(0, tables.size())
                .filter(rank -> tables.get(rank).peek() != null)
                .forEach(ranks::add);
        for (Integer rank = ranks.poll(); rank != null; rank = ranks.poll()) {
            ChangePages table = tables.get(rank);
            Integer rival = ranks.peek();
            do {
                rows.add(table.take());
            } while (table.peek() != null && (rival == null || compareHeads(rank, rival) < 0));
            if (table.isDry()) {
                break;
            } else if (table.peek() != null) {
                ranks.add(rank);
            }
        }
        return rows;
    }

    private int compareHeads(int rank, int otherRank) {
        Position own = requireNonNull(tables.get(rank).peek()).position;
        Position other = requireNonNull(tables.get(otherRank).peek()).position;
        int order = own.commitLsn().compareTo(other.commitLsn());
        order = order != 0 ? order : own.sequence().compareTo(other.sequence());
        return order != 0 ? order : Integer.compare(rank, otherRank);
    }
}
