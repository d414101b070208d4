package io.typedcdc.internal.dialect;

import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Pipeline;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes sets of one table's rows, inside the connection's transaction: with statements that each take many rows, or through the
 * driver's bulk protocol. The caller sends the pipeline. It stores the same values as plain statements do, and leaves nothing
 * behind in the session. It holds no connection or driver object, as a pool may have lent that to someone else by the next call.
 */
public interface BulkWriter {
    /** Whether it can write so many rows, which may need the driver behind whatever wraps its connection. */
    boolean worksOn(Db db, int rows);

    /** Fails if the table has one of the keys. */
    void insert(Pipeline pipeline, List<@Nullable Object[]> rows);

    void upsert(Pipeline pipeline, List<@Nullable Object[]> rows);

    /** Reads only the rows' keys. */
    void delete(Pipeline pipeline, List<@Nullable Object[]> rows);

    /** Sets the {@link TableLayout#ending()} of those of the rows that the table has, and that have not ended yet. */
    void end(Pipeline pipeline, List<@Nullable Object[]> rows);

    /** The rows as a derived table called {@code w}, if there is a cheaper way than a parameter for each value. */
    default Optional<Clause> derived(Db db, List<@Nullable Object[]> rows) {
        return Optional.empty();
    }
}
