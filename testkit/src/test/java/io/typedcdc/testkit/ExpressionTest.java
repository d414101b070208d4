package io.typedcdc.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.testkit.internal.h2.H2Callbacks;
import io.typedcdc.testkit.internal.types.SqlType;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest extends ServerTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            7 / 2 + 7 % 4 * -1 => 0
            7 / 2.0 => 3.500000
            1.50 * 2.5 => 3.750
            2 / 3.0 => 0.666666
            -2 / 3.0 => -0.666666
            CAST(1 AS numeric(9,6)) / 3 => 0.33333333
            CAST(1.67574 AS decimal(38,10)) / CAST(10000 AS decimal(38,10)) => 0.000167
            CAST(10 AS decimal(38,0)) * 1.25 => 12.50
            (SELECT SUM(price) * 1.175 FROM (VALUES (100.00)) AS sale (price)) => 117.50000
            5.5 % 2 => 1.5
            IIF(CAST(2 AS decimal(38,0)) IN (1.5, 3), 1, 0) => 0
            IIF(CAST(2 AS decimal(38,0)) IN (SELECT 1.5), 1, 0) => 0
            UPPER(N'Straße') + LOWER(N'ÉA') => STRAßEéa
            '1' + 2 => 3
            'a' + N'b' + NULL => null
            0x01 + 0xA => 010A
            6 & 3 | 8 => 10
            CONCAT('a', NULL, 1, 2.50) => a12.50
            CAST(2.9 AS int) => 2
            CAST(CAST(2.5 AS money) AS int) => 3
            CAST(2.345 AS decimal(5,2)) => 2.35
            CAST(7 AS bit) => 1
            CAST('abcdef' AS varchar(3)) => abc
            CAST(1234 AS varchar(2)) => *
            CAST('a' AS char(3)) + '.' => a  .
            CAST(N'é中' AS varchar(5)) => é?
            '中' => ?
            CAST(N'中é한' COLLATE Chinese_PRC_CI_AS AS varchar(9)) => 中é?
            COLLATIONPROPERTY('SQL_Latin1_General_CP1_CI_AS', 'CodePage') => 1252
            COLLATIONPROPERTY('Latin1_General_100_BIN2_UTF8', 'CodePage') => 65001
            LEN('a' COLLATE Latin1_General_BIN2 + 'b') => 2
            CAST(258 AS binary(3)) => 000102
            CAST(0x0102 AS binary(3)) => 010200
            CAST(0xFFFFFFFE AS int) => -2
            CAST(CAST(1234567 AS float) AS varchar(20)) => 1.23457e+006
            CAST(0.1 AS real) => 0.1
            CONVERT(varchar(10), 0x0A0B, 1) => 0x0A0B
            CONVERT(varbinary(4), '0A0B', 2) => 0A0B
            TRY_CAST('x' AS int) => null
            CAST('2024-01-01T00:00:00.005' AS datetime) => 2024-01-01 00:00:00.007
            CAST('2024-01-01 23:59:59.999' AS datetime) => 2024-01-02 00:00:00.0
            CAST(CAST('20240101 00:00:00.003' AS datetime) AS datetime2) => 2024-01-01 00:00:00.0033333
            CAST('2024-01-01 10:00:30' AS smalldatetime) => 2024-01-01 10:01:00.0
            CAST('10:00:00.1256' AS time(2)) => 10:00:00.13
            CAST('1582-10-10' AS date) => 1582-10-10
            CAST('0001-01-05T00:00:00+01:00' AS datetimeoffset(0)) => 0001-01-05 00:00:00 +01:00
            CAST(CAST('2024-03-01 13:05:00' AS datetime) AS varchar) => Mar  1 2024  1:05PM
            CONVERT(varchar, CAST('2024-03-01 13:05:00.003' AS datetime), 126) => 2024-03-01T13:05:00.003
            DATEADD(month, 1, CAST('2024-01-31' AS date)) => 2024-02-29
            CAST('2024-03-01 10:00' AS datetime) - 1 => 2024-02-29 10:00:00.0
            2 + CAST('2024-03-01' AS datetime) => 2024-03-03 00:00:00.0
            CAST('2024-03-01' AS smalldatetime) + CAST('06:30' AS smalldatetime) => 2024-03-01 06:30:00.0
            DATEADD(ms, 3, '2024-01-01') => 2024-01-01 00:00:00.003
            DATEDIFF(year, '2023-12-31', '2024-01-01') => 1
            DATEPART(hour, CAST('2024-01-01 07:00:00 +02:00' AS datetimeoffset)) => 7
            CAST('0a0b0c0d-0e0f-1011-1213-141516171819' AS uniqueidentifier) => 0A0B0C0D-0E0F-1011-1213-141516171819
            CAST(CAST('0a0b0c0d-0e0f-1011-1213-141516171819' AS uniqueidentifier) AS binary(16)) => 0D0C0B0A0F0E11101213141516171819
            SQL_VARIANT_PROPERTY(CAST(1.5 AS decimal(6,2)), 'BaseType') => decimal
            SQL_VARIANT_PROPERTY(CAST(N'a' AS nvarchar(7)), 'MaxLength') => 14
            CAST(CAST(CAST(12 AS tinyint) AS sql_variant) AS varchar(5)) => 12
            IIF(CAST(1 AS sql_variant) = CAST(1.0 AS sql_variant), 1, 0) => 1
            ISNULL(CAST(NULL AS varchar(2)), 'abc') => ab
            COALESCE(CAST(NULL AS varchar(2)), 'abc') => abc
            NULLIF('a', 'A') => null
            CASE 2 WHEN 1 THEN 1 WHEN 2 THEN 2.5 END => 2.5
            IIF('a' = 'A  ', 1, 0) => 1
            IIF('a' = 'á', 1, 0) => 0
            IIF('a' COLLATE Latin1_General_BIN2 = 'A', 1, 0) => 0
            IIF(0x80 > 0x7F, 1, 0) => 1
            IIF('B1_' LIKE '[a-c]_!_' ESCAPE '!', 1, 0) => 1
            IIF((1 + 1) BETWEEN 1 AND 2 AND NOT (3 IN (1, 2) OR NULL IS NOT NULL), 1, 0) => 1
            CHARINDEX('B', 'abcb', 3) => 4
            CHARINDEX('B', 'abcb' COLLATE Latin1_General_CS_AS) => 0
            REPLACE('a$A', 'a', '$') => $$$
            SUBSTRING('abcdef', 0, 3) + RIGHT('xyz', 5) + LEFT('12', 1) => abxyz1
            LEN('a  ') + DATALENGTH(N'a  ') => 7
            LEN(REPLICATE('a', 9000)) => 8000
            LEN(REPLICATE(CAST('a' AS varchar(max)), 9000)) => 9000
            QUOTENAME('a]b') => [a]]b]
            CONCAT(db_name(), DB_ID('other'), DB_NAME(DB_ID())) => testkittestkit
            CONCAT(SCHEMA_NAME(), SCHEMA_NAME(SCHEMA_ID('sys')), SCHEMA_NAME(99), SCHEMA_ID()) => dbosys1
            CONCAT(OBJECT_SCHEMA_NAME(OBJECT_ID('sys.tables')), OBJECT_NAME(OBJECT_ID('sys.tables'))) => systables
            CONCAT(TYPE_NAME(TYPE_ID('int')), TYPE_ID('none'), COL_LENGTH('sys.tables', 'name')) => int256
            CONCAT(USER_NAME(), DATABASE_PRINCIPAL_ID(), IS_MEMBER('db_owner'), IS_MEMBER('none')) => dbo11
            HAS_PERMS_BY_NAME('none', 'OBJECT', 'SELECT') => 0
            SYS.FN_CDC_IS_BIT_SET(9, 0x0100) => 1
            ABS(-2) + FLOOR(1.5) + CEILING(1.5) => 5
            sys.fn_cdc_increment_lsn(0x0000000000000000FFFF) => 00000000000000010000
            1 /* a /* nested */ ? comment */ + 1 => 2
            """)
    void hasTheServersValue(String expression, String expected) throws SQLException {
        assertThat(run("SELECT " + expression)).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            2147483647 + 1 => 8115
            CAST(256 AS tinyint) => 220
            CAST(100 AS decimal(3,1)) => 8115
            CAST(214748.3648 AS smallmoney) => 8115
            1 / 0 => 8134
            CAST('1.5' AS int) => 245
            CAST('x' AS decimal) => 8114
            CAST('2024-01-01T10:00' AS datetime2) => 241
            CAST('2024-01-01T10:00:00.1234' AS datetime) => 241
            CAST('1752-12-31' AS datetime) => 242
            CAST('x' AS uniqueidentifier) => 8169
            CAST(NEWID() AS int) => 529
            CAST(1 AS bit) + CAST(1 AS bit) => 8117
            IIF(CAST('a' AS text) = 'a', 1, 0) => 402
            CAST(1 AS varchar(8001)) => 131
            (SELECT 1 UNION SELECT 2) => 512
            LEN() => 174
            @undeclared => 137
            1 = 1 => 102
            'open => 105
            """)
    void raisesTheServersError(String expression, int number) {
        assertFails(number, "SELECT " + expression);
    }

    /** A conversion is shared by all expressions of its types, and NULL's type is an int that has no range. */
    @Test
    void keepsTheConversionsOfNullAndIntApart() {
        H2Callbacks.Body body = arguments -> null;

        assertThat(H2Callbacks.callSql("test", true, SqlType.NULL, List.of(), List.of(), body))
                .isNotEqualTo(H2Callbacks.callSql("test", true, SqlType.INT, List.of(), List.of(), body));
    }
}
