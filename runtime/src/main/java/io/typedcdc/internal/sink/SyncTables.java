package io.typedcdc.internal.sink;

import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.jdbc.Db;

/** The tables in which a sync keeps its state. */
public final class SyncTables {
    private SyncTables() {}

    /** Does what a sync does first, and so fails as it would if the login may not create tables. */
    public static void createIfMissing(Db db, String sync) {
        HomeSchema home = HomeSchema.of(db, sync);
        new CheckpointStore(new Target(db, home.schema()), sync, home).createIfMissing();
    }
}
