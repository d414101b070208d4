package io.typedcdc.contract.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcControl;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.Change;
import io.typedcdc.ProcessingRange;
import io.typedcdc.TimeWindow;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The source's clock goes back an hour during a load. It runs on the embedded engine, whose clock can be set. */
class ClockSetBackTest {
    private static final LocalDateTime NOON = LocalDateTime.of(2026, 3, 1, 12, 0);

    private final EmbeddedSqlServer source = EmbeddedSqlServer.start();
    private final EmbeddedSqlServer target = EmbeddedSqlServer.start();

    @BeforeEach
    void install() {
        source.setClock(NOON);
        source.execute(SyncCase.TABLES + "INSERT INTO items VALUES (1, 1), (2, 2), (3, 3)");
        CdcSetup.install(source.dataSource(), ItemCdc.TABLE);
    }

    @AfterEach
    void stop() {
        source.close();
        target.close();
    }

    private void insertAndSetTheClockBack(boolean captured) {
        if (!captured) {
            source.pauseCapture();
        }
        source.advanceClock(Duration.ofSeconds(1));
        source.execute("INSERT INTO items VALUES (4, 4)");
        source.setClock(NOON.minusHours(1));
    }

    private void insertAMinuteLater(int id) {
        source.advanceClock(Duration.ofMinutes(1));
        source.execute("INSERT INTO items VALUES (" + id + ", 0)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChangeThatTheLoadMayHaveSeenIsStillMarkedAsReprocessing(boolean captured) {
        Map<Integer, Boolean> reprocessing = new HashMap<>();
        AtomicBoolean done = new AtomicBoolean();
        CdcSync.Builder sync = CdcSync.builder("test")
                .source(source.dataSource())
                .target(target.dataSource())
                .windowSize(1)
                .onChange(ItemCdc.TABLE, (change, connection) -> {
                    if (change instanceof Change.Insert) {
                        reprocessing.put(change.key().id(), change.reprocessing());
                    } else if (!done.getAndSet(true)) {
                        insertAndSetTheClockBack(captured);
                    }
                });
        SyncCase.runNow(sync);
        source.resumeCapture();
        insertAMinuteLater(5);

        SyncCase.runNow(sync);

        assertThat(reprocessing).isEqualTo(Map.of(4, true, 5, false));
    }

    @Test
    void aJobsFirstRangeWaitsForCaptureToPassTheLoad() {
        CdcControl job = CdcControl.of("nightly", source.dataSource(), target.dataSource(), ItemCdc.TABLE);
        job.markInitialLoadStart();
        insertAndSetTheClockBack(false);
        job.markInitialLoadEnd();

        assertThat(job.getProcessingRange()).isEmpty();

        source.resumeCapture();
        insertAMinuteLater(5);
        ProcessingRange overlap = job.getProcessingRange().orElseThrow();
        assertThat(overlap.reprocessing()).isTrue();
        assertThat(keysIn(overlap)).containsExactly(4, 5);

        job.markProcessedRange(overlap);
        insertAMinuteLater(6);
        ProcessingRange plain = job.getProcessingRange().orElseThrow();
        assertThat(plain.reprocessing()).isFalse();
        assertThat(keysIn(plain)).containsExactly(6);
    }

    @Test
    void aSourceWhoseClockIsAheadOfTheJobsWasNotRestored() {
        CdcControl job = CdcControl.of("nightly", source.dataSource(), target.dataSource(), ItemCdc.TABLE);
        source.setClock(NOON.plusYears(50));
        job.markCdcStart();
        insertAMinuteLater(4);
        job.markProcessedRange(job.getProcessingRange().orElseThrow());

        insertAMinuteLater(5);

        assertThat(keysIn(job.getProcessingRange().orElseThrow())).containsExactly(5);
    }

    @Test
    void windowsGiveEachCommitOnceWhenTheServerMovesToAnotherZone() {
        insertAt(300, 4);
        insertAt(480, 5);
        insertAt(540, 6);
        TimeWindow first = TimeWindow.until(NOON.plusMinutes(500));
        assertThat(keysIn(first)).containsExactly(4, 5);

        insertAt(10, 7);
        insertAt(350, 8);
        insertAt(550, 9);
        insertAt(610, 10);

        assertThat(keysIn(first.next(NOON.plusMinutes(600)))).containsExactly(6, 7, 8, 9);
        assertThat(keysIn(first)).containsExactly(4, 5);
    }

    @Test
    void windowsThatMeetInTheRepeatedHourGiveEachCommitOnce() {
        insertAt(10, 4);
        insertAt(40, 5);
        TimeWindow first = TimeWindow.until(NOON.plusMinutes(30));
        assertThat(keysIn(first)).containsExactly(4);

        insertAt(20, 6);
        insertAt(50, 7);
        insertAt(70, 8);

        assertThat(keysIn(first.next(NOON.plusMinutes(60)))).containsExactly(5, 6, 7);
        assertThat(keysIn(first)).containsExactly(4);
    }

    private void insertAt(int minutesPastNoon, int id) {
        source.setClock(NOON.plusMinutes(minutesPastNoon));
        source.execute("INSERT INTO items VALUES (" + id + ", 0)");
    }

    private List<Integer> keysIn(TimeWindow window) {
        return ItemCdc.reader(source.dataSource())
                .allChanges(window)
                .map(change -> change.key().id())
                .toList();
    }

    private List<Integer> keysIn(ProcessingRange range) {
        try (Stream<Change<Item, ItemCdc.Key>> changes =
                ItemCdc.TABLE.reader(source.dataSource()).allChanges(range.lsns())) {
            return changes.map(change -> change.key().id()).toList();
        }
    }
}
