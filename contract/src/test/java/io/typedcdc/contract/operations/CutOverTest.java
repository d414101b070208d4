package io.typedcdc.contract.operations;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.Stepped;
import io.typedcdc.SyncStatus;
import io.typedcdc.contract.sync.Tap;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Waiting until all that has been committed is applied, captured or not. */
class CutOverTest extends OperationsCase {
    private static final Duration SHORT = Duration.ofMillis(500);
    private static final Duration LONG = Duration.ofMinutes(2);

    private void assertWaitsForCapture(CdcSync sync) {
        source.pauseCapture();
        commit("INSERT INTO box VALUES (3, 30); INSERT INTO lid VALUES (3, 3)");

        assertThat(sync.awaitApplied(SHORT)).isFalse();

        source.resumeCapture();
        assertThat(sync.awaitApplied(LONG)).isTrue();
        assertCopied("box", "lid");
    }

    @Test
    void aSyncThatIsNotStartedIsRun() {
        try (CdcSync sync = copy(BOXES, LIDS).build()) {
            assertWaitsForCapture(sync);
        }
    }

    @Test
    void aStartedSyncHasShownTheRowsThatItHeldBack() {
        createLinkedTables("");
        try (CdcSync sync = copy(BOXES, LIDS).pollInterval(OFTEN).build()) {
            sync.start();
            assertWaitsForCapture(sync);
        }
    }

    @Test
    void anInstanceThatStandsByWaitsForTheOneThatWorks() {
        settle(copy(BOXES, LIDS).onChange(LIDS, this::note));
        try (CdcSync working = copy(BOXES, LIDS)
                        .pollInterval(OFTEN)
                        .takeoverAfter(LONG)
                        .build();
                CdcSync standby = copy(BOXES, LIDS)
                        .pollInterval(OFTEN)
                        .takeoverAfter(LONG)
                        .build()) {
            working.start();
            await(working, status -> status.phase() == SyncStatus.Phase.STREAMING);
            standby.start();

            assertWaitsForCapture(standby);

            assertThat(standby.status().changesApplied()).isZero();
        }
    }

    @Test
    void anInstanceThatStandsByIsNotContentWithAVersionThatLacksItsTable() {
        CdcSync old = copy(BOXES).pollInterval(OFTEN).takeoverAfter(LONG).build();
        try (old;
                CdcSync next = copy(BOXES, LIDS)
                        .pollInterval(OFTEN)
                        .takeoverAfter(LONG)
                        .build()) {
            old.start();
            assertThat(old.awaitApplied(LONG)).isTrue();
            next.start();

            assertThat(next.awaitApplied(Duration.ofSeconds(2))).isFalse();

            old.close();
            assertThat(next.awaitApplied(LONG)).isTrue();
        }
        assertCopied("box", "lid");
    }

    @Test
    void aRunEndsBetweenTwoCommitsWhenTheTimeIsUp() {
        commit("INSERT INTO box SELECT 2 + n, n FROM " + many());
        try (CdcSync sync = copy(BOXES)
                .windowSize(1)
                .onChange(BOXES, (change, connection) -> Thread.sleep(100))
                .build()) {
            assertThat(sync.awaitApplied(Duration.ofSeconds(1))).isFalse();
            assertThat(sync.status().rowsLoaded()).isLessThan(MANY);
        }
    }

    @Test
    void aReloadThatWasAskedForIsWaitedForThroughALostConnection() {
        AtomicBoolean refuse = new AtomicBoolean();
        DataSource flaky = Tap.of(source.dataSource(), call -> {
            if (call.sql().contains("dm_cdc_log_scan_sessions") && refuse.getAndSet(false)) {
                throw Tap.connectionLost();
            }
        });
        try (CdcSync sync = copy(BOXES)
                .source(flaky)
                .windowSize(1)
                .pollInterval(OFTEN)
                .onChange(BOXES, (change, connection) -> Thread.sleep(400))
                .build()) {
            sync.start();
            assertThat(sync.awaitApplied(LONG)).isTrue();
            target.execute("DELETE FROM \"box\"");
            refuse.set(true);

            sync.reload(BOXES);

            assertThat(sync.awaitApplied(LONG)).isTrue();
            assertCopied("box");
            assertThat(refuse).isFalse();
        }
    }

    @Test
    void anOutageDoesNotMakeItOverrunItsTime() {
        AtomicLong nanos = new AtomicLong();
        AtomicInteger tries = new AtomicInteger();
        DataSource down = Tap.of(target.dataSource(), call -> {
            tries.incrementAndGet();
            nanos.addAndGet(LONG.toNanos() * 2 / 3);
            throw Tap.connectionLost();
        });
        try (CdcSync sync = Stepped.build(copy(BOXES).target(down), nanos::get)) {
            assertThat(sync.awaitApplied(LONG)).isFalse();
        }
        assertThat(tries).hasValue(2);
    }

    @Test
    void whatStoppedTheSyncIsThrown() {
        AtomicBoolean failed = new AtomicBoolean();
        try (CdcSync sync = copy().onChange(BOXES, (change, connection) -> {
                    if (!failed.getAndSet(true)) {
                        throw new IllegalStateException();
                    }
                })
                .build()) {
            sync.start();

            failure(Code.HANDLER_FAILED, () -> sync.awaitApplied(LONG));
            assertThat(sync.status().phase()).isEqualTo(SyncStatus.Phase.FAILED);
        }
    }

    @Test
    void aLoginThatMayNotSeeTheScansWaitsForALaterEntry() {
        try (EmbeddedSqlServer server = EmbeddedSqlServer.start()) {
            server.execute("CREATE TABLE box (id int PRIMARY KEY, qty int NOT NULL); INSERT INTO box VALUES (1, 10)");
            CdcSetup.install(server.dataSource(), BOXES);
            AtomicInteger looks = new AtomicInteger();
            DataSource limited = Tap.of(server.dataSource(), call -> {
                if (call.sql().contains("dm_cdc_log_scan_sessions")) {
                    throw new SQLException("VIEW DATABASE STATE permission denied", "S0001", 300);
                }
                if (call.done()
                        && call.method().equals("execute")
                        && call.sql().contains("GETUTCDATE")
                        && looks.get() > 0) {
                    server.advanceClock(Duration.ofSeconds(4));
                    server.heartbeat();
                    looks.incrementAndGet();
                }
            });
            try (CdcSync sync = copy(BOXES).source(limited).build()) {
                assertThat(sync.awaitApplied(SHORT)).isFalse();

                looks.set(1);
                assertThat(sync.awaitApplied(LONG)).isTrue();
            }
            assertThat(looks).hasValueGreaterThan(3);
            assertThat(rowsOf("box")).containsExactly(row(1, 10));
        }
    }
}
