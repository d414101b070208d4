package io.typedcdc.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.ChangeHandler;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CdcMetricsTest {
    @CdcEntity(table = "items")
    record Item(@CdcKey int id, int v) {}

    private static final CdcTable<Item, CdcMetricsTest_ItemCdc.Key> ITEMS = CdcMetricsTest_ItemCdc.TABLE;

    private final EmbeddedSqlServer source = EmbeddedSqlServer.start();
    private final EmbeddedSqlServer target = EmbeddedSqlServer.start();
    private final MeterRegistry registry = new SimpleMeterRegistry();

    @BeforeEach
    void install() {
        source.setClock(LocalDateTime.of(2026, 1, 1, 0, 0));
        source.execute(
                "CREATE TABLE items (id int PRIMARY KEY, v int NOT NULL); INSERT INTO items VALUES (1, 1), (2, 2)");
        CdcSetup.install(source.dataSource(), ITEMS);
    }

    @AfterEach
    void stop() {
        source.close();
        target.close();
    }

    private CdcSync.Builder builder() {
        return CdcSync.builder("shop")
                .source(source.dataSource())
                .target(target.dataSource())
                .replicate(ITEMS)
                .createMissingTables();
    }

    private double changes(String operation) {
        return registry.get("typedcdc.changes")
                .tags("sync", "shop", "table", "dbo.items", "operation", operation)
                .counter()
                .count();
    }

    @Test
    void nullIsRefusedByName() {
        assertThatThrownBy(() -> CdcMetrics.build(null, new SimpleMeterRegistry()))
                .hasMessage("The argument builder must not be null.");
        assertThatThrownBy(() -> CdcMetrics.build(CdcSync.builder("test"), null))
                .hasMessage("The argument registry must not be null.");
    }

    @Test
    void countsCommittedRowsByTableAndOperation() {
        try (CdcSync sync = CdcMetrics.build(builder(), registry)) {
            sync.runOnce();
            source.execute("INSERT INTO items VALUES (3, 3); UPDATE items SET v = 0; DELETE FROM items WHERE id < 3");
            sync.runOnce();

            assertThat(registry.get("typedcdc.load.rows").counter().count()).isEqualTo(2);
            assertThat(List.of(changes("insert"), changes("update"), changes("delete")))
                    .containsExactly(1.0, 3.0, 2.0);
            assertThat(registry.get("typedcdc.window").timer().count()).isEqualTo(2);
            assertThat(registry.get("typedcdc.up").gauge().value()).isEqualTo(1);
        }
    }

    @Test
    void countsTheChangesThatAreSetAsideUntilTheyAreSettled() {
        ChangeHandler<Item, CdcMetricsTest_ItemCdc.Key> failing = (change, connection) -> change.newRow()
                .filter(item -> item.id() == 2)
                .ifPresent(item -> {
                    throw new IllegalStateException();
                });
        try (CdcSync sync = CdcMetrics.build(builder().onChange(ITEMS, failing).setAsideRejected(), registry)) {
            Gauge rejected = registry.get("typedcdc.rejected")
                    .tags("sync", "shop", "table", "dbo.items")
                    .gauge();
            sync.runOnce();
            assertThat(rejected.value()).isEqualTo(1);
            source.execute("DELETE FROM items WHERE id = 2");
            sync.runOnce();
            assertThat(rejected.value()).isZero();
        }
    }

    @Test
    void failureShowsAsErrorLagAndLostHeadroomButNotAsChanges() {
        CdcMetrics.build(builder(), registry).close();
        ChangeHandler<Item, CdcMetricsTest_ItemCdc.Key> failing = (change, connection) -> {
            if (change.key().id() == 3) {
                throw new IllegalStateException();
            }
        };
        try (CdcSync sync = CdcMetrics.build(builder().onChange(ITEMS, failing), registry)) {
            sync.runOnce();
            source.advanceClock(Duration.ofHours(2));
            source.execute("INSERT INTO items VALUES (3, 3)");

            assertThatThrownBy(sync::runOnce).isInstanceOf(CdcException.class);

            assertThat(registry.get("typedcdc.errors")
                            .tag("code", "HANDLER_FAILED")
                            .counter()
                            .count())
                    .isEqualTo(1);
            assertThat(changes("insert")).isZero();
            assertThat(registry.get("typedcdc.up").gauge().value()).isZero();
            assertThat(registry.get("typedcdc.lag").timeGauge().value(TimeUnit.HOURS))
                    .isEqualTo(2);
            assertThat(registry.get("typedcdc.retention.left").timeGauge().value(TimeUnit.HOURS))
                    .isEqualTo(70);
        }
    }
}
