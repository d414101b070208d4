package io.typedcdc.internal.apply;

/** What a change means to a replica. A row that begins to pass its filter, for example, is inserted. */
enum Operation {
    LOAD("load"),
    INSERT("insert"),
    UPDATE("update"),
    DELETE("delete"),
    /** A load has begun, and has no row so far. */
    RESET("reset");

    private final String text;

    Operation(String text) {
        this.text = text;
    }

    String text() {
        return text;
    }
}
