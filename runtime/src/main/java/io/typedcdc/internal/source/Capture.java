package io.typedcdc.internal.source;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A capture instance that the login may read, and where it has an entity's columns. */
public final class Capture {
    private CaptureInstance instance;

    /** By the entity's column index; 0 for a column that is not captured. */
    private final int[] ordinals;

    private final int captured;
    private final boolean complete;

    /** @param captured how many columns the instance has */
    Capture(CaptureInstance instance, int[] ordinals, int captured) {
        this.captured = captured;
        this.instance = instance;
        this.ordinals = ordinals;
        this.complete = Arrays.stream(ordinals).allMatch(ordinal -> ordinal != 0);
    }

    public CaptureInstance instance() {
        return instance;
    }

    void update(CaptureInstance latest) {
        instance = latest;
    }

    public boolean has(int column) {
        return ordinals[column] != 0;
    }

    public boolean isComplete() {
        return complete;
    }

    /** Reads an update mask, whose last byte holds the lowest ordinals. Null if it says nothing about the column. */
    @Nullable
    Boolean changed(int column, byte @Nullable [] mask) {
        if (mask == null || !has(column)) {
            return null;
        }
        int bit = ordinals[column] - 1;
        int index = mask.length - 1 - bit / Byte.SIZE;
        return index >= 0 && (mask[index] >> (bit % Byte.SIZE) & 1) == 1;
    }

    /** Whether one of the columns changed, as a condition in SQL. It also holds if there is no mask. */
    String mayHaveChanged(List<Integer> columns, String mask) {
        // The function takes a mask of any length, but a call for each row costs more than the arithmetic.
        return columns.stream()
                .map(column -> captured < Long.SIZE
                        ? "CAST(" + mask + " AS bigint) & CAST(" + (1L << (ordinals[column] - 1)) + " AS bigint)"
                        : "sys.fn_cdc_is_bit_set(" + ordinals[column] + ", " + mask + ")")
                .collect(joining(", 1) <> 0 OR COALESCE(", "COALESCE(", ", 1) <> 0"));
    }
}
