package io.typedcdc.contract.life;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each replica equals its source and each handler has seen each change once; or the sync has stopped for a reason, and its
 * message's remedy gets there with nothing of another sync's destroyed. Run more with {@code -Dcdc.test.lives=10000}.
 */
class LifeTest {
    private static final int FIRST = Integer.getInteger("cdc.test.firstSeed", 0);
    private static final int LIVES = Integer.getInteger("cdc.test.lives", 48);

    /** In the first, a destination is ahead of one that it goes with. In the second, a load meets a row that is set aside. */
    private static final int[] RARE = {179, 708};

    /** Of so many lives, one has PostgreSQL as its target. */
    private static final int POSTGRES_EVERY = 6;

    private static final Map<String, Integer> COVERAGE = new ConcurrentSkipListMap<>();
    private static final AtomicInteger PLAYED = new AtomicInteger();

    static IntStream seeds() {
        IntStream range = IntStream.range(FIRST, FIRST + LIVES);
        return System.getProperty("cdc.test.lives") == null ? IntStream.concat(range, IntStream.of(RARE)) : range;
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingIsLostOrRepeated(int seed) {
        try (Life life = new Life(seed, seed % POSTGRES_EVERY == 0, COVERAGE)) {
            life.play();
        } catch (AssertionError e) {
            throw new AssertionError("Seed " + seed + ":\n" + e.getMessage(), e.getCause());
        }
        PLAYED.incrementAndGet();
    }

    /** A simulation in which nothing happens would pass too. */
    @AfterAll
    static void allOfItHappened() {
        int played = PLAYED.get();
        System.out.println(played + " lives: " + COVERAGE);
        if (played >= 30) {
            assertThat(COVERAGE)
                    .containsKeys(
                            "JDBC fault",
                            "a handler refuses a change",
                            "a retry",
                            "a row that is set aside",
                            "remedy: correct the row",
                            "a version at its commit's time",
                            "changes beside a load",
                            "changes of a table that loads",
                            "step during a swap",
                            "rename a source table",
                            "swap or drop a source table",
                            "replace a replica",
                            "remedy: another table",
                            "remedy: new names",
                            "remedy: redo",
                            "remedy: reload after a gap",
                            "remedy: reload over rows");
            assertThat(COVERAGE.get("comparison")).isGreaterThan(2 * played);
        }
    }
}
