package io.typedcdc;

/** How a Java name such as {@code orderId} becomes a SQL name, and a source's name one in a target. */
public enum CdcNaming {
    /** {@code orderId} */
    AS_IS,
    /** {@code order_id} */
    SNAKE_CASE,
    /** {@code ORDER_ID} */
    UPPER_SNAKE_CASE,
    /** {@code OrderId} */
    PASCAL_CASE,
    /**
     * Spring Boot's default for JPA: {@code order_id}, but {@code partnerid} for {@code partnerID}. It converts the names in
     * JPA's annotations too, and follows the version of Hibernate that the entity is compiled with.
     */
    SPRING_BOOT
}
