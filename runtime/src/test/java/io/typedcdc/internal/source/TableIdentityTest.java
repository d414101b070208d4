package io.typedcdc.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableIdentityTest {
    private static TableIdentity with(int column, String type) {
        return new TableIdentity(new TableName("dbo", "t"), 1, Set.of(), "", Map.of(column, SqlType.parse(type)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            decimal(9,2) > decimal(9,1)
            money > int
            int > bit
            float > real
            int > float
            datetime > date
            datetime2(3) > datetime
            datetime2(0) > smalldatetime
            time(7) > time(0)
            datetimeoffset(0) > datetime2(0)
            nvarchar(9) > varchar(9)
            varchar(9) > char(9)
            char(4) > char(9)
            nvarchar(max) > xml
            varchar(9) > int
            """)
    void theseMayChangeValues(String from, String to) {
        assertThat(with(1, to).conversionSince(with(1, from))).contains("converted from " + from + " to " + to);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            int > bigint
            bigint > int
            bit > tinyint
            int > decimal(12,2)
            decimal(9,1) > decimal(9,2)
            real > float
            date > datetime
            smalldatetime > datetime
            datetime2(3) > datetime2(7)
            varchar(9) > varchar(4)
            varchar(9) > nvarchar(max)
            char(4) > varchar(9)
            text > varchar(max)
            xml > xml
            """)
    void theseKeepThemOrAreRefused(String from, String to) {
        assertThat(with(1, to).conversionSince(with(1, from))).isEmpty();
    }

    @Test
    void anotherColumnIsNoConversion() {
        assertThat(with(2, "date").conversionSince(with(1, "datetime"))).isEmpty();
    }
}
