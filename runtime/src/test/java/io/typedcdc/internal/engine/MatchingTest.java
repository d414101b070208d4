package io.typedcdc.internal.engine;

import static io.typedcdc.internal.engine.Samples.checkpoint;
import static io.typedcdc.internal.engine.Samples.handlers;
import static io.typedcdc.internal.engine.Samples.replica;
import static io.typedcdc.internal.engine.Samples.streaming;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.TableIdentity;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MatchingTest {
    private static List<String> match(Checkpoint stored, Destination... destinations) {
        return List.copyOf(Matching.of(List.of(destinations), stored).values());
    }

    private static FakeHandlers through(String entity, TableIdentity table) {
        return new FakeHandlers(new Identity(table, entity, null));
    }

    @Test
    void theOrderOfDeclarationPlaysNoPart() {
        Checkpoint stored =
                checkpoint(5, streaming(replica("box")), streaming(replica("lid")), streaming(handlers("box", 1)));

        assertThat(match(stored, handlers("box", 1), replica("lid"), replica("box")))
                .containsExactly("c", "b", "a");
    }

    @Test
    void aReplicaPrefersItsOwnSpellingToAnotherCase() {
        Checkpoint stored = checkpoint(5, streaming(replica("box")), streaming(replica("BOX")));

        assertThat(match(stored, replica("Box"), replica("box"))).containsExactly("b", "a");
    }

    @Test
    void handlersFollowTheirTableThroughARename() {
        Checkpoint stored = checkpoint(5, streaming(handlers("box", 1)), streaming(handlers("lid", 2)));

        assertThat(match(stored, handlers("cover", 2), handlers("crate", 1))).containsExactly("b", "a");
    }

    @Test
    void aStateWithoutAnObjectIdIsFoundByItsCaptureInstance() {
        TableIdentity old = new TableIdentity(
                new TableName("dbo", "box"), TableIdentity.UNKNOWN, Set.of("instance 1"), "", Map.of());

        assertThat(match(checkpoint(5, streaming(through("", old))), handlers("crate", 1)))
                .containsExactly("a");
    }

    @Test
    void anotherTableUnderTheSameNameGetsTheStateSoThatTheSwapIsReported() {
        Checkpoint stored = checkpoint(5, streaming(handlers("box", 1)));

        assertThat(match(stored, through("app.Next", Samples.table("BOX", 2)))).containsExactly("a");
    }

    @Test
    void anEntityThatIsPointedAtAnotherTableKeepsItsStateSoThatThisIsReported() {
        Checkpoint stored = checkpoint(5, streaming(through("app.Box", Samples.table("box", 1))));

        assertThat(match(stored, through("app.Box", Samples.table("crate", 2)))).containsExactly("a");
    }

    @Test
    void twoEntitiesOfOneTableKeepTheirOwnStates() {
        TableIdentity table = Samples.table("box", 1);
        Checkpoint stored = checkpoint(5, streaming(through("app.Slim", table)), streaming(through("app.Full", table)));

        assertThat(match(stored, through("app.Renamed", table), through("app.Slim", table)))
                .containsExactly("b", "a");
    }

    @Test
    void ofTwoThatFitEquallyTheOneInUseIsTaken() {
        TableIdentity table = Samples.table("box", 1);
        Checkpoint stored = checkpoint(
                5, Samples.absent(streaming(through("app.Old", table))), streaming(through("app.Last", table)));

        assertThat(match(stored, through("app.Next", table))).containsExactly("b");
    }

    @Test
    void newDestinationsGetIdsThatNoEarlierRevisionGave() {
        Checkpoint stored = checkpoint(5, streaming(replica("box")));
        Destination[] added = {handlers("box", 1), replica("lid")};

        List<String> ids = match(stored, added);

        assertThat(ids)
                .doesNotHaveDuplicates()
                .doesNotContain("a")
                .doesNotContainAnyElementsOf(match(stored.withRevision(6), added));
    }
}
