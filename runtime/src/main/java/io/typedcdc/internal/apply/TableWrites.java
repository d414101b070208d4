package io.typedcdc.internal.apply;

import static java.util.Objects.requireNonNull;

import io.typedcdc.internal.dialect.BulkWriter;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Pipeline;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes rows to one table: many as a set, few by a statement for each, in their order. No two of a call may have one key. */
final class TableWrites {
    private interface BulkCall {
        void run(BulkWriter writer, Pipeline pipeline, List<@Nullable Object[]> rows);
    }

    private static final Logger LOG = LoggerFactory.getLogger(TableWrites.class);

    private static final int FEWEST_AS_A_SET = 200;

    /** From so many rows on, what a plain insert saves is worth a statement of its own. */
    private static final int FEWEST_GUESSED = 20;

    private final Target target;
    private final TableLayout table;
    private final RowStatements statements;
    private @Nullable BulkWriter bulk;

    TableWrites(Target target, TableLayout table) {
        this.target = target;
        this.table = table;
        this.statements = new RowStatements(target, table);
        this.bulk = target.dialect().bulkWriter(table).orElse(null);
    }

    RowStatements statements() {
        return statements;
    }

    void insert(List<Write> writes) {
        carryOut(writes, BulkWriter::insert, statements::insert);
    }

    void upsert(List<Write> writes) {
        carryOut(writes, BulkWriter::upsert, statements::upsert);
    }

    void delete(List<Write> writes) {
        if (table.endsRows()) {
            carryOut(writes, BulkWriter::end, statements::end);
        } else {
            remove(writes);
        }
    }

    /** Deletes even from a table that keeps its rows. */
    void remove(List<Write> writes) {
        carryOut(writes, BulkWriter::delete, statements::delete);
    }

    /** Upserts, but first tries to insert the rows that are new to the source: unless a load has seen them, they are new here too. */
    void upsertMostlyNew(List<Write> writes) {
        List<Write> added = likelyNew(writes);
        if (added.size() < FEWEST_AS_A_SET) {
            upsert(writes);
            return;
        }
        // Updates go first, as they may free unique values.
        upsert(writes.stream().filter(Write::existed).toList());
        boolean[] inserted = {false};
        target.attempt(table.name(), () -> {
            if (takesSetsOf(added.size())) {
                send(BulkWriter::insert, added);
                inserted[0] = true;
            } else {
                // An index with IGNORE_DUP_KEY drops a duplicate instead of failing.
                inserted[0] = statements.insert(added) == added.size();
            }
        });
        if (!inserted[0]) {
            upsert(added);
        }
    }

    /** The rows for which a plain insert is worth a try. */
    List<Write> likelyNew(List<Write> upserts) {
        List<Write> added = upserts.stream().filter(write -> !write.existed()).toList();
        return table.keyEnforced() && added.size() >= FEWEST_GUESSED ? added : List.of();
    }

    boolean takesSetsOf(int rows) {
        return bulk != null && bulk.worksOn(target.db(), rows);
    }

    void addInserts(Pipeline pipeline, List<Write> writes) {
        add(pipeline, BulkWriter::insert, writes);
    }

    void addUpserts(Pipeline pipeline, List<Write> writes) {
        add(pipeline, BulkWriter::upsert, writes);
    }

    void addDeletes(Pipeline pipeline, List<Write> writes) {
        add(pipeline, table.endsRows() ? BulkWriter::end : BulkWriter::delete, writes);
    }

    private void add(Pipeline pipeline, BulkCall call, List<Write> writes) {
        if (!writes.isEmpty()) {
            call.run(
                    requireNonNull(bulk),
                    pipeline,
                    writes.stream().map(Write::row).toList());
        }
    }

    private void send(BulkCall call, List<Write> writes) {
        Pipeline pipeline = target.pipeline("write to " + table.name());
        add(pipeline, call, writes);
        pipeline.send();
    }

    private void carryOut(List<Write> writes, BulkCall inBulk, Consumer<List<Write>> plainly) {
        if (writes.size() < FEWEST_AS_A_SET || !takesSetsOf(writes.size())) {
            plainly.accept(writes);
            return;
        }
        target.attempt(table.name(), () -> send(inBulk, writes)).ifPresent(failure -> {
            if (failure.isConstraintViolation()) {
                throw failure;
            }
            plainly.accept(writes);
            giveUpBulk(failure);
        });
    }

    /** For a failure that was not the rows' fault: such as no right to temporary tables, or row-level security. */
    void giveUpBulk(DatabaseException failure) {
        if (bulk != null) {
            bulk = null;
            LOG.warn(
                    "Bulk copy into {} failed ({}), so it is written with slower statements",
                    table.name(),
                    failure.failure().getMessage());
        }
    }
}
