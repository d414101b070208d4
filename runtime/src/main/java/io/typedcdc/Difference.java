package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

/**
 * A key on which a replica and its source disagree. Only the library constructs it, in {@link CdcSync#verify()}.
 *
 * @param table the name of the target table
 * @param key the key as text, such as {@code (id=7)}
 * @param kind how the two disagree
 */
public record Difference(String table, String key, Kind kind) {
    /** Only the library calls this, since a later version may add components. */
    public Difference {
        required(table, "table");
        required(key, "key");
        required(kind, "kind");
    }

    /** How the replica's row differs from the source's. */
    public enum Kind {
        /** The replica lacks a row that it should have. */
        MISSING,
        /** The replica has a row that it should not have. */
        EXTRA,
        /** Both have the row, but with different values. */
        DIFFERENT
    }
}
