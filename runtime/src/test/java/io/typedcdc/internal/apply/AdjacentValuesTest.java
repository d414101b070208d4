package io.typedcdc.internal.apply;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdjacentValuesTest {
    @ParameterizedTest
    @CsvSource({
        "a, 1, b",
        "A-09, 1, A-10",
        "A-99, 1, B-00",
        "B-00, -1, A-99",
        "az., 1, ba.",
        "Z, 1, AA",
        "a, -1,",
        "'', 1, a"
    })
    void textCountsWithinTheKindOfEachCharacter(String text, int step, String expected) {
        assertThat(AdjacentValues.of(text, step)).isEqualTo(expected);
    }

    @Test
    void bytesKeepTheirLength() {
        assertThat(AdjacentValues.of(new byte[] {1, -1}, 1)).isEqualTo(new byte[] {2, 0});
        assertThat(AdjacentValues.of(new byte[] {2, 0}, -1)).isEqualTo(new byte[] {1, -1});
        assertThat(AdjacentValues.of(new byte[] {-1}, 1)).isNull();
    }

    @Test
    void aDecimalMovesInItsLastPlace() {
        assertThat(AdjacentValues.of(new BigDecimal("0.10"), -1)).isEqualTo(new BigDecimal("0.09"));
    }
}
