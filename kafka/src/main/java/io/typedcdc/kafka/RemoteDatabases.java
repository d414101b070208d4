package io.typedcdc.kafka;

import io.typedcdc.internal.Threads;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Lets {@link RemoteDriver} reach this process's databases, on loopback. */
public final class RemoteDatabases implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Map<String, DataSource> databases;

    public RemoteDatabases(Map<String, DataSource> databases) throws IOException {
        this.databases = databases;
        Threads.daemon("remote databases", this::listen).start();
    }

    /** For {@code database.url}. */
    public String url() {
        return RemoteDriver.URL + server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void listen() {
        try {
            while (true) {
                Socket socket = server.accept();
                Threads.daemon("remote session", () -> serve(socket)).start();
            }
        } catch (IOException closed) {
            // That is how it ends.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            RemoteDriver.Line line = new RemoteDriver.Line(socket);
            DataSource database = databases.get((String) line.receive());
            if (database == null) {
                line.send(new RemoteDriver.Failure("Cannot open that database.", "S0001", 4060));
                return;
            }
            try (Connection connection = database.getConnection()) {
                Map<Integer, Object> objects = new HashMap<>(Map.of(0, connection));
                line.send(new RemoteDriver.Handle(0, Connection.class));
                for (int id = 1; ; id++) {
                    line.send(answer((RemoteDriver.Call) line.receive(), objects, id));
                }
            }
        } catch (IOException | SQLException gone) {
            // The worker has closed its connection, or has been killed.
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable Object answer(RemoteDriver.Call call, Map<Integer, Object> objects, int id)
            throws ReflectiveOperationException {
        Object target = call.method().equals("close") ? objects.remove(call.target()) : objects.get(call.target());
        if (target == null) {
            return call.method().equals("close") ? null : new RemoteDriver.Failure("It is closed.", null, 0);
        }
        Method method = target.getClass()
                .getInterfaces()[0]
                .getMethod(call.method(), call.types().toArray(Class<?>[]::new));
        Object[] arguments = call.arguments().toArray();
        if (call.types().contains(Executor.class)) {
            arguments[call.types().indexOf(Executor.class)] = (Executor) Runnable::run;
        }
        try {
            Object result = method.invoke(target, arguments);
            if (result == null || !method.getReturnType().isInterface()) {
                return result;
            }
            objects.put(id, result);
            return new RemoteDriver.Handle(id, method.getReturnType());
        } catch (InvocationTargetException e) {
            return e.getCause() instanceof SQLException failure
                    ? new RemoteDriver.Failure(failure.getMessage(), failure.getSQLState(), failure.getErrorCode())
                    : new RemoteDriver.Failure(String.valueOf(e.getCause()), null, 0);
        }
    }
}
