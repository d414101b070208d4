package io.typedcdc.contract.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcConsumer;
import io.typedcdc.CdcFlush;
import io.typedcdc.CdcGapException;
import io.typedcdc.CdcPurge;
import io.typedcdc.CdcSync;
import io.typedcdc.CheckpointStorage;
import io.typedcdc.StartPoint;
import io.typedcdc.SyncStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class NoTargetTest extends SyncCase {
    private final List<String> seen = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    private CdcSync.Builder bare(CheckpointStorage storage) {
        return CdcSync.builder("test")
                .source(source.dataSource())
                .checkpointIn(storage)
                .pollInterval(Duration.ofMillis(20));
    }

    private CdcSync.Builder items(CheckpointStorage storage) {
        return bare(storage).forEachChange(ItemCdc.TABLE, change -> seen.add(describe(change)));
    }

    private Path file() {
        return directory.resolve("state/test.checkpoint");
    }

    private CdcSync.Builder filed() {
        return items(CheckpointStorage.inFile(file()));
    }

    @Test
    void inMemoryEachProgramLoadsAndThenFollows() {
        insertItems(1, 1);
        install();
        try (CdcSync sync = items(CheckpointStorage.inMemory()).build()) {
            sync.start();
            await("the load", () -> seen.size() == 1);
            source.execute("UPDATE items SET v = 5");
            await("the change", () -> seen.size() == 2);
        }
        run(items(CheckpointStorage.inMemory()));

        assertThat(seen).containsExactly("L items 1=10", "U items 1=5", "L items 1=5");
    }

    @Test
    void aFileResumesALoadAndRepeatsOnlyWhatWasNotFlushed() {
        insertItems(1, 4);
        install();
        assertThatThrownBy(() -> run(filed().windowSize(2).beforeCheckpoint(() -> {
                    if (seen.size() > 2) {
                        throw new IOException("secret");
                    }
                })))
                .hasMessageContaining("beforeCheckpoint")
                .hasMessageNotContaining("secret")
                .hasCauseInstanceOf(IOException.class);
        seen.clear();

        run(filed());
        source.execute("DELETE FROM items WHERE id = 1");
        run(filed());
        run(filed());

        assertThat(seen).containsExactly("L items 3=30", "L items 4=40", "D items 1");
    }

    @Test
    void theFlushComesBetweenTheHandlersAndTheCheckpointAndNotOnAnIdleSource() {
        install();
        CheckpointStorage storage = storage(() -> seen.add("write"));
        CdcSync.Builder sync = bare(storage)
                .startFrom(StartPoint.now())
                .forEachTransaction(
                        transaction -> transaction.changes().forEach(change -> seen.add(describe(change))),
                        ItemCdc.TABLE)
                .beforeCheckpoint(() -> seen.add("flush"));
        run(sync);
        source.heartbeat();
        run(sync);
        assertThat(seen).containsOnly("write");
        seen.clear();

        insertItems(1, 2);
        run(sync);

        assertThat(seen).containsExactly("I items 1=10", "I items 2=20", "flush", "write");
    }

    @Test
    void withATargetAFailedFlushLeavesNothing() {
        insertItems(1, 1);
        install();
        assertThatThrownBy(() -> run(replicateBoth().beforeCheckpoint(() -> {
                    throw new IOException();
                })))
                .hasMessageContaining("beforeCheckpoint");
        assertThat(target.query("SELECT * FROM items")).isEmpty();
    }

    @Test
    void aStartedSyncWaitsOutAnOutageOfItsStorage() {
        install();
        AtomicBoolean down = new AtomicBoolean();
        try (CdcSync sync = items(storage(() -> {
                    if (down.get()) {
                        throw new IOException("password");
                    }
                }))
                .build()) {
            sync.start();
            await("the start", () -> sync.status().phase() == SyncStatus.Phase.STREAMING);
            down.set(true);
            insertItems(1, 1);
            await(
                    "the failure",
                    () -> sync.status()
                            .failure()
                            .filter(it -> it.isTransient()
                                    && !String.valueOf(it.getMessage()).contains("password"))
                            .isPresent());
            down.set(false);
            await("the recovery", () -> sync.status().changesApplied() == 1);
        }
        assertThat(seen).containsOnly("I items 1=10");
    }

    @Test
    void aReloadClosesAGapAndOutlivesTheProgramThatAskedForIt() {
        install();
        run(filed());
        insertItems(1, 1);
        source.purgeThrough("dbo_items");
        assertThatThrownBy(() -> run(filed()))
                .isInstanceOf(CdcGapException.class)
                .hasMessageContaining("reload()");

        try (CdcSync sync = filed().build()) {
            sync.reload(ItemCdc.TABLE);
        }
        run(filed());
        run(filed());

        assertThat(seen).containsExactly("L items 1=10");
    }

    @Test
    void aReloadThatAHandlerAsksForIsNotLostToItsCheckpoint() {
        install();
        run(filed());
        insertItems(1, 1);
        source.awaitCapture();
        AtomicReference<CdcSync> self = new AtomicReference<>();
        try (CdcSync sync =
                filed().beforeCheckpoint(() -> self.get().reload(ItemCdc.TABLE)).build()) {
            self.set(sync);
            sync.runOnce();
        }
        run(filed());

        assertThat(seen).containsExactly("I items 1=10", "L items 1=10");
    }

    @Test
    void aSecondInstanceStandsByUntilTheFirstIsClosed() {
        install();
        try (CdcSync second = filed().takeoverAfter(Duration.ofDays(1)).build()) {
            try (CdcSync first = filed().build()) {
                first.start();
                await("the first to work", () -> first.status().phase() == SyncStatus.Phase.STREAMING);
                second.start();
                await("the second to stand by", () -> second.status().phase() == SyncStatus.Phase.STANDING_BY);
            }
            insertItems(1, 1);
            await("the takeover", () -> second.status().changesApplied() == 1);
        }
        assertThat(seen).containsExactly("I items 1=10");
    }

    @Test
    void aDamagedFileStopsTheSyncUntilItIsDeleted() throws IOException {
        insertItems(1, 1);
        install();
        run(filed());
        Files.writeString(file(), Files.readString(file()).substring(0, 100));
        assertThatThrownBy(() -> run(filed())).hasMessageContainingAll(file().toString(), "damaged", "delete it");

        Files.delete(file());
        run(filed());

        assertThat(seen).containsExactly("L items 1=10", "L items 1=10");
    }

    @Test
    void handlersThatHaveGoneCanBeForgotten() throws IOException {
        install();
        run(filed().forEachChange(NoteCdc.TABLE, change -> {}));
        CheckpointStorage storage = CheckpointStorage.inFile(file());
        assertThatThrownBy(() -> CdcSync.forget(storage, "test", "x")).hasMessageContaining("handlers of dbo.notes");

        CdcSync.forget(storage, "test", "handlers of dbo.notes as " + Note.class.getName());

        assertThat(Files.readString(file())).contains("items").doesNotContain("notes");
    }

    @Test
    void aWriteThatWasBrokenOffLeavesTheCheckpointBeforeIt() throws IOException {
        install();
        run(filed());
        Files.writeString(directory.resolve("state/test.checkpoint.new"), "x".repeat(10_000));
        insertItems(1, 1);

        run(filed());
        run(filed());

        assertThat(seen).containsExactly("I items 1=10");
    }

    @Test
    void aCheckpointThatGoesStopsTheSyncUntilItIsRestored() throws IOException {
        install();
        try (CdcSync sync = filed().startFrom(StartPoint.now()).build()) {
            source.awaitCapture();
            sync.runOnce();
            Path kept = Files.move(file(), directory.resolve("kept"));
            insertItems(1, 1);
            source.awaitCapture();
            assertThatThrownBy(sync::runOnce).hasMessageContainingAll("has gone", "Restore it");

            Files.move(kept, file());
            sync.runOnce();
        }
        assertThat(seen).containsExactly("I items 1=10");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aLinkStaysAndItsFileIsWritten() throws IOException {
        install();
        Path link = Files.createSymbolicLink(directory.resolve("link"), directory.relativize(file()));

        run(items(CheckpointStorage.inFile(link)));

        assertThat(link).isSymbolicLink();
        assertThat(file()).content().contains("sync=test");
    }

    @Test
    void reloadsThatOtherInstancesAskForAreNotOverwritten() {
        insertItems(1, 1);
        install();
        try (CdcSync busy = filed().takeoverAfter(Duration.ofMillis(8)).build()) {
            busy.start();
            for (int i = 1; i <= 15; i++) {
                int loads = i;
                await("load " + loads, () -> busy.status().rowsLoaded() == loads);
                try (CdcSync other = filed().build()) {
                    other.reload(ItemCdc.TABLE);
                }
            }
        }
    }

    @Test
    void aPurgeKeepsWhatTheSyncHasYetToRead() {
        install();
        insertItems(1, 1);
        source.mark();
        run(filed());
        insertItems(2, 2);
        source.mark();

        assertThat(CdcPurge.run(
                        source.dataSource(),
                        List.of(CdcConsumer.sync("test", CheckpointStorage.inFile(file()))),
                        ItemCdc.TABLE))
                .isPresent();
        run(filed());

        assertThat(seen).containsExactly("L items 1=10", "I items 2=20");
    }

    @Test
    void whatNeedsATargetIsRefused() {
        assertThatThrownBy(() -> filed().setAsideRejected().build())
                .hasMessageContainingAll("no target", "setAsideRejected");
        assertThatThrownBy(() -> filed().replicate(ItemCdc.TABLE).build())
                .hasMessageContaining("no target for its replicas");
        assertThatThrownBy(() -> filed().onChange(ItemCdc.TABLE, (change, connection) -> {})
                        .build())
                .hasMessageContaining("use forEachChange");
        assertThatThrownBy(() -> filed().onTransaction((changes, connection) -> {}, ItemCdc.TABLE)
                        .build())
                .hasMessageContaining("forEachTransaction");
        assertThatThrownBy(() -> filed().createMissingTables().build())
                .hasMessageContainingAll("no target", "createMissingTables");
        assertThatThrownBy(() -> CdcSync.builder("x")
                        .source(source.dataSource())
                        .forEachChange(ItemCdc.TABLE, change -> {})
                        .build())
                .hasMessageContaining("checkpointIn");
        assertThatThrownBy(() -> filed().build().verify()).hasMessageContaining("nothing to verify");
        assertThatThrownBy(() -> CheckpointStorage.inFile(directory)).hasMessageContaining("is a directory");
    }

    private static CheckpointStorage storage(CdcFlush beforeWrite) {
        CheckpointStorage memory = CheckpointStorage.inMemory();
        return new CheckpointStorage() {
            @Override
            public Optional<String> read(String sync) throws Exception {
                return memory.read(sync);
            }

            @Override
            public void write(String sync, String checkpoint) throws Exception {
                beforeWrite.flush();
                memory.write(sync, checkpoint);
            }
        };
    }
}
