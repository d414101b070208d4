package io.typedcdc.internal.control;

import io.typedcdc.CdcConsumer;
import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.sink.Checkpoints;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.Gaps;
import io.typedcdc.internal.source.TableIdentity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the syncs and batch jobs in a target that would lose changes of some source tables to a purge or a retirement. */
public final class Consumers {
    private static final Logger LOG = LoggerFactory.getLogger(Consumers.class);

    private record Found(String name, Optional<Lsn> passed) implements CdcConsumer {}

    private final Gaps gaps;

    private Consumers(Gaps gaps) {
        this.gaps = gaps;
    }

    /**
     * Those that may read one of the tables of this source, each with the last commit that it has passed in them. One
     * that has lost changes already is left out, as it must load again anyway.
     */
    public static List<CdcConsumer> foundIn(DataSource target, Db source, List<? extends CdcTable<?, ?>> tables) {
        List<Map.Entry<String, Function<Consumers, Stream<Lsn>>>> stored = new ArrayList<>();
        try (Db db = Db.open(target, "target")) {
            for (String sync : readable("the syncs", () -> Checkpoints.names(db).stream())) {
                for (Checkpoint checkpoint : readable(sync, () -> Stream.of(Checkpoints.read(db, sync)))) {
                    stored.add(Map.entry(sync, search -> search.needs(checkpoint)));
                }
            }
            Target jobs = new Target(db);
            for (TableName table : StateTable.namesIn(jobs)) {
                boolean near = table.schema().equals(jobs.defaultSchema());
                for (StoredJob job : readable("the jobs of " + table, () -> StateTable.jobsIn(jobs, table))) {
                    stored.add(Map.entry(
                            job.name(),
                            search -> near && job.tables().isEmpty() ? search.mayNeed(job) : search.needs(job)));
                }
            }
        }
        // The source is read last, or one that has just gone past its head would seem to read another log.
        Consumers search = new Consumers(SourceView.read(source, tables).gaps());
        List<CdcConsumer> found = new ArrayList<>();
        stored.forEach(it -> add(found, it.getKey(), () -> it.getValue().apply(search)));
        return found;
    }

    private static void add(List<CdcConsumer> found, String name, Supplier<Stream<Lsn>> positions) {
        readable(name, positions).stream()
                .min(Comparator.naturalOrder())
                .ifPresent(slowest -> found.add(new Found(name, Optional.of(slowest))));
    }

    /** Jobs and syncs often run as users who have no right on each other's tables. */
    private static <T> List<T> readable(String what, Supplier<Stream<T>> read) {
        try {
            return read.get().toList();
        } catch (CdcException e) {
            if (e.code() != Code.ACCESS_DENIED && e.code() != Code.CHECKPOINT_UNREADABLE) {
                throw e;
            }
            LOG.warn("Only a listed consumer can stand for {} in the target. {}", what, e.getMessage());
            return List.of();
        }
    }

    private Stream<Lsn> needs(Checkpoint sync) {
        return sync.states().entrySet().stream().flatMap(state -> {
            Bookmark position = sync.positionOf(state.getKey());
            return needs(state.getValue().identity().source(), position, position.lsn());
        });
    }

    private Stream<Lsn> needs(StoredJob job) {
        return job.details().tables().values().stream()
                .flatMap(table -> job.state().needsChangesAfter().stream()
                        .flatMap(passed -> needs(table, job.details().position(), passed)));
    }

    /** A state that only SSIS or the first release has written does not say what it reads. */
    private Stream<Lsn> mayNeed(StoredJob job) {
        return job.state().needsChangesAfter().stream()
                .filter(passed -> gaps.tables().stream().anyMatch(table -> hasChangesAfter(table, passed)));
    }

    private static boolean hasChangesAfter(CapturedTable<?, ?> table, Lsn passed) {
        return table.captures().stream().anyMatch(it -> it.instance().covers(passed.next()));
    }

    /** Databases that were restored from one backup have the same tables and instances, so only a commit tells them apart. */
    private Stream<Lsn> needs(TableIdentity read, Bookmark seen, Lsn passed) {
        return gaps.tables().stream()
                .filter(table -> !Collections.disjoint(table.identity().instances(), read.instances())
                        && gaps.otherLog(table, seen, "").isEmpty()
                        && hasChangesAfter(table, passed))
                .map(table -> passed);
    }
}
