package io.typedcdc;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a record or class as an <em>entity</em>, which describes a SQL Server table.
 *
 * <pre>{@code
 * @CdcEntity(schema = "Sales", table = "Orders")
 * record Order(
 *         @CdcKey long id,
 *         @CdcColumn(name = "CustomerID") int customer,
 *         @CdcColumn(sqlType = "decimal(19,4)") BigDecimal total) {}
 * }</pre>
 *
 * <p>From this the annotation processor generates the class {@code OrderCdc} in the same package. It has the
 * {@link CdcTable} as {@code TABLE}, a {@link TableColumn} for each column in {@code Columns}, and the key's type
 * {@code Key}. The processor also writes the T-SQL scripts that enable CDC, under {@code META-INF/typed-cdc}.
 *
 * <p>Every instance field is a column, inherited ones first, unless it is {@code transient} or has {@link CdcIgnore}.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface CdcEntity {
    /** The table's name, unquoted. Defaults to JPA's {@code @Table}, and then to the type's name. */
    String table() default "";

    /** The table's schema, unquoted. Defaults to JPA's {@code @Table}, and then to {@code dbo}. */
    String schema() default "";

    /**
     * Turns Java names into table and column names. Names that are spelled out in typed-cdc's annotations are used as they
     * are. The compiler option {@code -Atypedcdc.naming} changes the default.
     */
    CdcNaming naming() default CdcNaming.AS_IS;

    /**
     * For a JPA entity, the application's {@code hibernate.jdbc.time_zone}, such as {@code UTC}. Defaults to the compiler
     * option {@code -Atypedcdc.timeZone}, and then to {@code JVM}, which stands for the JVM's zone.
     */
    String timeZone() default "";

    /**
     * For a JPA entity, the zone of an {@code Instant} whose column has no offset. Defaults to the compiler option
     * {@code -Atypedcdc.instantZone}, and then to {@code UTC}, which Hibernate takes whatever its time zone.
     */
    String instantZone() default "";

    /**
     * For the root of a JPA hierarchy, the classes that its rows can be. Defaults to its subclasses in the same package or
     * compilation. Name only the root itself to read every row as the root.
     */
    Class<?>[] subclasses() default {};

    /**
     * Vouches that the key's columns identify each row, although the table has no unique index on them or they allow NULL. A sync
     * stops at a duplicate or a NULL in them. The entity has no net changes.
     */
    boolean assumeUniqueKey() default false;
}
