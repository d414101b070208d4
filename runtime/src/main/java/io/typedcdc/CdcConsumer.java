package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.internal.Names;
import io.typedcdc.internal.sink.StorageSink;
import java.util.Optional;
import javax.sql.DataSource;

/** A reader of changes whose progress {@link CdcPurge} and {@link CdcSetup#retire} must respect. */
public interface CdcConsumer {
    /** The sync of that name, as its checkpoint in {@code target} tells. It need not be running in this process. */
    static CdcConsumer sync(String name, DataSource target) {
        Names.requireValid(name);
        required(target, "target");
        return new ListedConsumers.Sync(name, target);
    }

    /** As {@link #sync(String, DataSource)}, for a sync that has no target. */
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

    /** What messages call it. */
    String name();

    /** The last commit that it needs no changes of; empty if it has not begun, or is still loading. */
    Optional<Lsn> passed();
}
