/** Runs syncs in a Spring Boot application. It is open, because Spring reflects on the configuration classes. */
@SuppressWarnings("requires-automatic") // Spring, Micrometer and mssql-jdbc have no module descriptors.
open module io.typedcdc.spring {
    requires transitive io.typedcdc;
    requires io.typedcdc.micrometer;
    requires com.microsoft.sqlserver.jdbc;
    requires java.naming;
    requires org.slf4j;
    requires spring.beans;
    requires spring.boot;
    requires spring.boot.autoconfigure;
    requires spring.context;
    requires spring.core;
    requires spring.jdbc;
    requires spring.tx;
    requires static com.zaxxer.hikari;
    requires static jakarta.persistence;
    requires static micrometer.core;
    requires static org.jspecify;
    requires static spring.boot.actuator;
    requires static spring.boot.health;
    requires static spring.orm;

    exports io.typedcdc.spring;
}
