package io.typedcdc.connect;

import static java.util.Objects.requireNonNull;

import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.RawChange;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** Makes the {@code source} block of one database's records. */
final class SourceBlocks {
    static final Schema SCHEMA = SchemaBuilder.struct()
            .name("io.debezium.connector.sqlserver.Source")
            .version(1)
            .field("version", Schema.STRING_SCHEMA)
            .field("connector", Schema.STRING_SCHEMA)
            .field("name", Schema.STRING_SCHEMA)
            .field("ts_ms", Schema.INT64_SCHEMA)
            .field(
                    "snapshot",
                    SchemaBuilder.string()
                            .name("io.debezium.data.Enum")
                            .version(1)
                            .parameter(
                                    "allowed",
                                    "true,first,first_in_data_collection,last_in_data_collection,last,false,incremental")
                            .defaultValue("false")
                            .optional()
                            .build())
            .field("db", Schema.STRING_SCHEMA)
            .field("sequence", Schema.OPTIONAL_STRING_SCHEMA)
            .field("ts_us", Schema.OPTIONAL_INT64_SCHEMA)
            .field("ts_ns", Schema.OPTIONAL_INT64_SCHEMA)
            .field("schema", Schema.STRING_SCHEMA)
            .field("table", Schema.STRING_SCHEMA)
            .field("change_lsn", Schema.OPTIONAL_STRING_SCHEMA)
            .field("commit_lsn", Schema.OPTIONAL_STRING_SCHEMA)
            .field("event_serial_no", Schema.OPTIONAL_INT64_SCHEMA)
            .build();

    private static final HexFormat HEX = HexFormat.of();

    private final String server;
    private final String database;
    private ZoneOffset zone = ZoneOffset.UTC;
    private Lsn commit = Lsn.ZERO;
    private String commitText = "";
    private Lsn sequence = Lsn.ZERO;
    private long serial;

    SourceBlocks(String server, String database) {
        this.server = server;
        this.database = database;
    }

    /** Commit times are on the server's clock, which is this far from UTC now. */
    void setZone(ZoneOffset now) {
        zone = now;
    }

    /** A window begins, which may go over changes again. */
    void restart() {
        commit = Lsn.ZERO;
    }

    /** Must be told of every change, since it numbers those that share a sequence value. An update counts twice. */
    Struct of(TableName table, RawChange<?, ?> change) {
        Position position = change.position();
        boolean sameCommit = position.commitLsn().equals(commit);
        serial = (sameCommit && position.sequence().equals(sequence) ? serial : 0)
                + (position.operation() == RawChange.UPDATE ? 2 : 1);
        commit = position.commitLsn();
        commitText = sameCommit ? commitText : text(commit);
        sequence = position.sequence();

        boolean loaded = position.operation() == RawChange.LOADED;
        Struct block = new Struct(SCHEMA)
                .put("version", TypedCdcConnector.VERSION)
                .put("connector", "sqlserver")
                .put("name", server)
                .put("snapshot", loaded ? "true" : "false")
                .put("db", database)
                .put("schema", table.schema())
                .put("table", table.name())
                .put("commit_lsn", commitText);
        stamp(block, requireNonNull(change.commitTime()).toInstant(zone));
        return loaded ? block : block.put("change_lsn", text(sequence)).put("event_serial_no", serial);
    }

    static Struct stamp(Struct struct, Instant time) {
        long nanos = TimeUnit.SECONDS.toNanos(time.getEpochSecond()) + time.getNano();
        return struct.put("ts_ms", nanos / 1_000_000).put("ts_us", nanos / 1000).put("ts_ns", nanos);
    }

    private static String text(Lsn lsn) {
        byte[] bytes = lsn.toBytes();
        return HEX.formatHex(bytes, 0, 4) + ":" + HEX.formatHex(bytes, 4, 8) + ":" + HEX.formatHex(bytes, 8, 10);
    }
}
