package io.typedcdc.internal.engine;

import static io.typedcdc.internal.engine.Samples.at;
import static io.typedcdc.internal.engine.Samples.handlers;
import static io.typedcdc.internal.engine.Samples.loading;
import static io.typedcdc.internal.engine.Samples.replica;
import static io.typedcdc.internal.engine.Samples.streaming;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcGapException;
import io.typedcdc.internal.source.TableIdentity;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransitionsTest {
    private static final int HEAD = 9;
    private static final DestinationState.Holding REPLACING = new DestinationState.Holding("work", true);

    private final FakeGapCheck source = new FakeGapCheck();
    private final Transitions transitions = new Transitions("copy", source, at(HEAD));
    private final FakeReplica box = replica("box");
    private final FakeHandlers lids = handlers("lid", 2);

    private static DestinationState atFive(Destination destination) {
        return streaming(destination).at(at(5));
    }

    private DestinationState resume(Destination destination, DestinationState known) {
        return transitions.resume(destination, known, false, false);
    }

    private DestinationState reload(Destination destination, DestinationState known) {
        return transitions.resume(destination, known, true, false);
    }

    @Test
    void anEmptyTableIsLoadedDirectlyFromTheHead() {
        assertThat(transitions.load(box, false)).isEqualTo(loading(box, HEAD));
    }

    @Test
    void aTableWithRowsIsReplacedOnlyWithPermission() {
        box.empty = false;

        assertThatThrownBy(() -> transitions.load(box, false)).hasMessageContaining("public.box has rows");
        assertThat(transitions.load(box, true)).isEqualTo(loading(box, HEAD).holding(REPLACING));
    }

    @Test
    void aDestinationGoesOnWhereItWasUnderItsPresentName() {
        FakeHandlers renamed = handlers("cover", 2);

        assertThat(resume(renamed, Samples.absent(atFive(lids)))).isEqualTo(atFive(renamed));
        assertThat(resume(box, loading(box, 5, "17"))).isEqualTo(loading(box, 5, "17"));
    }

    @Test
    void missingChangesStopADestinationUntilAReloadIsAskedFor() {
        CdcGapException gap = source.purge();

        for (Destination destination : List.of(box, lids)) {
            assertThatThrownBy(() -> resume(destination, atFive(destination))).isSameAs(gap);
            assertThat(reload(destination, atFive(destination))).isEqualTo(loading(destination, HEAD));
        }
    }

    @Test
    void anotherSourceTableIsNotLoadedUnaskedEvenIfTheDefinitionChangedToo() {
        CdcGapException gap = source.replaceTable();
        FakeReplica changed = replica("box", "other content", 100, 200);

        assertThatThrownBy(() -> resume(changed, atFive(box))).isSameAs(gap);
        assertThat(reload(lids, atFive(lids))).isEqualTo(loading(lids, HEAD));
    }

    @Test
    void anotherDefinitionReplacesTheRowsAndNeedsNoOldChanges() {
        source.purge();
        FakeReplica changed = replica("box", "other content", 100, 200);
        changed.empty = false;

        assertThat(resume(changed, atFive(box)))
                .isEqualTo(loading(changed, HEAD).holding(REPLACING));
    }

    @Test
    void anotherTargetTableIsLoadedOnlyIfItIsEmpty() {
        FakeReplica other = replica("box", "content", 101, 200);
        assertThat(resume(other, atFive(box))).isEqualTo(loading(other, HEAD));

        other.empty = false;
        assertThatThrownBy(() -> resume(other, atFive(box))).hasMessageContaining("has rows");
    }

    @Test
    void aDumpAndRestoreThatRenumberedAllTablesLoadsNothing() {
        FakeReplica restored = replica("box", "content", 101, 201);

        assertThat(resume(restored, atFive(box))).isEqualTo(atFive(restored));
    }

    @Test
    void handlersGetTheirUnreadChangesBeforeAReloadAndAReplicaDoesNot() {
        DestinationState waiting = reload(lids, atFive(lids));

        assertThat(waiting.isLoading()).isFalse();
        assertThat(waiting.reloadRequested()).isTrue();
        assertThat(waiting.position()).isEqualTo(at(5));
        assertThat(reload(lids, streaming(lids).at(at(HEAD)))).isEqualTo(loading(lids, HEAD));
        assertThat(reload(box, atFive(box))).isEqualTo(loading(box, HEAD));
    }

    @Test
    void handlersThatAreReloadedInMidLoadKeepTheChangesSinceItBegan() {
        assertThat(reload(lids, loading(lids, 5, "17"))).isEqualTo(loading(lids, 5));
    }

    @Test
    void aReplicaThatFellBehindIsLoadedOnlyIfDeletesCascadeToIt() {
        assertThat(transitions.resume(box, atFive(box), false, true)).isEqualTo(atFive(box));

        box.cascadedTo = true;
        assertThat(resume(box, atFive(box))).isEqualTo(atFive(box));
        assertThat(transitions.resume(box, atFive(box), false, true)).isEqualTo(loading(box, HEAD));
    }

    @Test
    void rowsThatWereHeldInAnotherWorkTableAreLoadedAgain() {
        assertThat(resume(box, atFive(box).holding(new DestinationState.Holding("older", false))))
                .isEqualTo(loading(box, HEAD));
    }

    @Test
    void aLoadOfFormatOneBeginsAgainIfTheTableIsNoLongerScannedUpwards() {
        FakeHandlers mixed = scannedBy("id/ad");

        assertThat(resume(mixed, loading(scannedBy(""), 5, "17"))).isEqualTo(loading(mixed, 5));
        assertThat(resume(mixed, loading(scannedBy("id"), 5, "17"))).isEqualTo(loading(mixed, 5));
        assertThat(resume(mixed, loading(mixed, 5, "17"))).isEqualTo(loading(mixed, 5, "17"));
    }

    @Test
    void aLoadBeginsAgainIfItsOrderHasChangedButNotIfThatIsUnknown() {
        assertThat(resume(lids, loading(scannedBy("code"), 5, "17"))).isEqualTo(loading(lids, 5));
        assertThat(resume(lids, loading(scannedBy(""), 5, "17"))).isEqualTo(loading(lids, 5, "17"));
    }

    private FakeHandlers scannedBy(String order) {
        TableIdentity table = lids.identity().source();
        return new FakeHandlers(new Identity(
                new TableIdentity(table.name(), table.objectId(), table.instances(), order, table.columnTypes()),
                "app.lid",
                null));
    }

    @Test
    void aReloadThatWasPutOffDoesNotAcceptAGapThatOpenedSince() {
        DestinationState waiting = reload(lids, atFive(lids));
        CdcGapException gap = source.purge();

        assertThatThrownBy(() -> resume(lids, waiting)).isSameAs(gap);
    }
}
