package io.typedcdc.connect;

import static io.typedcdc.connect.Rig.brief;
import static io.typedcdc.connect.Rig.image;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OffsetsTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final EmbeddedSqlServer db = rig.database("shop", "A (id int PRIMARY KEY)", "B (id int PRIMARY KEY)");

    @Test
    void anIdleDatabasesOffsetStaysAheadOfCleanup() {
        rig.config.put("heartbeat.interval.ms", "1");
        rig.startAndLoad();
        for (int beat = 0; beat < 3; beat++) {
            Map<String, ?> before = rig.offsetOf("shop");
            db.heartbeat();
            rig.pollUntil(() -> !rig.offsetOf("shop").equals(before));
        }
        rig.stop();
        db.cleanup(Duration.ZERO);
        db.execute("INSERT INTO A VALUES (1)");
        rig.start();

        assertThat(brief(rig.await(1))).containsExactly("c 1");
    }

    @Test
    void aGapStopsTheTaskUntilItsOffsetAsksForAReload() {
        loseChanges();
        rig.start();
        assertThat(rig.awaitFailure()).contains("Database shop", "may be lost", "add \"reload\": \"schema.table\"");

        rig.alter("shop", rig.offsetWith("shop", "reload", ".*"));
        rig.start();
        assertThat(brief(rig.await(1))).containsExactly("r 1");
        assertThat(rig.offsetOf("shop")).doesNotContainKey("reload");
    }

    @Test
    void removingTheOffsetLoadsEverything() {
        loseChanges();
        rig.alter("shop", null);
        rig.start();

        assertThat(brief(rig.await(1))).containsExactly("r 1");
    }

    @Test
    void forgottenTablesGoOnFromNowIfNothingIsLoaded() {
        rig.config.put("snapshot.mode", "no_data");
        loseChanges();
        rig.alter("shop", rig.offsetWith("shop", "forget", "dbo.A,dbo.B"));
        rig.start();
        rig.pollUntil(() -> !rig.offsetOf("shop").containsKey("forget"));
        db.execute("INSERT INTO A VALUES (2)");

        assertThat(brief(rig.await(1))).containsExactly("c 2");
    }

    @Test
    void oneTableIsReloadedAfterItsUnreadChanges() {
        rig.startAndLoad();
        rig.alter("shop", rig.offsetWith("shop", "reload", "dbo.b"));
        db.execute("INSERT INTO A VALUES (1); INSERT INTO B VALUES (2)");
        rig.start();

        assertThat(brief(rig.await(3))).containsExactly("c 1", "c 2", "r 2");
    }

    @Test
    void aReloadOfATableThatIsNotFollowedIsReported() {
        rig.startAndLoad();
        rig.alter("shop", rig.offsetWith("shop", "reload", "dbo.C"));
        rig.start();

        assertThat(rig.awaitFailure()).contains("asks to reload dbo.C");
    }

    @Test
    void debeziumsOffsetIsTakenOverWithoutALoad() {
        rig.startAndLoad();
        db.execute("INSERT INTO A VALUES (1); INSERT INTO A VALUES (2), (3); INSERT INTO A VALUES (4)");
        Struct second = image(rig.await(4).get(1), "source");

        Map<String, Object> offset =
                new HashMap<>(Map.of("commit_lsn", second.get("commit_lsn"), "event_serial_no", 1L));
        offset.put("change_lsn", second.get("change_lsn"));
        assertThat(recordsFrom(offset, 3)).containsExactly("c 2", "c 3", "c 4");
        offset.put("change_lsn", "NULL");
        assertThat(recordsFrom(offset, 1)).containsExactly("c 4");
        offset.putAll(Map.of("snapshot", "INITIAL", "snapshot_completed", true));
        assertThat(recordsFrom(offset, 1)).containsExactly("c 4");
        offset.put("snapshot_completed", false);
        assertThat(recordsFrom(offset, 4)).containsExactly("r 1", "r 2", "r 3", "r 4");
    }

    @Test
    void anOffsetOfDebeziumsThatCleanupHasPassedIsAGap() {
        loseChanges();
        rig.alter("shop", Map.of("commit_lsn", "00000000:00000000:0001"));
        rig.start();

        assertThat(rig.awaitFailure())
                .contains("may be lost", "remove that database's offset")
                .doesNotContain("reload()");
    }

    @Test
    void offsetsThatNoTaskCouldUseAreRefused() {
        rig.database("other", "A (id int PRIMARY KEY)");
        rig.startAndLoad();
        Map<Map<String, ?>, String> refusals = Map.of(
                rig.offsetWith("shop", "version", "2"),
                "Upgrade the connector",
                rig.offsetWith("shop", "checkpoint", "x"),
                "damaged",
                rig.offsetWith("shop", "relaod", "dbo.A"),
                "a field relaod",
                rig.offsetWith("shop", "reload", "("),
                "no regular expression",
                rig.offsetWith("shop", "forget", "dbo.C"),
                "no table dbo.C",
                rig.offsetWith("shop", "sent.1", "x"),
                "not a position",
                rig.offsetOf("other"),
                "that of sync erp.other",
                Map.of("commit_lsn", "0x20", "reload", "dbo.A"),
                "Only a checkpoint",
                Map.of("commit_lsn", "soon"),
                "is not an LSN",
                Map.of(),
                "needs a version and a checkpoint");

        refusals.forEach((offset, words) -> assertThatThrownBy(() -> rig.alter("shop", offset))
                .isInstanceOf(ConnectException.class)
                .hasMessageContaining(words));
        assertThatThrownBy(() -> rig.alter("nowhere", rig.offsetOf("shop"))).hasMessageContaining("has no partition");
    }

    /** Workers have stored offsets like this one, so it must never be edited. */
    @Test
    void formatOneIsRead() {
        Offset offset = Offset.read(
                "erp.shop", Map.of("version", "1", "sent.7", "0x2B/3/0x2A/4", "key.7", "[id]", "checkpoint", """
                destination.0.absent=false
                destination.0.entity=dbo.A
                destination.0.loading=false
                destination.0.reloadRequested=false
                destination.0.source.instance.0=8@2027-01-01T00\\:00
                destination.0.source.objectId=7
                destination.0.source.scanOrder=
                destination.0.source.schema=dbo
                destination.0.source.table=A
                destinations.0=1.0
                lease=
                position.lsn=0x00000000000000000020
                redo=false
                revision=5
                sync=erp.shop
                version=1"""));

        assertThat(offset.checkpoint().positionOf("1.0").lsn()).isEqualTo(Lsn.parse("0x20"));
        assertThat(offset.keys()).containsExactly(Map.entry(7, "[id]"));
        assertThat(offset.sent())
                .containsExactly(Map.entry(7, new Position(Lsn.parse("0x2B"), 3, Lsn.parse("0x2A"), 4)));
    }

    private void loseChanges() {
        rig.startAndLoad();
        rig.stop();
        db.execute("INSERT INTO A VALUES (1)");
        db.heartbeat();
        db.heartbeat();
        db.cleanup(Duration.ZERO);
    }

    private List<String> recordsFrom(Map<String, ?> offset, int count) {
        rig.alter("shop", offset);
        rig.transactions.clear();
        rig.start();
        return brief(rig.await(count));
    }
}
