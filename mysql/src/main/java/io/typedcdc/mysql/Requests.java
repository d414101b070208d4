package io.typedcdc.mysql;

import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps requests below {@code max_allowed_packet}. The server drops the connection at a larger one, which looks like an outage. */
final class Requests {
    /** Larger statements are no faster, and the server holds each several times over. */
    private static final long USUAL_BYTES = 1 << 20;

    /** For the statement's own text, with a column's name up to three times. */
    private static final int STATEMENT_BYTES = 512;

    private static final int COLUMN_BYTES = 400;
    /** A number or a time, or the quotes and the conversion around text. */
    private static final int VALUE_BYTES = 80;

    private Requests() {}

    static List<List<@Nullable Object[]>> split(
            Session session, List<@Nullable Object[]> rows, List<Integer> columns, int mostRows) throws SQLException {
        long room = session.packetBytes() - STATEMENT_BYTES - (long) COLUMN_BYTES * columns.size();
        long budget = Math.min(room, USUAL_BYTES);
        int[] indexes = columns.stream().mapToInt(Integer::intValue).toArray();
        List<List<@Nullable Object[]>> parts = new ArrayList<>();
        int first = 0;
        long bytes = 0;
        for (int i = 0; i < rows.size(); i++) {
            long most = atMost(rows.get(i), indexes);
            if (most > room && closely(rows.get(i), indexes, session.sendsHex()) > room) {
                throw new SQLException(
                        "A row is larger than max_allowed_packet allows.", "HY000", MySqlServer.PACKET_TOO_LARGE);
            }
            if (i > first && (bytes + most > budget || i - first == mostRows)) {
                parts.add(rows.subList(first, i));
                first = i;
                bytes = 0;
            }
            bytes += most;
        }
        parts.add(rows.subList(first, rows.size()));
        return parts;
    }

    private static long atMost(@Nullable Object[] row, int[] columns) {
        long bytes = (long) VALUE_BYTES * columns.length;
        for (int column : columns) {
            if (row[column] instanceof String text) {
                bytes += 3L * text.length();
            } else if (row[column] instanceof byte[] binary) {
                bytes += 2L * binary.length;
            }
        }
        return bytes;
    }

    private static long closely(@Nullable Object[] row, int[] columns, boolean hex) {
        long bytes = (long) VALUE_BYTES * columns.length;
        for (int column : columns) {
            if (row[column] instanceof String text) {
                bytes += escaped(text.getBytes(StandardCharsets.UTF_8));
            } else if (row[column] instanceof byte[] binary) {
                bytes += hex ? 2L * binary.length : escaped(binary);
            }
        }
        return bytes;
    }

    /** Counts twice what either driver may escape. */
    private static long escaped(byte[] value) {
        long bytes = value.length;
        for (byte b : value) {
            if ("\0\n\r\032\\'\"".indexOf(b) >= 0) {
                bytes++;
            }
        }
        return bytes;
    }
}
