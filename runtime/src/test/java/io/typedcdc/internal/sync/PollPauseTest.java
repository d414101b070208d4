package io.typedcdc.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PollPauseTest {
    private final PollPause pollPause = new PollPause(Duration.ofMillis(200));

    private long rest(int runMillis, boolean idle) {
        return pollPause.after(Duration.ofMillis(runMillis), idle).toMillis();
    }

    @Test
    void restsEverLongerWhileIdleAndHardlyAtAllOnceBusy() {
        assertThat(IntStream.range(0, 5).mapToObj(i -> rest(0, true))).containsExactly(40L, 80L, 160L, 200L, 200L);
        assertThat(rest(500, false)).isEqualTo(20);
        assertThat(rest(0, true)).isEqualTo(40);
    }

    @Test
    void anIdlePollsOwnTimeShortensTheRestByHalfAtMost() {
        assertThat(rest(15, true)).isEqualTo(25);
        assertThat(rest(5000, true)).isEqualTo(40);
    }

    @Test
    void aShortPollIntervalAlsoBoundsTheRestOfABusySync() {
        assertThat(new PollPause(Duration.ofMillis(5)).after(Duration.ZERO, false))
                .hasMillis(5);
    }
}
