package io.typedcdc.internal.apply;

import static java.util.Objects.requireNonNull;

import io.typedcdc.Position;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.model.SqlType;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A column that a replica has beside its entity's. Times have six digits, which every target holds. */
enum OwnColumn {
    DELETED_AT("datetime2(6)"),
    VALID_FROM("datetime2(6)"),
    VALID_TO("datetime2(6)"),
    LOAD("int"),
    LSN("binary(10)"),
    COMMAND_ID("int"),
    SEQUENCE("binary(10)"),
    OPERATION("varchar(6)"),
    COMMIT_TIME("datetime2(6)"),
    SYNCED_AT("datetime2(6)");

    private static final int LSN_BYTES = 10;

    private final String type;

    OwnColumn(String type) {
        this.type = type;
    }

    CatalogColumn column(boolean inKey) {
        return CatalogColumn.plain("cdc_" + name().toLowerCase(Locale.ROOT), SqlType.parse(type), !inKey);
    }

    @Nullable
    Object valueFor(Operation operation, Edit edit) {
        Position position = requireNonNull(edit.position());
        boolean loaded = edit.isLoaded();
        return switch (this) {
            case DELETED_AT, VALID_TO -> operation == Operation.DELETE ? cut(edit.time()) : null;
            case VALID_FROM, COMMIT_TIME -> cut(edit.time());
            // The log numbers its entries when it writes them.
            case LOAD -> 0L;
            case LSN -> position.commitLsn().toBytes();
            // A loaded row shows the whole commit that its load began after, so it sorts last in it.
            case COMMAND_ID -> (long) (loaded ? Integer.MAX_VALUE : position.commandId());
            case SEQUENCE ->
                loaded
                        ? ByteBuffer.allocate(LSN_BYTES)
                                .putLong(LSN_BYTES - Long.BYTES, edit.ordinal())
                                .array()
                        : position.sequence().toBytes();
            case OPERATION -> operation.text();
            case SYNCED_AT -> cut(LocalDateTime.now(ZoneOffset.UTC));
        };
    }

    private static LocalDateTime cut(@Nullable LocalDateTime time) {
        return requireNonNull(time).truncatedTo(ChronoUnit.MICROS);
    }
}
