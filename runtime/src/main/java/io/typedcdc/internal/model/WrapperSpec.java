package io.typedcdc.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * The wrapper functions of one entity.
 *
 * @param netChanges null without net support
 * @param simple the two-parameter form, or null if it was not asked for
 */
public record WrapperSpec(
        TableName allChanges,
        @Nullable TableName netChanges,
        boolean closedHighEndPoint,
        @Nullable TableName simple,
        boolean simpleWithLsnAndMask) {
    /** For a table that is read without an entity. */
    public static final WrapperSpec NONE = new WrapperSpec(new TableName("dbo", ""), null, true, null, false);
}
