package io.typedcdc.internal.engine;

import java.util.Objects;

/** A destination that has rows of its own, which a load must fill or replace: a replica. */
public interface TableCopy extends Destination {
    boolean isEmpty();

    /** Whether the rows that it has are not its own, although a state was stored for a table of its name. */
    default boolean isAnotherThan(Identity.Table known) {
        return Objects.requireNonNull(identity().target()).isAnotherThan(known);
    }

    /** Whether it keeps something of past changes, which no load could make up for. */
    default boolean needsEveryChange() {
        return false;
    }

    /** Whether a load adds to its rows, in place of replacing them. */
    default boolean isAppendedTo() {
        return false;
    }

    /** Whether rows that were written for the stored {@link Identity.Table#content()} are the ones that it would write. */
    boolean agreesWith(String content);

    /** Whether its rows must be one state of the source whenever they show. */
    boolean isConstrained();

    /** Whether a delete from another table can remove or change its rows. */
    boolean isCascadedTo();

    /** The name of the table in which its writes can be held back. */
    String workTable();

    /** Says where its writes go from now on. */
    void holdBack(boolean held);

    boolean hasHeldRows();

    /** Makes sure that the work table exists. Called outside a transaction. */
    void createWorkTable();

    /** Empties the work table, if there is one. */
    void discardHeldRows();

    /** Empties the work table that it had with other columns, whose values may be hidden by now. */
    default void discardRowsOf(String formerWorkTable) {}
}
