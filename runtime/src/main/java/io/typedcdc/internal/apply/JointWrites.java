package io.typedcdc.internal.apply;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.engine.TryAgain;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Pipeline;
import io.typedcdc.internal.model.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends the netted writes of many tables together, which takes one round trip unless some table has very many. If the target
 * objects, they are undone, and the slower ways find an order, or the row that is at fault.
 */
final class JointWrites {
    /** The last write for each of a table's keys. */
    record Netted(TargetTable table, List<Write> deletes, List<Write> upserts) {
        /** A delete of a row that others refer to follows all upserts. It must not cascade, nor meet a row that they wrote. */
        boolean canJoin() {
            return !table.mode().drainsInParts(table.layout())
                    && !table.hasFrozenColumn()
                    && table.writes().takesSetsOf(Math.max(deletes.size(), upserts.size()))
                    && (deletes.isEmpty()
                            || table.references()
                                    .noneMatch(key -> key.cascades()
                                            || (!upserts.isEmpty()
                                                    && table.layout().keyHasEqualVariants())));
        }

        private boolean deletesLast() {
            return !table.layout().endsRows() && table.references().findAny().isPresent();
        }
    }

    private JointWrites() {}

    /** Writes tables that have only their key. */
    static void write(Target target, List<Netted> tables) {
        Map<Boolean, List<Netted>> joining = tables.stream().collect(Collectors.partitioningBy(Netted::canJoin));
        List<Netted> joined = requireNonNull(joining.get(true));
        Optional<DatabaseException> failure = attempt(target, joined);
        if (failure.isPresent() && joined.size() > 1) {
            write(target, joined.subList(0, joined.size() / 2));
            write(target, joined.subList(joined.size() / 2, joined.size()));
        } else if (failure.isPresent()) {
            writeAlone(joined.get(0));
            failure.filter(e -> !e.isConstraintViolation())
                    .ifPresent(joined.get(0).table().writes()::giveUpBulk);
        }
        requireNonNull(joining.get(false)).forEach(JointWrites::writeAlone);
    }

    /** Inserts all of one table's rows or none, and tells which. */
    static boolean insert(TargetTable table, List<Write> rows) {
        try {
            return table.target()
                    .attemptTogether(
                            "write to " + table.name(),
                            pipeline -> table.writes().addInserts(pipeline, rows))
                    .isEmpty();
        } catch (DatabaseException lost) {
            throw explain(List.of(new Netted(table, List.of(), rows)), lost);
        }
    }

    private static void writeAlone(Netted netted) {
        netted.table().write(netted.deletes(), netted.upserts());
    }

    /** Writes all or nothing, in the order that foreign keys usually need. Takes parents first. */
    static Optional<DatabaseException> attempt(Target target, List<Netted> tables) {
        if (tables.isEmpty()) {
            return Optional.empty();
        }
        String what = "write to "
                + TableName.several(tables.stream().map(it -> it.table().name()).toList());
        try {
            boolean[] guessed = {false};
            Optional<DatabaseException> failure =
                    target.attemptTogether(what, pipeline -> add(pipeline, tables, guessed));
            return failure.isPresent() && guessed[0]
                    ? target.attemptTogether(what, pipeline -> add(pipeline, tables, null))
                    : failure;
        } catch (DatabaseException lost) {
            throw explain(tables, lost);
        }
    }

    /** @param guessed is told if rows that are new to the source were taken for new here; null if none may be */
    private static void add(Pipeline pipeline, List<Netted> tables, boolean @Nullable [] guessed) {
        // Deletes go first where they can, as they may free unique values.
        tables.stream()
                .filter(netted -> !netted.deletesLast())
                .forEach(netted -> netted.table().writes().addDeletes(pipeline, netted.deletes()));
        for (Netted netted : tables) {
            TableWrites writes = netted.table().writes();
            List<Write> added = guessed == null ? List.of() : writes.likelyNew(netted.upserts());
            if (guessed == null || added.isEmpty()) {
                writes.addUpserts(pipeline, netted.upserts());
            } else {
                guessed[0] = true;
                writes.addUpserts(
                        pipeline,
                        netted.upserts().stream().filter(Write::existed).toList());
                writes.addInserts(pipeline, added);
            }
        }
        for (int i = tables.size() - 1; i >= 0; i--) {
            if (tables.get(i).deletesLast()) {
                tables.get(i)
                        .table()
                        .writes()
                        .addDeletes(pipeline, tables.get(i).deletes());
            }
        }
    }

    /** Names the row of a failure that took the transaction with it. */
    private static CdcException explain(List<Netted> tables, DatabaseException lost) {
        if (lost.isConstraintViolation()) {
            // Without a trigger that ends no transaction. SQL Server went on with the batch, and met a deadlock or the
            // like.
            return new TryAgain(
                    Code.DATABASE, lost.getMessage() + ". The target then ended the transaction. Run again.", lost);
        }
        for (Netted netted : lost.isTransient() ? List.<Netted>of() : tables) {
            List<Write> writes = Stream.concat(netted.deletes().stream(), netted.upserts().stream())
                    .toList();
            Optional<RefusedWrite> culprit = netted.table().culpritAmong(writes, lost);
            if (culprit.isPresent()) {
                return culprit.get().exception("");
            }
        }
        return lost;
    }
}
