/** MySQL and MariaDB as targets. It has no API. */
module io.typedcdc.mysql {
    requires io.typedcdc;
    requires static org.jspecify;

    provides io.typedcdc.internal.dialect.Dialect with
            io.typedcdc.mysql.MySqlDialect,
            io.typedcdc.mysql.MariaDbDialect;
    provides io.typedcdc.internal.jdbc.Server with
            io.typedcdc.mysql.MySqlServer,
            io.typedcdc.mysql.MariaDbServer;
}
