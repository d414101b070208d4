package io.typedcdc.internal.source;

import io.typedcdc.internal.model.TableName;
import java.util.Set;

/**
 * What a source table is, whatever it is called. A rename keeps its object id and its capture instances.
 *
 * @param objectId {@link #UNKNOWN} in what checkpoint format 1 stored
 * @param instances the {@linkplain CaptureInstance#identity() identities} of its capture instances
 * @param scanOrder stands for the order in which a load goes through it. It is empty for a {@link TablePass}, and in what
 *     checkpoint format 1 stored, whose loads all went up the key's columns
 */
public record TableIdentity(TableName name, int objectId, Set<String> instances, String scanOrder) {
    public static final int UNKNOWN = 0;

    /** Is in a scan order that has a descending column, or goes by partitions. */
    static final String NOT_ASCENDING = "/";

    /** Whether a place in a load of the table as it was {@code known} is still the same place. */
    public boolean isScannedLike(TableIdentity known) {
        return known.scanOrder.isEmpty() ? !scanOrder.contains(NOT_ASCENDING) : scanOrder.equals(known.scanOrder);
    }
}
