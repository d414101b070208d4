package io.typedcdc.benchmarks.contender;

import static java.util.Objects.requireNonNull;

import io.typedcdc.benchmarks.data.Operation;
import io.typedcdc.benchmarks.data.Shape;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Writes each of Debezium's batches to PostgreSQL in one transaction. Like its JDBC sink with the reduction buffer, it keeps
 * the last change of each key, and sends a table's deletes as one JDBC batch and its upserts as another.
 */
final class DebeziumWriter implements AutoCloseable {
    private record Table(
            Function<Struct, List<?>> values,
            BatchWriter writer,
            Map<Object, List<?>> deletes,
            Map<Object, List<?>> upserts) {}

    private final Connection connection;
    private final Map<String, Table> byTopic = new HashMap<>();
    private final boolean loading;
    private long written;

    /** @param loading whether all records are new rows, which need neither netting nor upserts */
    DebeziumWriter(Source source, String targetUrl, boolean loading) throws SQLException {
        this.loading = loading;
        PGSimpleDataSource postgres = new PGSimpleDataSource();
        postgres.setURL(targetUrl);
        postgres.setReWriteBatchedInserts(true);
        connection = postgres.getConnection();
        connection.setAutoCommit(false);
        for (Shape<?> shape : source.workload().shapes()) {
            BatchWriter writer = loading
                    ? BatchWriter.inserting(connection, shape, Integer.MAX_VALUE)
                    : BatchWriter.upserting(connection, Target.Kind.POSTGRES, shape, Integer.MAX_VALUE);
            byTopic.put(
                    Debezium.PREFIX + "." + source.name() + ".dbo." + shape.name(),
                    new Table(DebeziumRows.valuesOf(shape), writer, new LinkedHashMap<>(), new LinkedHashMap<>()));
        }
    }

    /** Returns how many changes it has committed so far. */
    long write(List<SourceRecord> records) throws SQLException {
        DebeziumRows.forEachChange(records, this::add);
        for (Table table : byTopic.values()) {
            drain(table.deletes(), Operation.DELETE, table.writer());
            drain(table.upserts(), Operation.UPDATE, table.writer());
            table.writer().flush();
        }
        connection.commit();
        return written;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void add(String topic, Operation operation, Struct row) throws SQLException {
        Table table = requireNonNull(byTopic.get(topic), topic);
        List<?> values = table.values().apply(row);
        written++;
        if (loading) {
            table.writer().write(operation, values);
        } else if (operation == Operation.DELETE) {
            table.upserts().remove(values.get(0));
            table.deletes().put(values.get(0), values);
        } else {
            table.deletes().remove(values.get(0));
            table.upserts().put(values.get(0), values);
        }
    }

    private static void drain(Map<Object, List<?>> rows, Operation operation, BatchWriter writer) throws SQLException {
        for (List<?> values : rows.values()) {
            writer.write(operation, values);
        }
        rows.clear();
    }
}
