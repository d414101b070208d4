package io.typedcdc.internal.apply;

import io.typedcdc.internal.source.Bookmark;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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
    public boolean omitsUncapturedValues() {
        return true;
    }

    @Override
    public Optional<WriteBuffer> reloadCopies(TargetTable table) {
        return Optional.of(new NetBuffer(table.shape().rowKey()));
    }

    @Override
    public WriteBuffer buffer(TargetTable table) {
        return new Versions(table);
    }

    @Override
    public void reloaded(TargetTable table, WorkTable work, Bookmark asOf) {
        work.deleteAllOthers();
        Edit missed = Edit.missedDelete(asOf);
        Consumer<@Nullable Object[]> respell =
                ColumnFit.respelling(table.target().dialect(), table.layout());
        WriteBuffer versions = buffer(table);
        BiConsumer<List<Write>, WriteBuffer.Sink> compare = (page, sink) -> {
            for (Write write : page) {
                respell.accept(write.row());
                versions.add(
                        write.delete()
                                ? new Write(
                                        table.shape().stamped(write.row(), Operation.DELETE, missed), true, true, null)
                                : write);
            }
            versions.drain(sink);
        };
        // All versions are closed before any is added, since rows may have swapped a value that is unique among the
        // current ones.
        List<Optional<Write>> beforeDifferences = new ArrayList<>();
        for (Action action : List.of(Action.DELETE, Action.UPSERT)) {
            Optional<Write> last = Optional.empty();
            for (List<Write> page = work.page(action, null, false);
                    !page.isEmpty();
                    page = work.page(action, last.get(), false)) {
                Optional<Write> before = last;
                last = Optional.of(
                        table.planner().fitRowKey(page.get(page.size() - 1)).orElseThrow());
                compare.accept(page, (closings, added) -> {
                    table.write(closings, List.of());
                    if (!added.isEmpty()) {
                        beforeDifferences.add(before);
                    }
                });
            }
        }
        beforeDifferences.forEach(
                last -> compare.accept(work.page(Action.UPSERT, last.orElse(null), false), table::write));
    }
}
