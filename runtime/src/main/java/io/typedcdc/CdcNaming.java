package io.typedcdc;

/** A rule that turns a Java name such as {@code orderId} into a SQL name, or a source's name into a target's. */
public enum CdcNaming {
    /** Leaves the name as it is: {@code orderId}. */
    AS_IS,
    /** Gives {@code order_id}. */
    SNAKE_CASE,
    /** Gives {@code ORDER_ID}. */
    UPPER_SNAKE_CASE,
    /** Gives {@code OrderId}. */
    PASCAL_CASE,
    /**
     * Spring Boot's default for JPA: {@code order_id}, but {@code partnerid} for {@code partnerID}. It converts the names in
     * JPA's annotations too, and follows the version of Hibernate that the entity is compiled with.
     */
    SPRING_BOOT
}
