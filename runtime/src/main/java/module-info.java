/** Typed SQL Server Change Data Capture. */
// mssql-jdbc has no module descriptor, and the starter and the MySQL module are built after this.
@SuppressWarnings({"requires-automatic", "module"})
module io.typedcdc {
    requires transitive java.sql;
    requires java.sql.rowset;
    requires static org.jspecify;
    requires com.microsoft.sqlserver.jdbc;
    requires org.slf4j;
    requires static org.postgresql.jdbc;
    requires static org.checkerframework.checker.qual;

    exports io.typedcdc;
    exports io.typedcdc.spi;
    exports io.typedcdc.internal.transaction to
            io.typedcdc.spring;
    exports io.typedcdc.internal.catalog to
            io.typedcdc.mysql;
    exports io.typedcdc.internal.dialect to
            io.typedcdc.mysql;
    exports io.typedcdc.internal.jdbc to
            io.typedcdc.mysql;
    exports io.typedcdc.internal.model to
            io.typedcdc.mysql;
    exports io.typedcdc.internal.value to
            io.typedcdc.mysql;

    uses io.typedcdc.internal.dialect.Dialect;
    uses io.typedcdc.internal.jdbc.Server;

    provides io.typedcdc.internal.dialect.Dialect with
            io.typedcdc.internal.dialect.sqlserver.SqlServerDialect,
            io.typedcdc.internal.dialect.postgres.PostgresDialect,
            io.typedcdc.internal.dialect.h2.H2Dialect;
    provides io.typedcdc.internal.jdbc.Server with
            io.typedcdc.internal.dialect.sqlserver.SqlServer,
            io.typedcdc.internal.dialect.postgres.PostgresServer,
            io.typedcdc.internal.dialect.h2.H2Server;
}
