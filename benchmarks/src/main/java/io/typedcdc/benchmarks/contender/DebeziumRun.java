package io.typedcdc.benchmarks.contender;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** One life of an embedded engine. Its records come as they are, in order and with no conversion to JSON. */
final class DebeziumRun {
    /** Takes a batch, and tells whether it was the last one needed. */
    @FunctionalInterface
    interface Sink {
        boolean accept(List<SourceRecord> records) throws SQLException;
    }

    private final CompletableFuture<Timing> ended = new CompletableFuture<>();
    private final DebeziumEngine<RecordChangeEvent<SourceRecord>> engine;
    private final Thread thread;
    private volatile @Nullable Stopwatch watch;

    /** Starts it. */
    DebeziumRun(Properties settings, Sink sink) {
        engine = DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
                .using(settings)
                .using((success, message, error) ->
                        ended.completeExceptionally(new IllegalStateException(message, error)))
                .notifying((events, committer) -> deliver(events, committer, sink))
                .build();
        thread = new Thread(engine, "debezium");
        thread.setDaemon(true);
        thread.start();
    }

    /** From the first batch, so that its start and its first queries cost Debezium nothing, until the sink has had enough. */
    static Timing time(Properties settings, Sink sink) throws Exception {
        DebeziumRun run = new DebeziumRun(settings, sink);
        Timing time = run.ended.get();
        run.stop();
        return time;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It only passes the failure on.
    void onFailure(Consumer<Throwable> listener) {
        ended.whenComplete((time, failure) -> Optional.ofNullable(failure).ifPresent(listener));
    }

    void stop() {
        try {
            engine.close();
            thread.join();
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private void deliver(
            List<RecordChangeEvent<SourceRecord>> events,
            DebeziumEngine.RecordCommitter<RecordChangeEvent<SourceRecord>> committer,
            Sink sink)
            throws InterruptedException {
        if (events.isEmpty() || ended.isDone()) {
            return;
        }
        List<SourceRecord> records =
                events.stream().map(RecordChangeEvent::record).toList();
        Stopwatch running = watch == null ? new Stopwatch() : watch;
        watch = running;
        try {
            boolean enough = sink.accept(records);
            // The last offset stands for the whole batch.
            committer.markProcessed(events.get(events.size() - 1));
            committer.markBatchFinished();
            if (enough) {
                ended.complete(running.stop());
            }
        } catch (SQLException e) {
            ended.completeExceptionally(e);
        }
    }
}
