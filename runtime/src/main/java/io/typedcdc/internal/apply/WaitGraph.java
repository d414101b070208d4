package io.typedcdc.internal.apply;

import io.typedcdc.internal.source.PageSize;
import io.typedcdc.internal.value.RowKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which rows of one table wait for which. It holds as many rows as its memory allows; others count as never ready. */
final class WaitGraph {
    /** Some 140,000 rows that have an integer key and one unique integer. */
    static final long MEMORY = 4 * PageSize.BUDGET;

    /** A row, of which the graph looks only at the key. */
    static final class Node {
        final @Nullable Object[] row;
        private final List<Wait> waits = new ArrayList<>(1);
        private final List<Wait> waiters = new ArrayList<>(1);
        private int obstacles;

        private Node(@Nullable Object[] row, int obstacles) {
            this.row = row;
            this.obstacles = obstacles;
        }
    }

    /** That one row cannot be written before another. */
    static final class Wait {
        final Node waiter;
        final Node blocker;
        private final @Nullable String index;
        private boolean over;

        private Wait(Node waiter, Node blocker, @Nullable String index) {
            this.waiter = waiter;
            this.blocker = blocker;
            this.index = index;
        }

        boolean isOver() {
            return over;
        }
    }

    private final List<Integer> key;
    private final Map<RowKey, Node> nodes = new LinkedHashMap<>();
    private final Deque<Node> ready = new ArrayDeque<>();
    private long room;

    WaitGraph(List<Integer> key, long memory) {
        this.key = key;
        this.room = memory;
    }

    /** Notes a wait: for the blocker's value in a unique index, or without one for the blocker's write itself. */
    void add(@Nullable Object[] waiting, @Nullable Object[] blocking, @Nullable String index) {
        Node waiter = nodeOf(waiting);
        if (waiter == null) {
            return;
        }
        waiter.obstacles++;
        Node blocker = nodeOf(blocking);
        if (blocker != null || index != null) {
            Wait wait = new Wait(waiter, blocker == null ? new Node(blocking, 1) : blocker, index);
            waiter.waits.add(wait);
            wait.blocker.waiters.add(wait);
        }
    }

    /** Once memory is used up no row is taken in, so each row that is known has all of its waits. */
    private @Nullable Node nodeOf(@Nullable Object[] row) {
        return nodes.computeIfAbsent(RowKey.of(row, key), unknown -> {
            room -= PageSize.weigh(row);
            return room < 0 ? null : new Node(row, 0);
        });
    }

    /** Notes that a row of the graph waits for something outside it. */
    void block(@Nullable Object[] row) {
        Node node = nodes.get(RowKey.of(row, key));
        if (node != null) {
            node.obstacles++;
        }
    }

    Collection<Node> nodes() {
        return nodes.values();
    }

    /** Follows the last of the notes. */
    void start() {
        nodes().stream().filter(node -> node.obstacles == 0).forEach(ready::add);
    }

    /** The next rows, each after all that it waits for. From now on they count as written. */
    List<@Nullable Object[]> take(int most) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        while (rows.size() < most && !ready.isEmpty()) {
            Node node = ready.remove();
            rows.add(node.row);
            node.waiters.forEach(this::end);
        }
        return rows;
    }

    void end(Wait wait) {
        if (!wait.over) {
            wait.over = true;
            if (--wait.waiter.obstacles == 0) {
                ready.add(wait.waiter);
            }
        }
    }

    /** The waits for values of an index that are not over. */
    List<Wait> open(String index) {
        return nodes().stream().flatMap(node -> open(node, index)).toList();
    }

    /** Of those, one in each cycle and the last of each chain. Ending them lets all of the others end. */
    List<Wait> blockingWaits(String index) {
        List<Wait> blockingWaits = new ArrayList<>();
        Map<Node, Node> reachedFrom = new HashMap<>();
        for (Node first : nodes()) {
            Wait last = null;
            Node node = first;
            while (reachedFrom.putIfAbsent(node, first) == null) {
                Wait next = open(node, index).findFirst().orElse(null);
                if (next == null) {
                    // The end of a chain, which counts for whichever walk comes to it.
                    reachedFrom.remove(node);
                    break;
                }
                last = next;
                node = next.blocker;
            }
            if (last != null && first.equals(reachedFrom.getOrDefault(node, first))) {
                blockingWaits.add(last);
            }
        }
        return blockingWaits;
    }

    private static Stream<Wait> open(Node node, String index) {
        return node.waits.stream().filter(wait -> !wait.over && index.equals(wait.index));
    }
}
