package io.typedcdc.internal.apply;

import io.typedcdc.internal.source.PageSize;
import io.typedcdc.internal.value.RowKey;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The last write per key. A delete is kept even after an insert: a load or a retry may have put the row there. */
final class NetBuffer {
    /** Takes netted writes. The deletes must go first: to the database, a key may equal one that differs here. */
    @FunctionalInterface
    interface Sink {
        void accept(List<Write> deletes, List<Write> upserts);
    }

    private final List<Integer> key;
    private final Map<Object, Write> writes = new LinkedHashMap<>();

    NetBuffer(List<Integer> key) {
        this.key = key;
    }

    /** Nets changes in as few buffers as memory allows, and returns how many changes there were. */
    static long netInBatches(TargetTable table, Stream<Edit> edits, Sink sink) {
        NetBuffer buffer = new NetBuffer(table.layout().key());
        long count = 0;
        long[] bytes = {0};
        for (Iterator<Edit> each = edits.iterator(); each.hasNext(); count++) {
            table.planner().plan(each.next(), write -> {
                buffer.add(write);
                bytes[0] += PageSize.weigh(write.row());
            });
            if (bytes[0] > PageSize.BUDGET) {
                buffer.drain(sink);
                bytes[0] = 0;
            }
        }
        buffer.drain(sink);
        return count;
    }

    void add(Write write) {
        writes.merge(
                keyOf(write),
                write,
                (first, last) -> new Write(last.row(), last.delete(), first.existed(), last.position()));
    }

    /** Most keys are one number, which needs no wrapper. */
    private Object keyOf(Write write) {
        return key.size() == 1 && write.row()[key.get(0)] instanceof Long number ? number : RowKey.of(write.row(), key);
    }

    boolean hasUpsertFor(Write write) {
        Write pending = writes.get(keyOf(write));
        return pending != null && !pending.delete();
    }

    /** Hands out the writes, if there are any, in the order in which their keys first came, and forgets them. */
    void drain(Sink sink) {
        if (writes.isEmpty()) {
            return;
        }
        List<Write> deletes = new ArrayList<>();
        List<Write> upserts = new ArrayList<>(writes.size());
        writes.values().forEach(write -> (write.delete() ? deletes : upserts).add(write));
        writes.clear();
        sink.accept(deletes, upserts);
    }
}
