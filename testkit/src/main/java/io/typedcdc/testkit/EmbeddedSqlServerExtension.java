package io.typedcdc.testkit;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * A JUnit 5 extension that gives each {@link EmbeddedSqlServer} parameter a new database, and closes it when the test
 * ends. A parameter of a {@code @BeforeAll} method lives as long as the class.
 *
 * <pre>{@code
 * @ExtendWith(EmbeddedSqlServerExtension.class)
 * class CustomerTest {
 *     @Test
 *     void entityMatchesItsTable(EmbeddedSqlServer db) {
 *         db.createTables(CustomerCdc.TABLE);
 *         assertFalse(DriftCheck.run(db.dataSource(), CustomerCdc.TABLE).isBreaking());
 *     }
 * }
 * }</pre>
 */
public final class EmbeddedSqlServerExtension implements ParameterResolver {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(EmbeddedSqlServerExtension.class);

    /** Lets JUnit create the extension for {@code @ExtendWith}. */
    public EmbeddedSqlServerExtension() {}

    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == EmbeddedSqlServer.class;
    }

    @Override
    public EmbeddedSqlServer resolveParameter(ParameterContext parameter, ExtensionContext context) {
        EmbeddedSqlServer server = EmbeddedSqlServer.start();
        context.getStore(NAMESPACE).put(server, new Closer(server));
        return server;
    }

    /** Before 5.13, JUnit closes only what has its own interface. */
    @SuppressWarnings("deprecation")
    private record Closer(EmbeddedSqlServer server) implements AutoCloseable, ExtensionContext.Store.CloseableResource {
        @Override
        public void close() {
            server.close();
        }
    }
}
