package io.typedcdc.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.Lsn;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Overlap;
import io.typedcdc.internal.source.TableIdentity;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FormatOneTest {
    /** What users have stored must stay readable: never change this text. */
    private static final String FORMAT_1 = """
            route.0.columns=0123456789abcdef
            route.0.id=[dbo].[gr\\u00F6\\u00DFe] into [public].[t]
            route.0.identity=5@2026-03-01T12\\:00
            route.0.loadKey.0=\\ a\\=b\\n
            route.0.loadKey.1=7
            route.0.overlapUntil=2026-03-01T12\\:05\\:00.003
            route.0.phase=LOADING
            route.0.replacing=true
            route.0.since=0x00000000000000000002
            route.0.workTable=typed_cdc_work_1""";

    private static final Lsn SINCE = Lsn.parse("0x2");
    private static final Bookmark LATER = new Bookmark(Lsn.parse("0x5"), LocalDateTime.parse("2026-03-01T12:10"));

    private static DestinationState read(String text, Bookmark shared) {
        Map<String, DestinationState> states = FormatOne.read(text, shared);
        assertThat(states).hasSize(1);
        return states.values().iterator().next();
    }

    @Test
    void readsAReplicaInMidReload() {
        assertThat(read(FORMAT_1, LATER))
                .isEqualTo(new DestinationState(
                        new Identity(
                                new TableIdentity(
                                        new TableName("dbo", "größe"),
                                        TableIdentity.UNKNOWN,
                                        Set.of("5@2026-03-01T12:00"),
                                        "",
                                        Map.of()),
                                "",
                                new Identity.Table(new TableName("public", "t"), "1:0123456789abcdef", 0, -1)),
                        LATER,
                        DestinationState.Loading.after(List.of(" a=b\n", "7")),
                        new DestinationState.Holding("typed_cdc_work_1", true),
                        false,
                        false));
    }

    @Test
    void aStreamingStateKeepsItsOverlapAndHasAPositionOnlyIfItIsAhead() {
        String text = FORMAT_1.replace("LOADING", "STREAMING");

        assertThat(read(text, LATER).phase())
                .isEqualTo(new DestinationState.Streaming(
                        new Overlap(SINCE, LocalDateTime.parse("2026-03-01T12:05:00.003"), null)));
        assertThat(read(text, LATER).position()).isNull();
        assertThat(read(text, new Bookmark(Lsn.parse("0x1"), null)).position()).isEqualTo(new Bookmark(SINCE, null));
    }

    @Test
    void aRequestForAReloadIsKept() {
        assertThat(read(FORMAT_1.replace("LOADING", "RELOAD_REQUESTED"), LATER).reloadRequested())
                .isTrue();
    }

    @Test
    void readsHandlersWhoseTableHasBracketsAndKeywordsInItsName() {
        Identity identity = read(
                        FORMAT_1.replaceFirst("\\[dbo.*", "[dbo].[a]] into [b]].[c] to handlers as app.Slim"), LATER)
                .identity();

        assertThat(identity.source().name()).isEqualTo(new TableName("dbo", "a] into [b].[c"));
        assertThat(identity.entity()).isEqualTo("app.Slim");
        assertThat(identity.target()).isNull();
    }

    @Test
    void aDamagedTextIsRefusedAndNamesNoReplica() {
        assertThat(FormatOne.replicas(FORMAT_1)).containsExactly(new TableName("public", "t"));

        for (String damaged : List.of(FORMAT_1.replace("LOADING", "RESTING"), FORMAT_1.replace(" into ", " onto "))) {
            assertThatThrownBy(() -> FormatOne.read(damaged, LATER)).isInstanceOf(IllegalArgumentException.class);
            assertThat(FormatOne.replicas(damaged)).isEmpty();
        }
    }
}
