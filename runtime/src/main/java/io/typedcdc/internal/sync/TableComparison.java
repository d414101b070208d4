package io.typedcdc.internal.sync;

import io.typedcdc.Difference;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.value.RowKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys on which two tables differ, in bounded memory and with no need for them to sort alike. One pass sums
 * row hashes into buckets by key; a second looks at the rows of the buckets whose sums differ.
 */
final class TableComparison {
    /** Passes every row of a table to a consumer. */
    @FunctionalInterface
    interface Rows {
        void forEach(Consumer<@Nullable Object[]> row);
    }

    private static final int BUCKETS = 1 << 18;
    private static final int ROWS_HELD = 100_000;

    private final TableLayout table;
    private final Rows expected;
    private final Rows actual;
    private final List<Integer> allColumns;

    TableComparison(TableLayout table, Rows expected, Rows actual) {
        this.table = table;
        this.expected = expected;
        this.actual = actual;
        this.allColumns = table.all();
    }

    List<Difference> differences(int limit) {
        long[] sums = new long[BUCKETS];
        int[] sizes = new int[BUCKETS];
        expected.forEach(row -> {
            int bucket = bucket(row);
            sums[bucket] += RowHash.of(row, allColumns);
            sizes[bucket]++;
        });
        actual.forEach(row -> sums[bucket(row)] -= RowHash.of(row, allColumns));
        List<Difference> differences = new ArrayList<>();
        int bucket = 0;
        while (differences.size() < limit) {
            BitSet differing = new BitSet();
            for (int held = 0; bucket < BUCKETS && held < ROWS_HELD; bucket++) {
                differing.set(bucket, sums[bucket] != 0);
                held += sums[bucket] != 0 ? sizes[bucket] : 0;
            }
            if (differing.isEmpty()) {
                break;
            }
            inspect(differing, (key, kind) -> {
                if (differences.size() < limit) {
                    differences.add(new Difference(table.name().toString(), key.describe(table.keyColumns()), kind));
                }
            });
        }
        return differences;
    }

    private void inspect(BitSet differing, BiConsumer<RowKey, Difference.Kind> found) {
        Map<RowKey, Long> wanted = new LinkedHashMap<>();
        expected.forEach(row -> {
            if (differing.get(bucket(row))) {
                wanted.put(RowKey.of(row, table.key()), RowHash.of(row, allColumns));
            }
        });
        actual.forEach(row -> {
            if (differing.get(bucket(row))) {
                RowKey key = RowKey.of(row, table.key());
                Long hash = wanted.remove(key);
                if (hash == null || hash != RowHash.of(row, allColumns)) {
                    found.accept(key, hash == null ? Difference.Kind.EXTRA : Difference.Kind.DIFFERENT);
                }
            }
        });
        wanted.keySet().forEach(key -> found.accept(key, Difference.Kind.MISSING));
    }

    private int bucket(@Nullable Object[] row) {
        return (int) RowHash.of(row, table.key()) & (BUCKETS - 1);
    }
}
