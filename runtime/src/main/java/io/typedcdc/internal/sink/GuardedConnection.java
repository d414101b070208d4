package io.typedcdc.internal.sink;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sync's connection as handlers get it. It refuses what would end or undo the work of others, and works only while lent. */
final class GuardedConnection implements InvocationHandler {
    private static final Set<String> FORBIDDEN =
            Set.of("commit", "setAutoCommit", "setTransactionIsolation", "setCatalog", "abort");

    private final Connection proxy = (Connection)
            Proxy.newProxyInstance(GuardedConnection.class.getClassLoader(), new Class<?>[] {Connection.class}, this);

    /** Those of the call that is going on. */
    private final List<Object> savepoints = new ArrayList<>();

    private volatile @Nullable Connection connection;

    void attach(Connection real) {
        connection = real;
    }

    void detach() {
        connection = null;
    }

    Connection forOneCall() {
        savepoints.clear();
        return proxy;
    }

    @Override
    public @Nullable Object invoke(Object self, Method method, Object @Nullable [] arguments) throws Throwable {
        String name = method.getName();
        Object first = arguments == null ? null : arguments[0];
        if (method.getDeclaringClass() == Object.class) {
            return name.equals("equals") ? self == first : method.invoke(this);
        }
        // Closing is a habit, and means no harm.
        if (name.equals("close")) {
            return null;
        }
        if (name.equals("unwrap") && Connection.class.equals(first)) {
            return proxy;
        }
        if (FORBIDDEN.contains(name) || (name.equals("rollback") && first == null)) {
            throw refusal(
                    "call " + name + ": the sync commits its writes with the checkpoint. Throw to roll them back.");
        }
        if (name.equals("rollback") && !savepoints.contains(first)) {
            throw refusal(
                    "roll back to a savepoint of an earlier call, which would undo the work of others. Set one in each call.");
        }
        Connection real = connection;
        if (real == null) {
            throw refusal("use its connection after it has returned. Do the work during the call.");
        }
        try {
            Object result = method.invoke(real, arguments);
            if (result instanceof Savepoint) {
                savepoints.add(result);
            }
            return result;
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private static CdcException refusal(String what) {
        return new CdcException(Code.INVALID_ARGUMENT, "A handler may not " + what);
    }
}
