package io.typedcdc.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseExceptionTest {
    @ParameterizedTest
    @ValueSource(ints = {596, 615, 924, 926, 927, 941, 942, 952, 1205, 1219, 3906, 3947, 3961, 18401, 40613})
    void sqlServersRestartsAndFailoversPass(int number) {
        assertThat(new DatabaseException("read", new SQLException("no", "S0001", number)).isTransient())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"25P03", "57P05", "25006", "57P01", "08006"})
    void postgresRestartsAndFailoversPass(String state) {
        assertThat(new DatabaseException("read", new SQLException("no", state)).isTransient())
                .isTrue();
    }

    @Test
    void anUnknownErrorPassesOnlyIfTheConnectionHasGone() {
        SQLException unknown = new SQLException("The connection is broken");

        assertThat(DatabaseException.of("read", unknown, () -> true).isTransient())
                .isFalse();
        assertThat(DatabaseException.of("read", unknown, () -> false)
                        .redacted("write")
                        .isTransient())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"S0001, 18456", "28P01, 0", "3D000, 0", "90149, 90149"})
    void aWrongPasswordOrDatabaseDoesNotPass(String state, int number) {
        assertThat(DatabaseException.of("connect", new SQLException("no", state, number), () -> false)
                        .isTransient())
                .isFalse();
    }

    @Test
    void aTruncatedValueIsNotRepeated() {
        SQLException failure = new SQLException(
                "Data would be truncated in table 'd.dbo.t', column 'pin'. Truncated value: '1234'.", "S0001", 2628);

        assertThat(new DatabaseException("write", failure).redacted("write"))
                .hasMessageEndingWith("error 2628, column pin");
    }
}
