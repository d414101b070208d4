package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.jdbc.OneDatabase;
import io.typedcdc.internal.sync.Supervisor;
import io.typedcdc.internal.sync.Workers;
import javax.sql.DataSource;

/**
 * A budget that any number of started syncs share. Each that is at work has a thread, a connection to its source, one to its
 * target, and about 32 MB. The others have none of these, so their data sources should be pools.
 */
public final class CdcSyncGroup implements AutoCloseable {
    private final Workers workers;

    private CdcSyncGroup(int atOnce) {
        this.workers = new Workers(atOnce);
    }

    /**
     * A group with nothing in it yet; see {@link CdcSync.Builder#group}.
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
     * One database of a SQL Server, through a pool that its other databases share. Each connection is switched to it when it is
     * borrowed, and back when it is closed. Azure SQL Database does not allow that.
     */
    public static DataSource database(DataSource server, String name) {
        return OneDatabase.of(required(server, "server"), required(name, "name"));
    }

    /** Closes all of its syncs that are started, within a few seconds however many are blocked. No further one can start. */
    @Override
    public void close() {
        Supervisor.closeAll(workers);
    }

    Workers workers() {
        return workers;
    }
}
