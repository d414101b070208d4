package io.typedcdc;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Sets how CDC is enabled for the table of a {@link CdcEntity}. Enabling it creates a <em>capture instance</em>, which
 * records the table's changes from then on. The attributes become the arguments of {@code sys.sp_cdc_enable_table}.
 * Most entities do not need this annotation.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface CdcCapture {
    /** The capture instance's name, at most 100 characters. Defaults to {@code <schema>_<table>}. */
    String instance() default "";

    /** The database role that a login must be in to read the changes. By default no role is needed. */
    String role() default "";

    /**
     * Whether the server can give {@linkplain NetChange net changes} for the table. An entity without a key never has them.
     */
    boolean netChanges() default true;

    /** The unique index that identifies rows. Defaults to the primary key. */
    String index() default "";

    /** The columns to capture, unquoted; they must include the mapped ones. Defaults to all of the table's. */
    String[] columns() default {};

    /** The change table's filegroup. Defaults to the database's default one. */
    String filegroup() default "";

    /** Whether partitions may be switched. The rows that a switch moves are never captured. */
    boolean allowPartitionSwitch() default true;

    /**
     * Whether large columns may be captured although the server option {@code max text repl size} limits them. The
     * application's own writes of larger values then fail.
     */
    boolean acceptSizeLimit() default false;
}
