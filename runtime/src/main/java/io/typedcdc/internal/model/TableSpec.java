package io.typedcdc.internal.model;

import java.util.List;

/**
 * Everything that an entity declares.
 *
 * @param entity the entity's qualified Java name, which owns the wrappers
 * @param key indexes into {@code columns}, in key order; empty for a table without a key
 * @param keyAssumed whether the user vouches for the key, so that the table need not enforce it
 */
public record TableSpec(
        String entity,
        TableName table,
        CaptureSpec capture,
        WrapperSpec wrappers,
        List<ColumnSpec> columns,
        List<Integer> key,
        boolean keyAssumed) {
    public TableSpec(
            String entity,
            TableName table,
            CaptureSpec capture,
            WrapperSpec wrappers,
            List<ColumnSpec> columns,
            List<Integer> key) {
        this(entity, table, capture, wrappers, columns, key, false);
    }
}
