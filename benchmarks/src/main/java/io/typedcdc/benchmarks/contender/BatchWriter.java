package io.typedcdc.benchmarks.contender;

import static java.util.stream.Collectors.joining;

import io.typedcdc.benchmarks.data.Operation;
import io.typedcdc.benchmarks.data.Shape;
import io.typedcdc.benchmarks.data.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes one table's changes in their order, in JDBC batches. Its statements close with the connection. */
final class BatchWriter {
    private final int batch;
    private final PreparedStatement upsert;
    private final PreparedStatement delete;

    /** Whether the upsert is an update and an insert, the first with its key last. */
    private final boolean twoStatements;

    private PreparedStatement pending;
    private int batched;

    private BatchWriter(Connection connection, Shape<?> shape, String sql, boolean twoStatements, int batch)
            throws SQLException {
        this.batch = batch;
        this.twoStatements = twoStatements;
        upsert = connection.prepareStatement(sql);
        delete = connection.prepareStatement("DELETE FROM " + shape.name() + " WHERE id = ?");
        pending = upsert;
    }

    static BatchWriter upserting(Connection connection, Target.Kind kind, Shape<?> shape, int batch)
            throws SQLException {
        String sql =
                switch (kind) {
                    case POSTGRES ->
                        insert(shape) + " ON CONFLICT (id) DO UPDATE SET " + assignments(shape, it -> "excluded." + it);
                    case BABELFISH ->
                        "UPDATE " + shape.name() + " SET " + assignments(shape, it -> "?")
                                + " WHERE id = ?; IF @@ROWCOUNT = 0 " + insert(shape);
                    case MARIADB ->
                        insert(shape) + " ON DUPLICATE KEY UPDATE " + assignments(shape, it -> "VALUES(" + it + ")");
                    case H2 -> insert(shape).replace("INSERT", "MERGE");
                };
        return new BatchWriter(connection, shape, sql, kind == Target.Kind.BABELFISH, batch);
    }

    static BatchWriter inserting(Connection connection, Shape<?> shape, int batch) throws SQLException {
        return new BatchWriter(connection, shape, insert(shape), false, batch);
    }

    void write(Operation operation, List<?> values) throws SQLException {
        PreparedStatement statement = operation == Operation.DELETE ? delete : upsert;
        if (!statement.equals(pending) || batched == batch) {
            flush();
            pending = statement;
        }

        if (operation == Operation.DELETE) {
            bind(1, values.subList(0, 1));
        } else if (twoStatements) {
            bind(1, values.subList(1, values.size()));
            bind(values.size(), values.subList(0, 1));
            bind(values.size() + 1, values);
        } else {
            bind(1, values);
        }
        statement.addBatch();
        batched++;
    }

    private void bind(int first, List<?> values) throws SQLException {
        int index = first;
        for (Object value : values) {
            // A NULL of another type would make the driver prepare the statement again. Only text is ever NULL here.
            if (value == null) {
                pending.setNull(index++, Types.VARCHAR);
            } else {
                pending.setObject(index++, value);
            }
        }
    }

    void flush() throws SQLException {
        pending.executeBatch();
        batched = 0;
    }

    private static String insert(Shape<?> shape) {
        return "INSERT INTO " + shape.name() + " (" + shape.columnList() + ") VALUES ("
                + String.join(", ", Collections.nCopies(shape.columns().size(), "?")) + ")";
    }

    private static String assignments(Shape<?> shape, UnaryOperator<String> value) {
        return shape.columns().stream()
                .skip(1)
                .map(column -> column + " = " + value.apply(column))
                .collect(joining(", "));
    }
}
