package io.typedcdc.benchmarks.contender;

import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.ChangeHandler;
import io.typedcdc.Replica;
import io.typedcdc.StartPoint;
import io.typedcdc.SyncStatus;
import io.typedcdc.benchmarks.data.Checksum;
import io.typedcdc.benchmarks.data.Operation;
import io.typedcdc.benchmarks.data.Shape;
import io.typedcdc.benchmarks.data.Source;
import io.typedcdc.benchmarks.data.Target;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** {@link CdcSync} with its default settings. */
public final class TypedCdc {
    private TypedCdc() {}

    public static Timing toHandler(Source source) throws Exception {
        Checksum seen = new Checksum();
        try (Target checkpoints = Target.empty(Target.Kind.POSTGRES)) {
            Timing time = time(handling(source, checkpoints, seen), source.changes());
            seen.require(source.backlog().stream());
            return time;
        }
    }

    public static Timing replicate(Source source, Target.Kind kind) throws Exception {
        return replicate(source, kind, sync -> {});
    }

    public static Timing load(Source source) throws Exception {
        return replicate(source, Target.Kind.POSTGRES, sync -> sync.startFrom(StartPoint.load()));
    }

    /** A sync that adds every change of the backlog to {@code seen}. */
    public static CdcSync.Builder handling(Source source, Target checkpoints, Checksum seen) {
        CdcSync.Builder sync = between(source, checkpoints);
        source.tables().forEach(table -> subscribe(sync, table, seen));
        return sync;
    }

    public static CdcSync.Builder between(Source source, Target target) {
        return CdcSync.builder("bench")
                .source(source.dataSource())
                .target(target.dataSource())
                .startFrom(StartPoint.after(source.start()));
    }

    /** From when the sync has checked its configuration until it has committed so many rows. */
    public static Timing time(CdcSync.Builder builder, long rows) throws Exception {
        CompletableFuture<Stopwatch> began = new CompletableFuture<>();
        CompletableFuture<Timing> ended = ending(builder, rows, began);
        try (CdcSync sync = builder.build()) {
            sync.start();
            began.complete(new Stopwatch());
            return ended.get();
        }
    }

    /** Stops the watch when the sync has committed so many rows. */
    static CompletableFuture<Timing> ending(CdcSync.Builder builder, long rows, CompletableFuture<Stopwatch> began) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        builder.onProgress(status -> {
            status.failure().ifPresent(done::completeExceptionally);
            if (status.rowsLoaded() + status.changesApplied() >= rows) {
                done.complete(true);
            }
        });
        return done.thenCombine(began, (yes, watch) -> watch.stop());
    }

    /** Has the sync tell when it has committed changes. */
    public static Arrivals arrivals(CdcSync.Builder builder) {
        Arrivals arrivals = new Arrivals();
        builder.onProgress(status -> {
            status.failure().ifPresent(arrivals::failed);
            if (status.phase() == SyncStatus.Phase.STREAMING || status.changesApplied() > 0) {
                arrivals.reached(status.changesApplied());
            }
        });
        return arrivals;
    }

    public static Running start(CdcSync.Builder builder) {
        Arrivals arrivals = arrivals(builder);
        CdcSync sync = builder.build();
        sync.start();
        return new Running(arrivals, sync::close);
    }

    public static void add(Change<?, ?> change, Checksum seen) {
        if (change instanceof Change.Insert<?, ?> insert) {
            seen.addChange(Operation.INSERT, insert.row());
        } else if (change instanceof Change.Update<?, ?> update) {
            seen.addChange(Operation.UPDATE, update.after());
        } else if (change instanceof Change.Delete<?, ?> delete) {
            seen.addChange(Operation.DELETE, delete.before().toEntity());
        }
    }

    public static CdcSync.Builder replicating(Source source, Target target) {
        CdcSync.Builder sync = between(source, target);
        source.tables().forEach(sync::replicate);
        return sync;
    }

    public static Timing replicate(Source source, Target.Kind kind, Consumer<CdcSync.Builder> settings)
            throws Exception {
        try (Target target = Target.create(kind, source)) {
            CdcSync.Builder sync = replicating(source, target);
            settings.accept(sync);
            Timing time = time(sync, source.changes());
            target.requireRowsOf(source);
            return time;
        }
    }

    /** Into PostgreSQL, where each row that the source began with has one version. */
    public static Timing keepHistory(Source source) throws Exception {
        try (Target target = Target.create(Target.Kind.POSTGRES, source)) {
            CdcSync.Builder sync = between(source, target);
            for (Shape<?> shape : source.workload().shapes()) {
                target.turnIntoHistory(shape);
                sync.replicate(Replica.of(shape.table()).keepHistory());
            }
            Timing time = time(sync, source.changes());
            for (Shape<?> shape : source.workload().shapes()) {
                target.rows(shape, shape.name() + " WHERE cdc_valid_to IS NULL")
                        .require(source.backlog().rows(shape));
            }
            return time;
        }
    }

    private static <E, K> void subscribe(CdcSync.Builder sync, CdcTable<E, K> table, Checksum seen) {
        ChangeHandler<E, K> handler = (change, target) -> add(change, seen);
        sync.onChange(table, handler);
    }
}
