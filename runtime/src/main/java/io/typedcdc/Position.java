package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import java.util.Comparator;

/**
 * A change's place in the source's log: the commit of its transaction, and its place within that transaction. Positions
 * order changes as they must be applied.
 *
 * @param commitLsn the LSN of the commit, which all changes of one source transaction share
 * @param commandId the server's {@code __$command_id}, which orders the changes within a transaction. It is 0 for a
 *     loaded row, and for a change that was captured before the server recorded command ids
 * @param sequence the server's {@code __$seqval}, which orders changes that have the same command id
 * @param operation the server's code, which is 1 for a delete, 2 for an insert and 4 for an update. It is 0 for a
 *     loaded row
 */
public record Position(Lsn commitLsn, int commandId, Lsn sequence, int operation) implements Comparable<Position> {
    private static final Comparator<Position> ORDER = Comparator.comparing(Position::commitLsn)
            .thenComparingInt(Position::commandId)
            .thenComparing(Position::sequence)
            .thenComparingInt(Position::operation);

    /** Refuses null components. */
    public Position {
        required(commitLsn, "commitLsn");
        required(sequence, "sequence");
    }

    @Override
    public int compareTo(Position other) {
        required(other, "other");
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return commitLsn + "/" + commandId + "/" + sequence + "/" + operation;
    }
}
