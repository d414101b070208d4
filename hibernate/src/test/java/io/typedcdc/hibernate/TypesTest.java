package io.typedcdc.hibernate;

import io.typedcdc.CdcEntity;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.TestDatabase;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Converter;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.Temporal;
import jakarta.persistence.TemporalType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.Locale;
import java.util.UUID;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.Nationalized;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.YesNoConverter;
import org.junit.jupiter.api.Test;

/** The JVM's zone is America/New_York. */
@ContractTest
@SuppressWarnings({"deprecation", "JavaUtilDate"}) // Entities have these types.
class TypesTest {
    private static final String TIMES = """
            (id int PRIMARY KEY, util datetime, stamp datetime2(6), calendar datetime2(3), local_stamp datetime2(6),
             util_day date, sql_day date, calendar_day datetime, local_day datetime, day_as_stamp date,
             util_time time(3), sql_time time(3), local_clock time(3))
            """;
    private static final String TIME_ROWS = """
            (1, '2024-07-01T12:34:56.997', '2024-01-02T03:04:05.123456', '2024-07-01T23:59:59.123', '2024-07-01T01:02:03.123456',
             '2024-02-29', '2024-03-10', '2024-11-03', '2024-05-06', '2024-05-07', '01:02:03.456', '23:59:59', '12:30:00.5'),
            (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
            """;

    /** Hours that occur twice, and days before there were zones. H2's driver reads these otherwise than SQL Server's. */
    private static final String ODD_TIME_ROW = """
            (2, '1753-01-01', '1899-12-31T23:00:00', '2024-11-03T01:30:00', '2024-10-27T02:30:00',
             '1900-01-01', '9999-12-31', '1753-01-01', '1900-01-01', '1969-12-31', '00:00', '00:00', '00:00')
            """;

    @MappedSuperclass
    static class Times {
        @Id
        int id;

        Date util;
        Timestamp stamp;
        Calendar calendar;
        LocalDateTime localStamp;

        @Temporal(TemporalType.DATE)
        Date utilDay;

        java.sql.Date sqlDay;

        @Temporal(TemporalType.DATE)
        Calendar calendarDay;

        LocalDate localDay;
        Date dayAsStamp;

        @Temporal(TemporalType.TIME)
        Date utilTime;

        Time sqlTime;
        LocalTime localClock;
    }

    @CdcEntity
    @Entity(name = "Here")
    static class Here extends Times {}

    @CdcEntity(timeZone = "Europe/Oslo")
    @Entity(name = "Oslo")
    static class Oslo extends Times {}

    @CdcEntity(timeZone = "Europe/Oslo")
    @Entity(name = "Moment")
    static class Moment {
        @Id
        int id;

        Instant legacy;
        Instant modern;
        Instant withOffset;

        @JdbcTypeCode(SqlTypes.TIMESTAMP)
        Instant zoned;

        Date dateWithOffset;
    }

    @CdcEntity(instantZone = "JVM")
    @Entity(name = "LocalMoment")
    static class LocalMoment {
        @Id
        int id;

        Instant happened;
    }

    @CdcEntity
    @Entity(name = "Amounts")
    static class Amounts {
        @Id
        Long id;

        BigDecimal price;
        BigDecimal cash;
        BigDecimal counted;
        Double rate;
        double whole;
        Float share;
        Integer narrow;
        Integer flagAsNumber;
        Boolean numberAsFlag;
        byte tiny;
        BigInteger huge;
        Character letter;

        @Column(length = 36)
        String guidAsText;

        @JdbcTypeCode(SqlTypes.CHAR)
        UUID textAsGuid;

        @Column(columnDefinition = "CHAR")
        String sizeless;

        @Column(columnDefinition = "[nvarchar](20) not null")
        String bracketed;

        @Column(columnDefinition = "double precision")
        Double standard;

        DayOfWeek weekday;
    }

    record Cents(long value) {}

    @Converter(autoApply = true)
    public static class CentsConverter implements AttributeConverter<Cents, BigDecimal> {
        @Override
        public BigDecimal convertToDatabaseColumn(Cents cents) {
            return cents == null ? null : BigDecimal.valueOf(cents.value(), 2);
        }

        @Override
        public Cents convertToEntityAttribute(BigDecimal amount) {
            return amount == null ? null : new Cents(amount.movePointRight(2).longValueExact());
        }
    }

    @CdcEntity
    @Entity(name = "Everything")
    static class Everything {
        @Id
        UUID id = UUID.fromString("00112233-4455-6677-8899-aabbccddeeff");

        byte signed = -128;
        BigDecimal unsized = new BigDecimal("123456789012345678901234567890.12");

        @Column(precision = 9, scale = 4)
        BigDecimal sized = new BigDecimal("-1.2345");

        float single = 0.1f;
        double twice = 0.1;
        Duration span = Duration.ofDays(-400).plusNanos(1);
        Year vintage = Year.of(1999);
        Currency currency = Currency.getInstance("NOK");
        Locale locale = Locale.CANADA_FRENCH;
        ZoneId zoneId = ZoneId.of("Asia/Kathmandu");
        ZoneOffset zoneOffset = ZoneOffset.ofHours(-3);
        char[] letters = {'a', 'b'};
        char letter = 'x';

        @Nationalized
        @Column(length = 12)
        String unicode = "größe 中";

        @Lob
        String longText = "x".repeat(9000);

        @Lob
        byte[] longBytes = new byte[9000];

        @Enumerated(EnumType.STRING)
        DayOfWeek byName = DayOfWeek.FRIDAY;

        DayOfWeek byOrdinal = DayOfWeek.SUNDAY;

        @Convert(converter = YesNoConverter.class)
        boolean yes = true;

        Cents cents = new Cents(199);
        Instant instant = Instant.parse("2024-07-01T12:00:00.123456Z");
        OffsetDateTime withOffset = OffsetDateTime.parse("2024-07-01T12:00:00+05:45");
        ZonedDateTime withZone = ZonedDateTime.parse("2024-07-01T12:00:00+02:00");
        Date date = new Date(1_700_000_000_123L);
    }

    @CdcEntity
    @Entity(name = "Lobs")
    static class Lobs {
        @Id
        int id;

        @Lob
        Clob words;

        @Lob
        Blob bytes;
    }

    @Test
    void timesAreInTheZoneOfTheJvm(TestDatabase db) {
        db.execute("CREATE TABLE here " + TIMES);

        new Comparison(db).of(TypesTest_HereCdc.TABLE, Here.class).agreeOnRows("INSERT here VALUES " + TIME_ROWS);
    }

    @Test
    void timesAreInTheZoneThatHibernateWasGiven(TestDatabase db) {
        db.execute("CREATE TABLE oslo " + TIMES);

        new Comparison(db)
                .setting("hibernate.jdbc.time_zone", "Europe/Oslo")
                .of(TypesTest_OsloCdc.TABLE, Oslo.class)
                .agreeOnRows("INSERT oslo VALUES " + TIME_ROWS);
    }

    @Test
    void oddTimesAreReadAsTheDriverReadsThem(TestDatabase db) {
        db.execute("CREATE TABLE oslo " + TIMES);

        new Comparison(db)
                .setting("hibernate.jdbc.time_zone", "Europe/Oslo")
                .of(TypesTest_OsloCdc.TABLE, Oslo.class)
                .onlyOnSqlServer()
                .agreeOnRows("INSERT oslo VALUES " + ODD_TIME_ROW);
    }

    @Test
    void anInstantIsInUtcWhateverThatZone(TestDatabase db) {
        db.execute("""
                CREATE TABLE moment (id int PRIMARY KEY, legacy datetime, modern datetime2(6), with_offset datetimeoffset(6),
                    zoned datetime2(6), date_with_offset datetimeoffset(6))
                """);

        new Comparison(db)
                .setting("hibernate.jdbc.time_zone", "Europe/Oslo")
                .of(TypesTest_MomentCdc.TABLE, Moment.class)
                .onlyOnSqlServer()
                .agreeOnRows("""
                        INSERT moment VALUES (1, '2024-03-10T02:30:00.003', '2024-03-31T02:30:00.123456',
                            '2024-07-01 12:00:00.5 +05:45', '2024-07-01T12:00:00', '2024-07-01 12:00:00.123456 -03:00')
                        """);
    }

    @Test
    void anInstantsZoneCanBeStated(TestDatabase db) {
        db.execute("CREATE TABLE local_moment (id int PRIMARY KEY, happened datetime2(3))");

        new Comparison(db)
                .setting("hibernate.type.preferred_instant_jdbc_type", "TIMESTAMP")
                .of(TypesTest_LocalMomentCdc.TABLE, LocalMoment.class)
                .agreeOnRows("INSERT local_moment VALUES (1, '2024-07-01T12:00:00')");
    }

    @Test
    void theFirstDayOfYearOneIsCountedAsTheDriverCountsIt(TestDatabase db) {
        db.assume(Capability.REAL_DRIVER);
        db.execute("""
                CREATE TABLE moment (id int PRIMARY KEY, legacy datetime, modern datetime2(6), with_offset datetimeoffset(6),
                    zoned datetime2(6), date_with_offset datetime2(6))
                """);

        new Comparison(db)
                .setting("hibernate.jdbc.time_zone", "Europe/Oslo")
                .of(TypesTest_MomentCdc.TABLE, Moment.class)
                .onlyOnSqlServer()
                .agreeOnRows("INSERT moment (id, modern, date_with_offset) VALUES (1, '0001-01-01', '0001-01-01')");
    }

    @Test
    void membersReadColumnsOfOtherTypesThanTheirOwn(TestDatabase db) {
        db.execute("""
                CREATE TABLE amounts (id numeric(19,0) PRIMARY KEY, price decimal(28,10), cash money, counted int,
                    rate decimal(9,4), whole bigint, share float, narrow bigint, flag_as_number bit, number_as_flag tinyint,
                    tiny tinyint, huge decimal(30,0), letter char(1), guid_as_text uniqueidentifier, text_as_guid char(36),
                    sizeless char(3), bracketed nvarchar(20), standard float, weekday decimal(2,0))
                """);

        new Comparison(db)
                .of(TypesTest_AmountsCdc.TABLE, Amounts.class)
                .onlyOnSqlServer()
                .agreeOnRows("""
                INSERT amounts VALUES (1, 1.0123456789, 12.3456, 7, 0.1, 9007199254740992, 0.1, 2147483647, 1, 1, 127,
                    123456789012345678901234567890, 'x', '00112233-4455-6677-8899-AABBCCDDEEFF',
                    '00112233-4455-6677-8899-aabbccddeeff', 'ab', N'größe', 1e300, 6)
                """);
    }

    @Test
    void tablesThatHibernateCreates(TestDatabase db) {
        new Comparison(db)
                .of(TypesTest_EverythingCdc.TABLE, Everything.class, CentsConverter.class)
                .agreeOnObjects(new Everything());
    }

    @Test
    void largeObjects(TestDatabase db) {
        db.execute("CREATE TABLE lobs (id int PRIMARY KEY, words varchar(max), bytes varbinary(max))");

        new Comparison(db)
                .of(TypesTest_LobsCdc.TABLE, Lobs.class)
                .agreeOnRows("INSERT lobs VALUES (1, 'abc', 0x0102), (2, NULL, NULL)");
    }
}
