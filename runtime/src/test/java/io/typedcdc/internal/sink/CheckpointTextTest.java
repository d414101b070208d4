package io.typedcdc.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.ReloadRequest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CheckpointTextTest {
    /** Stored by users, so it must open in every later version. */
    private static final String FORMAT_ONE = """
        destination.0.absent=false
        destination.0.entity=com.example.Order
        destination.0.loadEnd.0=9
        destination.0.loadKey.0=4
        destination.0.loadRows=4
        destination.0.loading=true
        destination.0.position.lsn=0x00000000000000000007
        destination.0.reloadRequested=false
        destination.0.source.instance.0=dbo_Orders
        destination.0.source.objectId=12
        destination.0.source.scanOrder=id
        destination.0.source.schema=dbo
        destination.0.source.table=Orders
        destinations.0=1.0
        lease=
        position.lsn=0x00000000000000000009
        redo=false
        reload.id.0=a
        reload.subject.0=table x
        revision=3
        sync=caf\\u00E9
        version=1""";

    private static Checkpoint read(String text) {
        return CheckpointText.read("café", text, "the store", "Delete it.");
    }

    @Test
    void formatOneIsReadAndWrittenAsItWas() {
        Checkpoint read = read(FORMAT_ONE);

        assertThat(read.revision()).isEqualTo(3);
        assertThat(read.requests()).containsExactly(new ReloadRequest("a", "table x"));
        assertThat(read.states().get("1.0").isLoading()).isTrue();
        assertThat(CheckpointText.write("café", read)).startsWith("checksum=").endsWith("\n" + FORMAT_ONE);
    }

    @Test
    void aLostLineOrAChangedDigitIsDamage() {
        String text = CheckpointText.write("café", read(FORMAT_ONE));
        assertThat(read(text.replace("\n", "\r\n"))).isEqualTo(read(FORMAT_ONE));

        Stream.concat(
                        FORMAT_ONE.lines().map(line -> text.replace("\n" + line, "")),
                        Stream.of(text.replace("0009", "0019"), "version=x"))
                .forEach(damaged -> assertThatThrownBy(() -> read(damaged)).hasMessageContaining("is damaged"));
    }

    @Test
    void aTextThatIsCutShortAnywhereIsDamaged() {
        for (int length = 0; length < FORMAT_ONE.length(); length++) {
            String cut = FORMAT_ONE.substring(0, length);
            assertThatThrownBy(() -> read(cut))
                    .hasMessageContaining("is damaged")
                    .hasMessageEndingWith("Delete it.");
        }
    }

    @Test
    void aLaterFormatAndAnotherSyncsTextAreRefused() {
        assertThatThrownBy(() -> read("version=2")).hasMessageContaining("Upgrade typed-cdc");
        assertThatThrownBy(() -> read(FORMAT_ONE.replace("sync=", "sync=old ")))
                .hasMessageContaining("is that of sync old café");
    }
}
