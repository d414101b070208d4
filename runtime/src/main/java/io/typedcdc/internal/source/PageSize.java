package io.typedcdc.internal.source;

import io.typedcdc.SqlVariant;
import io.typedcdc.internal.catalog.CatalogColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many rows to ask for next, so that a page stays within a memory budget however large the rows turn out. */
public final class PageSize {
    /** The memory that all pages in use at one time may take. Those that are read ahead take as much again. */
    public static final long BUDGET = 8L << 20;

    private static final int FIRST_PAGE_OF_LARGE_ROWS = 16;
    private static final int GROWTH = 8;
    static final int BYTES_PER_ROW = 160;
    private static final int BYTES_PER_VALUE = 40;

    private final int limit;
    private long budget;
    private int rows;
    private int rowsRead;
    private long bytesRead;

    PageSize(List<CatalogColumn> columns, int limit, long budget) {
        this.limit = limit;
        this.budget = budget;
        boolean large = columns.stream().anyMatch(column -> column.type().isLarge());
        long smallestRow = BYTES_PER_ROW + (long) BYTES_PER_VALUE * columns.size();
        rows = (int) Math.max(1, Math.min(limit, large ? FIRST_PAGE_OF_LARGE_ROWS : budget / smallestRow));
    }

    private PageSize(PageSize learnt, int mostRows) {
        this.limit = learnt.limit;
        this.budget = learnt.budget;
        this.rows = Math.min(learnt.rows, mostRows);
    }

    /** One that goes on from what this one has learnt, for a page that another thread reads. */
    PageSize copy(int mostRows) {
        return new PageSize(this, mostRows);
    }

    /** Roughly what a raw row takes on the heap. */
    public static long weigh(@Nullable Object[] row) {
        long bytes = BYTES_PER_ROW + (long) BYTES_PER_VALUE * row.length;
        for (Object value : row) {
            Object content = value instanceof SqlVariant variant ? variant.value() : value;
            if (content instanceof String text) {
                bytes += 2L * text.length();
            } else if (content instanceof byte[] binary) {
                bytes += binary.length;
            }
        }
        return bytes;
    }

    int rows() {
        return rows;
    }

    /** How many more rows the page can take. */
    int room() {
        return bytesRead < budget ? rows - rowsRead : 0;
    }

    /** Counts a row that was read, and tells whether the page can take another. */
    boolean add(@Nullable Object[] row) {
        return add(weigh(row));
    }

    boolean add(long bytes) {
        rowsRead++;
        bytesRead += bytes;
        return bytesRead < budget;
    }

    /** Ends a page, and gives the next one another budget. */
    void nextPage(long bytes) {
        budget = bytes;
        endPage();
    }

    /** Ends a page, and tells whether more rows may follow it. */
    boolean endPage() {
        boolean more = rowsRead == rows || bytesRead >= budget;
        if (rowsRead > 0) {
            // A little under the budget, or the tail of most pages would be fetched only to be dropped.
            long fitting = budget * 7 / 8 * rowsRead / bytesRead;
            rows = (int) Math.max(1, Math.min(Math.min(limit, fitting), (long) rows * GROWTH));
        }
        rowsRead = 0;
        bytesRead = 0;
        return more;
    }

    /** As {@link #weigh}, for a change's old and new row together. */
    public static long weighRows(RawChange<?, ?> change) {
        @Nullable Object[] before = change.before();
        @Nullable Object[] after = change.after();
        return (before == null ? 0 : weigh(before)) + (after == null ? 0 : weigh(after));
    }
}
