package io.typedcdc;

import static io.typedcdc.internal.Arguments.allRequired;
import static io.typedcdc.internal.Arguments.required;

import java.time.Duration;
import java.util.List;

/**
 * What a sync delivered in one target transaction. Only the library constructs it, for
 * {@link CdcSync.Builder#onCommit}.
 *
 * @param duration the time from the first read of the window or chunk to its commit
 * @param tables the counts of each source table that had rows or changes in it
 */
public record CommitSummary(Duration duration, List<Counts> tables) {
    /** Only the library calls this, since a later version may add components. */
    public CommitSummary {
        required(duration, "duration");
        tables = allRequired(tables, "tables");
    }

    /**
     * One source table's share of a commit. Only the library constructs it.
     *
     * @param table the source table
     * @param loaded how many rows a load copied
     * @param inserts how many inserts were delivered
     * @param updates how many updates were delivered
     * @param deletes how many deletes were delivered
     */
    public record Counts(CdcTable<?, ?> table, long loaded, long inserts, long updates, long deletes) {
        /** Only the library calls this, since a later version may add components. */
        public Counts {
            required(table, "table");
        }
    }

    /** Returns how many rows were loaded, over all tables. */
    public long rowsLoaded() {
        return tables.stream().mapToLong(Counts::loaded).sum();
    }

    /** Returns how many inserts, updates and deletes were delivered, over all tables. */
    public long changesApplied() {
        return tables.stream()
                .mapToLong(counts -> counts.inserts + counts.updates + counts.deletes)
                .sum();
    }
}
