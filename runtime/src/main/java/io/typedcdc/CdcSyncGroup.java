package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.jdbc.OneDatabase;
import io.typedcdc.internal.sync.Supervisor;
import io.typedcdc.internal.sync.Workers;
import javax.sql.DataSource;

/**
 * Lets many started syncs, such as one for each tenant's database, take turns on a limited number of threads and
 * connections.
 *
 * <pre>{@code
 * CdcSyncGroup group = CdcSyncGroup.of(8);
 * for (String tenant : List.of("acme", "globex")) {
 *     CdcSync.builder("customers-" + tenant)
 *             .source(CdcSyncGroup.database(source, tenant))
 *             .target(target)
 *             .replicate(Replica.of(CustomerCdc.TABLE).scope("tenant", tenant))
 *             .createMissingTables()
 *             .group(group)
 *             .build()
 *             .start();
 * }
 * }</pre>
 *
 * <p>A sync whose turn it is has a thread, a connection to its source, one to its target, and about 32 MB of memory.
 * Between turns it has none of these, so the data sources should be pools. This class is thread-safe.
 */
public final class CdcSyncGroup implements AutoCloseable {
    private final Workers workers;

    private CdcSyncGroup(int atOnce) {
        this.workers = new Workers(atOnce);
    }

    /**
     * Creates an empty group, which syncs join through {@link CdcSync.Builder#group}.
     *
     * @param atOnce how many of its syncs may work at one time: at least 2, and fewer than a pool has connections
     */
    public static CdcSyncGroup of(int atOnce) {
        if (atOnce < 2) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "A group must let at least 2 syncs work at once, so that a slow one leaves a place for the others.");
        }
        return new CdcSyncGroup(atOnce);
    }

    /**
     * Returns a data source for one database of a SQL Server, so that all of its databases can share one pool. Each
     * connection is switched to that database when it is borrowed, and back when it is closed. Azure SQL Database does
     * not allow such a switch.
     */
    public static DataSource database(DataSource server, String name) {
        return OneDatabase.of(required(server, "server"), required(name, "name"));
    }

    /**
     * Closes all of the group's started syncs, within a few seconds however many are blocked. No further sync can start
     * in it.
     */
    @Override
    public void close() {
        Supervisor.closeAll(workers);
    }

    Workers workers() {
        return workers;
    }
}
