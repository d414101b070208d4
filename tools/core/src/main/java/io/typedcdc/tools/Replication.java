package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.StartPoint;
import io.typedcdc.SyncResult;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.drift.ServerCheck;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.sink.StoredSync;
import io.typedcdc.internal.sink.SyncTables;
import io.typedcdc.internal.source.Installation;
import io.typedcdc.internal.source.TableList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sync that is described by options and not by code. While it runs, it follows the tables and columns that come and go. */
public final class Replication {
    private static final Duration CAPTURE_WAIT = Duration.ofMinutes(1);

    /**
     * What to replicate, and how.
     *
     * @param entities they take the place of the selection
     * @param install whether capture may be enabled for tables that lack it
     * @param tuning sets what else the user has said of the sync
     */
    public record Request(
            String sync,
            Database source,
            Database target,
            Optional<Entities> entities,
            TableSelection selection,
            ReplicaOptions replicas,
            StartPoint start,
            boolean install,
            Consumer<CdcSync.Builder> tuning) {}

    private final Request request;
    private final Consumer<String> notes;
    private final Set<String> told = new HashSet<>();
    private final Semaphore wakeUps = new Semaphore(0);

    private volatile boolean stopped;
    private volatile @Nullable CdcSync running;

    public Replication(Request request, Consumer<String> notes) {
        this.request = request;
        this.notes = notes;
    }

    /** Returns whether the target then has everything that was selected and captured. The notes say why not. */
    public boolean runOnce(Consumer<String> summary) {
        try {
            return runOnce(installedPlan(), summary);
        } catch (CdcException e) {
            throw stored(e);
        }
    }

    private boolean runOnce(ReplicationPlan plan, Consumer<String> summary) {
        try (CdcSync sync = prepare(plan)) {
            SyncResult result = sync.runOnce();
            summary.accept(String.format(
                    Locale.ROOT,
                    "Loaded %,d row(s) and applied %,d change(s) in %d table(s).",
                    result.rowsLoaded(),
                    result.changesApplied(),
                    plan.replicas().size()));
            List<String> problems = new ArrayList<>();
            problemOf(result.outcome()).ifPresent(problems::add);
            if (sync.status().rejected() > 0) {
                problems.add(sync.status().rejected() + " change(s) are set aside. `typed-cdc rejected` lists them.");
            }
            problems.forEach(notes);
            return problems.isEmpty() && plan.lacks().isEmpty();
        }
    }

    private Optional<String> problemOf(SyncResult.Outcome outcome) {
        return switch (outcome) {
            case CAUGHT_UP -> Optional.empty();
            case CAPTURE_NOT_READY ->
                Optional.of(
                        "Capture has not reached every table yet. Run again; if this lasts, check SQL Server Agent.");
            case CAPTURE_STALLED ->
                Optional.of("Capture has stopped, so recent changes are missing. " + ServerCheck.START_CAPTURE);
            case LOAD_SETTLING -> Optional.of("Loaded rows wait for capture to catch up with them. Run again.");
            case STANDING_BY ->
                Optional.of("Another process runs sync " + request.sync()
                        + ". If it replicates other tables, give this one a name of its own with --sync.");
        };
    }

    /** Returns once it is {@linkplain #stop stopped} or interrupted. Throws what has stopped the sync otherwise. */
    public void follow(Duration rescanInterval) {
        try {
            ReplicationPlan plan = installedPlan();
            while (!stopped) {
                try (CdcSync sync = prepare(plan)) {
                    sync.start();
                    plan = awaitOtherPlan(sync, plan, rescanInterval);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (CdcException e) {
            if (!stopped) {
                throw stored(e);
            }
        }
    }

    /** A sync stores what stops it, but a plan can fail too. A first run that is refused leaves no trace. */
    private CdcException stored(CdcException failure) {
        if (!stopped) {
            try (Db target = Db.open(request.target(), "target", Operator.TIMEOUT)) {
                if (StoredSync.names(target).contains(request.sync())) {
                    new StoredSync(target, request.sync()).stopWith(failure);
                }
            } catch (CdcException e) {
                failure.addSuppressed(e);
            }
        }
        return failure;
    }

    /** Work that has not committed is rolled back. Any thread may call it. */
    public void stop() {
        stopped = true;
        wakeUps.release();
        Optional.ofNullable(running).ifPresent(CdcSync::close);
    }

    private ReplicationPlan awaitOtherPlan(CdcSync sync, ReplicationPlan started, Duration interval)
            throws InterruptedException {
        ReplicationPlan latest = started;
        while (true) {
            boolean woken = wakeUps.tryAcquire(interval.toMillis(), TimeUnit.MILLISECONDS);
            wakeUps.drainPermits();
            SyncStatus status = sync.status();
            Optional<CdcException> failure = status.failure().filter(it -> status.phase() == SyncStatus.Phase.FAILED);
            if (stopped) {
                return latest;
            }
            try {
                // A dropped table or column stops the sync, and another plan is the remedy.
                // While it stands by, the other process may have hidden a column that this one's options would reveal.
                if (failure.isPresent()
                        || (!woken && (status.phase() == SyncStatus.Phase.STANDING_BY || latest.mayBeOutdated()))) {
                    latest = installedPlan();
                    if (!latest.isLike(started)) {
                        notes.accept("The source's tables have changed, so the sync starts again with them.");
                        return latest;
                    }
                    tell(latest);
                }
            } catch (CdcException e) {
                // The sync reports an outage itself.
                if (!e.isTransient()) {
                    throw e;
                }
            }
            if (failure.isPresent()) {
                throw failure.get();
            }
        }
    }

    private CdcSync prepare(ReplicationPlan plan) {
        CdcSync sync = build(plan);
        running = sync;
        tell(plan);
        if (stopped) {
            sync.close();
        }
        return sync;
    }

    private CdcSync build(ReplicationPlan plan) {
        CdcSync.Builder builder = CdcSync.builder(request.sync())
                .source(request.source())
                .target(request.target())
                .createMissingTables()
                .alterCreatedTables()
                .startFrom(request.start())
                .onProgress(status -> {
                    if (status.phase() == SyncStatus.Phase.FAILED) {
                        wakeUps.release();
                    }
                });
        plan.replicas().forEach(builder::replicate);
        request.tuning().accept(builder);
        return builder.build();
    }

    /** A plan whose tables are all captured. It tries again after a failure while a second process was enabling the same tables. */
    private ReplicationPlan installedPlan() {
        while (true) {
            long before = capturedTables();
            AtomicInteger enabled = new AtomicInteger();
            try {
                return installedPlan(enabled);
            } catch (CdcException e) {
                if (stopped || e.isTransient() || capturedTables() <= before + enabled.get()) {
                    throw e;
                }
            }
        }
    }

    /** Counts only where this process may enable tables by pattern. An entity's install can also fail at its wrappers. */
    private long capturedTables() {
        if (!request.install() || request.entities().isPresent()) {
            return 0;
        }
        try (Db source = Db.open(request.source(), "source")) {
            return TableList.tables(source).stream()
                    .filter(TableList.Table::captured)
                    .count();
        }
    }

    /** Leaves out a newcomer that cannot be installed now, as while it is locked. */
    private ReplicationPlan installedPlan(AtomicInteger enabled) {
        Map<TableName, CdcException> failed = new HashMap<>();
        while (true) {
            ReplicationPlan plan = new ReplicationPlan(request, failed);
            List<CdcTable<?, ?>> tables = plan.uncaptured();
            if (stopped || tables.isEmpty()) {
                return plan;
            }
            // Building refuses what is wrong with the settings, so it comes before the source is changed.
            build(plan).close();
            try (Db target = Db.open(request.target(), "target")) {
                SyncTables.createIfMissing(target, request.sync());
            }
            AtomicInteger done = new AtomicInteger();
            try {
                Installation.run(request.source(), tables, CAPTURE_WAIT, count -> {
                            enabled.incrementAndGet();
                            notes.accept("Enabled capture for " + tables.get(done.getAndIncrement()) + ".");
                        })
                        .findings()
                        .forEach(finding -> notes.accept(finding.message()));
                return plan;
            } catch (CdcException e) {
                // Once all are enabled, a failure may concern any of them.
                for (CdcTable<?, ?> table : done.get() < tables.size() ? List.of(tables.get(done.get())) : tables) {
                    TableName name = new TableName(table.schema(), table.name());
                    if (e.code() == CdcException.Code.CANCELLED || !plan.isNewcomer(name)) {
                        throw e;
                    }
                    failed.put(name, e);
                }
            }
        }
    }

    private void tell(ReplicationPlan plan) {
        List<String> all =
                Stream.concat(plan.notes().stream(), plan.lacks().stream()).toList();
        told.retainAll(all);
        all.stream().filter(told::add).forEach(notes);
    }
}
