package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.internal.sink.CheckpointFile;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps the checkpoint of a sync that has no target database. Pass one to {@link CdcSync.Builder#checkpointIn}.
 *
 * <pre>{@code
 * CdcSync sync = CdcSync.builder("export")
 *         .source(source)
 *         .checkpointIn(CheckpointStorage.inFile(Path.of("export.checkpoint")))
 *         .forEachChange(CustomerCdc.TABLE, change -> System.out.println(change.toJson()))
 *         .build();
 * }</pre>
 *
 * <p>Implement it to keep the checkpoint elsewhere. The text is ASCII, has several lines, and takes about 600 bytes for
 * each table. Calls can come from different threads. If a method throws anything but a {@link CdcException}, the sync
 * tries again as it does after an outage.
 */
public interface CheckpointStorage {
    /** Returns the text that was last written for this sync. The result must be empty only if there is none. */
    Optional<String> read(String sync) throws Exception;

    /** Replaces the sync's text, either completely or not at all. */
    void write(String sync, String checkpoint) throws Exception;

    /**
     * Returns a storage that lasts as long as the object, so each start of the program loads the tables again. That
     * suits a cache.
     */
    static CheckpointStorage inMemory() {
        Map<String, String> texts = new ConcurrentHashMap<>();
        return new CheckpointStorage() {
            @Override
            public Optional<String> read(String sync) {
                return Optional.ofNullable(texts.get(required(sync, "sync")));
            }

            @Override
            public void write(String sync, String checkpoint) {
                texts.put(required(sync, "sync"), required(checkpoint, "checkpoint"));
            }
        };
    }

    /**
     * Returns a storage for one sync, in a file that survives a power cut. The file and its directory are created when
     * they are first needed. Leave the writing to the sync, as two threads must not call {@link #write} at once.
     */
    static CheckpointStorage inFile(Path file) {
        return new CheckpointFile(required(file, "file"));
    }
}
