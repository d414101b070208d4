package io.typedcdc;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a member as part of the key, by which replicas and net changes identify a row. Put it on the columns of the
 * primary key, or of the unique index that {@link CdcCapture#index()} names. On an embedded member it marks all of that
 * member's columns.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.FIELD)
public @interface CdcKey {
    /** The position in a composite key, from 1. Give it on every key member or on none, for declaration order. */
    int order() default 0;
}
