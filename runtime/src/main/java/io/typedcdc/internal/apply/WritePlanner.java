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

    WritePlanner(Dialect dialect, RowShape<?, ?> shape, TableLayout layout) {
        this.shape = shape;
        this.layout = layout;
        this.fits = ColumnFit.ofAll(dialect, shape, layout);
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
        @Nullable Object[] before = edit.before();
        @Nullable Object[] after = edit.after();
        Position position = edit.position();
        List<Integer> sourceKey = shape.sourceSpec().key();
        // 'a' to 'A' is an update to the source, but another key to a target that compares exactly.
        boolean sameKey = before != null
                && after != null
                && (before == after || RowKey.of(before, sourceKey).equals(RowKey.of(after, sourceKey)));
        @Nullable Object[] row = after == null ? null : shape.row(after);
        Consumer<Write> fitting = write -> {
            if (write.delete()) {
                fitKey(write).ifPresent(sink);
            } else {
                sink.accept(fit(write));
            }
        };
        if (before != null && (!sameKey || row == null)) {
            shape.mode().remove(shape.keyRow(before), position, fitting);
        }
        if (row != null) {
            shape.mode().put(row, sameKey, position, fitting);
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
                throw new CdcException(
                        Code.VALUE_REJECTED,
                        "Column " + layout.columns().get(i).name() + " of " + layout.name()
                                + " cannot hold the value of "
                                + describe(row, upsert.position()) + ": " + e.getMessage()
                                + (row[i] instanceof Temporal
                                        ? ". Change the column as the drift check says, or call truncateTimes() unless it is in the key"
                                        : ". Change the column, or the value with Replica.map")
                                + "; nothing was skipped.");
            }
        }
        return fitted == row ? upsert : new Write(fitted, false, upsert.existed(), upsert.position());
    }

    /** Empty for a key that the table cannot hold, and so does not have. */
    private Optional<Write> fitKey(Write delete) {
        @Nullable Object[] row = delete.row();
        @Nullable Object[] key = new Object[row.length];
        try {
            for (int column : layout.key()) {
                key[column] = fits[column].fit(row[column]);
            }
            return Optional.of(new Write(key, true, delete.existed(), delete.position()));
        } catch (ColumnFit.Misfit e) {
            return Optional.empty();
        }
    }

    String describe(@Nullable Object[] row, @Nullable Position position) {
        return shape.sourceSpec().table() + " with key "
                + RowKey.of(row, layout.key()).describe(layout.keyColumns())
                + (position == null ? "" : " at position " + position);
    }
}
