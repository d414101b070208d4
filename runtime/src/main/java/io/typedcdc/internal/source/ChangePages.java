package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;

import io.typedcdc.Lsn;
import io.typedcdc.LsnRange;
import io.typedcdc.Position;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.source.ChangeTable.Query;
import io.typedcdc.internal.source.ChangeTable.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table's changes over a range, in the change table's index order. It reads them a page at a time, and keeps them until
 * their turn.
 */
final class ChangePages {
    /** A last commit that is no more than this part of a full page is read again with the next, which saves a query. */
    private static final int SMALL_TAIL = 8;

    private final ChangeQueries queries;
    private final CapturedTable<?, ?> table;
    private final Lsn to;
    private final ChangeFeed.LossReport lossReport;
    private final PageSize pageSize;

    /** A row that is larger than this is read again in its turn. */
    private final long largestToKeep;

    /** The first commit that has not been read to its end. */
    private Lsn from;

    /** The last row read, while more of its commit may follow. */
    private @Nullable Position within;

    /** Of the last query. */
    private int rowsRead;

    private int rowsOfLastCommit;
    private @Nullable Row beforeUpdate;
    private final ArrayDeque<Row> waiting = new ArrayDeque<>();
    private long waitingBytes;
    private long takenBytes;

    /** @param tables how many share the memory for pages */
    ChangePages(
            ChangeQueries queries,
            CapturedTable<?, ?> table,
            LsnRange range,
            int pageRows,
            int tables,
            ChangeFeed.LossReport lossReport) {
        this.queries = queries;
        this.table = table;
        this.from = range.from();
        this.to = range.to();
        this.pageSize = new PageSize(table.source().columns(), pageRows, PageSize.BUDGET / tables);
        this.largestToKeep = tables == 1 ? Long.MAX_VALUE : PageSize.BUDGET / tables;
        this.lossReport = lossReport;
    }

    boolean hasUnread() {
        return !from.isAfter(to);
    }

    /** Whether it must be read before anybody can tell where its next change is. */
    boolean needsRead() {
        return waiting.isEmpty() && hasUnread();
    }

    @Nullable
    Row peek() {
        return waiting.peek();
    }

    Row take() {
        Row row = waiting.remove();
        waitingBytes -= row.bytes;
        takenBytes += row.bytes;
        return row;
    }

    long waitingBytes() {
        return waitingBytes;
    }

    /** How much was taken lately. Each round halves what came before it. */
    long demand() {
        return takenBytes + 1;
    }

    /** Offers memory for a page, and tells whether that is worth a query. */
    boolean beginRound(long bytes) {
        takenBytes /= 2;
        boolean due = 2 * bytes >= waitingBytes;
        if (due) {
            pageSize.nextPage(Math.max(1, bytes));
        }
        return due;
    }

    /** What is to be asked next, if the page has room. */
    @Nullable
    Query nextQuery() {
        if (!hasUnread() || pageSize.room() == 0) {
            return null;
        }
        return within == null
                ? Query.LATER_COMMITS
                : within.commandId() == 0 ? Query.REST_OF_COMMIT_WITHOUT_COMMAND_IDS : Query.REST_OF_COMMIT;
    }

    ChangeQueries.Request nextRequest() {
        Capture capture = table.captureFor(from)
                .orElseThrow(() -> lossReport.lost(table, from, table.floor().orElse(null)));
        Lsn end = table.handoverAfter(capture, from)
                .map(Lsn::previous)
                .filter(to::isAfter)
                .orElse(to);
        List<Object> parameters = new ArrayList<>(List.of(pageSize.room(), from));
        Position last = within;
        if (last == null) {
            parameters.add(end);
        } else {
            parameters.addAll(last.commandId() == 0 ? List.of() : List.of(last.commandId(), last.commandId()));
            parameters.addAll(List.of(last.sequence(), last.sequence(), last.operation()));
        }
        ChangeTable changes = queries.of(capture);
        return new ChangeQueries.Request(changes, from, parameters, results -> read(results, changes, end));
    }

    private void read(Results results, ChangeTable changes, Lsn end) {
        boolean restOfCommit = within != null;
        rowsRead = 0;
        within = null;
        results.eachRow(current -> add(changes.read(current)));
        if (pageSize.room() > 0) {
            from = restOfCommit ? from.next() : end.next();
            within = null;
            return;
        }
        from = requireNonNull(within).commitLsn();
        if (rowsOfLastCommit <= rowsRead / SMALL_TAIL) {
            while (waiting.getLast().position.commitLsn().equals(from)) {
                waitingBytes -= waiting.removeLast().bytes;
            }
            beforeUpdate = null;
            within = null;
        }
    }

    /** Tells whether the page can take another row. */
    private boolean add(Row row) {
        rowsRead++;
        rowsOfLastCommit =
                within != null && within.commitLsn().equals(row.position.commitLsn()) ? rowsOfLastCommit + 1 : 1;
        within = row.position;
        row.bytes = PageSize.weigh(requireNonNull(row.values));
        boolean more = pageSize.add(row.bytes);
        if (row.bytes > largestToKeep) {
            row.values = null;
            row.bytes = PageSize.BYTES_PER_ROW;
        }
        keep(row);
        return more;
    }

    /** Joins the two rows of an update, which a page's end can part. */
    private void keep(Row row) {
        if (row.position.operation() == RawChange.BEFORE_UPDATE) {
            beforeUpdate = row;
            return;
        }
        if (beforeUpdate != null) {
            row.before = beforeUpdate;
            row.bytes += beforeUpdate.bytes;
            beforeUpdate = null;
        }
        waitingBytes += row.bytes;
        waiting.add(row);
    }
}
