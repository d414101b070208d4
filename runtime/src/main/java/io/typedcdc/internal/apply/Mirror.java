package io.typedcdc.internal.apply;

import io.typedcdc.internal.source.Bookmark;
import java.util.List;

/** The table has the rows that the source has now, and nothing else. */
final class Mirror implements ReplicaMode {
    @Override
    public List<OwnColumn> columns() {
        return List.of();
    }

    @Override
    public boolean mayRewriteRows() {
        return true;
    }

    @Override
    public WriteBuffer buffer(TargetTable table) {
        return new NetBuffer(table.layout().key());
    }

    @Override
    public void reloaded(TargetTable table, WorkTable work, Bookmark asOf) {
        work.deleteAllOthers();
    }
}
