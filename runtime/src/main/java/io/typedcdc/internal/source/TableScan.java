package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.JdbcValues;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.SelectList;
import io.typedcdc.internal.value.RowKey;
import io.typedcdc.internal.value.ValueText;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one chunk of a table in its {@link ScanOrder}. The server compares the keys, and holds no lock between chunks. */
public final class TableScan {
    /**
     * How far a scan has got, as {@link ValueText}.
     *
     * @param after the last key read, and then the bounds of its partition if the scan goes by those; empty at the start
     * @param end the key at which the table, or that partition, ended; empty until the table has turned out to need several chunks
     */
    public record Place(List<String> after, List<String> end) {
        public static final Place START = new Place(List.of(), List.of());
    }

    /**
     * Some rows, and the place after which a later scan can go on.
     *
     * @param more whether rows may follow before the key at which the chunk had to stop, or else before the table's end
     * @param objectId the table that had the name when the rows had been read
     * @param readAt the time on the server's clock
     */
    public record Chunk(
            List<@Nullable Object[]> rows, Place reached, boolean more, int objectId, LocalDateTime readAt) {}

    private final Db db;
    private final SourceTable<?, ?> source;
    private final ScanOrder order;
    private final PageSize pageSize;
    private final @Nullable Partitions partitions;
    private final List<Object> after;
    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private List<Object> end;
    private int objectId;
    private LocalDateTime readAt = LocalDateTime.MIN;

    TableScan(Db db, SourceTable<?, ?> source, Place from, PageSize pageSize) {
        this.db = db;
        this.source = source;
        this.order = ScanOrder.of(source).orElseThrow();
        this.pageSize = pageSize;
        this.after = parse(from.after());
        this.end = parse(from.end());
        CatalogColumn partitionedBy = order.partitionedBy();
        List<String> slice = from.after().subList(after.size(), from.after().size());
        this.partitions = partitionedBy == null
                ? null
                : new Partitions(db, source.spec().table(), order.index(), partitionedBy, slice);
    }

    /** All rows, read ahead. */
    public static Iterator<Chunk> of(Db db, SourceTable<?, ?> source, int chunkRows) {
        PageSize size = new PageSize(source.columns(), chunkRows, PageSize.BUDGET);
        return db.readAhead(new Iterator<Chunk>() {
            private @Nullable Place next = Place.START;

            @Override
            public boolean hasNext() {
                return next != null;
            }

            @Override
            public Chunk next() {
                Chunk chunk = new TableScan(db, source, requireNonNull(next), size).read(null);
                next = chunk.more() ? chunk.reached() : null;
                return chunk;
            }
        });
    }

    /** A place a little less than a chunk ahead, from which another connection can go on meanwhile. Only keys are read for it. */
    Optional<Place> lookAhead() {
        int skipped = (pageSize.room() - 1) * 7 / 8;
        // A partition's end is only trusted once its chunk has shown that the partitions have not moved.
        if (partitions == null) {
            findEnd();
        }
        for (int part = after.size() - 1; !end.isEmpty() && part >= (after.isEmpty() ? -1 : 0); part--) {
            List<Object> key = key(query().after(part, after).upTo(end).skipping(skipped));
            if (!key.isEmpty()) {
                return isDoubtful(key) ? Optional.empty() : Optional.of(placeAt(key));
            }
        }
        return Optional.empty();
    }

    /** @param stop null, or what {@link #lookAhead} gave for this chunk or for one before it */
    Chunk read(@Nullable Place stop) {
        List<String> slice = slice();
        List<Object> knownEnd = end;
        List<Object> last = stop == null ? List.of() : parse(stop.after());
        boolean more = fill(last);
        while (partitions != null && partitions.haveMoved()) {
            partitions.returnTo(slice);
            end = knownEnd;
            pageSize.endPage();
            rows.clear();
            more = fill(last);
        }
        pageSize.endPage();
        return new Chunk(rows, more || stop == null ? placeAt(lastKey()) : stop, more, objectId, readAt);
    }

    /** Reads the ranges after the last key, and then whole partitions, until the chunk is full or there are no more. */
    private boolean fill(List<Object> stop) {
        int firstOfSlice = 0;
        for (int part = after.size() - 1; ; part = Math.max(part - 1, -1)) {
            List<Object> bound = stop.isEmpty() ? end : stop;
            readRows(query().after(part, after).upTo(bound).first(pageSize.room()));
            boolean ended = !bound.isEmpty() && format(bound).equals(format(lastKey()));
            if (pageSize.room() == 0 && !ended) {
                findEnd();
                endAtAnExactKey(firstOfSlice);
                return true;
            }
            if (ended || part <= 0) {
                if (!stop.isEmpty() || partitions == null || !partitions.hasNext()) {
                    return false;
                }
                if (pageSize.room() == 0) {
                    return true;
                }
                partitions.advance();
                firstOfSlice = rows.size();
                end = List.of();
                part = -1;
            }
        }
    }

    /** Rows that are added after this come as changes, so a fast writer cannot keep the scan from ending. */
    private void findEnd() {
        if (end.isEmpty()) {
            List<Object> last = key(query().last());
            end = isDoubtful(last) ? end : last;
        }
    }

    /** Leaves the last rows to the next chunk, if need be. Where all are doubtful, it ends at one that the server knows. */
    private void endAtAnExactKey(int firstOfSlice) {
        int sure = rows.size();
        while (sure > firstOfSlice && isDoubtful(keyOf(rows.get(sure - 1)))) {
            sure--;
        }
        for (int row = rows.size(); sure == firstOfSlice && row > firstOfSlice; row--) {
            sure = key(query().at(keyOf(rows.get(row - 1))).first(1)).isEmpty() ? sure : row;
        }
        if (sure == firstOfSlice) {
            throw new CdcException(
                    CdcException.Code.VALUE_REJECTED,
                    source.spec().table() + " has no row with the key "
                            + RowKey.of(rows.get(rows.size() - 1), source.spec().key())
                                    .describe(source.keyColumns())
                            + " that was just read. Unless it has been deleted, that key has bytes that are no character, and a scan cannot go on after it. Correct such keys, and run again.");
        }
        rows.subList(sure, rows.size()).clear();
    }

    /** A character that cannot be decoded arrives as a substitute, and the key with that is another place in the order. */
    private boolean isDoubtful(List<Object> key) {
        return IntStream.range(0, key.size()).anyMatch(part -> {
            String text = ValueText.format(key.get(part));
            return text.contains("\uFFFD")
                    || (text.contains("?") && order.key().get(part).type().isCodePageText());
        });
    }

    private void readRows(ScanQuery query) {
        SelectList values = new SelectList("t", source.columns());
        String sql = query.selecting(source.columns()) + " SELECT OBJECT_ID("
                + Sql.literal(source.spec().table().quoted()) + "), GETDATE();";
        try (Results results = db.streamOften("load " + source.spec().table(), sql, query.binder())) {
            results.eachRow(current -> {
                @Nullable Object[] row = values.read(current, 1);
                rows.add(row);
                return pageSize.add(row);
            });
            readAt = results.single(row -> {
                objectId = row.getInt(1);
                return requireNonNull(JdbcValues.time(row, 2));
            });
        }
    }

    /** Empty if the query finds no row. */
    private List<Object> key(ScanQuery query) {
        SelectList values = new SelectList("t", order.key());
        String sql = query.selecting(order.key());
        try (Results results = db.streamOften("load " + source.spec().table(), sql, query.binder())) {
            return results.list(row -> values.read(row, 1)).stream()
                    .flatMap(Arrays::stream)
                    .<Object>map(Objects::requireNonNull)
                    .toList();
        }
    }

    private ScanQuery query() {
        return new ScanQuery(source.spec().table(), order, partitions);
    }

    private List<Object> lastKey() {
        return rows.isEmpty() ? after : keyOf(rows.get(rows.size() - 1));
    }

    private List<Object> keyOf(@Nullable Object[] row) {
        return order.key().stream()
                .<Object>map(column -> requireNonNull(row[source.columns().indexOf(column)]))
                .toList();
    }

    private Place placeAt(List<Object> key) {
        return new Place(Stream.concat(format(key).stream(), slice().stream()).toList(), format(end));
    }

    private List<String> slice() {
        return partitions == null ? List.of() : partitions.place();
    }

    private List<Object> parse(List<String> texts) {
        return IntStream.range(0, Math.min(texts.size(), order.key().size()))
                .mapToObj(i -> ValueText.parse(order.key().get(i).type().family(), texts.get(i)))
                .toList();
    }

    private static List<String> format(List<Object> key) {
        return key.stream().map(ValueText::format).toList();
    }
}
