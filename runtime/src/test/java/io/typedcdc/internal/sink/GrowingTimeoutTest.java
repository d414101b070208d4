package io.typedcdc.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.internal.jdbc.DatabaseException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GrowingTimeoutTest {
    private long now;
    private final GrowingTimeout growingTimeout = new GrowingTimeout("copy", Duration.ofSeconds(10), () -> now);
    private final List<Long> allowed = new ArrayList<>();

    private void fail(int seconds) {
        assertThatThrownBy(() -> growingTimeout.with(time -> {
                    allowed.add(time.toSeconds());
                    now += Duration.ofSeconds(seconds).toNanos();
                    throw new DatabaseException("write", new SQLException("timeout", "57014"));
                }))
                .isInstanceOf(DatabaseException.class);
    }

    @Test
    void doublesOnlyAfterATryThatUsedItUpAndReturnsAfterACommit() {
        IntStream.of(1, 10, 10, 20).forEach(this::fail);
        growingTimeout.with(time -> allowed.add(time.toSeconds()));
        fail(1);

        assertThat(allowed).containsExactly(10L, 10L, 20L, 20L, 40L, 10L);
    }
}
