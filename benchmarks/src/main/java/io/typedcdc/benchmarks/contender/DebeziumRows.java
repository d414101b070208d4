package io.typedcdc.benchmarks.contender;

import io.typedcdc.benchmarks.data.Customer;
import io.typedcdc.benchmarks.data.Operation;
import io.typedcdc.benchmarks.data.Sale;
import io.typedcdc.benchmarks.data.Shape;
import io.typedcdc.benchmarks.data.Shipment;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Turns Debezium's records into the records that the other contenders build. */
final class DebeziumRows {
    /** Takes the row after the change, or before a delete. */
    @FunctionalInterface
    interface Handler {
        void handle(String topic, Operation operation, Struct row) throws SQLException;
    }

    private DebeziumRows() {}

    static void forEachChange(List<SourceRecord> records, Handler handler) throws SQLException {
        for (SourceRecord record : records) {
            if (record.value() instanceof Struct envelope && envelope.schema().field("op") != null) {
                Operation operation =
                        switch (envelope.getString("op")) {
                            case "d" -> Operation.DELETE;
                            case "u" -> Operation.UPDATE;
                            default -> Operation.INSERT;
                        };
                handler.handle(
                        record.topic(),
                        operation,
                        envelope.getStruct(operation == Operation.DELETE ? "before" : "after"));
            }
        }
    }

    /** Gives a row's values in column order. */
    static Function<Struct, List<?>> valuesOf(Shape<?> shape) {
        return switch (shape.name().replaceAll("\\d", "")) {
            case "sales" -> Sale.SHAPE.values().compose(DebeziumRows::sale);
            case "shipments" -> Shipment.SHAPE.values().compose(DebeziumRows::shipment);
            case "customers" ->
                Customer.SHAPE.values().compose(row -> new Customer(row.getInt32("id"), row.getString("name")));
            default -> throw new IllegalArgumentException("Debezium's rows of " + shape.name() + " cannot be read");
        };
    }

    static Sale sale(Struct row) {
        return new Sale(
                row.getInt64("id"),
                row.getInt32("customer"),
                row.getString("product"),
                row.getString("note"),
                row.getInt16("quantity"),
                (BigDecimal) row.get("price"),
                row.getFloat64("weight"),
                row.getBoolean("paid"),
                time(row, "sold"),
                UUID.fromString(row.getString("token")));
    }

    private static Shipment shipment(Struct row) {
        return new Shipment(
                row.getInt64("id"),
                row.getInt32("customer"),
                row.getInt32("depot"),
                row.getString("status"),
                row.getString("recipient"),
                row.getString("street"),
                row.getString("postcode"),
                row.getString("note"),
                row.getInt16("parcels"),
                (BigDecimal) row.get("price"),
                row.getFloat64("weight"),
                row.getBoolean("insured"),
                LocalDate.ofEpochDay(row.getInt32("due")),
                time(row, "created"),
                time(row, "changed"),
                UUID.fromString(row.getString("token")));
    }

    private static LocalDateTime time(Struct row, String column) {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(row.getInt64(column)), ZoneOffset.UTC);
    }
}
