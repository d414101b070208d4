package io.typedcdc.internal.apply;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.engine.Sink;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.source.Bookmark;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A deleted row stays, with its last values and the time of its delete. */
final class SoftDelete implements ReplicaMode {
    @Override
    public List<OwnColumn> columns() {
        return List.of(OwnColumn.DELETED_AT);
    }

    @Override
    public List<OwnColumn> ending() {
        return List.of(OwnColumn.DELETED_AT, OwnColumn.LSN, OwnColumn.COMMIT_TIME, OwnColumn.SYNCED_AT);
    }

    @Override
    public boolean drainsInParts(TableLayout layout) {
        return layout.keyHasEqualVariants();
    }

    @Override
    public Optional<WriteBuffer> reloadCopies(TargetTable table) {
        return table.isConstrained() ? Optional.empty() : Optional.of(buffer(table));
    }

    @Override
    public WriteBuffer buffer(TargetTable table) {
        return new Buffer(table.layout());
    }

    @Override
    public void reloaded(TargetTable table, WorkTable work, Bookmark asOf) {
        Dialect dialect = table.target().dialect();
        TableLayout layout = table.layout();
        @Nullable Object[] values = table.shape().stamped(new Object[0], Operation.DELETE, Edit.missedDelete(asOf));
        Clause assignments = Clause.of("");
        for (int i : layout.ending()) {
            CatalogColumn column = layout.columns().get(i);
            assignments = assignments
                    .then((assignments.sql().isEmpty() ? "" : ", ") + dialect.quote(column.name()) + " = ")
                    .then(dialect.keyValue(column, values[i]));
        }
        Clause missing = table.isLive("t")
                .then(" AND NOT " + work.hasRowFor("t", Action.UPSERT) + " AND NOT "
                        + work.hasRowFor("t", Action.DONE));
        table.target()
                .write(
                        table.name(),
                        new Clause(
                                dialect.update(table.name(), "t", assignments.sql(), missing.sql()),
                                assignments.then(missing).parameters()));
    }

    /** Nets as usual, but a row that is written and then deleted keeps those values. */
    private static final class Buffer extends NetBuffer {
        private final TableLayout layout;

        Buffer(TableLayout layout) {
            super(layout.key());
            this.layout = layout;
        }

        @Override
        Write net(Write first, Write last) {
            if (!last.delete()) {
                return super.net(first, last);
            }
            if (hasEnded(first)) {
                return first;
            }
            @Nullable Object[] row = first.row().clone();
            layout.ending().forEach(i -> row[i] = last.row()[i]);
            return new Write(row, false, first.existed(), first.position());
        }

        @Override
        public void drain(Sink sink) {
            super.drain((deletes, upserts) -> {
                if (layout.keyHasEqualVariants() && upserts.stream().anyMatch(this::hasEnded)) {
                    // To the database, a deleted key may equal a later one that differs here.
                    sink.accept(deletes, upserts.stream().filter(this::hasEnded).toList());
                    sink.accept(
                            List.of(),
                            upserts.stream().filter(it -> !hasEnded(it)).toList());
                } else {
                    sink.accept(deletes, upserts);
                }
            });
        }

        private boolean hasEnded(Write write) {
            return write.row()[layout.ending().get(0)] != null;
        }
    }
}
