package io.typedcdc.testkit.internal.jdbc;

import io.typedcdc.testkit.internal.catalog.Column;
import io.typedcdc.testkit.internal.catalog.Rows;
import io.typedcdc.testkit.internal.types.Collations;
import io.typedcdc.testkit.internal.types.Kind;
import io.typedcdc.testkit.internal.types.SqlType;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/** The methods of {@link ResultSet} that are implemented. It holds all of its rows, and no lock. */
final class EmbeddedResultSet implements Facade.Target {
    private final EmbeddedStatement statement;
    private final ResultSet facade = Facade.of(ResultSet.class, this);
    private final List<Column> columns;
    private final List<Object[]> rows;
    private final Map<String, Integer> labels = new TreeMap<>(Collations.IGNORING_CASE);
    private int position = -1;
    private boolean wasNull;
    private boolean closed;

    EmbeddedResultSet(EmbeddedStatement statement, Rows result, int maxRows) {
        this.statement = statement;
        this.columns = result.columns();
        this.rows =
                maxRows > 0 && maxRows < result.rows().size() ? result.rows().subList(0, maxRows) : result.rows();
        columns.forEach(column -> labels.putIfAbsent(column.name(), column.id()));
    }

    ResultSet facade() {
        return facade;
    }

    @Override
    public void checkOpen() throws SQLException {
        if (isClosed()) {
            throw new SQLException("The result set is closed.");
        }
    }

    public boolean next() {
        position = Math.min(position + 1, rows.size());
        return position < rows.size();
    }

    public int findColumn(String label) throws SQLException {
        return Optional.ofNullable(labels.get(label))
                .orElseThrow(() -> new SQLException("The column name " + label + " is not valid.", "S1093"));
    }

    public <T> @Nullable T getObject(int index, Class<T> type) throws SQLException {
        if (position < 0 || position >= rows.size()) {
            throw new SQLException("The result set has no current row.");
        }
        SqlType columnType = ColumnMetaData.at(columns, index).type();
        Object value = rows.get(position)[index - 1];
        wasNull = value == null;
        return value == null ? null : type.cast(Cell.of(value, columnType).as(type));
    }

    public @Nullable Object getObject(int index) throws SQLException {
        return getObject(index, Object.class);
    }

    public boolean wasNull() {
        return wasNull;
    }

    public @Nullable String getString(int index) throws SQLException {
        return getObject(index, String.class);
    }

    public @Nullable String getNString(int index) throws SQLException {
        return getString(index);
    }

    public boolean getBoolean(int index) throws SQLException {
        return Boolean.TRUE.equals(getObject(index, Boolean.class));
    }

    public byte getByte(int index) throws SQLException {
        return (byte) getLong(index);
    }

    public short getShort(int index) throws SQLException {
        return (short) getLong(index);
    }

    public int getInt(int index) throws SQLException {
        return (int) getLong(index);
    }

    public long getLong(int index) throws SQLException {
        return Objects.requireNonNullElse(getObject(index, Long.class), 0L);
    }

    public float getFloat(int index) throws SQLException {
        return (float) getDouble(index);
    }

    public double getDouble(int index) throws SQLException {
        return Objects.requireNonNullElse(getObject(index, Double.class), 0.0);
    }

    public @Nullable BigDecimal getBigDecimal(int index) throws SQLException {
        return getObject(index, BigDecimal.class);
    }

    public byte @Nullable [] getBytes(int index) throws SQLException {
        return getObject(index, byte[].class);
    }

    public java.sql.@Nullable Date getDate(int index) throws SQLException {
        return getObject(index, java.sql.Date.class);
    }

    public java.sql.@Nullable Time getTime(int index) throws SQLException {
        return getTime(index, new GregorianCalendar());
    }

    public @Nullable Timestamp getTimestamp(int index) throws SQLException {
        return getObject(index, Timestamp.class);
    }

    /** The calendar gives the zone of a value that has no offset. */
    public @Nullable Timestamp getTimestamp(int index, Calendar calendar) throws SQLException {
        if (ColumnMetaData.at(columns, index).type().kind() == Kind.DATETIMEOFFSET) {
            return getTimestamp(index);
        }
        LocalDateTime time = getObject(index, LocalDateTime.class);
        return time == null ? null : Timestamp.from(inZone(time, calendar));
    }

    public java.sql.@Nullable Time getTime(int index, Calendar calendar) throws SQLException {
        LocalTime time = getObject(index, LocalTime.class);
        return time == null
                ? null
                : new java.sql.Time(
                        inZone(time.atDate(LocalDate.EPOCH), calendar).toEpochMilli());
    }

    private static Instant inZone(LocalDateTime time, Calendar calendar) {
        Calendar own = (Calendar) calendar.clone();
        own.clear();
        own.set(
                time.getYear(),
                time.getMonthValue() - 1,
                time.getDayOfMonth(),
                time.getHour(),
                time.getMinute(),
                time.getSecond());
        return own.toInstant().plusNanos(time.getNano());
    }

    public @Nullable Blob getBlob(int index) throws SQLException {
        byte[] bytes = getBytes(index);
        return bytes == null ? null : new SerialBlob(bytes);
    }

    public @Nullable Clob getClob(int index) throws SQLException {
        String text = getString(index);
        return text == null ? null : new SerialClob(text.toCharArray());
    }

    public ResultSetMetaData getMetaData() {
        return Facade.of(ResultSetMetaData.class, new ColumnMetaData(columns));
    }

    public Statement getStatement() {
        return statement.facade();
    }

    public int getRow() {
        return position < rows.size() ? position + 1 : 0;
    }

    public int getType() {
        return ResultSet.TYPE_FORWARD_ONLY;
    }

    public boolean isClosed() {
        return closed || statement.isClosed();
    }

    public void close() {
        closed = true;
    }
}
