package io.typedcdc.contract.outage;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcSync;
import io.typedcdc.Change;
import io.typedcdc.SyncStatus;
import io.typedcdc.contract.apply.TargetCase;
import io.typedcdc.contract.apply.TargetKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Locks, slow work and frozen instances, on a target that can tell who is waiting. */
class WaitsTest extends TargetCase {
    private static final Duration TIMEOUT = Duration.ofSeconds(1);

    @BeforeEach
    void createTables() {
        install(
                "CREATE TABLE beat (id int PRIMARY KEY, v varchar(20) NOT NULL); INSERT INTO beat VALUES (1, 'a')",
                BeatCdc.TABLE);
        target.execute("CREATE TABLE beat (id int PRIMARY KEY, v varchar(20) NOT NULL)");
    }

    private CdcSync.Builder copy() {
        return sync(BeatCdc.TABLE).timeout(TIMEOUT).pollInterval(Duration.ofMillis(20));
    }

    private void load() {
        try (CdcSync sync = sync(BeatCdc.TABLE).build()) {
            loadAndSettle(sync);
        }
    }

    private void write(String statements) {
        commit(statements);
        source.awaitCapture();
    }

    private int waitingFor(String table) {
        return target.column(
                        "SELECT pid FROM pg_locks WHERE NOT granted AND relation = CAST('" + table + "' AS regclass)")
                .size();
    }

    private Connection holding(String lock) throws SQLException {
        Connection blocker = target.dataSource().getConnection();
        blocker.setAutoCommit(false);
        try (Statement statement = blocker.createStatement()) {
            statement.execute(lock);
        }
        return blocker;
    }

    /** The checkpoint is first read outside a transaction, and the replica is written in one. */
    @ParameterizedTest
    @ValueSource(strings = {"beat", "typed_cdc_checkpoints"})
    void eachTryEndsItsOwnWaitForALock(String table) throws SQLException {
        assumeTarget(TargetKind.POSTGRES);
        load();
        AtomicInteger failures = new AtomicInteger();
        try (CdcSync sync = copy().onProgress(
                        status -> status.failure().ifPresent(failure -> failures.incrementAndGet()))
                .build()) {
            sync.start();
            Eventually.holds(sync, "the start", () -> sync.status().phase() == SyncStatus.Phase.STREAMING);
            try (Connection blocker = holding("LOCK TABLE " + table)) {
                write("INSERT INTO beat VALUES (2, 'b')");
                Eventually.holds(sync, "three tries", () -> failures.get() >= 3);

                assertThat(waitingFor(table)).isLessThanOrEqualTo(1);
                blocker.rollback();
            }
            Eventually.holds(sync, "the change", () -> sync.status().changesApplied() == 1);
        }
        assertSameRows("beat");
    }

    @Test
    void theServerEndsTheWaitForARowAndSaysSo() throws SQLException {
        assumeTarget(TargetKind.POSTGRES, TargetKind.SQL_SERVER, TargetKind.MARIADB);
        load();
        try (CdcSync sync = copy().timeout(Duration.ofSeconds(3)).build();
                Connection blocker = holding("UPDATE beat SET v = 'z'")) {
            sync.start();
            write("UPDATE beat SET v = 'b'");
            Eventually.holds(
                    sync,
                    "a timeout",
                    () -> sync.status()
                            .failure()
                            .filter(failure -> failure.getMessage().matches("(?is).*write to.*time ?out.*"))
                            .isPresent());
            blocker.rollback();
            Eventually.holds(sync, "the change", () -> sync.status().changesApplied() == 1);
        }
        assertSameRows("beat");
    }

    @Test
    void closingEndsTheWaitOnTheServer() throws SQLException {
        assumeTarget(TargetKind.POSTGRES);
        load();
        CdcSync sync = sync(BeatCdc.TABLE).build();
        sync.start();
        try (sync;
                Connection blocker = holding("LOCK TABLE beat IN SHARE MODE")) {
            write("UPDATE beat SET v = 'b'");
            Eventually.holds(sync, "the wait", () -> waitingFor("beat") == 1);

            sync.close();

            Eventually.holds("the wait has ended", () -> waitingFor("beat") == 0);
            blocker.rollback();
        }
    }

    @Test
    void anInstanceThatFreezesInAWindowLosesItToAnother() {
        assumeTarget(TargetKind.POSTGRES);
        load();
        CountDownLatch frozen = new CountDownLatch(1);
        CountDownLatch never = new CountDownLatch(1);
        try (CdcSync first = copy().onChange(BeatCdc.TABLE, (change, connection) -> {
                            if (change instanceof Change.Insert) {
                                frozen.countDown();
                                never.await();
                            }
                        })
                        .build();
                CdcSync second = copy().takeoverAfter(TIMEOUT)
                        .onChange(BeatCdc.TABLE, (change, connection) -> {})
                        .build()) {
            first.start();
            Eventually.holds(first, "the start", () -> first.status().phase() == SyncStatus.Phase.STREAMING);
            write("INSERT INTO beat VALUES (2, 'b')");
            Eventually.holds(first, "the freeze", () -> frozen.getCount() == 0);

            second.start();

            Eventually.holds(second, "the takeover", () -> second.status().changesApplied() == 1);
        }
        assertSameRows("beat");
    }

    @Test
    void aWindowOfSlowHandlersIsNotTakenForAbandoned() {
        assumeTarget(TargetKind.POSTGRES);
        AtomicInteger calls = new AtomicInteger();
        try (CdcSync sync = copy().timeout(Duration.ofSeconds(2))
                .onChange(BeatCdc.TABLE, (change, connection) -> {
                    calls.incrementAndGet();
                    Thread.sleep(6);
                })
                .build()) {
            loadAndSettle(sync);
            write("INSERT INTO beat SELECT n + 1, 'b' FROM " + many());

            catchUp(sync);
        }
        assertThat(calls).hasValue(1 + MANY);
    }

    @Test
    void aSwapThatOutlastsTheTimeoutIsGivenLonger() {
        assumeTarget(TargetKind.POSTGRES);
        load();
        target.execute("""
                INSERT INTO beat VALUES (9, 'stale');
                CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(1.5); RETURN NULL; END $$;
                CREATE TRIGGER slow AFTER DELETE ON beat FOR EACH ROW EXECUTE FUNCTION slow()""");
        List<String> failures = new ArrayList<>();
        try (CdcSync sync = copy().onProgress(
                        status -> status.failure().ifPresent(failure -> failures.add(failure.getMessage())))
                .build()) {
            sync.reload(BeatCdc.TABLE);

            catchUp(sync);
        }
        assertSameRows("beat");
        assertThat(failures).anyMatch(message -> message.contains("statement timeout"));
    }
}
