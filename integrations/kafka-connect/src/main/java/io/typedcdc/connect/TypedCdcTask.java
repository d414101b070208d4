package io.typedcdc.connect;

import io.typedcdc.CdcException;
import io.typedcdc.internal.Threads;
import io.typedcdc.internal.engine.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Follows some of a connector's databases, which take turns on a few threads. */
public final class TypedCdcTask extends SourceTask {
    /** The worker can stop or pause a task only between two polls. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(500);

    /** How long a database with much to read keeps its thread while another waits for one. */
    private static final Duration TURN = Duration.ofSeconds(5);

    private final List<DatabaseRunner> runners = new ArrayList<>();
    private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(
            0, work -> Threads.daemon("connect task", work), new ThreadPoolExecutor.DiscardPolicy());
    private final Clock clock;
    private volatile Outbox outbox = new Outbox(null);

    /** For Connect, which makes its instances. */
    public TypedCdcTask() {
        this(Clock.SYSTEM);
    }

    TypedCdcTask(Clock clock) {
        this.clock = clock;
    }

    @Override
    public String version() {
        return TypedCdcConnector.VERSION;
    }

    @Override
    public void start(Map<String, String> config) {
        Settings settings = new Settings(config);
        outbox = new Outbox(context.transactionContext());
        Map<Map<String, String>, Map<String, Object>> offsets = context.offsetStorageReader()
                .offsets(settings.databases().stream()
                        .map(database -> Offset.partition(settings, database))
                        .toList());
        try {
            TableChoice choice = new TableChoice(settings);
            for (String database : settings.databases()) {
                KafkaSink sink =
                        new KafkaSink(settings, database, offsets.get(Offset.partition(settings, database)), outbox);
                runners.add(new DatabaseRunner(settings, database, choice, sink, clock));
            }
        } catch (CdcException e) {
            throw new ConnectException(e.getMessage(), e);
        }
        threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        threads.setCorePoolSize(Math.min(runners.size(), settings.getInt(Settings.THREADS)));
        runners.forEach(runner -> schedule(runner, Duration.ZERO));
    }

    @Override
    public @Nullable List<SourceRecord> poll() throws InterruptedException {
        List<SourceRecord> batch = outbox.take(LONGEST_WAIT);
        return batch.isEmpty() ? null : batch;
    }

    @Override
    public void stop() {
        runners.forEach(DatabaseRunner::close);
        outbox.close();
        threads.shutdown();
        if (!awaitThreads()) {
            // A driver's abort can itself block on a dead network.
            runners.forEach(runner -> Threads.daemon("abort", runner::abort).start());
            awaitThreads();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A turn reports its own failure.
    private void schedule(DatabaseRunner runner, Duration rest) {
        threads.schedule(() -> turn(runner), rest.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void turn(DatabaseRunner runner) {
        long began = clock.now();
        try {
            schedule(runner, runner.turn(() -> clock.since(began).compareTo(TURN) > 0 && anotherWaits()));
        } catch (ConnectException e) {
            outbox.fail(e);
        } catch (RuntimeException | Error e) {
            outbox.fail(new ConnectException(e));
        }
    }

    private boolean anotherWaits() {
        return threads.getQueue().peek() instanceof Delayed next && next.getDelay(TimeUnit.SECONDS) < 0;
    }

    private boolean awaitThreads() {
        try {
            return threads.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
