package io.typedcdc.testkit.internal.jdbc;

import io.typedcdc.testkit.internal.engine.Datum;
import io.typedcdc.testkit.internal.syntax.Lexer;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The methods of {@link PreparedStatement} that are implemented. */
final class EmbeddedPreparedStatement extends EmbeddedStatement {
    private final String sql;
    private final Datum[] parameters;

    EmbeddedPreparedStatement(EmbeddedConnection connection, String sql) {
        super(connection, PreparedStatement.class);
        this.sql = sql;
        this.parameters = new Datum[Lexer.countParameters(sql)];
    }

    @Override
    Request plain(String other) throws SQLException {
        throw new SQLException("The method cannot take arguments on a PreparedStatement.");
    }

    private Request request() throws SQLException {
        int missing = Arrays.asList(parameters).indexOf(null);
        if (missing >= 0) {
            throw new SQLException("The value is not set for the parameter number " + (missing + 1) + ".");
        }
        return new Request(sql, List.of(parameters));
    }

    public boolean execute() throws SQLException {
        return execute(request());
    }

    public ResultSet executeQuery() throws SQLException {
        return executeQuery(request());
    }

    public int executeUpdate() throws SQLException {
        return executeUpdate(request());
    }

    public long executeLargeUpdate() throws SQLException {
        return executeUpdate();
    }

    public void addBatch() throws SQLException {
        addBatch(request());
    }

    public void clearParameters() {
        Arrays.fill(parameters, null);
    }

    private void set(int index, Datum value) throws SQLException {
        parameters[Facade.position(index, parameters.length)] = value;
    }

    public void setNull(int index, int jdbcType) throws SQLException {
        set(index, new Datum(null, Binding.typeOf(jdbcType)));
    }

    public void setObject(int index, @Nullable Object value) throws SQLException {
        set(index, Binding.of(value));
    }

    public void setObject(int index, @Nullable Object value, int jdbcType) throws SQLException {
        set(index, Binding.of(value, jdbcType));
    }

    public void setBoolean(int index, boolean value) throws SQLException {
        setObject(index, value);
    }

    public void setByte(int index, byte value) throws SQLException {
        setObject(index, value);
    }

    public void setShort(int index, short value) throws SQLException {
        setObject(index, value);
    }

    public void setInt(int index, int value) throws SQLException {
        setObject(index, value);
    }

    public void setLong(int index, long value) throws SQLException {
        setObject(index, value);
    }

    public void setFloat(int index, float value) throws SQLException {
        setObject(index, value);
    }

    public void setDouble(int index, double value) throws SQLException {
        setObject(index, value);
    }

    public void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
        setObject(index, value, Types.DECIMAL);
    }

    public void setString(int index, @Nullable String value) throws SQLException {
        setObject(index, value, Types.NVARCHAR);
    }

    public void setNString(int index, @Nullable String value) throws SQLException {
        setString(index, value);
    }

    public void setBytes(int index, byte @Nullable [] value) throws SQLException {
        setObject(index, value, Types.VARBINARY);
    }

    public void setDate(int index, java.sql.@Nullable Date value) throws SQLException {
        setObject(index, value, Types.DATE);
    }

    public void setTime(int index, java.sql.@Nullable Time value) throws SQLException {
        setObject(index, value, Types.TIME);
    }

    public void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
        setObject(index, value, Types.TIMESTAMP);
    }

    public void setTimestamp(int index, @Nullable Timestamp value, Calendar calendar) throws SQLException {
        ZoneId zone = calendar.getTimeZone().toZoneId();
        setObject(index, value == null ? null : LocalDateTime.ofInstant(value.toInstant(), zone), Types.TIMESTAMP);
    }

    public void setCharacterStream(int index, Reader text, long length) throws SQLException, IOException {
        StringWriter all = new StringWriter();
        text.transferTo(all);
        setString(index, all.toString().substring(0, Math.toIntExact(length)));
    }

    public void setBinaryStream(int index, InputStream bytes, long length) throws SQLException, IOException {
        setBytes(index, bytes.readNBytes(Math.toIntExact(length)));
    }
}
