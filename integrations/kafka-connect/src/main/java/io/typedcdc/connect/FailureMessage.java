package io.typedcdc.connect;

import io.typedcdc.CdcException;

/** The engine's remedies name Java calls and entities. This adds what they come to for a connector. */
final class FailureMessage {
    private FailureMessage() {}

    /** @param begun whether the database has a checkpoint, without which single tables cannot be reloaded */
    static String of(String database, CdcException failure, TableChoice choice, boolean begun) {
        String advice =
                switch (failure.code()) {
                    case GAP ->
                        (begun
                                        ? " For this connector, reload() means: stop it, add \"" + Offset.RELOAD
                                                + "\": \"schema.table\" to the offset of this database, and resume it."
                                        : "")
                                + " To load all of its tables, remove that database's offset, with snapshot.mode=initial.";
                    case SCHEMA_MISMATCH ->
                        choice.isFixed()
                                ? ""
                                : " Without entities, " + Settings.EXCLUDED_COLUMNS + " leaves a column out.";
                    default -> "";
                };
        return "Database " + database + ": " + failure.getMessage() + advice;
    }
}
