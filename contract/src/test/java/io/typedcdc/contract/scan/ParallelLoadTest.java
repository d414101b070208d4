package io.typedcdc.contract.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.contract.sync.Tap;
import io.typedcdc.internal.Waiting;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

class ParallelLoadTest extends ScanCase {

    @ParameterizedTest
    @ValueSource(strings = {"(a, b, c)", "(c, a, b)", "(a DESC, b, c DESC)", "NONCLUSTERED (b, c DESC, a DESC)"})
    void handlersGetEachRowOnceAndInTheOrderOfOneConnection(String key) {
        source.execute(CELLS + "PRIMARY KEY " + key + ")");
        fillAndInstall();

        assertThat(keys("four", 4)).hasSize(100).isEqualTo(keys("one", 1));
    }

    @Test
    void soDoThoseOfAPartitionedTable() {
        source.assume(Capability.PARTITIONS);
        source.execute("""
                CREATE PARTITION FUNCTION by_c (int) AS RANGE RIGHT FOR VALUES (-1, 2, 3)
                GO
                CREATE PARTITION SCHEME places AS PARTITION by_c ALL TO ([PRIMARY])
                GO
                """ + CELLS + "PRIMARY KEY (a, b, c)) ON places (c)");
        fillAndInstall();

        assertThat(keys("four", 4)).hasSize(100).isEqualTo(keys("one", 1));
    }

    @Test
    void chunksOfOneTableAreReadAtTheSameTime() {
        source.execute(CELLS + "PRIMARY KEY (a, b, c))");
        fillAndInstall();
        CountDownLatch together = new CountDownLatch(3);
        DataSource meeting = Tap.of(source.dataSource(), call -> {
            if (!call.done() && call.method().equals("execute") && call.sql().contains("[pad]")) {
                together.countDown();
                assertThat(together.await(30, TimeUnit.SECONDS)).isTrue();
            }
        });
        try (CdcSync sync = sync(7).source(meeting).loadConnections(3).build()) {
            assertThat(sync.runOnce().rowsLoaded()).isEqualTo(100);
            assertThat(sync.verify()).isEmpty();
        }
    }

    @Test
    void aLoadTakesOneConnectionUnlessToldAndGivesTheOthersBackAtItsEnd() {
        source.execute(CELLS + "PRIMARY KEY (a, b, c))");
        fillAndInstall();
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(source.dataSource());
            pool.setConnectionTestQuery("SELECT 1");
            IntSummaryStatistics inUse = new IntSummaryStatistics();
            try (CdcSync sync = sync(7).source(pool)
                    .onCommit(summary -> inUse.accept(pool.getHikariPoolMXBean().getActiveConnections()))
                    .build()) {
                sync.runOnce();
            }
            assertThat(inUse.getMax()).isEqualTo(1);

            try (CdcSync sync = sync(7).source(pool).loadConnections(4).build()) {
                sync.reload(CellCdc.TABLE);
                sync.start();
                assertThat(Waiting.until(
                                () -> sync.status().rowsLoaded() == 100
                                        && pool.getHikariPoolMXBean().getActiveConnections() == 1,
                                Duration.ofMillis(20),
                                Duration.ofMinutes(1)))
                        .isTrue();
            }
        }
    }

    @Test
    void aLoadGoesOnWithoutAConnectionThatIsRefusedOrLagsBehind() {
        source.execute(CELLS + "PRIMARY KEY (a, b, c))");
        fillAndInstall();
        try (TestDatabase lagging = TestDatabase.create()) {
            lagging.execute(CELLS + "PRIMARY KEY (a, b, c))");
            CdcSetup.install(lagging.dataSource(), CellCdc.TABLE);
            source.mark();
            AtomicInteger asked = new AtomicInteger();
            DataSource listener = new DelegatingDataSource(source.dataSource()) {
                @Override
                public Connection getConnection() throws SQLException {
                    return switch (asked.incrementAndGet()) {
                        case 2 -> lagging.dataSource().getConnection();
                        case 3 -> throw new SQLException("The pool is exhausted");
                        default -> super.getConnection();
                    };
                }
            };
            try (CdcSync sync = sync(3).source(listener).loadConnections(3).build()) {
                assertThat(sync.runOnce().rowsLoaded()).isEqualTo(100);
            }
            assertThat(asked).hasValue(3);
        }
    }

    @Test
    void aNumberOfConnectionsThatCannotWorkIsRefused() {
        for (int connections : List.of(0, 33)) {
            assertThatThrownBy(() -> sync(7).loadConnections(connections))
                    .hasMessageContaining("from 1 to 32 load connections");
        }
    }

    private List<CellCdc.Key> keys(String sync, int connections) {
        List<CellCdc.Key> keys = new ArrayList<>();
        try (CdcSync built = CdcSync.builder(sync)
                .source(source.dataSource())
                .target(target.dataSource())
                .windowSize(7)
                .loadConnections(connections)
                .onChange(CellCdc.TABLE, (change, connection) -> keys.add(change.key()))
                .build()) {
            built.runOnce();
        }
        return keys;
    }
}
