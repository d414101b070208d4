package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

/**
 * The three tables that {@link CdcControl#stage} has filled with one source table's net changes. Only the library
 * constructs it.
 *
 * @param inserts the table of rows to insert
 * @param updates the table of rows to update
 * @param deletes the table of rows to delete
 */
public record StagedChanges(Table inserts, Table updates, Table deletes) {
    /** Only the library calls this, since a later version may add components. */
    public StagedChanges {
        required(inserts, "inserts");
        required(updates, "updates");
        required(deletes, "deletes");
    }

    /**
     * One staging table. Only the library constructs it.
     *
     * @param schema its schema, unquoted
     * @param name its name, unquoted
     * @param rows how many rows it was given
     */
    public record Table(String schema, String name, long rows) {
        /** Only the library calls this, since a later version may add components. */
        public Table {
            required(schema, "schema");
            required(name, "name");
        }
    }
}
