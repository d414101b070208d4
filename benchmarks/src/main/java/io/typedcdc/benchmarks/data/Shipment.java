package io.typedcdc.benchmarks.data;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Sixteen columns, as a business table might have them. */
@CdcEntity(table = "shipments")
public record Shipment(
        @CdcKey long id,
        int customer,
        int depot,
        @CdcColumn(sqlType = "varchar(12)") String status,
        @CdcColumn(sqlType = "nvarchar(60)") String recipient,
        @CdcColumn(sqlType = "nvarchar(100)") String street,
        @CdcColumn(sqlType = "varchar(10)") String postcode,
        @CdcColumn(sqlType = "nvarchar(100)") @Nullable String note,
        short parcels,
        @CdcColumn(sqlType = "decimal(12,2)") BigDecimal price,
        double weight,
        boolean insured,
        LocalDate due,
        @CdcColumn(sqlType = "datetime2(3)") LocalDateTime created,
        @CdcColumn(sqlType = "datetime2(3)") LocalDateTime changed,
        UUID token) {
    public static final Shape<Shipment> SHAPE = new Shape<>(ShipmentCdc.TABLE, Shipment::read, Shipment::values);

    private static final LocalDateTime OPENING = LocalDateTime.of(2026, 1, 1, 0, 0);
    private static final List<String> STATUSES = List.of("ordered", "packed", "under way", "delivered");

    /** Its versions differ in status, depot, note and time of change. */
    static Shipment of(long id, int version) {
        long noise = Checksum.scramble(id) >>> 1;
        return new Shipment(
                id,
                (int) (noise % 1_000_000),
                version % 200,
                STATUSES.get(version % STATUSES.size()),
                "Empfänger " + noise % 1_000_000,
                "Lange Straße " + noise % 300,
                Long.toString(10_000 + noise % 90_000),
                version % 3 == 0 ? null : "Scanned, step " + version,
                (short) (noise % 20),
                BigDecimal.valueOf(noise % 100_000, 2),
                noise % 8_000 / 8.0,
                noise % 3 == 0,
                OPENING.toLocalDate().plusDays(noise % 365),
                OPENING.plusSeconds(id),
                OPENING.plusSeconds(id).plusNanos(version * 1_000_000L),
                new UUID(noise, Checksum.scramble(noise)));
    }

    private static Shipment read(ResultSet row, int first) throws SQLException {
        return new Shipment(
                row.getLong(first),
                row.getInt(first + 1),
                row.getInt(first + 2),
                row.getString(first + 3),
                row.getString(first + 4),
                row.getString(first + 5),
                row.getString(first + 6),
                row.getString(first + 7),
                row.getShort(first + 8),
                row.getBigDecimal(first + 9),
                row.getDouble(first + 10),
                row.getBoolean(first + 11),
                row.getObject(first + 12, LocalDate.class),
                row.getObject(first + 13, LocalDateTime.class),
                row.getObject(first + 14, LocalDateTime.class),
                UUID.fromString(row.getString(first + 15)));
    }

    private List<?> values() {
        return Arrays.<@Nullable Object>asList(
                id, customer, depot, status, recipient, street, postcode, note, parcels, price, weight, insured, due,
                created, changed, token);
    }
}
