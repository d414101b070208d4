package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.internal.apply.ReplicaSet;
import io.typedcdc.internal.apply.ReplicaWriter;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.apply.Write;
import io.typedcdc.internal.engine.Destination;
import io.typedcdc.internal.engine.Destinations;
import io.typedcdc.internal.engine.Swap;
import io.typedcdc.internal.engine.TableCopy;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.CapturedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A sync's replicas and handlers in a database. */
final class DatabaseDestinations implements Destinations {
    /** Gives the target a connection for work that is no part of a transaction. */
    @FunctionalInterface
    interface WithoutTransaction {
        boolean ask(Supplier<Boolean> question);
    }

    private final Target target;
    private final TableWatch watch;
    private final WithoutTransaction outside;
    private final Function<BackgroundSwap.Rows, Swap> beside;
    private final ReplicaSet replicaSet;
    private final Map<ReplicaWriter, ReplicaDestination> replicas = new HashMap<>();
    private final List<Destination> all = new ArrayList<>();
    private final List<List<TableCopy>> linked;
    private final Handlers handlers;
    private final BadRowRecovery badRows;

    /** Until the first commit, the tables that have no state. Each is about to be asked whether it is empty. */
    private final Set<TableName> unknown = new LinkedHashSet<>();

    private @Nullable Set<TableName> unknownWithRows;

    DatabaseDestinations(
            SinkConfig config,
            Map<CdcTable<?, ?>, CapturedTable<?, ?>> tables,
            List<ReplicaTables.Opened> opened,
            TableWatch watch,
            Target target,
            HandlerTransaction handlerTransaction,
            FailedRows failedRows,
            OpenEntries rejected,
            WithoutTransaction outside,
            Function<BackgroundSwap.Rows, Swap> beside) {
        this.beside = beside;
        this.target = target;
        this.watch = watch;
        this.outside = outside;
        this.badRows = new BadRowRecovery(config, failedRows, rejected, this, outside);
        this.replicaSet = new ReplicaSet(
                target, opened.stream().map(ReplicaTables.Opened::writer).toList());
        for (ReplicaTables.Opened replica : opened) {
            TableName name = replica.writer().table().name();
            if (!replica.hasState()) {
                unknown.add(name);
            }
            replicas.put(
                    replica.writer(),
                    new ReplicaDestination(replica, watch, replicaSet, badRows, this::askOfTable, () -> isEmpty(name)));
        }
        replicaSet.parentsFirst().forEach(writer -> all.add(destinationOf(writer)));
        this.linked = replicaSet.linked().stream()
                .map(writers ->
                        writers.stream().<TableCopy>map(this::destinationOf).toList())
                .toList();

        this.handlers = new Handlers(config, tables, handlerTransaction::forOneCall);
        handlers.filterWith(badRows, config);
        all.addAll(handlers.all());
    }

    @Override
    public List<Destination> all() {
        return all;
    }

    @Override
    public List<List<TableCopy>> linked() {
        return linked;
    }

    @Override
    public boolean isOutdated() {
        return !replicas.isEmpty() && (!target.dialect().stampsDefinitions() || outside.ask(watch::seesChange));
    }

    @Override
    public BadRowRecovery badRows() {
        return badRows;
    }

    @Override
    public void endTransaction(Lsn commit, Replay replay) {
        try {
            handlers.endTransaction(commit, replay);
        } catch (CdcException e) {
            throw badRows.blameCommit(commit, e);
        }
        replicaSet.endTransaction(commit);
    }

    @Override
    public boolean needCommit() {
        return replicaSet.needsCommit();
    }

    @Override
    public void flush() {
        replicaSet.flush();
    }

    @Override
    public boolean show(List<TableCopy> group, List<TableCopy> replacing, Bookmark asOf, boolean exact) {
        return badRows.show(
                group,
                asOf.lsn(),
                () -> replicaSet.showDeferred(
                        writersOf(group), writersOf(replacing), badRows.missingRows(replacing), asOf, exact));
    }

    @Override
    public Swap showBeside(List<TableCopy> group, List<TableCopy> replacing, Bookmark asOf, boolean exact) {
        Map<TableName, List<Write>> missing = new HashMap<>();
        if (replacing.stream().anyMatch(copy -> copy.rejected() > 0)) {
            outside.ask(() -> {
                missing.putAll(badRows.missingRows(replacing));
                return true;
            });
        }
        return beside.apply(new BackgroundSwap.Rows(
                group.stream().map(ReplicaDestination.class::cast).toList(), replacing, missing, asOf, exact));
    }

    /** Refuses to commit rows that went to a table which has been altered, or has taken a replica's name. */
    void requireSameTables() {
        unknown.clear();
        watch.requireUnchanged(replicas.values().stream()
                .filter(ReplicaDestination::takeWritten)
                .map(replica -> replica.table().name())
                .toList());
    }

    private boolean isEmpty(TableName table) {
        if (!unknown.contains(table)) {
            return askOfTable(() -> target.withRows(List.of(table)).isEmpty());
        }
        if (unknownWithRows == null) {
            askOfTable(() -> {
                unknownWithRows = target.withRows(List.copyOf(unknown));
                return true;
            });
        }
        return !requireNonNull(unknownWithRows).contains(table);
    }

    private boolean askOfTable(Supplier<Boolean> question) {
        try {
            return outside.ask(question);
        } catch (CdcException e) {
            throw explain(e);
        }
    }

    /** A statement may have failed only because its table was altered, dropped or replaced. */
    CdcException explain(CdcException failure) {
        if (replicas.isEmpty() || (failure.code() != Code.NOT_INSTALLED && failure.code() != Code.VALUE_REJECTED)) {
            return failure;
        }
        try {
            return outside.ask(watch::seesChange) ? TableWatch.changed(failure) : failure;
        } catch (CdcException e) {
            failure.addSuppressed(e);
            return failure;
        }
    }

    private ReplicaDestination destinationOf(ReplicaWriter writer) {
        return requireNonNull(replicas.get(writer));
    }

    private static List<ReplicaWriter> writersOf(List<TableCopy> copies) {
        return copies.stream()
                .map(copy -> ((ReplicaDestination) copy).written())
                .toList();
    }
}
