package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.internal.Names;
import io.typedcdc.internal.sink.StorageSink;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * A reader of changes that {@link CdcPurge} and {@link CdcSetup#retire} wait for before they remove any. A
 * {@link CdcControl} job is one, and {@link #sync(String, DataSource)} gives one for a sync. Implement it for a reader
 * that keeps its own checkpoint.
 */
public interface CdcConsumer {
    /**
     * Stands for the sync of that name, going by its checkpoint in {@code target}. The sync can run in another process.
     */
    static CdcConsumer sync(String name, DataSource target) {
        Names.requireValid(name);
        required(target, "target");
        return new ListedConsumers.Sync(name, target);
    }

    /** Does the same as {@link #sync(String, DataSource)} for a sync that has no target. */
    static CdcConsumer sync(String name, CheckpointStorage storage) {
        Names.requireValid(name);
        required(storage, "storage");
        return new CdcConsumer() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public Optional<Lsn> passed() {
                return StorageSink.read(storage, name).passed();
            }
        };
    }

    /** Returns the name by which messages refer to this consumer. */
    String name();

    /** Returns the last commit that it has finished with, or nothing if it has not begun or is still loading. */
    Optional<Lsn> passed();
}
