package io.typedcdc.contract.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.jr.ob.JSON;
import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;
import io.typedcdc.Change;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ChangeValuesTest {
    @CdcEntity(table = "api_parcels")
    @SuppressWarnings("ArrayRecordComponent")
    record Parcel(
            @CdcKey int id,

            @CdcColumn(name = "la\"bel", sqlType = "nvarchar(20)") @Nullable
            String label,

            @CdcColumn(sqlType = "decimal(20,10)") @Nullable BigDecimal weight,
            @CdcColumn(sqlType = "varbinary(4)") byte @Nullable [] code,
            @Nullable Boolean sent,
            @Nullable LocalDateTime due,
            @CdcColumn(sqlType = "ntext") @Nullable String remark) {}

    private static List<Change<Parcel, ChangeValuesTest_ParcelCdc.Key>> changesOf(String script) {
        try (EmbeddedSqlServer server = EmbeddedSqlServer.start()) {
            server.createTables(ChangeValuesTest_ParcelCdc.TABLE);
            server.execute(script);
            var reader = ChangeValuesTest_ParcelCdc.reader(server.dataSource());
            try (var changes = reader.allChanges(reader.availableRange())) {
                return changes.toList();
            }
        }
    }

    @Test
    void aChangeGivesItsOperationAndTheValuesThatAreKnown() {
        var changes = changesOf(
                "INSERT INTO api_parcels (id, remark) VALUES (1, N'a'); UPDATE api_parcels SET sent = 1; DELETE FROM api_parcels");

        assertThat(changes)
                .extracting(Change::operation)
                .containsExactly(Change.Operation.INSERT, Change.Operation.UPDATE, Change.Operation.DELETE);
        assertThat(changes).allSatisfy(change -> assertThat(change.keyValues()).containsExactly(entry("id", 1L)));
        assertThat(changes.get(0).oldValues()).isEmpty();
        assertThat(changes.get(1).oldValues()).contains(entry("sent", null), entry("remark", "a"));
        assertThat(changes.get(1).newValues()).contains(entry("sent", true), entry("remark", "a"));
        assertThat(changes.get(2).oldValues()).containsEntry("sent", true).doesNotContainKey("remark");
        assertThat(changes.get(2).newValues()).isEmpty();
        assertThat(changes.get(2).toJson())
                .contains("\"operation\":\"delete\"")
                .endsWith("\"sent\":true,\"due\":null},\"after\":null}");
    }

    @Test
    void jsonHasEveryValueExactly() {
        var change = changesOf(
                        "INSERT INTO api_parcels VALUES (1, N'é', 0.0000000100, 0x01FF, 0, '2026-03-01T12:00:00', NULL)")
                .get(0);

        assertThat(change.toJson())
                .startsWith("{\"schema\":\"dbo\",\"table\":\"api_parcels\",\"operation\":\"insert\",\"position\":\""
                        + change.position() + "\",\"commitTime\":\"")
                .endsWith("""
        "reprocessing":false,"key":{"id":1},"before":null,"after":{"id":1,"la\\"bel":"é","weight":0.0000000100,\
        "code":"Af8=","sent":false,"due":"2026-03-01T12:00:00","remark":null}}""");
    }

    @Test
    void anyTextSurvivesAsUtf8() throws IOException {
        var read = changesOf("INSERT INTO api_parcels (id) VALUES (1)").get(0);
        StringBuilder text = new StringBuilder("\uD83D\uDE00");
        for (int unit = Character.MAX_VALUE; unit >= 0; unit--) {
            text.append((char) unit);
        }
        String json = new Change.Loaded<>(
                        read.origin(), read.key(), new Parcel(1, text.toString(), null, null, null, null, null))
                .toJson();

        Map<?, ?> after = (Map<?, ?>)
                JSON.std.mapFrom(json.getBytes(StandardCharsets.UTF_8)).get("after");
        assertThat(after.get("la\"bel")).isEqualTo(text.toString());
    }
}
