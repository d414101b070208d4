package io.typedcdc.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.Lsn;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Overlap;
import io.typedcdc.internal.source.TableIdentity;
import io.typedcdc.internal.source.TableScan;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class StateFormatTest {
    /** What users have stored must stay readable: add texts for each new format, and never change these. */
    private static final String LOADING_REPLICA = """
            absent=false
            entity=app.Size
            holding.replacing=true
            holding.workTable=typed_cdc_work_1
            loadKey.0=\\ a\\=b\\n
            loadKey.1=7
            loading=true
            position.lsn=0x00000000000000000002
            position.time=2026-03-01T12\\:00\\:00.003
            reloadRequested=false
            source.instance.0=5@2026-03-01T12\\:00
            source.instance.1=6@2026-03-02T12\\:00
            source.objectId=4
            source.scanOrder=fedcba9876543210
            source.schema=dbo
            source.table=gr\\u00F6\\u00DFe
            target.checkpointId=16384
            target.content=0123456789abcdef
            target.objectId=4000000000
            target.schema=public
            target.table=t""";

    private static final String OVERLAPPING_HANDLERS = """
            absent=true
            entity=app.Size
            loading=false
            overlap.captured=0x00000000000000000002
            overlap.clock=2026-03-01T11\\:00\\:00.003
            overlap.setBackFrom=2026-03-01T12\\:00\\:00.003
            reloadRequested=true
            source.instance.0=5@2026-03-01T12\\:00
            source.instance.1=6@2026-03-02T12\\:00
            source.objectId=4
            source.scanOrder=fedcba9876543210
            source.schema=dbo
            source.table=gr\\u00F6\\u00DFe""";

    private static final TableIdentity SOURCE = new TableIdentity(
            new TableName("dbo", "größe"),
            4,
            Set.of("6@2026-03-02T12:00", "5@2026-03-01T12:00"),
            "fedcba9876543210",
            Map.of());
    private static final LocalDateTime TIME = LocalDateTime.parse("2026-03-01T12:00:00.003");

    private static void assertStoredAs(String text, DestinationState state) {
        assertThat(StateFormat.read(text)).isEqualTo(state);
        assertThat(StateFormat.write(state)).isEqualTo(text);
    }

    @Test
    void readsAndWritesALoadingReplicaInFormatTwo() {
        assertStoredAs(
                LOADING_REPLICA,
                new DestinationState(
                        new Identity(
                                SOURCE,
                                "app.Size",
                                new Identity.Table(
                                        new TableName("public", "t"), "0123456789abcdef", 4_000_000_000L, 16384)),
                        new Bookmark(Lsn.parse("0x2"), TIME),
                        DestinationState.Loading.after(List.of(" a=b\n", "7")),
                        new DestinationState.Holding("typed_cdc_work_1", true),
                        false,
                        false));
    }

    @Test
    void readsAndWritesOverlappingHandlersInFormatTwo() {
        assertStoredAs(
                OVERLAPPING_HANDLERS,
                new DestinationState(
                        new Identity(SOURCE, "app.Size", null),
                        null,
                        new DestinationState.Streaming(new Overlap(Lsn.parse("0x2"), TIME.minusHours(1), TIME)),
                        null,
                        true,
                        true));
    }

    @Test
    void aTextThatLacksAFieldIsRefused() {
        assertThatThrownBy(() -> StateFormat.read(LOADING_REPLICA.replace("loading=true\n", "")))
                .hasMessage("it has no loading");
    }

    @Property(seed = "1", tries = 300)
    void anyStateSurvivesAsAscii(@ForAll("states") DestinationState state) {
        String text = StateFormat.write(state);

        assertThat(text).matches("[\\x20-\\x7E\\n]*");
        assertThat(StateFormat.read(text)).isEqualTo(state);
    }

    @Provide
    Arbitrary<DestinationState> states() {
        Arbitrary<String> texts = Arbitraries.oneOf(
                Arbitraries.strings().ofMaxLength(8),
                Arbitraries.strings().withChars(" #!=:\\\r\n\tu0").ofMaxLength(8));
        Arbitrary<Boolean> flags = Arbitraries.of(true, false);
        Arbitrary<Lsn> lsns = Arbitraries.bytes().array(byte[].class).ofSize(10).map(Lsn::of);
        Arbitrary<LocalDateTime> times = Arbitraries.longs().map(TIME.withNano(0)::plusNanos);
        Arbitrary<TableName> names = Combinators.combine(texts, texts).as(TableName::new);
        Arbitrary<Identity> identities = Combinators.combine(
                        Combinators.combine(
                                        names,
                                        Arbitraries.integers(),
                                        texts.set().ofMaxSize(2),
                                        texts,
                                        Arbitraries.maps(
                                                        Arbitraries.integers().between(1, 1024),
                                                        Arbitraries.of("int", "decimal(9,2)", "varchar(max)", "time(3)")
                                                                .map(SqlType::parse))
                                                .ofMaxSize(3))
                                .as(TableIdentity::new),
                        texts,
                        Combinators.combine(names, texts, Arbitraries.longs(), Arbitraries.longs())
                                .as(Identity.Table::new)
                                .injectNull(0.3))
                .as(Identity::new);
        Arbitrary<DestinationState.Phase> phases = Arbitraries.oneOf(
                Combinators.combine(
                                texts.list().ofMaxSize(16),
                                texts.list().ofMaxSize(16),
                                Arbitraries.longs().greaterOrEqual(0),
                                Arbitraries.of(true, false))
                        .as((after, end, rows, followed) ->
                                new DestinationState.Loading(new TableScan.Place(after, end), rows, followed)),
                Combinators.combine(lsns, times, times.injectNull(0.3))
                        .as(Overlap::new)
                        .injectNull(0.3)
                        .map(DestinationState.Streaming::new));
        return Combinators.combine(
                        identities,
                        Combinators.combine(lsns, times.injectNull(0.3))
                                .as(Bookmark::new)
                                .injectNull(0.3),
                        phases,
                        Combinators.combine(texts, flags)
                                .as(DestinationState.Holding::new)
                                .injectNull(0.3),
                        flags,
                        flags)
                .as(DestinationState::new);
    }
}
