package io.typedcdc;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Maps the members of a record or class to columns of the entity's own table. */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.FIELD)
public @interface CdcEmbedded {
    /** The text to put in front of each of those columns' names. No naming rule is applied to it. */
    String prefix() default "";
}
