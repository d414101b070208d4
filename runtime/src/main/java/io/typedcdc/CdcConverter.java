package io.typedcdc;

/**
 * Converts between a member of your own type {@code M} and a supported type {@code C}. Name the class in
 * {@link CdcColumn#converter()}. One instance serves all threads, so it must be thread-safe. It is never called with
 * null.
 */
public interface CdcConverter<M, C> {
    /** Converts a value that was read from the column. */
    M toMember(C column);

    /** Converts a member's value back, so that an entity can be written to a target. */
    C toColumn(M member);

    /** The default of {@link CdcColumn#converter()}: no conversion. */
    interface None extends CdcConverter<Object, Object> {}
}
