package io.typedcdc.kafka;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC driver that passes each call to {@link RemoteDatabases}. The embedded engine has no port, and a source must outlive the
 * workers that read it.
 */
public final class RemoteDriver implements Driver {
    static final String URL = "jdbc:remote:";

    /** Neither side takes any other class off its socket. */
    static final ObjectInputFilter CLASSES = ObjectInputFilter.Config.createFilter(
            "java.lang.*;java.math.*;java.time.*;java.sql.*;java.util.*;java.util.concurrent.Executor;"
                    + RemoteDriver.class.getName() + "$*;!*");

    /** An object that stays on the other side. */
    record Handle(int id, Class<?> type) implements Serializable {}

    record Call(int target, String method, List<Class<?>> types, List<@Nullable Object> arguments)
            implements Serializable {}

    record Failure(@Nullable String message, @Nullable String state, int code) implements Serializable {}

    /** One socket's two directions. */
    static final class Line {
        private static final int MESSAGES_REMEMBERED = 500;

        private final ObjectOutputStream out;
        private final ObjectInputStream in;
        private int sent;

        Line(Socket socket) throws IOException {
            socket.setTcpNoDelay(true);
            out = new ObjectOutputStream(new BufferedOutputStream(socket.getOutputStream()));
            out.flush();
            in = new ObjectInputStream(new BufferedInputStream(socket.getInputStream()));
            in.setObjectInputFilter(CLASSES);
        }

        void send(@Nullable Object message) throws IOException {
            if (++sent % MESSAGES_REMEMBERED == 0) {
                out.reset();
            }
            out.writeObject(message);
            out.flush();
        }

        Object receive() throws IOException, ClassNotFoundException {
            return in.readObject();
        }
    }

    /** For {@code ServiceLoader}. */
    public RemoteDriver() {}

    @Override
    public Connection connect(String url, Properties info) throws SQLException {
        try {
            Socket socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(url.substring(URL.length())));
            return (Connection) requireNonNull(ask(socket, new Line(socket), info.getProperty("databaseName")));
        } catch (IOException e) {
            throw new SQLException(e.toString(), "08S01", e);
        }
    }

    private static @Nullable Object ask(Socket socket, Line line, Object question) throws SQLException {
        Object answer;
        try {
            synchronized (line) {
                line.send(question);
                answer = line.receive();
            }
        } catch (IOException | ClassNotFoundException e) {
            throw new SQLException(e.toString(), "08S01", e);
        }
        if (answer instanceof Failure failure) {
            throw new SQLException(failure.message(), failure.state(), failure.code());
        }
        return answer instanceof Handle handle ? proxy(socket, line, handle) : answer;
    }

    private static Object proxy(Socket socket, Line line, Handle handle) {
        return Proxy.newProxyInstance(
                RemoteDriver.class.getClassLoader(), new Class<?>[] {handle.type()}, (proxy, method, arguments) -> {
                    String name = method.getName();
                    if (method.getDeclaringClass() == Object.class) {
                        return name.equals("equals") ? proxy == arguments[0] : method.invoke(handle);
                    }
                    if (name.equals("isWrapperFor")) {
                        return false;
                    }
                    if (handle.type() == Connection.class && (name.equals("close") || name.equals("abort"))) {
                        socket.close();
                        return null;
                    }
                    List<@Nullable Object> given =
                            new ArrayList<>(arguments == null ? List.of() : Arrays.asList(arguments));
                    given.replaceAll(argument -> argument instanceof Executor ? null : argument);
                    return ask(
                            socket,
                            line,
                            new Call(handle.id(), name, Arrays.asList(method.getParameterTypes()), given));
                });
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(URL);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public java.util.logging.Logger getParentLogger() {
        return java.util.logging.Logger.getGlobal();
    }
}
