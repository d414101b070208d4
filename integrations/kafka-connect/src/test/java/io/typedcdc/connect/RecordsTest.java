package io.typedcdc.connect;

import static io.typedcdc.connect.Rig.brief;
import static io.typedcdc.connect.Rig.image;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.testkit.EmbeddedSqlServer;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RecordsTest {
    @AutoClose
    private final Rig rig = new Rig();

    @Test
    void rowsAndChangesHaveDebeziumsTopicKeyAndEnvelope() {
        EmbeddedSqlServer db = rig.database("my shop", "Items (id int PRIMARY KEY, name nvarchar(20) NULL)");
        db.setClock(LocalDateTime.now(ZoneOffset.UTC).plusDays(1).withNano(0));
        db.execute("INSERT INTO Items VALUES (1, N'old')");
        rig.startAndLoad();
        db.execute(
                "INSERT INTO Items VALUES (2, NULL); UPDATE Items SET name = N'new' WHERE id = 1; DELETE FROM Items WHERE id = 2");

        List<SourceRecord> records = rig.await(5);
        assertThat(brief(records)).containsExactly("r 1", "c 2", "u 1", "d 2", "-");
        assertThat(records).extracting(SourceRecord::topic).containsOnly("erp.my_shop.dbo.Items");
        assertThat(records).extracting(it -> ((Struct) it.key()).get("id")).containsExactly(1, 2, 1, 2, 2);
        SourceRecord update = records.get(2);
        assertThat(update.valueSchema().name()).isEqualTo("erp.my_shop.dbo.Items.Envelope");
        assertThat(image(update, "before").get("name")).isEqualTo("old");
        assertThat(image(update, "after").get("name")).isEqualTo("new");
        assertThat(image(update, "source").get("db")).isEqualTo("my shop");
        assertThat(image(update, "source").get("event_serial_no")).isEqualTo(2L);
        assertThat(image(update, "source").getString("commit_lsn")).matches("[0-9a-f]{8}:[0-9a-f]{8}:[0-9a-f]{4}");
        assertThat(image(records.get(0), "source").get("snapshot")).isEqualTo("true");
    }

    @Test
    void valuesHaveDebeziumsEncodings() {
        rig.database("shop", """
                        T (id tinyint PRIMARY KEY, m money, d date, t3 time(3), t7 time(7), dt datetime, dt6 datetime2(6),
                        dt7 datetime2(7), z datetimeoffset(7), g uniqueidentifier, b varbinary(4), v sql_variant)""").execute("""
                        INSERT INTO T VALUES (255, 1.5, '1969-12-31', '00:00:01.5', '00:00:00.0000001', '1969-12-31T23:59:59.997',
                        '1970-01-01T00:00:01.000001', '1969-12-31T23:59:59.9999999', '2020-01-02T03:04:00+05:30',
                        '0a0b0c0d-0000-0000-0000-00000000000f', 0x0102, CAST(7 AS int))""");
        rig.start();

        Struct row = image(rig.await(1).get(0), "after");
        assertThat(row.schema().fields())
                .extracting(row::get)
                .containsExactly(
                        (short) 255,
                        new BigDecimal("1.5000"),
                        -1,
                        1500,
                        100L,
                        -3L,
                        1_000_001L,
                        -100L,
                        "2020-01-02T03:04:00+05:30",
                        "0A0B0C0D-0000-0000-0000-00000000000F",
                        ByteBuffer.wrap(new byte[] {1, 2}),
                        "7");
    }

    @Test
    void aTimeThatNanosecondsCannotHoldStopsTheTaskUntilMicrosecondsAreChosen() {
        rig.database("shop", "T (id int PRIMARY KEY, till datetime2(7))")
                .execute("INSERT INTO T VALUES (1, '9999-12-31T23:59:59.9999999')");
        rig.start();
        assertThat(rig.awaitFailure())
                .contains("column till", "Set time.precision.mode to microseconds")
                .doesNotContain("9999-");

        rig.config.put("time.precision.mode", "microseconds");
        rig.start();
        assertThat(image(rig.await(1).get(0), "after").get("till")).isEqualTo(253_402_300_799_999_999L);
    }

    @Test
    void anOldLargeValueIsGivenIfItIsKnownAndMarkedIfNot() {
        EmbeddedSqlServer db =
                rig.database("shop", "T (id int PRIMARY KEY, n int, body nvarchar(max) NULL, legacy ntext NULL)");
        rig.startAndLoad();
        db.execute("INSERT INTO T VALUES (1, 1, N'body', N'legacy'); UPDATE T SET n = 2; DELETE FROM T");

        List<SourceRecord> records = rig.await(3);
        assertThat(image(records.get(1), "before").get("body")).isEqualTo("body");
        assertThat(image(records.get(1), "before").get("legacy")).isEqualTo("legacy");
        assertThat(image(records.get(2), "before").get("body")).isEqualTo("body");
        assertThat(image(records.get(2), "before").get("legacy")).isEqualTo("__debezium_unavailable_value");
    }

    @Test
    void aNullFromBeforeAColumnBecameRequiredStaysNull() {
        EmbeddedSqlServer db = rig.database("shop", "T (id int PRIMARY KEY, n int NULL)");
        rig.startAndLoad();
        rig.stop();
        db.execute("INSERT INTO T VALUES (1, NULL); UPDATE T SET n = 5; ALTER TABLE T ALTER COLUMN n int NOT NULL");
        db.execute("INSERT INTO T VALUES (2, 6)");
        rig.start();

        assertThat(rig.await(3))
                .extracting(it -> image(it, "after"))
                .extracting(row ->
                        row.get("n") + " " + row.schema().field("n").schema().isOptional())
                .containsExactly("null true", "5 true", "6 false");
    }

    @Test
    void anUpdateThatRespellsTheKeyEndsTheOldKey() {
        EmbeddedSqlServer db = rig.database("shop", "T (id varchar(5) NOT NULL UNIQUE, n int)");
        rig.startAndLoad();
        db.execute("INSERT INTO T VALUES ('a', 1); UPDATE T SET id = 'A'");

        assertThat(brief(rig.await(4))).containsExactly("c a", "d a", "-", "c A");
    }

    @Test
    void aTableWithoutAKeyIsLoadedAndFollowedWithNullKeys() {
        EmbeddedSqlServer db = rig.database("shop", "T (id int)");
        db.execute("INSERT INTO T VALUES (1), (1)");
        rig.config.put("tombstones.on.delete", "false");
        rig.startAndLoad();
        db.execute("DELETE FROM T; INSERT INTO T VALUES (2)");

        assertThat(brief(rig.await(5))).containsExactly("r 1", "r 1", "d 1", "d 1", "c 2");
        assertThat(rig.records()).extracting(SourceRecord::key).containsOnlyNulls();
    }

    @Test
    void columnsThatAreLeftOutStayInTheKeyAlone() {
        rig.database("shop", "T (id int PRIMARY KEY, secret int, price decimal(5,2), twice AS id * 2)")
                .execute("INSERT INTO T (id, secret, price) VALUES (1, 2, 3)");
        rig.config.putAll(Map.of("column.exclude.list", "dbo.t.ID, .*\\.secret", "decimal.handling.mode", "string"));
        rig.start();

        SourceRecord row = rig.await(1).get(0);
        assertThat(row.key()).hasToString("Struct{id=1}");
        assertThat(image(row, "after")).hasToString("Struct{price=3.00}");
    }
}
