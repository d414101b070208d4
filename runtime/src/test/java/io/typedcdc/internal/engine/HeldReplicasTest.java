package io.typedcdc.internal.engine;

import static io.typedcdc.internal.engine.Samples.at;
import static io.typedcdc.internal.engine.Samples.checkpoint;
import static io.typedcdc.internal.engine.Samples.loading;
import static io.typedcdc.internal.engine.Samples.replica;
import static io.typedcdc.internal.engine.Samples.streaming;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.Lsn;
import io.typedcdc.internal.source.Bookmark;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeldReplicasTest {
    private static final DestinationState.Holding HELD = new DestinationState.Holding("work", false);
    private static final DestinationState.Holding REPLACING = new DestinationState.Holding("work", true);
    private static final DestinationState.Phase OVERLAPPING = new DestinationState.Streaming(Samples.OVERLAP);

    private final FakeReplica box = replica("box");
    private final FakeReplica lid = replica("lid");
    private final DestinationState heldBox = streaming(box).holding(HELD);
    private final DestinationState heldLid = streaming(lid).holding(REPLACING);
    private final List<Object> calls = new ArrayList<>();
    private boolean constraintsHold = true;

    private record Shown(List<TableCopy> replacing, Lsn asOf, boolean exact) {}

    private final Destinations destinations = new Destinations() {
        @Override
        public Swap showBeside(List<TableCopy> linked, List<TableCopy> replacing, Bookmark asOf, boolean exact) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<Destination> all() {
            return List.of(box, lid);
        }

        @Override
        public List<List<TableCopy>> linked() {
            return List.of(List.of(box, lid));
        }

        @Override
        public void endTransaction(Lsn commit, Replay replay) {
            calls.add(commit);
        }

        @Override
        public boolean isOutdated() {
            return false;
        }

        @Override
        public boolean needCommit() {
            return false;
        }

        @Override
        public void flush() {
            calls.add("flush");
        }

        @Override
        public boolean show(List<TableCopy> linked, List<TableCopy> replacing, Bookmark asOf, boolean exact) {
            calls.add(new Shown(replacing, asOf.lsn(), exact));
            return constraintsHold;
        }
    };

    private HeldReplicas held(Checkpoint at) {
        box.held = true;
        lid.held = true;
        return new HeldReplicas(destinations, Samples.ids(box, lid), at, group -> false);
    }

    @Test
    void exactRowsAreShownOnceAndThenWritesGoStraightToTheTables() {
        Checkpoint at = checkpoint(5, heldBox, heldLid);
        HeldReplicas held = held(at);

        Checkpoint shown = held.showExact(at, at(5));

        assertThat(held.showExact(shown, at(6))).isEqualTo(checkpoint(5, streaming(box), streaming(lid)));
        assertThat(calls).containsExactly("flush", new Shown(List.of(lid), at(5).lsn(), true));
        assertThat(List.of(box.held, lid.held)).containsOnly(false);
    }

    @Test
    void nothingIsExactWhileOneOverlapsOrIsAhead() {
        for (DestinationState odd : List.of(heldLid.in(OVERLAPPING), heldLid.at(at(7)))) {
            Checkpoint at = checkpoint(5, heldBox, odd);

            assertThat(held(at).showExact(at, at(6))).isEqualTo(at);
        }
        assertThat(calls).isEmpty();
    }

    @Test
    void nothingIsOfferedWhileOneLoads() {
        Checkpoint at = checkpoint(5, heldBox, loading(lid, 5).holding(REPLACING));

        assertThat(held(at).offer(at, at(5))).isEqualTo(at);
        assertThat(calls).isEmpty();
    }

    @Test
    void anOfferThatIsTakenEndsTheReplacingButNotTheHolding() {
        Checkpoint at = checkpoint(5, heldBox, heldLid.in(OVERLAPPING));
        HeldReplicas held = held(at);

        assertThat(held.offer(at, at(5)))
                .isEqualTo(checkpoint(5, heldBox, heldLid.in(OVERLAPPING).holding(HELD)));
        assertThat(calls).containsExactly(new Shown(List.of(lid), at(5).lsn(), false));
        assertThat(held.wasRefused()).isFalse();
    }

    @Test
    void anOfferThatIsRefusedChangesNothing() {
        constraintsHold = false;
        Checkpoint at = checkpoint(5, heldBox, heldLid.in(OVERLAPPING));
        HeldReplicas held = held(at);

        assertThat(held.offer(at, at(5))).isEqualTo(at);
        assertThat(held.wasRefused()).isTrue();
    }

    @Test
    void anEmptyWorkTableHasSomethingToShowOnlyIfItReplacesRows() {
        Checkpoint replacing = checkpoint(5, heldBox, heldLid);
        Checkpoint adding = checkpoint(5, heldBox, heldLid.holding(HELD));

        assertThat(held(replacing).hasRows(replacing)).isTrue();
        assertThat(held(adding).hasRows(adding)).isFalse();
        lid.heldRows = true;
        assertThat(held(adding).hasRows(adding)).isTrue();
    }
}
