package io.typedcdc.contract.apply;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSync;
import io.typedcdc.SqlVariant;
import io.typedcdc.contract.engine.Capability;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every type into created tables, by every write path, in a time zone with a gap and an odd offset. */
class ValuesTest extends TargetCase {
    @CdcEntity(table = "everything")
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Everything(
            @CdcKey int id,
            int pattern,
            Boolean flag,
            @CdcColumn(sqlType = "tinyint") Short tiny,
            Short small,
            Long big,
            @CdcColumn(sqlType = "decimal(38,10)") BigDecimal wide,
            @CdcColumn(sqlType = "decimal(38,38)") BigDecimal fraction,
            @CdcColumn(sqlType = "numeric(5,0)") BigDecimal whole,
            @CdcColumn(sqlType = "money") BigDecimal cash,
            @CdcColumn(sqlType = "smallmoney") BigDecimal coins,
            Float single,
            Double twice,
            @CdcColumn(sqlType = "char(5)") String fixed,
            @CdcColumn(sqlType = "varchar(20)") String narrow,
            @CdcColumn(sqlType = "nchar(3)") String nfixed,
            @CdcColumn(sqlType = "nvarchar(20)") String unicode,
            @CdcColumn(sqlType = "varchar(max)") String story,
            @CdcColumn(sqlType = "nvarchar(max)") String nstory,
            @CdcColumn(sqlType = "text") String legacy,
            @CdcColumn(sqlType = "ntext") String nlegacy,
            @CdcColumn(sqlType = "xml") String markup,
            @CdcColumn(sqlType = "binary(3)") byte[] bytes,
            @CdcColumn(sqlType = "varbinary(8)") byte[] morebytes,
            @CdcColumn(sqlType = "varbinary(max)") byte[] manybytes,
            @CdcColumn(sqlType = "image") byte[] picture,
            @CdcColumn(sqlType = "rowversion") byte[] stamp,
            UUID guid,
            LocalDate born,
            @CdcColumn(sqlType = "time(3)") LocalTime clock,
            @CdcColumn(sqlType = "time(7)") LocalTime fineclock,
            @CdcColumn(sqlType = "smalldatetime") LocalDateTime coarse,
            @CdcColumn(sqlType = "datetime") LocalDateTime classic,
            @CdcColumn(sqlType = "datetime2(6)") LocalDateTime micro,
            @CdcColumn(sqlType = "datetime2(7)") LocalDateTime fine,
            @CdcColumn(sqlType = "datetimeoffset(7)") OffsetDateTime zoned) {}

    @CdcEntity(table = "variants")
    record Variants(@CdcKey int id, SqlVariant anything) {}

    /** A column and its four values, as T-SQL. A fifth pattern is NULL throughout. */
    private record Sample(String name, String type, List<String> values) {
        Sample(String name, String type, String... values) {
            this(name, type, List.of(values));
        }
    }

    private static final List<Sample> SAMPLES = List.of(
            new Sample("flag", "bit", "0", "1", "0", "1"),
            new Sample("tiny", "tinyint", "0", "255", "128", "1"),
            new Sample("small", "smallint", "-32768", "32767", "0", "1"),
            new Sample("big", "bigint", "'-9223372036854775808'", "9223372036854775807", "0", "1"),
            new Sample(
                    "wide",
                    "decimal(38,10)",
                    "-" + "9".repeat(28) + "." + "9".repeat(10),
                    "10000",
                    "0",
                    "0.0000000001"),
            new Sample(
                    "fraction",
                    "decimal(38,38)",
                    "'0." + "9".repeat(38) + "'",
                    "'-0." + "0".repeat(37) + "1'",
                    "0",
                    "0.5"),
            new Sample("whole", "numeric(5,0)", "-99999", "10000", "0", "1"),
            new Sample("cash", "money", "-922337203685477.5808", "922337203685477.5807", "0", "0.0001"),
            new Sample("coins", "smallmoney", "-214748.3648", "214748.3647", "0", "-0.01"),
            new Sample("single", "real", "-3.4e38", "0.1", "0", "1.5e-37"),
            new Sample("twice", "float", "-1.79e308", "0.1", "0", "2.3e-308"),
            new Sample("fixed", "char(5)", "''", "N'Zoë'", "'abcde'", "' a'"),
            new Sample("narrow", "varchar(20)", "''", "N'Zoë €'", "'tail  '", "'\\N'"),
            new Sample("nfixed", "nchar(3)", "N''", "N'日本'", "N'abc'", "N'ë'"),
            new Sample("unicode", "nvarchar(20)", "N''", "N'日本語 😀'", "N'a\tb\r\nc\\.'", "N'it''s \"x\", y'"),
            new Sample("story", "varchar(max)", "''", "N'Zoë'", "REPLICATE(CAST('ab' AS varchar(max)), 4500)", "'x'"),
            new Sample(
                    "nstory", "nvarchar(max)", "N''", "REPLICATE(CAST(N'日😀' AS nvarchar(max)), 1500)", "N'x'", "N' '"),
            new Sample("legacy", "text", "''", "'Zoë'", "'x'", "' '"),
            new Sample("nlegacy", "ntext", "N''", "N'日本'", "N'x'", "N' '"),
            new Sample("markup", "xml", "N'<a/>'", "N'<a b=\"ë\">日本</a>'", "N'<a>&lt;</a>'", "N'<b/>'"),
            new Sample("bytes", "binary(3)", "0x000000", "0xFFFFFF", "0x010000", "0x5C0A00"),
            new Sample("morebytes", "varbinary(8)", "0x", "0x00", "0xFF00000000000000", "0x5C4E"),
            new Sample("manybytes", "varbinary(max)", "0x", "0x00", "0x01", "0x" + "AB".repeat(8100)),
            new Sample("picture", "image", "0x", "0x00", "0x01", "0xFFFE"),
            new Sample(
                    "guid",
                    "uniqueidentifier",
                    "'00000000-0000-0000-0000-000000000000'",
                    "'FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF'",
                    "'01234567-89AB-CDEF-0123-456789ABCDEF'",
                    "'80000000-0000-0000-8000-000000000001'"),
            new Sample("born", "date", "'0001-01-01'", "'9999-12-31'", "'1582-10-10'", "'1999-12-31'"),
            new Sample("clock", "time(3)", "'00:00:00'", "'23:59:59.999'", "'02:30:00'", "'12:00:00.001'"),
            new Sample("fineclock", "time(7)", "'00:00:00'", "'23:59:59.999999#'", "'02:30:00'", "'12:00:00.000001#'"),
            new Sample(
                    "coarse",
                    "smalldatetime",
                    "'1900-01-01T00:00:00'",
                    "'2079-06-06T23:59:00'",
                    "'2024-03-10T02:30:00'",
                    "'2000-02-29T12:00:00'"),
            new Sample(
                    "classic",
                    "datetime",
                    "'1753-01-01T00:00:00'",
                    "'9999-12-31T23:59:59.997'",
                    "'2024-03-10T02:30:00.003'",
                    "'2024-11-03T01:30:00.007'"),
            new Sample(
                    "micro",
                    "datetime2(6)",
                    "'0001-01-01T00:00:00'",
                    "'9999-12-31T23:59:59.999999'",
                    "'2024-03-10T02:30:00'",
                    "'1582-10-10T00:00:00.000001'"),
            new Sample(
                    "fine",
                    "datetime2(7)",
                    "'0001-01-01T00:00:00'",
                    "'9999-12-31T23:59:59.999999#'",
                    "'2024-03-10T02:30:00'",
                    "'1582-10-10T00:00:00.123456#'"),
            new Sample(
                    "zoned",
                    "datetimeoffset(7)",
                    "'0001-01-05T00:00:00+01:00'",
                    "'2024-03-10T02:30:00.123456#-07:00'",
                    "'2024-03-10T02:30:00+00:00'",
                    "'1582-10-10T23:59:00+05:45'"));
    private static final int PATTERNS = 5;
    private static final String COLUMNS =
            SAMPLES.stream().map(sample -> '"' + sample.name() + '"').collect(joining(", "));

    private final TimeZone zone = TimeZone.getDefault();

    @BeforeEach
    void moveToNewfoundland() {
        TimeZone.setDefault(TimeZone.getTimeZone("America/St_Johns"));
    }

    @AfterEach
    void moveBack() {
        TimeZone.setDefault(zone);
    }

    @Test
    void everyPathStoresTheSourcesValues() {
        Pool pool = new Pool(target.dataSource());
        assertEveryPathStoresTheSame(pool.dataSource());
        if (kind == TargetKind.POSTGRES || (kind == TargetKind.SQL_SERVER && source.supports(Capability.REAL_DRIVER))) {
            // The load's first chunks are small, as its rows may be large.
            assertThat(pool.batchedRows())
                    .as("rows that went by plain statements")
                    .isBetween(1, 300);
        }
    }

    @Test
    void soTheyDoWhenTheDriverSendsStringsInACodePage() {
        assumeTarget(TargetKind.SQL_SERVER);
        SQLServerDataSource narrow = new SQLServerDataSource();
        narrow.setURL(target.engine().jdbcUrl());
        narrow.setSendStringParametersAsUnicode(false);
        narrow.setcacheBulkCopyMetadata(true);
        assertEveryPathStoresTheSame(narrow);
    }

    private void assertEveryPathStoresTheSame(DataSource into) {
        String columns = SAMPLES.stream()
                .map(sample -> '"' + sample.name() + "\" " + sample.type())
                .collect(joining(", "));
        source.execute("CREATE TABLE patterns (pattern int PRIMARY KEY, " + columns
                + "); INSERT INTO patterns (pattern) VALUES (4)");
        String seventhDigit = source.supports(Capability.SEVEN_DIGIT_FRACTIONS) ? "9" : "";
        IntStream.range(0, PATTERNS - 1)
                .forEach(i -> source.execute(SAMPLES.stream()
                        .map(sample -> sample.values().get(i).replace("#", seventhDigit))
                        .collect(joining(", ", "INSERT INTO patterns VALUES (" + i + ", ", ")"))));
        install(
                "CREATE TABLE everything (id int PRIMARY KEY, pattern int NOT NULL, stamp rowversion, " + columns + ")",
                ValuesTest_EverythingCdc.TABLE);
        insert(0, 250);
        try (CdcSync sync = sync(ValuesTest_EverythingCdc.TABLE)
                .target(into)
                .createMissingTables()
                .build()) {
            catchUp(sync);
            insert(1000, PATTERNS);
            insert(2000, PATTERNS);
            catchUp(sync);
            shift("id BETWEEN 2000 AND 2999");
            catchUp(sync);
            insert(3000, 500);
            catchUp(sync);
            shift("id > 3250");
            catchUp(sync);
            assertThat(sync.verify()).isEmpty();
        }
        String query = "SELECT \"pattern\", " + COLUMNS + " FROM \"everything\" ORDER BY 1";
        List<List<Object>> stored = target
                .query(
                        kind == TargetKind.POSTGRES
                                ? withCompanions(query)
                                : kind == TargetKind.MARIADB ? forMariaDb(query) : query)
                .stream()
                .distinct()
                .toList();
        assertThat(stored)
                .as("one row for each pattern, whichever path it took")
                .hasSize(PATTERNS);
        // Read without the library, which verify() shares its conversions with.
        List<List<Object>> original = source.query(query.replace("everything", "patterns"));
        for (int column = 0; column < SAMPLES.size(); column++) {
            int index = column + 1;
            // mssql-jdbc moves the old dates of datetimeoffset values, so across engines one is compared below.
            if (kind == TargetKind.SQL_SERVER || !SAMPLES.get(column).name().equals("zoned")) {
                assertThat(stored.stream()
                                .map(row -> comparable(
                                        row.get(index), original.get(0).get(index))))
                        .as(SAMPLES.get(column).name())
                        .isEqualTo(original.stream()
                                .map(row -> comparable(row.get(index), null))
                                .toList());
            }
        }
        if (kind != TargetKind.SQL_SERVER) {
            assertThat(OffsetDateTime.parse(stored.get(3).get(SAMPLES.size()).toString())
                            .toString())
                    .isEqualTo("1582-10-10T23:59+05:45");
        }
    }

    /** Puts PostgreSQL's times together again, as ISO 8601 text. */
    private static String withCompanions(String query) {
        String time = "HH24:MI:SS.US";
        String dateTime = "YYYY-MM-DD\"T\"" + time;
        String offset = "cdc_zoned_offset * INTERVAL '1 minute'";
        return query.replace("\"fineclock\"", "to_char(fineclock, '" + time + "') || cdc_fineclock_nanos / 100")
                .replace("\"fine\"", "to_char(fine, '" + dateTime + "') || cdc_fine_nanos / 100")
                .replace(
                        "\"zoned\"",
                        "to_char((zoned AT TIME ZONE 'UTC') + " + offset + ", '" + dateTime
                                + "') || cdc_zoned_nanos / 100"
                                + " || CASE WHEN cdc_zoned_offset < 0 THEN '-' ELSE '+' END || to_char(abs(cdc_zoned_offset) * INTERVAL '1 minute', 'HH24:MI')");
    }

    /** The same for MariaDB, which also has GUIDs as text and prints only six digits of a float. */
    private static String forMariaDb(String query) {
        String dateTime = "'%Y-%m-%dT%H:%i:%s.%f') || ";
        return query.replace("\"guid\"", "UPPER(guid)")
                .replace("\"single\"", "single + 0e0")
                .replace("\"fineclock\"", "TIME_FORMAT(fineclock, '%H:%i:%s.%f') || (cdc_fineclock_nanos DIV 100)")
                .replace("\"fine\"", "DATE_FORMAT(fine, " + dateTime + "(cdc_fine_nanos DIV 100)")
                .replace(
                        "\"zoned\"",
                        "DATE_FORMAT(zoned + INTERVAL cdc_zoned_offset MINUTE, " + dateTime
                                + "(cdc_zoned_nanos DIV 100)"
                                + " || IF(cdc_zoned_offset < 0, '-', '+') || TIME_FORMAT(SEC_TO_TIME(ABS(cdc_zoned_offset) * 60), '%H:%i')");
    }

    /** What {@link #withCompanions} gives is text. */
    private static Object comparable(Object value, Object like) {
        if (value instanceof String text && like instanceof LocalTime) {
            return LocalTime.parse(text);
        } else if (value instanceof String text && like instanceof LocalDateTime) {
            return LocalDateTime.parse(text);
        }
        return value instanceof BigDecimal number ? number.stripTrailingZeros() : value;
    }

    private void insert(int after, int rows) {
        commit("INSERT INTO everything (id, pattern, " + COLUMNS + ") SELECT " + after + " + n, p.* FROM " + many()
                + " JOIN patterns p ON p.pattern = n % " + PATTERNS + " WHERE n <= " + rows);
    }

    /** Gives rows the values of the next pattern. */
    private void shift(String condition) {
        commit(SAMPLES.stream()
                .map(sample -> '"' + sample.name() + "\" = p.\"" + sample.name() + '"')
                .collect(joining(
                        ", ",
                        "UPDATE e SET pattern = p.pattern, ",
                        " FROM everything e JOIN patterns p ON p.pattern = (e.id + 1) % " + PATTERNS + " WHERE "
                                + condition)));
    }

    @Test
    void variantsKeepTheirTypes() {
        source.assume(Capability.SQL_VARIANT);
        source.assume(Capability.SQL_VARIANT_SIZES);
        install("CREATE TABLE variants (id int PRIMARY KEY, anything sql_variant)", ValuesTest_VariantsCdc.TABLE);
        commit("INSERT INTO variants SELECT n, CAST(n AS smallint) FROM " + many());
        try (CdcSync sync =
                sync(ValuesTest_VariantsCdc.TABLE).createMissingTables().build()) {
            catchUp(sync);
            List<String> values = List.of(
                    "NULL",
                    "CAST(1.5 AS decimal(5,2))",
                    "CAST(N'日本' AS nvarchar(9))",
                    "CAST('2024-03-10T02:30:00.003' AS datetime)");
            IntStream.range(0, values.size())
                    .forEach(i -> commit("UPDATE variants SET anything = " + values.get(i) + " WHERE id = " + (i + 1)));
            catchUp(sync);
            assertThat(sync.verify()).isEmpty();
            assertThat(target.column("SELECT \"anything\" FROM \"variants\" WHERE \"id\" = 3"))
                    .containsExactly(kind == TargetKind.SQL_SERVER ? "日本" : "nvarchar(9):日本");
        }
    }
}
