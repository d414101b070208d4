package io.typedcdc.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.typedcdc.BeforeImage;
import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.TableColumn;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.RawChange;
import io.typedcdc.internal.source.SourceTable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.jspecify.annotations.Nullable;

/** Turns one table's changes into records with Debezium's keys and envelope. */
final class TableRecords {
    private static final Schema TRANSACTION = SchemaBuilder.struct()
            .optional()
            .name("event.block")
            .version(1)
            .field("id", Schema.STRING_SCHEMA)
            .field("total_order", Schema.INT64_SCHEMA)
            .field("data_collection_order", Schema.INT64_SCHEMA)
            .build();

    /** Takes a record's parts. */
    @FunctionalInterface
    interface Receiver {
        void accept(String topic, @Nullable Struct key, @Nullable Struct value, ConnectHeaders headers);
    }

    private final List<CatalogColumn> columns;
    private final List<Encoding> encodings;
    private final List<Integer> keyColumns;
    private final int[] valueColumns;
    private final String topic;
    private final String placeholder;
    private final boolean tombstones;
    private final @Nullable Schema keySchema;
    private final Schema envelope;

    /** For a row with a NULL in a column that allows none, as from before the column was made NOT NULL. */
    private final Schema lenientEnvelope;

    TableRecords(SourceTable<?, ?> table, String database, Settings settings) {
        TableName name = table.catalog().name();
        this.columns = table.columns();
        this.encodings = columns.stream()
                .map(column -> Encoding.of(column.type(), settings))
                .toList();
        this.keyColumns = table.spec().key();
        this.valueColumns = IntStream.range(0, columns.size())
                .filter(i -> settings.includes(name, columns.get(i).name()))
                .toArray();
        this.topic = settings.topic(database, name);
        this.placeholder = settings.getString(Settings.PLACEHOLDER);
        this.tombstones = settings.getBoolean(Settings.TOMBSTONES);
        this.keySchema = keyColumns.isEmpty()
                ? null
                : struct(".Key", keyColumns.stream().mapToInt(i -> i).toArray(), false)
                        .build();
        this.envelope = envelope(false);
        this.lenientEnvelope = envelope(true);
    }

    void write(RawChange<?, ?> change, Struct origin, Receiver receiver) {
        @Nullable Object[] before = change.before() == null ? null : oldRow(change);
        @Nullable Object[] after = change.after();
        Struct key = key(change, change.keyRow());
        if (after == null) {
            delete(key, value(change, "d", before, null, origin), new ConnectHeaders(), receiver);
        } else if (before != null && keyDiffers(before, after)) {
            // A compacted topic would keep the old key's row for ever.
            Struct oldKey = key(change, before);
            delete(oldKey, value(change, "d", before, null, origin), header("__debezium.newkey", key), receiver);
            receiver.accept(topic, key, value(change, "c", null, after, origin), header("__debezium.oldkey", oldKey));
        } else {
            String op =
                    switch (change.position().operation()) {
                        case RawChange.LOADED -> "r";
                        case RawChange.INSERT -> "c";
                        default -> "u";
                    };
            receiver.accept(topic, key, value(change, op, before, after, origin), new ConnectHeaders());
        }
    }

    private void delete(@Nullable Struct key, Struct value, ConnectHeaders headers, Receiver receiver) {
        receiver.accept(topic, key, value, headers);
        if (tombstones) {
            receiver.accept(topic, key, null, new ConnectHeaders(headers));
        }
    }

    private boolean keyDiffers(@Nullable Object[] before, @Nullable Object[] after) {
        return keyColumns.stream().anyMatch(i -> !Objects.deepEquals(before[i], after[i]));
    }

    /** With the large values that an update left as they were, and the placeholder for those that the server did not keep. */
    private <E> @Nullable Object[] oldRow(RawChange<E, ?> change) {
        BeforeImage<E> image = change.oldRow();
        // Making the image has filled the row in.
        @Nullable Object[] row = requireNonNull(change.before());
        if (!image.isComplete()) {
            List<TableColumn<E, ?>> members = change.table().source().table().columns();
            for (int i = 0; i < row.length; i++) {
                if (!image.has(members.get(i))) {
                    row[i] = switch (columns.get(i).type().family()) {
                        case TEXT -> placeholder;
                        case BINARY -> placeholder.getBytes(UTF_8);
                        default -> null;
                    };
                }
            }
        }
        return row;
    }

    private @Nullable Struct key(RawChange<?, ?> change, @Nullable Object[] row) {
        if (keySchema == null) {
            return null;
        }
        Struct key = new Struct(keySchema);
        for (Field field : keySchema.fields()) {
            key.put(field, encoded(change, row, keyColumns.get(field.index())));
        }
        return key;
    }

    private Struct value(
            RawChange<?, ?> change,
            String op,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after,
            Struct origin) {
        Struct value = new Struct(hasStrayNull(before) || hasStrayNull(after) ? lenientEnvelope : envelope);
        put(value, "before", change, before);
        put(value, "after", change, after);
        return SourceBlocks.stamp(value.put("source", origin).put("op", op), Instant.now());
    }

    private boolean hasStrayNull(@Nullable Object @Nullable [] row) {
        if (row != null) {
            for (int column : valueColumns) {
                if (row[column] == null && !columns.get(column).nullable()) {
                    return true;
                }
            }
        }
        return false;
    }

    private void put(Struct value, String name, RawChange<?, ?> change, @Nullable Object @Nullable [] row) {
        if (row != null) {
            Field image = value.schema().field(name);
            Struct struct = new Struct(image.schema());
            for (Field field : image.schema().fields()) {
                struct.put(field, encoded(change, row, valueColumns[field.index()]));
            }
            value.put(image, struct);
        }
    }

    private @Nullable Object encoded(RawChange<?, ?> change, @Nullable Object[] row, int column) {
        Object raw = row[column];
        try {
            return raw == null ? null : encodings.get(column).convert().apply(raw);
        } catch (ArithmeticException e) {
            throw new CdcException(
                    Code.VALUE_REJECTED,
                    "No record can hold column " + columns.get(column).name() + " of " + change.describe() + ". "
                            + (raw instanceof LocalDateTime
                                    ? "Nanoseconds since 1970 reach only from 1677 to 2262. Set " + Settings.TIMES
                                            + " to microseconds."
                                    : "The value is from before the column's type changed. Leave the column out with "
                                            + Settings.EXCLUDED_COLUMNS + " until it is past."),
                    e);
        }
    }

    private Schema envelope(boolean lenient) {
        Schema row = struct(".Value", valueColumns, lenient).optional().build();
        return SchemaBuilder.struct()
                .name(topic + ".Envelope")
                .version(2)
                .field("before", row)
                .field("after", row)
                .field("source", SourceBlocks.SCHEMA)
                .field("transaction", TRANSACTION)
                .field("op", Schema.STRING_SCHEMA)
                .field("ts_ms", Schema.OPTIONAL_INT64_SCHEMA)
                .field("ts_us", Schema.OPTIONAL_INT64_SCHEMA)
                .field("ts_ns", Schema.OPTIONAL_INT64_SCHEMA)
                .build();
    }

    private SchemaBuilder struct(String suffix, int[] indexes, boolean lenient) {
        SchemaBuilder struct = SchemaBuilder.struct().name(topic + suffix);
        for (int i : indexes) {
            SchemaBuilder field = encodings.get(i).schema().get();
            struct.field(
                    columns.get(i).name(), (lenient || columns.get(i).nullable() ? field.optional() : field).build());
        }
        return struct;
    }

    private ConnectHeaders header(String name, @Nullable Struct key) {
        ConnectHeaders headers = new ConnectHeaders();
        headers.add(name, key, keySchema);
        return headers;
    }
}
