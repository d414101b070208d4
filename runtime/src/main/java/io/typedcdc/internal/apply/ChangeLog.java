package io.typedcdc.internal.apply;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.engine.Sink;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.source.Bookmark;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entry for each change and each loaded row, in the order of the table's key. That begins with the number of the load, since a
 * load replaces all that came before it, and a restored source uses its LSNs again.
 */
final class ChangeLog implements ReplicaMode {
    private static final List<OwnColumn> POSITION =
            List.of(OwnColumn.LOAD, OwnColumn.LSN, OwnColumn.COMMAND_ID, OwnColumn.SEQUENCE, OwnColumn.OPERATION);

    @Override
    public List<OwnColumn> columns() {
        return Stream.concat(POSITION.stream(), Stream.of(OwnColumn.COMMIT_TIME))
                .toList();
    }

    @Override
    public List<OwnColumn> key() {
        return POSITION;
    }

    @Override
    public boolean keepsChanges() {
        return true;
    }

    @Override
    public boolean isLog() {
        return true;
    }

    @Override
    public Optional<WriteBuffer> reloadCopies(TargetTable table) {
        return Optional.of(new NetBuffer(table.shape().rowKey()));
    }

    @Override
    public WriteBuffer buffer(TargetTable table) {
        return new Entries(table);
    }

    @Override
    public void reloaded(TargetTable table, WorkTable work, Bookmark asOf) {
        throw new IllegalStateException("A log holds nothing back");
    }

    /** Each key's newest entry since the last load, unless that is a delete. */
    @Override
    public Clause currentRows(TargetTable table) {
        Dialect dialect = table.target().dialect();
        String newestFirst = POSITION.stream()
                .map(column -> "x." + table.quoted(column) + " DESC")
                .collect(joining(", "));
        return Clause.of("(SELECT x.*, ROW_NUMBER() OVER (PARTITION BY "
                        + dialect.names("x.", table.rowLayout().keyColumns()) + " ORDER BY " + newestFirst
                        + ") AS cdc_age FROM " + dialect.quote(table.name()) + " x WHERE ")
                .then(table.isInScope("x"))
                .then(" AND x." + table.quoted(OwnColumn.LOAD) + " = (")
                .then(lastLoad(table))
                .then(")) t WHERE t.cdc_age = 1 AND t." + table.quoted(OwnColumn.OPERATION) + " NOT IN ('"
                        + Operation.DELETE.text() + "', '" + Operation.RESET.text() + "')");
    }

    private static Clause lastLoad(TargetTable table) {
        return Clause.of("SELECT MAX(m." + table.quoted(OwnColumn.LOAD) + ") FROM "
                        + table.target().dialect().quote(table.name()) + " m WHERE ")
                .then(table.isInScope("m"));
    }

    private static final class Entries implements WriteBuffer {
        private static final long NONE = -1;

        private final TargetTable table;
        private List<Write> entries = new ArrayList<>();
        private boolean beginsLoad;

        Entries(TargetTable table) {
            this.table = table;
        }

        @Override
        public void beginLoad(@Nullable Edit empty) {
            if (empty != null) {
                add(new Write(
                        table.shape().stamped(table.shape().noValues(), Operation.RESET, empty),
                        false,
                        false,
                        empty.position()));
            }
            beginsLoad = true;
        }

        @Override
        public void add(Write write) {
            entries.add(write);
        }

        @Override
        public void drain(Sink sink) {
            if (entries.isEmpty()) {
                return;
            }
            List<Write> written = entries;
            entries = new ArrayList<>();
            // Asked each time, as another instance may have loaded the table since.
            Clause query = lastLoad(table);
            long last;
            try (Results results = table.target().db().stream("read " + table.name(), query.sql(), query)) {
                last = results.single(row -> row.getObject(1) == null ? NONE : row.getLong(1));
            }
            if (last == NONE) {
                int operation = table.shape().indexOf(OwnColumn.OPERATION);
                written.removeIf(entry -> Operation.RESET.text().equals(entry.row()[operation]));
            }
            Long load = last == NONE ? 1 : last + (beginsLoad ? 1 : 0);
            int column = table.shape().indexOf(OwnColumn.LOAD);
            written.forEach(entry -> entry.row()[column] = load);
            beginsLoad = false;
            if (!written.isEmpty()) {
                sink.accept(List.of(), written);
            }
        }
    }
}
