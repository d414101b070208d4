package io.typedcdc.contract.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcSync;
import io.typedcdc.ChangeHandler;
import io.typedcdc.SyncResult;
import io.typedcdc.SyncStatus;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.Relay;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class RunningTest extends SyncCase {
    private static final Duration QUICK = Duration.ofMillis(20);

    @Test
    void startedSyncFollowsTheSourceAndReportsProgress() {
        insertItems(1, 2);
        install();
        List<SyncStatus> reports = new CopyOnWriteArrayList<>();
        CdcSync sync =
                replicateBoth().pollInterval(QUICK).onProgress(reports::add).build();
        try (sync) {
            assertThat(sync.status().phase()).isEqualTo(SyncStatus.Phase.NOT_STARTED);
            sync.start();
            await("the load", () -> sync.status().rowsLoaded() == 2);
            insertItems(3, 5);
            await("the changes", () -> sync.status().changesApplied() == 3);

            await("a report", () -> reports.stream().anyMatch(it -> it.phase() == SyncStatus.Phase.STREAMING));
            assertThatThrownBy(sync::runOnce).hasMessageContaining("running already");
        }

        assertConverged("items");
        assertThat(reports)
                .map(SyncStatus::phase)
                .containsSubsequence(SyncStatus.Phase.LOADING, SyncStatus.Phase.STREAMING);
        assertThat(sync.status().phase()).isEqualTo(SyncStatus.Phase.CLOSED);
        assertThat(sync.status().checkpoint().orElseThrow()).hasToString((String) checkpoint());
        assertThatThrownBy(sync::runOnce).hasMessageContaining("closed");
    }

    @Test
    void reloadReachesARunningSync() {
        insertItems(1, 2);
        install();
        try (CdcSync sync = replicateBoth().pollInterval(QUICK).build()) {
            sync.start();
            await("the load", () -> sync.status().rowsLoaded() == 2);
            target.execute("DELETE FROM items");

            sync.reload(ItemCdc.TABLE);

            await("the reload", () -> sync.verify().isEmpty());
        }
    }

    @Test
    void secondInstanceStandsByAndTakesOverWhenTheFirstFallsSilent() {
        install();
        AtomicBoolean cutOff = new AtomicBoolean();
        DataSource flaky = Tap.whenever(target.dataSource(), call -> cutOff.get(), () -> {
            throw Tap.connectionLost();
        });
        Duration takeover = Duration.ofSeconds(2);
        try (CdcSync first = replicateBoth()
                        .target(flaky)
                        .pollInterval(QUICK)
                        .takeoverAfter(takeover)
                        .build();
                CdcSync second = replicateBoth()
                        .pollInterval(QUICK)
                        .takeoverAfter(takeover)
                        .build()) {
            first.start();
            await("the first to work", () -> first.status().phase() == SyncStatus.Phase.STREAMING);
            second.start();
            await("the second to stand by", () -> second.status().phase() == SyncStatus.Phase.STANDING_BY);

            cutOff.set(true);
            await("the first to retry", () -> first.status().phase() == SyncStatus.Phase.RETRYING);
            insertItems(1, 3);

            await("the takeover", () -> second.status().changesApplied() == 3);
            cutOff.set(false);
            await("the first to stand by", () -> first.status().phase() == SyncStatus.Phase.STANDING_BY);
            assertThat(first.status().changesApplied()).isZero();
        }
        assertConverged("items");
    }

    @Test
    void closingHandsOverAtOnce() {
        install();
        CdcSync.Builder builder = replicateBoth().pollInterval(QUICK).takeoverAfter(Duration.ofDays(1));
        try (CdcSync second = builder.build()) {
            try (CdcSync first = builder.build()) {
                first.start();
                await("the first to work", () -> first.status().phase() == SyncStatus.Phase.STREAMING);
                second.start();
                await("the second to stand by", () -> second.status().phase() == SyncStatus.Phase.STANDING_BY);
            }
            insertItems(1, 1);

            await("the takeover", () -> second.status().changesApplied() == 1);
        }
    }

    @Test
    void rivalThatCommitsFirstFencesTheOther() {
        install();
        AtomicInteger handled = new AtomicInteger();
        ChangeHandler<Item, ItemCdc.Key> counting = (change, connection) -> handled.incrementAndGet();
        run(sync().onChange(ItemCdc.TABLE, counting));
        insertItems(1, 3);
        DataSource overtaken = Tap.once(
                source.dataSource(),
                call -> call.isAboutToExecute("@after"),
                () -> run(sync().onChange(ItemCdc.TABLE, counting)));

        assertThat(run(sync().source(overtaken).onChange(ItemCdc.TABLE, counting))
                        .changesApplied())
                .isZero();
        assertThat(handled).hasValue(3);
    }

    @Test
    void singleRunThatKeepsBeingOvertakenStandsDown() {
        install();
        run(replicateBoth());
        AtomicInteger ids = new AtomicInteger();
        Runnable twoCommits = () -> {
            insertItems(ids.incrementAndGet(), ids.get());
            insertItems(ids.incrementAndGet(), ids.get());
            source.awaitCapture();
        };
        twoCommits.run();

        SyncResult result = run(replicateBoth().windowSize(1).onCommit(commit -> {
            run(replicateBoth());
            twoCommits.run();
        }));

        assertThat(result.outcome()).isEqualTo(SyncResult.Outcome.STANDING_BY);
    }

    @Test
    void blockedHandlerShowsAsStalledAndDoesNotHoldUpClose() {
        install();
        CountDownLatch never = new CountDownLatch(1);
        Duration timeout = source.supports(Capability.REAL_DRIVER) ? Duration.ofSeconds(10) : Duration.ofMillis(300);
        try (CdcSync sync = replicateBoth()
                .pollInterval(QUICK)
                .timeout(timeout)
                .onChange(ItemCdc.TABLE, (change, connection) -> never.await())
                .build()) {
            sync.start();
            await("the start", () -> sync.status().phase() == SyncStatus.Phase.STREAMING);
            insertItems(1, 3);

            await("the stall", () -> sync.status().phase() == SyncStatus.Phase.STALLED);
        }

        assertThat(run(replicateBoth().onChange(ItemCdc.TABLE, (change, connection) -> {}))
                        .changesApplied())
                .isEqualTo(3);
        assertConverged("items");
    }

    @Test
    void networkThatGoesSilentTimesOutAndRecovers() throws IOException {
        String url = source.jdbcUrl();
        install();
        try (Relay relay = new Relay(url);
                CdcSync sync = replicateBoth()
                        .source(relay.dataSource())
                        .pollInterval(QUICK)
                        .timeout(Duration.ofSeconds(10))
                        .build()) {
            sync.start();
            await("the start", () -> sync.status().phase() == SyncStatus.Phase.STREAMING);

            relay.silenceOpenConnections();
            insertItems(1, 3);

            await("the recovery", () -> sync.status().changesApplied() == 3);
            relay.silenceOpenConnections();
            await("another poll to hang", relay::hasSwallowedBytes);
        }
        assertConverged("items");
    }

    @ParameterizedTest
    @ValueSource(strings = {"42000", "40001"})
    void changeThatKeepsFailingStopsAStartedSync(String sqlState) {
        install();
        ChangeHandler<Item, ItemCdc.Key> failing = (change, connection) -> {
            throw new SQLException("no", sqlState);
        };
        try (CdcSync sync =
                sync().pollInterval(QUICK).onChange(ItemCdc.TABLE, failing).build()) {
            insertItems(7, 7);
            sync.start();

            await("the failure", () -> sync.status().phase() == SyncStatus.Phase.FAILED);
            assertThat(sync.status().failure().orElseThrow())
                    .hasMessageContainingAll("dbo.items", "(id=7)", "at position");
        }
    }

    @Test
    void deadlockInsideAHandlerIsRetried() {
        insertItems(1, 1);
        install();
        AtomicInteger calls = new AtomicInteger();

        run(sync().onChange(ItemCdc.TABLE, (change, connection) -> {
            if (calls.incrementAndGet() == 1) {
                throw Tap.deadlock();
            }
        }));

        assertThat(calls).hasValue(2);
    }

    @Test
    void handlerThatSwallowsALostTransactionCannotMoveTheCheckpoint() {
        install();
        AtomicInteger calls = new AtomicInteger();
        CdcSync.Builder sync = sync().onChange(ItemCdc.TABLE, (change, connection) -> {
            try (Statement statement = connection.createStatement()) {
                statement.executeUpdate("INSERT INTO items VALUES ("
                        + change.key().id() + ", " + 10 * change.key().id() + ")");
                if (calls.incrementAndGet() == 2) {
                    statement.getConnection().rollback();
                }
            }
        });
        target.execute(TABLES);
        run(sync);
        insertItems(1, 3);

        run(sync);

        assertConverged("items");
    }

    @Test
    void missingTablesAndBadSettingsFailAtTheStart() {
        CdcSync.Builder bare = CdcSync.builder("test")
                .source(source.dataSource())
                .target(target.dataSource())
                .replicate(ItemCdc.TABLE);

        try (CdcSync sync = bare.build()) {
            assertThatThrownBy(sync::start).hasMessageContaining("CdcSetup.install");
            install();
            assertThatThrownBy(sync::start).hasMessageContainingAll("no table dbo.items", "CREATE TABLE [dbo].[items]");
        }
        assertThatThrownBy(() -> CdcSync.builder(" ")).hasMessageContaining("1 to 128 characters");
        assertThatThrownBy(() -> CdcSync.builder("x").build()).hasMessageContaining("source(dataSource)");
        assertThatThrownBy(() -> sync().build()).hasMessageContaining("nothing to do");
        assertThatThrownBy(() -> bare.windowSize(0)).hasMessageContaining("at least 1");
        assertThatThrownBy(() -> bare.timeout(Duration.ZERO)).hasMessageContaining("timeout");
    }

    @Test
    void idlePollIsOneRoundTripOfUnchangingTextAndOnlyChangedTablesAreRead() {
        install();
        List<String> sent = new CopyOnWriteArrayList<>();
        DataSource watched = Tap.of(source.dataSource(), call -> {
            if (call.isAboutToExecute("")) {
                sent.add(call.sql());
            }
        });
        AtomicInteger polls = new AtomicInteger();
        try (CdcSync sync = replicateBoth()
                .source(watched)
                .pollInterval(QUICK)
                .onProgress(status -> polls.incrementAndGet())
                .build()) {
            sync.start();
            await("the start", () -> sync.status().phase() == SyncStatus.Phase.STREAMING && polls.get() > 5);
            // The first idle poll gives its connection back, to see whether it is a pool's.
            polls.set(0);
            await("the first idle polls", () -> polls.get() > 3);
            sent.clear();
            await("some polls", () -> sent.size() > 5);
            assertThat(Set.copyOf(sent)).hasSize(1);

            insertItems(1, 1);
            await("the change", () -> sync.status().changesApplied() == 1);
        }
        assertThat(sent)
                .filteredOn(sql -> sql.contains("__$seqval"))
                .singleElement()
                .asString()
                .contains("dbo_items_CT");
    }
}
