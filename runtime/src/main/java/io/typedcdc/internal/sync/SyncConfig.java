package io.typedcdc.internal.sync;

import io.typedcdc.CheckpointStorage;
import io.typedcdc.internal.engine.Progress;
import io.typedcdc.internal.engine.Start;
import io.typedcdc.internal.sink.SinkConfig;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What {@code CdcSync.Builder} was told.
 *
 * @param storage null if the checkpoint is in the target
 */
public record SyncConfig(
        DataSource source,
        SinkConfig sink,
        @Nullable CheckpointStorage storage,
        Workers workers,
        Progress.Listeners listeners,
        Start start,
        int windowSize,
        boolean windowsGrow,
        int loadConnections,
        Duration pollInterval,
        Duration takeoverAfter,
        @Nullable Duration retention) {

    public String name() {
        return sink.name();
    }

    Duration timeout() {
        return sink.timeout();
    }
}
