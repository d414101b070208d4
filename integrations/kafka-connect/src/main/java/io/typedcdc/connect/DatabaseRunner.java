package io.typedcdc.connect;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.SyncResult;
import io.typedcdc.internal.engine.Clock;
import io.typedcdc.internal.engine.Engine;
import io.typedcdc.internal.engine.Lease;
import io.typedcdc.internal.engine.OwnRequests;
import io.typedcdc.internal.engine.Progress;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Source;
import io.typedcdc.internal.sync.PollPause;
import io.typedcdc.internal.sync.RetryPolicy;
import io.typedcdc.internal.sync.Runs;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Steps one database's engine. When patterns come to mean other tables or columns, it goes on with a new engine. */
final class DatabaseRunner {
    private static final Logger LOG = LoggerFactory.getLogger(DatabaseRunner.class);

    /** Only a replica's load goes by it. Left open, it would make the engine ask for a setting that a connector lacks. */
    private static final Duration RETENTION = Duration.ofDays(3);

    private record Running(TableChoice.Chosen chosen, Source source, Runs runs) {}

    private final Settings settings;
    private final String database;
    private final DataSource dataSource;
    private final TableChoice choice;
    private final KafkaSink sink;
    private final PollPause pollPause;
    private final Clock clock;
    private RetryPolicy retries = RetryPolicy.endless();
    private volatile @Nullable Running running;
    private volatile boolean closed;
    private boolean inTurn;
    private SyncResult.Outcome reported = SyncResult.Outcome.CAUGHT_UP;

    DatabaseRunner(Settings settings, String database, TableChoice choice, KafkaSink sink, Clock clock) {
        this.settings = settings;
        this.database = database;
        this.dataSource = settings.dataSource(database);
        this.choice = choice;
        this.sink = sink;
        this.clock = clock;
        this.pollPause = new PollPause(settings.duration(Settings.POLL));
    }

    /**
     * Works until it has caught up or its time is up, and returns how long to rest.
     *
     * @throws ConnectException if the database cannot be followed any further
     */
    Duration turn(BooleanSupplier timeIsUp) {
        setInTurn(true);
        long revision = sink.read().revision();
        try {
            return closed ? Duration.ZERO : runOrChooseAgain(timeIsUp);
        } catch (CdcException e) {
            disconnect();
            Duration pause = retries.after(e, sink.read().revision() > revision)
                    .orElseThrow(() -> new ConnectException(
                            FailureMessage.of(database, e, choice, sink.read().hasBegun()), e));
            if (!closed) {
                LOG.warn("Database {} will be tried again in {} ms: {}", database, pause.toMillis(), e.getMessage());
            }
            return pause;
        } finally {
            setInTurn(false);
        }
    }

    /** The connections go now, or at the end of the turn that is under way. */
    synchronized void close() {
        closed = true;
        Optional.ofNullable(running).ifPresent(it -> it.runs().progress().close());
        setInTurn(inTurn);
    }

    void abort() {
        Optional.ofNullable(running).ifPresent(it -> it.runs().engine().abort());
    }

    private synchronized void setInTurn(boolean now) {
        inTurn = now;
        if (closed && !inTurn) {
            disconnect();
        }
    }

    private Duration runOrChooseAgain(BooleanSupplier timeIsUp) {
        Running current = running;
        if (current == null) {
            current = assemble(choose());
            running = current;
        }
        try {
            return run(current, timeIsUp);
        } catch (CdcException e) {
            boolean ofTheSchema = e.code() == Code.SCHEMA_MISMATCH || e.code() == Code.NOT_INSTALLED;
            if (!ofTheSchema || choice.isFixed() || choose().equals(current.chosen())) {
                throw e;
            }
            disconnect();
            running = null;
            return Duration.ZERO;
        }
    }

    private Duration run(Running current, BooleanSupplier timeIsUp) {
        long began = clock.now();
        Bookmark before = sink.read().position();
        if (current.chosen().provisional()) {
            requireSameChoice(current.chosen(), current.source());
        }
        Optional<SyncResult.Outcome> outcome = current.runs().run(Lease.NONE, () -> closed || timeIsUp.getAsBoolean());
        if (outcome.isEmpty()) {
            // What it has read ahead goes, so that a task's memory depends on its threads alone.
            current.runs().engine().rest();
            return Duration.ZERO;
        }
        retries = RetryPolicy.endless();
        report(outcome.get());
        sink.heartbeatIfDue();
        return pollPause.after(clock.since(began), sink.read().position().equals(before));
    }

    /** A task that waits for capture looks as if it ran, so the log must say why nothing comes. */
    private void report(SyncResult.Outcome outcome) {
        if (outcome != reported && outcome == SyncResult.Outcome.CAPTURE_STALLED) {
            LOG.warn("The capture job of database {} has recorded nothing for long. Check that it runs", database);
        } else if (outcome != reported && outcome == SyncResult.Outcome.CAPTURE_NOT_READY) {
            LOG.warn("Database {} waits for its capture job to reach a new capture instance, or the offset", database);
        }
        reported = outcome;
    }

    private TableChoice.Chosen choose() {
        try (Db db = Db.open(dataSource, "source", settings.duration(Settings.TIMEOUT))) {
            return choice.choose(db, database, sink.stored());
        }
    }

    private void requireSameChoice(TableChoice.Chosen chosen, Source source) {
        if (!choice.choose(source.db(), database, sink.stored()).equals(chosen)) {
            throw new CdcException(
                    Code.SCHEMA_MISMATCH, "Its tables changed while they were being described. Restart the task.");
        }
    }

    private Running assemble(TableChoice.Chosen chosen) {
        String name = settings.syncName(database);
        Duration timeout = settings.duration(Settings.TIMEOUT);
        List<CdcTable<?, ?>> tables = chosen.tables();
        Source source = new Source(dataSource, tables, timeout);
        Runnable readZone =
                () -> sink.sourceBlocks().setZone(source.timeline().now().getOffset());
        sink.watch(
                () -> {
                    requireSameChoice(chosen, source);
                    readZone.run();
                },
                () -> {
                    readZone.run();
                    return choice.isOutdated(source.db(), chosen);
                });
        Progress progress =
                new Progress(name, tables, new Progress.Listeners(List.of(), List.of()), timeout, RETENTION, clock);
        Engine engine = new Engine(
                new Engine.Settings(name, sink.start(), settings.getInt(Settings.WINDOW), false, 1),
                source,
                sink,
                new OwnRequests(),
                progress,
                clock);
        engine.setStarted(true);
        return new Running(chosen, source, new Runs(name, engine, progress));
    }

    private void disconnect() {
        Optional.ofNullable(running).ifPresent(it -> it.runs().engine().disconnect());
    }
}
