package io.typedcdc.spi;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Ties a generated class to its entity. Coverage tools skip classes with an annotation of such a name. */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface GeneratedFor {
    /** The entity that the class was generated from. */
    Class<?> value();

    /**
     * The positions of the columns outside the key for which the mapper refuses NULL. An incremental build cannot work
     * them out again, as the entity's class file lacks the names of its constructor's parameters.
     */
    int[] required() default {};

    /** The subclasses and the {@code autoApply} converters that the entity was read with, which it does not name itself. */
    Class<?>[] found() default {};
}
