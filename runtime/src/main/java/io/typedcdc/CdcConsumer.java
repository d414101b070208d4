package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.internal.Names;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.sink.Checkpoints;
import io.typedcdc.internal.sink.StorageSink;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** A reader of changes whose progress {@link CdcPurge} must respect. */
public interface CdcConsumer {
    /** The sync of that name, as its checkpoint in {@code target} tells. It need not be running in this process. */
    static CdcConsumer sync(String name, DataSource target) {
        Names.requireValid(name);
        required(target, "target");
        return of(name, () -> {
            try (Db db = Db.open(target, "target")) {
                return Checkpoints.read(db, name).passed();
            }
        });
    }

    /** As {@link #sync(String, DataSource)}, for a sync that has no target. */
    static CdcConsumer sync(String name, CheckpointStorage storage) {
        Names.requireValid(name);
        required(storage, "storage");
        return of(name, () -> StorageSink.read(storage, name).passed());
    }

    private static CdcConsumer of(String name, Supplier<Optional<Lsn>> passed) {
        return new CdcConsumer() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public Optional<Lsn> passed() {
                return passed.get();
            }
        };
    }

    String name();

    /** The last commit that it needs no changes of; empty if it has not begun, or is still loading. */
    Optional<Lsn> passed();
}
