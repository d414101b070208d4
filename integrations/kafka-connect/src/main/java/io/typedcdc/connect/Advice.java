package io.typedcdc.connect;

import io.typedcdc.CdcException;

/** The engine's remedies name Java calls and entities. This adds what they come to for a connector. */
final class Advice {
    private Advice() {}

    static String on(String database, CdcException failure, TableChoice choice) {
        String advice =
                switch (failure.code()) {
                    case GAP ->
                        " For this connector, reload() means: stop it, add \"" + Offset.RELOAD
                                + "\": \"schema.table\" to the offset of this database, and resume it."
                                + " Or remove that offset, and with snapshot.mode=initial all of its tables are loaded.";
                    case SCHEMA_MISMATCH ->
                        choice.isFixed() ? "" : " Without entities, " + Settings.NOT_COLUMNS + " leaves a column out.";
                    default -> "";
                };
        return "Database " + database + ": " + failure.getMessage() + advice;
    }
}
