package io.typedcdc.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @Test
    void turnsGoOnAfterTheApplicationHasFilledTheHeap() throws Exception {
        Process program = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx16m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        location(Workers.class) + File.pathSeparator + location(Program.class),
                        Program.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(program.waitFor(1, TimeUnit.MINUTES)).isTrue();
            assertThat(program.exitValue()).isEqualTo(Program.BOTH_WENT_ON);
        } finally {
            program.destroyForcibly();
        }
    }

    private static Path location(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    static final class Program {
        static final int BOTH_WENT_ON = 42;
        private static final List<Object[]> HELD = new ArrayList<>();

        private Program() {}

        public static void main(String[] args) throws InterruptedException {
            Optional<Duration> pause = Optional.of(Duration.ofMillis(5));
            AtomicIntegerArray turns = new AtomicIntegerArray(2);
            for (Workers workers : List.of(Workers.SHARED, new Workers(2))) {
                int index = workers.equals(Workers.SHARED) ? 0 : 1;
                workers.new Job("test", () -> {
                            turns.incrementAndGet(index);
                            return pause;
                        })
                        .start();
            }
            awaitTurns(turns);
            fillHeap();
            Thread.sleep(500);
            HELD.clear();
            awaitTurns(turns);
            System.exit(BOTH_WENT_ON);
        }

        private static void awaitTurns(AtomicIntegerArray turns) throws InterruptedException {
            turns.set(0, 0);
            turns.set(1, 0);
            do {
                Thread.sleep(10);
            } while (turns.get(0) < 5 || turns.get(1) < 5);
        }

        private static void fillHeap() {
            HELD.add(new Object[1]);
            for (int size = 1 << 16; size > 0; size /= 4) {
                try {
                    while (true) {
                        Object[] link = new Object[size];
                        link[0] = HELD.set(0, link);
                    }
                } catch (OutOfMemoryError e) {
                    // Smaller pieces may still fit.
                }
            }
        }
    }
}
