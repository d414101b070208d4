package io.typedcdc.internal.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.internal.source.PageSize;
import java.util.List;
import org.junit.jupiter.api.Test;

class WaitGraphTest {
    private static final String INDEX = "uq";

    @Test
    void aChainIsTakenFromItsFreeEnd() {
        WaitGraph graph = graph(WaitGraph.MEMORY, 2, 3, 1, 2, 3, 4);

        assertThat(take(graph)).containsExactly(4, 3, 2, 1);
    }

    @Test
    void eachCycleHasOneKnot() {
        WaitGraph graph = graph(WaitGraph.MEMORY, 9, 1, 1, 2, 2, 3, 3, 1, 4, 5, 5, 4);
        assertThat(take(graph)).isEmpty();

        List<WaitGraph.Wait> blockingWaits = graph.blockingWaits(INDEX);
        blockingWaits.forEach(graph::end);

        assertThat(blockingWaits).extracting(wait -> wait.blocker.row[0]).containsExactly(1, 4);
        assertThat(take(graph)).containsExactly(3, 5, 2, 4, 1, 9);
    }

    @Test
    void aChainThatMemoryCannotHoldEndsInAKnot() {
        WaitGraph graph = graph(3 * PageSize.weigh(new Object[] {1}), 1, 2, 2, 3, 3, 4, 4, 5);
        assertThat(take(graph)).isEmpty();

        List<WaitGraph.Wait> blockingWaits = graph.blockingWaits(INDEX);
        blockingWaits.forEach(graph::end);

        assertThat(blockingWaits).extracting(wait -> wait.blocker.row[0]).containsExactly(4);
        assertThat(take(graph)).containsExactly(3, 2, 1);
    }

    /** Takes pairs of a row and the one that it waits for. */
    private static WaitGraph graph(long memory, int... waits) {
        WaitGraph graph = new WaitGraph(List.of(0), memory);
        for (int i = 0; i < waits.length; i += 2) {
            graph.add(new Object[] {waits[i]}, new Object[] {waits[i + 1]}, INDEX);
        }
        graph.start();
        return graph;
    }

    private static List<Object> take(WaitGraph graph) {
        return graph.take(100).stream().map(row -> row[0]).toList();
    }
}
