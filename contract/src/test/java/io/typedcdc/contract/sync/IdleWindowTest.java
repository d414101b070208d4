package io.typedcdc.contract.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcSetup;
import io.typedcdc.ChangeReader;
import io.typedcdc.Readiness;
import io.typedcdc.TimeWindow;
import io.typedcdc.WindowChange;
import io.typedcdc.contract.engine.SqlRunner;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Time windows beside the entries that capture writes while nothing happens. It needs the embedded engine's clock. */
class IdleWindowTest {
    private static final LocalDateTime NOON = LocalDateTime.of(2026, 3, 1, 12, 0);
    private static final LocalDateTime IDLE_ENTRY = NOON.plusMinutes(5).plusSeconds(1);

    private final EmbeddedSqlServer source = EmbeddedSqlServer.start();
    private final ChangeReader<Item, ItemCdc.Key> reader = ItemCdc.TABLE.reader(source.dataSource());

    @BeforeEach
    void idleAfterOneChange() {
        source.setClock(NOON);
        source.execute(SyncCase.TABLES);
        CdcSetup.install(source.dataSource(), ItemCdc.TABLE);
        source.execute("INSERT INTO items VALUES (1, 1)");
        source.setClock(IDLE_ENTRY);
        source.heartbeat();
    }

    @AfterEach
    void stop() {
        source.close();
    }

    @Test
    void aCommitThatFollowsAnIdleEntryWithAnEarlierTimeIsInTheNextWindow() {
        TimeWindow first = TimeWindow.until(reader.newestWindowEnd());
        assertThat(ids(first)).containsExactly(1);

        source.setClock(IDLE_ENTRY.minusSeconds(2));
        source.execute("INSERT INTO items VALUES (2, 2)");
        assertThat(reader.newestWindowEnd()).isAfterOrEqualTo(first.end());
        for (int entry = 0; entry < 2; entry++) {
            source.advanceClock(Duration.ofMinutes(6));
            source.heartbeat();
        }

        assertThat(ids(first.next(reader.newestWindowEnd()))).containsExactly(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aCallerOfTheWrappersNeedsNoMargin(int seconds) {
        String count = "SELECT COUNT(*) FROM dbo.fn_all_changes_dbo_items(%s, %s, N'all')";
        String end = TestDatabase.literal(IDLE_ENTRY.minusSeconds(seconds));
        SqlRunner sql = new SqlRunner(source.dataSource());
        assertThat(sql.scalar(count.formatted("NULL", end))).isEqualTo(1L);

        source.setClock(IDLE_ENTRY.minusSeconds(2));
        source.execute("INSERT INTO items VALUES (2, 2)");
        source.advanceClock(Duration.ofMinutes(6));
        source.heartbeat();

        assertThat(sql.scalar(count.formatted(end, "NULL"))).isEqualTo(1L);
        assertThat(sql.scalar(count.formatted("NULL", end))).isEqualTo(1L);
    }

    @Test
    void aWindowThatEndsJustBeforeAnIdleEntryWaitsForTheNextEntry() {
        TimeWindow window = TimeWindow.between(NOON, IDLE_ENTRY.minusSeconds(1));
        assertThat(reader.readiness(window)).isEqualTo(Readiness.NOT_YET);

        source.advanceClock(Duration.ofMinutes(6));
        source.heartbeat();

        assertThat(reader.readiness(window)).isEqualTo(Readiness.READY);
    }

    private List<Integer> ids(TimeWindow window) {
        try (Stream<WindowChange<Item, ItemCdc.Key>> changes = reader.allChanges(window)) {
            return changes.map(change -> change.key().id()).toList();
        }
    }
}
