package io.typedcdc.internal.apply;

import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.source.Bookmark;
import java.util.List;
import java.util.Optional;

/** What a replica's table makes of the source's rows. */
interface ReplicaMode {
    /** The columns that the table has after the entity's. */
    List<OwnColumn> columns();

    /** Those of them that are in the table's key, after the entity's key unless it is a log. */
    default List<OwnColumn> key() {
        return List.of();
    }

    /** The columns that a delete sets in place of removing the row, where the table has them. */
    default List<OwnColumn> ending() {
        return List.of();
    }

    /** Whether each change adds to the table. Nothing is then netted or held back, and no constraint can order the writes. */
    default boolean keepsChanges() {
        return false;
    }

    /** Whether a delete is a row like any other, and a load is appended to what is there. */
    default boolean isLog() {
        return false;
    }

    /** Whether a row may be updated by deleting it and inserting it again. */
    default boolean mayRewriteRows() {
        return false;
    }

    /** Whether, during a reload, a change gets NULL for the columns that its capture instance lacks. */
    default boolean omitsUncapturedValues() {
        return false;
    }

    /** Whether its buffer may hand out a table's writes in two parts, which must keep their order. */
    default boolean drainsInParts(TableLayout layout) {
        return false;
    }

    WriteBuffer buffer(TargetTable table);

    /** Collects copies for the work table, if changes go on to the table during a reload. Empty if they wait with its rows. */
    default Optional<WriteBuffer> reloadCopies(TargetTable table) {
        return Optional.empty();
    }

    /** Deals with a reload's work table, which holds every row of the source, before its remaining writes are carried out. */
    void reloaded(TargetTable table, WorkTable work, Bookmark asOf);

    /** The {@code FROM} and {@code WHERE} of the rows, called {@code t}, that stand for the source as it is now. */
    default Clause currentRows(TargetTable table) {
        return Clause.of(table.target().dialect().quote(table.name()) + " t WHERE ")
                .then(table.isLive("t"));
    }
}
