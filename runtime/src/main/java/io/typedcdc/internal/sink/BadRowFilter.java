package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;

import io.typedcdc.Position;
import io.typedcdc.internal.engine.Destination;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.RawChange;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Stands between one destination and its changes. It sets the bad ones aside, and settles entries as their rows change again. */
abstract class BadRowFilter {
    final BadRowRecovery recovery;
    final Destination destination;
    final String label;

    /** How many entries were open at the last commit. Any thread may read it. */
    private volatile int open;

    BadRowFilter(BadRowRecovery recovery, Destination destination) {
        this.recovery = recovery;
        this.destination = destination;
        this.label = destination.identity().label();
    }

    /** Delivers a change again; false if its values do not suit the destination as it is now. */
    abstract boolean retry(RejectedTable.Entry entry);

    /** Whether a change that was never applied is missing for good, so that its entry must stay as a trace. */
    boolean keepsTraces() {
        return false;
    }

    /** Whether a change is set aside, and retried, only with all that the transaction handler gets of its commit. */
    boolean goesWithItsCommit(Position position) {
        return destination.takesWholeTransactions() && position.operation() != RawChange.LOADED;
    }

    int open() {
        return open;
    }

    void countOpen() {
        open = entries().values().stream().mapToInt(List::size).sum();
    }

    CapturedTable<?, ?> source() {
        return destination.source();
    }

    /** By key. */
    Map<String, List<RejectedTable.Open>> entries() {
        return recovery.entries.size() == 0 ? Map.of() : recovery.entries.of(recovery.idOf(destination));
    }

    /** A change of the row has taken effect, so no older one may be retried. */
    void settle(String key, Position position) {
        List<RejectedTable.Open> same = key.isEmpty() ? null : entries().get(key);
        if (same != null) {
            List.copyOf(same).stream()
                    .filter(entry -> entry.position().compareTo(position) < 0)
                    .forEach(this::settle);
        }
    }

    void settle(RejectedTable.Open entry) {
        if (keepsTraces()) {
            recovery.entries.settle(entry.id());
        } else {
            recovery.entries.remove(entry.id());
        }
    }

    void setAside(String key, Position position, String reason, Fields values) {
        String state = requireNonNull(recovery.idOf(destination));
        String id = recovery.idOfNextEntry();
        recovery.entries.add(new RejectedTable.Entry(
                new RejectedTable.Open(id, state, key, position),
                label,
                source().spec().table().toString(),
                reason,
                Instant.now(),
                values,
                false));
    }
}
