package io.typedcdc.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Fills one table through Babelfish's PostgreSQL port. No value may hold a tab, a line break or a backslash. */
final class Copy {

    private static final int LARGE = 1 << 20;

    private final String table;
    private final StringBuilder lines = new StringBuilder();

    Copy(String table) {
        this.table = table;
    }

    static void appendLine(StringBuilder lines, List<?> values) {
        for (Object value : values) {
            lines.append(text(value)).append('\t');
        }
        lines.setCharAt(lines.length() - 1, '\n');
    }

    void add(List<?> values) {
        appendLine(lines, values);
        try {
            if (lines.length() > LARGE) {
                finish();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Sends what it has. Many tables must not each keep a connection. */
    void finish() throws SQLException {
        try (Connection connection = Servers.babelfishAsPostgres().getConnection();
                Statement statement = connection.createStatement()) {
            // Otherwise 0x2A would be read as four characters.
            statement.execute("SET babelfishpg_tsql.dump_restore = on");
            send(connection, table, lines.toString());
        }
        lines.setLength(0);
        lines.trimToSize();
    }

    static void send(Connection connection, String table, String lines) throws SQLException {
        byte[] bytes = lines.getBytes(UTF_8);
        CopyIn in = connection.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY " + table + " FROM STDIN");
        in.writeToCopy(bytes, 0, bytes.length);
        in.endCopy();
    }

    private static String text(@Nullable Object value) {
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        }
        return value == null ? "\\N" : value.toString();
    }
}
