package io.typedcdc.internal.apply;

import io.typedcdc.internal.engine.Sink;
import io.typedcdc.internal.source.PageSize;
import io.typedcdc.internal.value.RowKey;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The last write per key. A delete is kept even after an insert: a load or a retry may have put the row there. */
class NetBuffer implements WriteBuffer {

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

    @Override
    public void add(Write write) {
        writes.merge(keyOf(write), write, this::net);
    }

    Write net(Write first, Write last) {
        return new Write(last.row(), last.delete(), first.existed(), last.position());
    }

    /** Most keys are one number, which needs no wrapper. */
    private Object keyOf(Write write) {
        return key.size() == 1 && write.row()[key.get(0)] instanceof Long number ? number : RowKey.of(write.row(), key);
    }

    @Override
    public boolean hasUpsertFor(Write write) {
        Write pending = writes.get(keyOf(write));
        return pending != null && !pending.delete();
    }

    /** In the order in which their keys first came. */
    @Override
    public void drain(Sink sink) {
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
