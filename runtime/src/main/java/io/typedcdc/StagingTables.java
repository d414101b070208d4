package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

/**
 * Names three staging tables that you have created, for
 * {@link CdcControl#stage(ProcessingRange, Replica, StagingTables)}. All names are unquoted.
 *
 * @param schema the schema of all three
 * @param inserts the table for rows to insert
 * @param updates the table for rows to update
 * @param deletes the table for rows to delete
 */
public record StagingTables(String schema, String inserts, String updates, String deletes) {
    /** Refuses null components. */
    public StagingTables {
        required(schema, "schema");
        required(inserts, "inserts");
        required(updates, "updates");
        required(deletes, "deletes");
    }
}
