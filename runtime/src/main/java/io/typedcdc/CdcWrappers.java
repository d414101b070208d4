package io.typedcdc;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names and shapes the <em>wrappers</em> of a {@link CdcEntity}. These are functions that the install script creates in
 * the source, through which T-SQL callers and a {@link ChangeReader} read the changes of a {@link TimeWindow}. All
 * names are unquoted.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface CdcWrappers {
    /** The functions' schema, which is created if it is missing. */
    String schema() default "dbo";

    /** The name of the function that returns every change. Defaults to {@code fn_all_changes_<capture instance>}. */
    String allChanges() default "";

    /**
     * The name of the function that returns one change per key. Defaults to {@code fn_net_changes_<capture instance>}.
     */
    String netChanges() default "";

    /** Whether a time window includes its end and leaves out its start. If false, it is the other way round. */
    boolean closedHighEndPoint() default true;

    /**
     * The name of one more function, {@code (@start_time, @end_time)}, that returns net changes with {@code
     * CDC_OPERATION} as I, U or D. Defaults to none.
     */
    String simple() default "";

    /** Adds {@code __$start_lsn} and {@code __$update_mask} to the result of {@link #simple()}. */
    boolean simpleWithLsnAndMask() default false;
}
