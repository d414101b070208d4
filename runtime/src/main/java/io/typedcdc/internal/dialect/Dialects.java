package io.typedcdc.internal.dialect;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import java.util.List;
import java.util.ServiceLoader;

/** The dialects that are installed. */
final class Dialects {
    /** Not by the thread's class loader, which in a build tool or a shared pool of threads may not see this library. */
    private static final List<Dialect> ALL = ServiceLoader.load(Dialect.class, Dialect.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();

    private Dialects() {}

    static Dialect named(String product) {
        return ALL.stream()
                .filter(dialect -> dialect.product().equals(product))
                .findFirst()
                .orElseThrow(
                        () -> new CdcException(
                                Code.TARGET_UNSUITABLE,
                                ALL.isEmpty()
                                        ? "No kind of target is known, as META-INF/services/" + Dialect.class.getName()
                                                + " is missing. Keep the service files of typed-cdc-runtime when you repackage it."
                                        : product.equals("MySQL") || product.equals("MariaDB")
                                                ? product
                                                        + " as a target needs io.typedcdc:typed-cdc-mysql. Add it to the dependencies, beside typed-cdc-runtime."
                                                : product
                                                        + " is not a supported target. Use SQL Server, PostgreSQL, MySQL, MariaDB or H2."));
    }
}
