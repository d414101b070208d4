package io.typedcdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;

class TimeWindowTest {
    private static final LocalDateTime NOON = LocalDateTime.of(2026, 7, 1, 12, 0);

    @Test
    void instantsBecomeTheServersLocalTime() {
        Instant start = Instant.parse("2026-07-01T09:00:00Z");

        assertThat(TimeWindow.between(start, start.plusSeconds(3600), ZoneId.of("Europe/Helsinki")))
                .isEqualTo(TimeWindow.between(NOON, NOON.plusHours(1)));
    }

    @Test
    void refusesWhatCannotBeChained() {
        assertThatThrownBy(() -> TimeWindow.between(NOON, NOON.minusNanos(1))).hasMessageContaining("after its end");
        assertThatThrownBy(() -> TimeWindow.since(NOON).next(NOON)).hasMessageContaining("without an end");
    }

    @Test
    void instantsInTheRepeatedHourNeverGoBack() {
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        Instant setBack = Instant.parse("2026-10-25T01:00:00Z");
        LocalDateTime three = LocalDateTime.parse("2026-10-25T03:00");

        assertThat(TimeWindow.between(setBack.minusSeconds(600), setBack, berlin))
                .isEqualTo(TimeWindow.between(three.minusMinutes(10), three));
        assertThat(TimeWindow.between(setBack.plusSeconds(600), setBack.plusSeconds(4200), berlin))
                .isEqualTo(TimeWindow.between(three, three.plusMinutes(10)));
    }
}
