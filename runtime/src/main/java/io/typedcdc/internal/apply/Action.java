package io.typedcdc.internal.apply;

/** What a row of a work table waits for. */
enum Action {
    UPSERT(0),
    DELETE(1),
    /** An upsert that the next statements carry out. It never outlasts them. */
    CHOSEN(2),
    /** An upsert that has been carried out, or a row that is to be left as it is. It never outlasts the search for an order. */
    DONE(3);

    private final long stored;

    Action(long stored) {
        this.stored = stored;
    }

    long stored() {
        return stored;
    }
}
