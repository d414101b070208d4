package io.typedcdc.internal.apply;

import io.typedcdc.internal.source.Bookmark;
import java.util.List;

/**
 * A type 2 dimension: a version of a row for each commit that changed it. Changes always go straight to the table. A reload
 * collects its rows and a copy of those changes in the work table, so only rows that no change explains differ at its end.
 */
final class History implements ReplicaMode {
    @Override
    public List<OwnColumn> columns() {
        return List.of(OwnColumn.VALID_FROM, OwnColumn.VALID_TO, OwnColumn.LSN);
    }

    @Override
    public List<OwnColumn> key() {
        return List.of(OwnColumn.VALID_FROM);
    }

    @Override
    public List<OwnColumn> ending() {
        return List.of(OwnColumn.VALID_TO);
    }

    @Override
    public boolean keepsChanges() {
        return true;
    }

    @Override
    public WriteBuffer buffer(TargetTable table) {
        return new Versions(table);
    }

    @Override
    public void reloaded(TargetTable table, WorkTable work, Bookmark asOf) {
        work.deleteAllOthers();
        Edit missed = Edit.missedDelete(asOf);
        WriteBuffer versions = buffer(table);
        for (Action action : List.of(Action.DELETE, Action.UPSERT)) {
            List<Write> page = work.page(action, null, false);
            while (!page.isEmpty()) {
                page.forEach(write -> versions.add(
                        write.delete()
                                ? new Write(
                                        table.shape().stamped(write.row(), Operation.DELETE, missed), true, true, null)
                                : write));
                versions.drain(table::write);
                page = work.page(action, page.get(page.size() - 1), false);
            }
        }
    }
}
