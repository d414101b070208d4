package io.typedcdc;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes a member's column where the member's name and Java type do not say enough. It overrides JPA's annotations.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.FIELD)
public @interface CdcColumn {
    /** The column's name, unquoted. Defaults to the member's name under {@link CdcEntity#naming()}. */
    String name() default "";

    /**
     * The column's type as T-SQL spells it, such as {@code decimal(19,4)}; for an alias type, its base type. Defaults
     * to the type in the schema snapshot, and without one to the widest type that the Java type implies.
     */
    String sqlType() default "";

    /**
     * Adds a {@code <column>_uflag} column to the {@linkplain CdcWrappers wrappers}, which tells whether an update changed
     * this column.
     */
    boolean updateFlag() default false;

    /** A converter for a member whose type is not a supported one. It needs a constructor without parameters. */
    Class<? extends CdcConverter<?, ?>> converter() default CdcConverter.None.class;
}
