package io.typedcdc.mysql;

/** The same under the other name. */
public final class MariaDbServer extends MySqlServer {
    static final String PRODUCT = "MariaDB";

    @Override
    public String product() {
        return PRODUCT;
    }
}
