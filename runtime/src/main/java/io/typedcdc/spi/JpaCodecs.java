package io.typedcdc.spi;

import io.typedcdc.internal.model.SqlType.Family;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/**
 * The member types that only a JPA entity may have, read as Hibernate reads them through mssql-jdbc. An instance stands for the
 * zone of the columns that have no offset.
 */
// Entities have these types, and the driver counts days by GregorianCalendar.
@SuppressWarnings({"JavaUtilDate", "JavaTimeDefaultTimeZone"})
public final class JpaCodecs {
    /** The JVM's zone at the time of each value, since an application may set it after this class is loaded. */
    public static final JpaCodecs DEFAULT_ZONE = new JpaCodecs(null);

    /** Stored as nanoseconds. */
    public static final Codec<Duration> DURATION = Codec.BIG_DECIMAL.map(
            nanos -> {
                BigDecimal[] parts = nanos.divideAndRemainder(BigDecimal.ONE.movePointRight(9));
                return Duration.ofSeconds(parts[0].longValueExact(), parts[1].longValueExact());
            },
            duration -> BigDecimal.valueOf(duration.getSeconds())
                    .movePointRight(9)
                    .add(BigDecimal.valueOf(duration.getNano())));

    /** Stored as {@link Locale#toString()} gives it. */
    public static final Codec<Locale> LOCALE = Codec.STRING.map(JpaCodecs::toLocale, Locale::toString);

    /** Holds a binary column's whole value in memory. */
    public static final Codec<Blob> BLOB = Codec.BYTES.map(
            bytes -> unchecked(() -> new SerialBlob(bytes)),
            blob -> unchecked(() -> blob.getBinaryStream().readAllBytes()));
    /** Holds a text column's whole value in memory. */
    public static final Codec<Clob> CLOB = Codec.STRING.map(
            text -> unchecked(() -> new SerialClob(text.toCharArray())),
            clob -> unchecked(() -> clob.length() == 0 ? "" : clob.getSubString(1, Math.toIntExact(clob.length()))));

    private static final int NANOS_PER_MILLI = 1_000_000;

    private final @Nullable TimeZone zone;

    private JpaCodecs(@Nullable TimeZone zone) {
        this.zone = zone;
    }

    /** Returns the codecs for columns whose times are in the zone with this id. */
    public static JpaCodecs inZone(String zone) {
        return new JpaCodecs(TimeZone.getTimeZone(ZoneId.of(zone)));
    }

    /** Gives a {@link Timestamp}, which has every digit of the column. */
    public Codec<Date> timestamp() {
        return Codec.of(this::toTimestamp, this::toStored);
    }

    /** Gives a {@link java.sql.Date}. */
    public Codec<Date> date() {
        return Codec.LOCAL_DATE.map(
                date -> new java.sql.Date(toTimestamp(date).getTime()),
                date -> toLocal(date).toLocalDate());
    }

    /** Gives a {@link Time}. */
    public Codec<Date> time() {
        return Codec.LOCAL_TIME.map(
                time -> new Time(millis(toTimestamp(time.atDate(LocalDate.EPOCH)))),
                time -> toLocal(time).toLocalTime());
    }

    /** Reads a column that has an offset by that offset, and any other in this zone. */
    public Codec<Instant> instant() {
        return Codec.of(
                raw -> raw instanceof OffsetDateTime time
                        ? time.toInstant()
                        : toTimestamp(raw).toInstant(),
                (instant, family) -> family == Family.DATETIMEOFFSET
                        ? instant.atOffset(ZoneOffset.UTC)
                        : toStored(Timestamp.from(instant), family));
    }

    /** Hibernate moves a local time from the zone that it was given to the JVM's. */
    public Codec<LocalDateTime> localDateTime() {
        return timestamp().map(DEFAULT_ZONE::toLocal, DEFAULT_ZONE::toTimestamp);
    }

    /** Moves a time of day from this zone to the JVM's, by their offsets on 1 January 1970. */
    public Codec<LocalTime> localTime() {
        return Codec.LOCAL_TIME.map(
                time -> DEFAULT_ZONE
                        .toLocal(toTimestamp(time.atDate(LocalDate.EPOCH)))
                        .toLocalTime(),
                time -> toLocal(DEFAULT_ZONE.toTimestamp(time.atDate(LocalDate.EPOCH)))
                        .toLocalTime());
    }

    /** Wraps the dates of another codec in calendars of the JVM's zone. */
    public static Codec<Calendar> calendar(Codec<Date> dates) {
        return dates.map(
                date -> {
                    Calendar calendar = new GregorianCalendar();
                    calendar.setTimeInMillis(millis(date));
                    return calendar;
                },
                Calendar::getTime);
    }

    private Timestamp toTimestamp(Object raw) {
        if (raw instanceof OffsetDateTime time) {
            return Timestamp.from(time.toInstant());
        }
        LocalDateTime time = raw instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) raw;
        Calendar calendar = newCalendar();
        calendar.clear();
        calendar.set(
                time.getYear(),
                time.getMonthValue() - 1,
                time.getDayOfMonth(),
                time.getHour(),
                time.getMinute(),
                time.getSecond());
        Timestamp timestamp = new Timestamp(calendar.getTimeInMillis());
        timestamp.setNanos(time.getNano());
        // Where a day starts at 01:00, that time still stands for the day.
        LocalDateTime shown = toLocal(timestamp);
        if (!raw.equals(raw instanceof LocalDate ? shown.toLocalDate() : shown)) {
            throw new Codec.Misfit(
                    "there is no such time in zone " + calendar.getTimeZone().getID()
                            + ". If the column is in another zone, name that in @CdcEntity(timeZone = ...)");
        }
        return timestamp;
    }

    private Object toStored(Date date, Family family) {
        return switch (family) {
            case DATETIMEOFFSET ->
                Instant.ofEpochMilli(date.getTime()).atOffset(ZoneOffset.UTC).withNano(nanos(date));
            case DATE -> Codec.toDate(toLocal(date));
            default -> toLocal(date);
        };
    }

    private LocalDateTime toLocal(Date date) {
        Calendar calendar = newCalendar();
        calendar.setTime(date);
        return LocalDateTime.of(
                calendar.get(Calendar.YEAR),
                calendar.get(Calendar.MONTH) + 1,
                calendar.get(Calendar.DAY_OF_MONTH),
                calendar.get(Calendar.HOUR_OF_DAY),
                calendar.get(Calendar.MINUTE),
                calendar.get(Calendar.SECOND),
                nanos(date));
    }

    private Calendar newCalendar() {
        return new GregorianCalendar(zone == null ? TimeZone.getDefault() : zone, Locale.ROOT);
    }

    private static int nanos(Date date) {
        return date instanceof Timestamp exact
                ? exact.getNanos()
                : Math.floorMod(date.getTime(), 1000) * NANOS_PER_MILLI;
    }

    private static long millis(Date date) {
        if (nanos(date) % NANOS_PER_MILLI != 0) {
            throw new Codec.Misfit("it is finer than a millisecond");
        }
        return date.getTime();
    }

    private static Locale toLocale(String text) {
        String[] parts = (text + "__").split("_", -1);
        Locale locale = new Locale(parts[0], parts[1], parts[2]);
        if (text.contains("#") || !locale.toString().equalsIgnoreCase(text)) {
            throw new Codec.Misfit("it is not a language, a country and a variant");
        }
        return locale;
    }

    private interface LobCall<T> {
        T call() throws SQLException, IOException;
    }

    private static <T> T unchecked(LobCall<T> call) {
        try {
            return call.call();
        } catch (SQLException | IOException e) {
            throw new IllegalStateException(e);
        }
    }
}
