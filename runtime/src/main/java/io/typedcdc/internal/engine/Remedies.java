package io.typedcdc.internal.engine;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** Calls that messages tell the user to make. */
public final class Remedies {
    private Remedies() {}

    /** A stop that says this is what lets an operator reload a table that the sync has no state of. */
    public static String reload(String table) {
        return "call reload() with " + table;
    }

    public static String forget(String sync, List<String> labels) {
        return Stream.concat(Stream.of(sync), labels.stream())
                .map(Remedies::literal)
                .collect(joining(", ", "CdcSync.forget(target, ", ")"));
    }

    private static String literal(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
