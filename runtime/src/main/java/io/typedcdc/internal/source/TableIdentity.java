package io.typedcdc.internal.source;

import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a source table is, whatever it is called. A rename keeps its object id and its capture instances.
 *
 * @param objectId {@link #UNKNOWN} in what checkpoint format 1 stored
 * @param instances the {@linkplain CaptureInstance#identity() identities} of its capture instances
 * @param scanOrder stands for the order in which a load goes through it. It is empty for a {@link TablePass}, and in what
 *     checkpoint format 1 stored, whose loads all went up the key's columns
 * @param columnTypes those of the mapped columns, by column id; empty where they were not stored
 */
public record TableIdentity(
        TableName name, int objectId, Set<String> instances, String scanOrder, Map<Integer, SqlType> columnTypes) {
    public static final int UNKNOWN = 0;

    /** Is in a scan order that has a descending column, or goes by partitions. */
    static final String NOT_ASCENDING = "/";

    /**
     * Words for a conversion since the table was {@code known} that may have changed values, such as "converted from datetime to
     * date". The server writes no change rows for one.
     */
    public Optional<String> conversionSince(TableIdentity known) {
        return known.columnTypes.entrySet().stream()
                .flatMap(column -> Optional.ofNullable(columnTypes.get(column.getKey()))
                        .filter(type -> !keepsValues(column.getValue(), type))
                        .map(type -> "converted from " + column.getValue() + " to " + type)
                        .stream())
                .findFirst();
    }

    /** The server refuses an ALTER COLUMN under which a text is too long or a number too large, but it rounds and it pads. */
    private static boolean keepsValues(SqlType from, SqlType to) {
        if (from.equals(to) || !TypeCoverage.areReadAlike(from, to)) {
            return from.equals(to);
        }
        return switch (to.family()) {
            case INTEGER, DECIMAL -> TypeCoverage.scale(to) >= TypeCoverage.scale(from);
            case TEXT, BINARY ->
                (!TypeCoverage.isPadded(to) || (TypeCoverage.isPadded(from) && from.size() == to.size()))
                        && (!to.isCodePageText() || from.isCodePageText())
                        && to.kind() != SqlType.Kind.XML;
            case FLOAT -> true;
            // A datetime counts 300ths of a second, so with more digits its .003 becomes .0033333.
            case DATETIME ->
                from.family() == SqlType.Family.DATE
                        || (TypeCoverage.holds(to, from)
                                && (from.kind() != SqlType.Kind.DATETIME
                                        || TypeCoverage.scale(to) == TypeCoverage.scale(from)));
            default -> TypeCoverage.holds(to, from);
        };
    }

    /** Whether a place in a load of the table as it was {@code known} is still the same place. */
    public boolean isScannedLike(TableIdentity known) {
        return known.scanOrder.isEmpty() ? !scanOrder.contains(NOT_ASCENDING) : scanOrder.equals(known.scanOrder);
    }
}
