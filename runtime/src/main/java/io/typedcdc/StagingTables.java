package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

/** The names of three tables that a job already has, for {@link CdcControl#stage(ProcessingRange, Replica, StagingTables)}. */
public record StagingTables(String schema, String inserts, String updates, String deletes) {
    public StagingTables {
        required(schema, "schema");
        required(inserts, "inserts");
        required(updates, "updates");
        required(deletes, "deletes");
    }
}
