package io.typedcdc.internal.apply;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects a replica's writes, and hands out those that its table needs for them. */
interface WriteBuffer {
    /** Takes writes of which no two have one key. The deletes must go first: to the database, a key may equal one that differs here. */
    @FunctionalInterface
    interface Sink {
        void accept(List<Write> deletes, List<Write> upserts);
    }

    void add(Write write);

    /** Hands out the writes, if there are any, and forgets them. It may read the table. */
    void drain(Sink sink);

    /** Whether a further write of this key would be netted with an upsert. */
    default boolean hasUpsertFor(Write write) {
        return false;
    }

    /**
     * Says that the writes which follow belong to a new load.
     *
     * @param empty null unless the first chunk has no row to write, so that only an entry of its own could show the load in a log
     */
    default void beginLoad(@Nullable Edit empty) {}
}
