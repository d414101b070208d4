package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.internal.sink.CheckpointFile;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Where a sync without a target keeps its checkpoint. The text is ASCII, has several lines, and takes about 600 bytes for each
 * table. If a method throws anything but a {@link CdcException}, the sync tries again as after an outage.
 */
public interface CheckpointStorage {
    /** The text that was written last for this sync; empty only if there is none. */
    Optional<String> read(String sync) throws Exception;

    /** Replaces the sync's text, whole or not at all. */
    void write(String sync, String checkpoint) throws Exception;

    /** Lasts as long as the object does, so each start of the program loads the tables and then follows them. */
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

    /** A file for one sync, which survives a power cut. It and its directory are created when they are first needed. */
    static CheckpointStorage inFile(Path file) {
        return new CheckpointFile(required(file, "file"));
    }
}
