package io.typedcdc.mysql;

/** The same under the other name. MySQL's driver calls every server MySQL, so the name cannot decide any SQL. */
public final class MariaDbDialect extends MySqlDialect {
    @Override
    public String product() {
        return MariaDbServer.PRODUCT;
    }
}
