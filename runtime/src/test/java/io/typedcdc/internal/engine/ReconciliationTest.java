package io.typedcdc.internal.engine;

import static io.typedcdc.internal.engine.Samples.at;
import static io.typedcdc.internal.engine.Samples.checkpoint;
import static io.typedcdc.internal.engine.Samples.handlers;
import static io.typedcdc.internal.engine.Samples.loading;
import static io.typedcdc.internal.engine.Samples.replica;
import static io.typedcdc.internal.engine.Samples.streaming;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.internal.model.TableName;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReconciliationTest {
    private static final int HEAD = 9;
    private static final Start.Point START = new Start.Point(at(8), null);
    private static final DestinationState.Holding HELD = new DestinationState.Holding("work", false);

    private final FakeReplica box = replica("box");
    private final FakeReplica lid = replica("lid");
    private final FakeHandlers notes = handlers("note", 3);
    private List<List<TableCopy>> linked = List.of();

    private static Reconciliation of(Checkpoint stored, Destination... present) {
        return new Reconciliation(
                stored, Samples.ids(present), new Transitions("copy", new FakeGapCheck(), at(HEAD)), stored.requests());
    }

    private Checkpoint reconcile(Checkpoint stored, Destination... present) {
        return of(stored, present).result(linked, START, true, null);
    }

    private static Checkpoint asking(Checkpoint stored, ReloadRequest... requests) {
        return new Checkpoint(
                stored.revision(), stored.position(), stored.lease(), stored.states(), List.of(requests), false);
    }

    private static ReloadRequest forEntityOf(Destination destination) {
        return ReloadRequest.forEntity(
                destination.identity().entity(), destination.identity().source().name());
    }

    private void link() {
        lid.constrained = true;
        linked = List.of(List.of(box, lid));
    }

    @Test
    void aCheckpointThatFitsStaysAsItIs() {
        link();
        Checkpoint stored = checkpoint(5, streaming(box), streaming(lid), streaming(notes));

        assertThat(reconcile(stored, box, lid, notes)).isEqualTo(stored);
    }

    @Test
    void aNewSyncLoadsFromTheHeadOrFollowsItsStartPoint() {
        Checkpoint loads = reconcile(Checkpoint.none(List.of()), box, notes);
        Checkpoint follows = of(Checkpoint.none(List.of()), box, notes).result(linked, START, false, null);

        assertThat(loads.withRevision(7)).isEqualTo(checkpoint(HEAD, loading(box, HEAD), loading(notes, HEAD)));
        assertThat(follows.withRevision(7)).isEqualTo(checkpoint(8, streaming(box), streaming(notes)));
    }

    @Test
    void aReplicaThatJoinsLaterIsLoadedWhateverTheStartPointAndTheOthersKeepTheirPlace() {
        Checkpoint result = of(checkpoint(5, streaming(box)), box, lid, notes).result(linked, START, false, null);

        assertThat(result)
                .isEqualTo(checkpoint(
                        5, streaming(box), loading(lid, HEAD), streaming(notes).at(at(8))));
    }

    @Test
    void anAbsentDestinationKeepsItsPositionWhileTheOthersGoOn() {
        Checkpoint without =
                reconcile(checkpoint(5, streaming(box), streaming(notes)), box).advance(List.of("a"), at(8));

        assertThat(without)
                .isEqualTo(checkpoint(
                        8, streaming(box), Samples.absent(streaming(notes).at(at(5)))));
        assertThat(reconcile(without, box)).isEqualTo(without);
        assertThat(reconcile(without, box, notes))
                .isEqualTo(checkpoint(8, streaming(box), streaming(notes).at(at(5))));
    }

    @Test
    void withNobodyInStepTheSharedPositionGoesToWhoeverIsFurthestBehind() {
        Checkpoint stored =
                checkpoint(8, streaming(notes).at(at(3)), streaming(lid).at(at(5)), streaming(box));

        assertThat(reconcile(stored, notes, lid))
                .isEqualTo(checkpoint(
                        3,
                        streaming(notes),
                        streaming(lid).at(at(5)),
                        Samples.absent(streaming(box).at(at(8)))));
    }

    @Test
    void anAbsentChildOfACascadeIsLoadedOnlyIfAReplicaWentOnWithoutIt() {
        lid.cascadedTo = true;
        DestinationState left = Samples.absent(streaming(lid).at(at(5)));

        assertThat(reconcile(checkpoint(8, left, streaming(box)), lid, box).stateOf("a"))
                .isEqualTo(loading(lid, HEAD));
        assertThat(reconcile(checkpoint(8, left, streaming(notes)), lid, notes).stateOf("a"))
                .isEqualTo(streaming(lid).at(at(5)));
    }

    @Test
    void linkedReplicasAllHoldBackWhileOneLoadsOrIsBehindOrOverlaps() {
        link();
        for (DestinationState odd : List.of(
                loading(lid, 5, "17"),
                streaming(lid).at(at(3)),
                streaming(lid).in(new DestinationState.Streaming(Samples.OVERLAP)))) {
            Checkpoint stored = checkpoint(5, streaming(box), odd);
            Reconciliation reconciliation = of(stored, box, lid);

            Checkpoint result = reconciliation.result(linked, START, true, null);

            assertThat(result).isEqualTo(checkpoint(5, streaming(box).holding(HELD), odd.holding(HELD)));
            assertThat(reconciliation.withStaleRows(result)).containsExactly(box, lid);
        }
    }

    @Test
    void aNewReplicaDiscardsWhatAForgottenOneLeftInItsWorkTable() {
        Reconciliation reconciliation = of(checkpoint(5, streaming(box)), box, lid);

        assertThat(reconciliation.withStaleRows(reconciliation.result(linked, START, true, null)))
                .containsExactly(lid);
    }

    @Test
    void replicasWithoutConstraintsHoldNothingBack() {
        linked = List.of(List.of(box, lid));
        Checkpoint stored = checkpoint(5, streaming(box), loading(lid, 5, "17"));

        assertThat(reconcile(stored, box, lid)).isEqualTo(stored);
    }

    @Test
    void aReloadDiscardsTheHeldRowsOfThatReplicaAlone() {
        link();
        lid.empty = false;
        Checkpoint stored = asking(
                checkpoint(
                        5, streaming(box).holding(HELD), loading(lid, 5, "17").holding(HELD)),
                forEntityOf(lid));
        Reconciliation reconciliation = of(stored, box, lid);

        Checkpoint result = reconciliation.result(linked, START, true, null);

        assertThat(reconciliation.withStaleRows(result)).containsExactly(lid);
        assertThat(result.stateOf("a").isReplacing()).isFalse();
        assertThat(result.stateOf("b").isReplacing()).isTrue();
    }

    @Test
    void aRequestForAnEntityReachesItsHandlersAndOneForAReplicaDoesNot() {
        FakeHandlers boxes = handlers("box", 1);
        Checkpoint stored = checkpoint(HEAD, streaming(box), streaming(boxes), streaming(lid));

        assertThat(reconcile(asking(stored, forEntityOf(box)), box, boxes, lid))
                .isEqualTo(checkpoint(HEAD, loading(box, HEAD), loading(boxes, HEAD), streaming(lid)));
        assertThat(reconcile(asking(stored, ReloadRequest.forReplica(new TableName("public", "box"))), box, boxes, lid))
                .isEqualTo(checkpoint(HEAD, loading(box, HEAD), streaming(boxes), streaming(lid)));
    }

    @Test
    void aRequestWaitsForADestinationThatIsAbsentOrNotKnownYet() {
        ReloadRequest unknown = forEntityOf(notes);

        Checkpoint without =
                reconcile(asking(checkpoint(5, streaming(box), streaming(lid)), forEntityOf(lid), unknown), box);

        assertThat(without.requests()).containsExactly(unknown);
        assertThat(reconcile(reconcile(without, box), box, lid).stateOf("b")).isEqualTo(loading(lid, HEAD));
    }

    @Test
    void aRedoMarksChangesAsOverlappingAndLoadsAHalfLoadedReplicaAgain() {
        Checkpoint plain = checkpoint(5, streaming(box), loading(lid, 5, "17"), loading(notes, 5, "17"));
        Checkpoint stored = new Checkpoint(7, at(5), "", plain.states(), List.of(), true);

        Checkpoint result = of(stored, box, lid, notes).result(linked, START, true, Samples.OVERLAP);

        assertThat(result)
                .isEqualTo(checkpoint(
                        5,
                        streaming(box).in(new DestinationState.Streaming(Samples.OVERLAP)),
                        loading(lid, HEAD),
                        loading(notes, 5, "17")));
    }

    @Test
    void aRedoLoadsAReplicaAgainThatWasAboutToReplaceItsRows() {
        DestinationState replacing = streaming(box).holding(new DestinationState.Holding("work", true));
        Checkpoint stored = new Checkpoint(7, at(5), "", Map.of("a", replacing), List.of(), true);

        assertThat(of(stored, box).result(linked, START, true, Samples.OVERLAP).stateOf("a"))
                .isEqualTo(loading(box, HEAD));
    }

    @Test
    void aRequestThroughAnEntityThatNobodyHasWaitsForAVersionThatHasIt() {
        ReloadRequest other =
                ReloadRequest.forEntity("app.Other", box.identity().source().name());
        Checkpoint stored = asking(checkpoint(5, streaming(box), streaming(lid)), other);

        assertThat(reconcile(stored, box, lid)).isEqualTo(stored);
    }
}
