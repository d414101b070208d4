package io.typedcdc.spi;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * What a generated class takes its JPA entity's run-time settings to be. The compiler cannot see them, so the Spring Boot
 * starter compares these with the application's.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface AssumesJpa {
    /** A zone's id or {@code JVM}. Empty if no member depends on it, or if {@code @CdcEntity} states it. */
    String timeZone() default "";

    /** As {@link #timeZone}, for instants. */
    String instantZone() default "";

    /** The types of the members that would take an {@code autoApply} converter, and for which none was found. */
    Class<?>[] unconverted() default {};
}
