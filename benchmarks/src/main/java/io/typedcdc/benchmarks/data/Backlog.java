package io.typedcdc.benchmarks.data;

import static java.util.Objects.requireNonNull;

import io.typedcdc.Lsn;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;

/**
 * Writes transactions straight into the change tables, as capture would: the fixture's triggers would take most of an
 * hour over a million commits. It also works out what a contender's result must be.
 */
public final class Backlog {
    private static final int COMMITS_PER_TICK = 1000;

    private record Table(Copy changes, String mask, Checksum rows, StringBuilder existing) {}

    private final Map<String, Table> tables = new HashMap<>();
    private final Checksum stream = new Checksum();
    private final Copy mapping;
    private final LocalDateTime began;
    private final long firstPosition;
    private long commits;
    private int commands;

    /** @param firstPosition the first six bytes of the first commit's LSN */
    Backlog(String database, List<Shape<?>> shapes, long firstPosition, LocalDateTime began) {
        this.firstPosition = firstPosition;
        this.began = began;
        mapping = new Copy(database + "_cdc.lsn_time_mapping");
        for (Shape<?> shape : shapes) {
            Copy changes = new Copy(Source.changeTable(database, shape)
                    + " (__$start_lsn, __$command_id, __$seqval, __$operation, __$update_mask, " + shape.columnList()
                    + ")");
            String mask = mask(shape.columns().size(), column -> true);
            tables.put(shape.name(), new Table(changes, mask, new Checksum(), new StringBuilder()));
        }
    }

    /** The changes, in commit order. */
    public Checksum stream() {
        return stream;
    }

    /** The rows that the changes leave in a table. */
    public Checksum rows(Shape<?> shape) {
        return table(shape).rows();
    }

    /** The rows that a target begins with, as the lines of a {@code COPY}. */
    String existing(Shape<?> shape) {
        return table(shape).existing().toString();
    }

    long commits() {
        return commits;
    }

    /** A row that is older than the backlog. */
    <E> void existing(Shape<E> shape, E row) {
        Copy.appendLine(table(shape).existing(), shape.values().apply(row));
        table(shape).rows().addRow(row);
    }

    <E> void insert(Shape<E> shape, E row) {
        commands++;
        write(shape, Operation.INSERT, row, table(shape).mask());
    }

    <E> void update(Shape<E> shape, E before, E after) {
        commands++;
        List<?> old = shape.values().apply(before);
        List<?> now = shape.values().apply(after);
        String mask = mask(old.size(), column -> !Objects.equals(old.get(column), now.get(column)));
        write(shape, Operation.BEFORE_UPDATE, before, mask);
        write(shape, Operation.UPDATE, after, mask);
    }

    <E> void delete(Shape<E> shape, E row) {
        commands++;
        write(shape, Operation.DELETE, row, table(shape).mask());
    }

    void commit() {
        if (commands > 0) {
            LocalDateTime time = began.plusNanos(commits / COMMITS_PER_TICK * 10_000_000);
            mapping.add(List.of(commitLsn(), time, time, "0x00000000002A", lsn(0)));
            commits++;
            commands = 0;
        }
    }

    /** Returns the last position that it used. */
    long finish() throws SQLException {
        commit();
        for (Table table : tables.values()) {
            table.changes().finish();
        }
        mapping.finish();
        return firstPosition + commits;
    }

    private <E> void write(Shape<E> shape, Operation operation, E row, String mask) {
        Table table = table(shape);
        List<Object> values = new ArrayList<>(List.of(commitLsn(), commands, lsn(commands), operation.code(), mask));
        values.addAll(shape.values().apply(row));
        table.changes().add(values);
        if (operation != Operation.BEFORE_UPDATE) {
            stream.addChange(operation, row);
        }
        if (operation == Operation.INSERT || operation == Operation.UPDATE) {
            table.rows().addRow(row);
        } else {
            table.rows().removeRow(row);
        }
    }

    /** The first column is the lowest bit of the last byte. */
    private static String mask(int columns, IntPredicate changed) {
        byte[] bytes = new byte[(columns + 7) / 8];
        for (int column = 0; column < columns; column++) {
            if (changed.test(column)) {
                bytes[bytes.length - 1 - column / 8] |= (byte) (1 << (column % 8));
            }
        }
        return "0x" + HexFormat.of().formatHex(bytes);
    }

    private Lsn commitLsn() {
        return lsn(Character.MAX_VALUE);
    }

    private Lsn lsn(int record) {
        return Lsn.of(ByteBuffer.allocate(10)
                .putLong((firstPosition + commits) << Character.SIZE)
                .putChar((char) record)
                .array());
    }

    private Table table(Shape<?> shape) {
        return requireNonNull(tables.get(shape.name()));
    }
}
