package io.typedcdc.contract.drift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.typedcdc.cli.Main;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.internal.Waiting;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code run} without {@code --once}. */
class RunFollowingTest extends RunCase {
    private final StringWriter output = new StringWriter();

    @Test
    void takesUpTablesAndColumnsWhileItRunsAndExitsWithTheCauseOfAStop() throws Exception {
        FutureTask<Integer> run = following("--install --poll-interval 20ms --rescan-interval 100ms");
        Thread thread = new Thread(run);
        thread.start();
        try {
            awaitValue("Sales.Orders", "note", "one");
            target.execute("CREATE TABLE Sales.Items (other int)");
            alter("CREATE TABLE Sales.Items (id int PRIMARY KEY)", "INSERT INTO Sales.Items VALUES (4)");
            await(() -> output.toString().contains("is not replicated"));
            alter("UPDATE Sales.Orders SET Note = 'goes on'");
            awaitValue("Sales.Orders", "note", "goes on");
            target.execute("DROP TABLE Sales.Items");
            awaitValue("Sales.Items", "id", 4L);

            alter("ALTER TABLE Sales.Orders ADD added int", "UPDATE Sales.Orders SET added = 8");
            await(() -> output.toString().contains("is not captured yet"));
            migrate(output.toString().substring(output.toString().indexOf("is not captured yet")));
            awaitValue("Sales.Orders", "added", 8L);

            alter("ALTER TABLE Sales.Orders DROP COLUMN Note", "UPDATE Sales.Orders SET added = 9");
            awaitValue("Sales.Orders", "added", 9L);

            target.execute("ALTER TABLE Sales.Items ADD CONSTRAINT small CHECK (id < 10)");
            alter("INSERT INTO Sales.Items VALUES (11)");
            assertThat(run.get(1, TimeUnit.MINUTES)).isEqualTo(2);
            assertThat(output.toString()).contains("11", "--set-aside-rejected");
        } finally {
            thread.interrupt();
            thread.join();
        }
    }

    @Test
    void aStandbyEndsOnceAnotherProcessHidesWhatItWouldCopy() throws Exception {
        once("--table Sales.* --install").expect(0);
        alter("ALTER TABLE Sales.Orders ADD added int");
        Thread first = new Thread(following("--leave-out added --takeover-after 3h"));
        FutureTask<Integer> standby = following("--rescan-interval 100ms --takeover-after 3h");
        Thread second = new Thread(standby);
        first.start();
        try {
            // Only its lease stays, since it would go on with its own options.
            await(() -> command("status").expect(0).contains("is running"));
            Object lease = target.scalar("SELECT lease FROM typed_cdc_checkpoints");
            first.interrupt();
            first.join();
            target.execute("UPDATE typed_cdc_checkpoints SET lease = '" + lease + "'");

            second.start();
            // It has made its plan.
            await(() -> output.toString().contains("is not captured yet"));

            once("--table Sales.* --leave-out added --leave-out Note").expect(0);
            assertThat(standby.get(1, TimeUnit.MINUTES)).isEqualTo(2);
            assertThat(output.toString()).contains("has hidden");
        } finally {
            first.interrupt();
            second.interrupt();
            first.join();
            second.join();
        }
    }

    private FutureTask<Integer> following(String options) {
        return new FutureTask<>(() -> Main.run(
                project.environment,
                new PrintWriter(output),
                new PrintWriter(output),
                ("run --table Sales.* " + options).split(" ", -1)));
    }

    @Test
    void sigtermStopsItCleanly(@TempDir Path folder) throws Exception {
        assumeTrue(ProcessHandle.current().supportsNormalTermination());
        Path log = folder.resolve("log");
        String h2 = "jdbc:h2:" + folder.resolve("target");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        OnItsOwnSource.class.getName(),
                        h2)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            await(() -> !process.isAlive() || read(log).contains("Enabled capture"));
            process.destroy();
            assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
            assertThat(process.exitValue()).as(read(log)).isZero();
            assertThat(read(log)).doesNotContain("\033");
        } finally {
            process.destroyForcibly();
        }
    }

    /** The command as a process, with a source inside it. */
    static final class OnItsOwnSource {
        private OnItsOwnSource() {}

        public static void main(String[] target) {
            TestDatabase source = TestDatabase.create();
            source.execute("CREATE TABLE items (id int PRIMARY KEY)");
            Main.main(new String[] {
                "run", "--install", "--table", "items", "--source", TestDriver.urlOf(source), "--target", target[0]
            });
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void awaitValue(String table, String column, Object value) {
        await(() -> targetColumns(table).contains(column)
                && target.column("SELECT " + column + " FROM " + table).contains(value));
    }

    private void await(BooleanSupplier condition) {
        assertThat(Waiting.until(condition, Duration.ofMillis(50), Duration.ofMinutes(1)))
                .as(output::toString)
                .isTrue();
    }
}
