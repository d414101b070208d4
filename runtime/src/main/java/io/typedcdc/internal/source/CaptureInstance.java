package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;

import io.typedcdc.Lsn;
import io.typedcdc.internal.jdbc.JdbcValues;
import io.typedcdc.internal.model.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * One of a table's capture instances.
 *
 * @param tableId the object id of the table that it captures
 * @param floor null until capture has reached it; zero if the login may not read it
 * @param ddlCount how many DDL statements on the table capture has recorded for it
 */
public record CaptureInstance(
        String name,
        int objectId,
        LocalDateTime created,
        @Nullable Lsn floor,
        int ddlCount,
        int tableId) {
    /** The columns that {@link #read} takes, from {@code cdc.change_tables t}. */
    static final String COLUMNS = columns("CAST(sys.fn_cdc_get_min_lsn(t.capture_instance) AS binary(10))");

    /** With the floor as it is stored. That saves a costly call, which also checks the login's rights and capture's progress. */
    static final String STORED_COLUMNS = columns("t.start_lsn");

    private static String columns(String floor) {
        return "t.capture_instance, t.object_id, t.create_date, " + floor
                + ", (SELECT COUNT(*) FROM cdc.ddl_history h WHERE h.object_id = t.object_id), t.source_object_id";
    }

    static CaptureInstance read(ResultSet row) throws SQLException {
        return new CaptureInstance(
                row.getString(1),
                row.getInt(2),
                requireNonNull(JdbcValues.time(row, 3)),
                JdbcValues.lsn(row, 4),
                row.getInt(5),
                row.getInt(6));
    }

    /** What an instance that is created again does not keep. */
    public String identity() {
        return objectId + "@" + created;
    }

    /** Whether this is the same, as readable as it was, and with no more DDL. Its floor may have moved. */
    boolean isDescribedBy(CaptureInstance known) {
        return Lsn.ZERO.equals(floor) == Lsn.ZERO.equals(known.floor)
                && known.equals(new CaptureInstance(name, objectId, created, known.floor, ddlCount, tableId));
    }

    /** Whether it still has every change from {@code from} on. */
    public boolean covers(Lsn from) {
        return CaptureBounds.covers(floor, from);
    }

    public TableName changeTable() {
        return new TableName("cdc", name + "_CT");
    }
}
