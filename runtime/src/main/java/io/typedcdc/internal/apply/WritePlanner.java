package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Position;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.value.RowKey;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns source rows into the rows of one target table, each value as its column will hold it. */
public final class WritePlanner {
    private final RowShape<?, ?> shape;
    private final TableLayout layout;
    private final ColumnFit[] fits;
    private final List<Integer> deleteColumns;

    WritePlanner(Dialect dialect, RowShape<?, ?> shape, TableLayout layout) {
        this.shape = shape;
        this.layout = layout;
        this.fits = ColumnFit.ofAll(dialect, shape, layout);
        this.deleteColumns = layout.keyAndEnding();
    }

    /** A scope's value, as its column holds it. */
    Object fitted(Scope scope) {
        try {
            return Objects.requireNonNull(fits[fits.length - 1].fit(scope.value()));
        } catch (ColumnFit.Misfit e) {
            throw new CdcException(
                    Code.TARGET_UNSUITABLE,
                    "Column " + scope.name() + " of " + layout.name() + " cannot hold the scope " + scope.text() + ": "
                            + e.getMessage() + ". Change the column, or the value given to scope().");
        }
    }

    /** The row that the table should have for a source row. A value that it cannot hold stays as it is, and so differs. */
    public Optional<@Nullable Object[]> expected(@Nullable Object[] sourceRow) {
        return Optional.ofNullable(shape.row(sourceRow)).map(row -> {
            @Nullable Object[] fitted = new Object[row.length];
            for (int i = 0; i < fitted.length; i++) {
                try {
                    fitted[i] = fits[i].fit(row[i]);
                } catch (ColumnFit.Misfit e) {
                    fitted[i] = row[i];
                }
            }
            return fitted;
        });
    }

    /** Turns a change into writes. */
    public void plan(Edit edit, Consumer<Write> sink) {
        planUnchecked(edit, write -> {
            Write fitted = fitted(write);
            if (fitted != null) {
                sink.accept(fitted);
            }
        });
    }

    /**
     * A write with each value as its column will hold it; null for the delete of a key that the table cannot hold.
     *
     * @throws BadRow if a value does not fit
     */
    public @Nullable Write fitted(Write write) {
        return write.delete() ? fitKey(write, deleteColumns).orElse(null) : fit(write);
    }

    /** The key by which a work table has the write's row. */
    public Optional<Write> fitRowKey(Write write) {
        return fitKey(write, shape.rowKey());
    }

    /** All that can be said of a change that the filter, the mapping or a mask fails on. */
    public Write keyOnly(Edit edit) {
        @Nullable Object[] key;
        try {
            key = shape.keyRow(Objects.requireNonNull(edit.after() == null ? edit.before() : edit.after()));
        } catch (RuntimeException e) {
            key = new Object[shape.valueColumns()];
        }
        @Nullable Object[] whole = shape.stamped(key, Operation.DELETE, edit);
        @Nullable Object[] row = new Object[whole.length];
        shape.rowKey().forEach(column -> row[column] = whole[column]);
        return new Write(row, edit.after() == null, true, edit.position());
    }

    /** As {@link #plan}, but leaves it to the caller to have the writes {@link #fitted}. */
    public void planUnchecked(Edit edit, Consumer<Write> sink) {
        @Nullable Object[] before = edit.before();
        @Nullable Object[] after = edit.after();
        Position position = edit.position();
        List<Integer> sourceKey = shape.sourceSpec().key();
        // 'a' to 'A' is an update to the source, but another key to a target that compares exactly.
        boolean sameKey = before != null
                && after != null
                && (before == after || RowKey.of(before, sourceKey).equals(RowKey.of(after, sourceKey)));
        @Nullable Object[] row = after == null ? null : shape.row(after);
        if (shape.mode().isLog()) {
            // Without a key only its old values say which row was updated, so that is logged as a delete and an insert.
            log(edit, row, sameKey && !sourceKey.isEmpty(), sink);
            return;
        }
        if (before != null && (!sameKey || row == null)) {
            sink.accept(new Write(shape.stamped(shape.keyRow(before), Operation.DELETE, edit), true, true, position));
        }
        if (row != null) {
            sink.accept(new Write(shape.stamped(row, Operation.UPDATE, edit), false, sameKey, position));
        }
    }

    private void log(Edit edit, @Nullable Object @Nullable [] row, boolean sameKey, Consumer<Write> sink) {
        @Nullable Object[] before = edit.before();
        boolean updates = sameKey && row != null;
        @Nullable Object[] old = null;
        if (before != null) {
            boolean usable = edit.beforeIsWhole() || shape.copiesValues();
            old = usable && !(updates && shape.copiesValues()) ? oldRow(before) : shape.keyRow(before);
        }
        if (old != null && !updates) {
            sink.accept(new Write(shape.stamped(old, Operation.DELETE, edit), false, false, edit.position()));
        }
        if (row != null) {
            Operation operation =
                    edit.isLoaded() ? Operation.LOAD : updates && old != null ? Operation.UPDATE : Operation.INSERT;
            sink.accept(new Write(shape.stamped(row, operation, edit), false, false, edit.position()));
        }
    }

    /** The change that corrects a bad row has that row as its old one. */
    private @Nullable Object @Nullable [] oldRow(@Nullable Object[] before) {
        try {
            return shape.row(before);
        } catch (RuntimeException e) {
            if (shape.entityKey().isEmpty() || !BadRow.mayCause(e)) {
                throw e;
            }
            return shape.keyRow(before);
        }
    }

    private Write fit(Write upsert) {
        @Nullable Object[] row = upsert.row();
        // Other routes share the row, so it is copied, but only if a value has to change.
        @Nullable Object[] fitted = row;
        for (int i = 0; i < fitted.length; i++) {
            try {
                Object value = fits[i].fit(row[i]);
                if (!Objects.equals(value, row[i])) {
                    fitted = fitted == row ? row.clone() : fitted;
                    fitted[i] = value;
                }
            } catch (ColumnFit.Misfit e) {
                String what =
                        "Column " + layout.columns().get(i).name() + " of " + layout.name() + " cannot hold the value";
                throw new BadRow(
                        new CdcException(
                                Code.VALUE_REJECTED,
                                what + " of "
                                        + describe(row, upsert.position()) + ": " + e.getMessage()
                                        + (row[i] instanceof Temporal
                                                ? ". Change the column as the drift check says, or call truncateTimes() unless it is in the key"
                                                : ". Change the column, or the value with Replica.map")
                                        + "; nothing was skipped."),
                        List.of(new BadRow.Culprit(
                                layout.name(), upsert, BadRow.Kind.VALUE, what + ": " + e.getMessage())));
            }
        }
        return fitted == row ? upsert : new Write(fitted, false, upsert.existed(), upsert.position());
    }

    /** Empty for a key that the table cannot hold, and so does not have. */
    private Optional<Write> fitKey(Write delete, List<Integer> columns) {
        @Nullable Object[] row = delete.row();
        @Nullable Object[] key = new Object[row.length];
        try {
            for (int column : columns) {
                key[column] = fits[column].fit(row[column]);
            }
            return Optional.of(new Write(key, true, delete.existed(), delete.position()));
        } catch (ColumnFit.Misfit e) {
            return Optional.empty();
        }
    }

    String describe(@Nullable Object[] row, @Nullable Position position) {
        List<Integer> key = shape.entityKey();
        return shape.sourceSpec().table()
                + (key.isEmpty()
                        ? ""
                        : " with key "
                                + RowKey.of(row, key)
                                        .describe(key.stream()
                                                .map(layout.columns()::get)
                                                .toList()))
                + (position == null ? "" : " at position " + position);
    }
}
