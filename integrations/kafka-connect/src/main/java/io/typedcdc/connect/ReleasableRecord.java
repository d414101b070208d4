package io.typedcdc.connect;

import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record that can let go of its content. Until a Kafka transaction ends, the worker keeps each of its records in a hash map, which
 * would otherwise hold all of a large source transaction and hash every value in it.
 */
final class ReleasableRecord extends SourceRecord {
    private @Nullable Struct key;
    private @Nullable Struct value;

    ReleasableRecord(
            Map<String, ?> partition,
            Map<String, ?> offset,
            String topic,
            @Nullable Struct key,
            @Nullable Struct value,
            Headers headers) {
        super(partition, offset, topic, null, schemaOf(key), null, schemaOf(value), null, null, headers);
        this.key = key;
        this.value = value;
    }

    ReleasableRecord withOffset(Map<String, ?> offset) {
        return new ReleasableRecord(sourcePartition(), offset, topic(), key, value, headers());
    }

    /** Only once the worker has converted it. */
    void release() {
        key = null;
        value = null;
    }

    @Override
    public @Nullable Object key() {
        return key;
    }

    @Override
    public @Nullable Object value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }

    private static @Nullable Schema schemaOf(@Nullable Struct struct) {
        return struct == null ? null : struct.schema();
    }
}
