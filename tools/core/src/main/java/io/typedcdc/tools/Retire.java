package io.typedcdc.tools;

import io.typedcdc.CdcConsumer;
import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.sink.Checkpoints;
import io.typedcdc.internal.source.CaptureState;
import io.typedcdc.internal.source.TableIdentity;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/** Drops the capture instances that a migration replaced. */
public final class Retire {
    private static final String READS_NONE = "=none";

    /** @param mayRead whether it counts even if it is not named */
    private record Reader(String name, boolean mayRead, Supplier<Optional<Lsn>> position) implements CdcConsumer {
        @Override
        public Optional<Lsn> passed() {
            return position.get();
        }
    }

    private Retire() {}

    /**
     * Returns what was done, for the user. The syncs and batch jobs in the target count whether they are named or not.
     *
     * @param consumers each the name of a sync or a job in the target, {@code name=LSN} with the last commit that a consumer has
     *     passed, or {@code name=none} for one in the target that reads none of the tables
     */
    public static String run(
            Entities entities, DataSource source, Optional<? extends DataSource> target, List<String> consumers) {
        List<Reader> found = target.map(it -> readersIn(it, rollingOver(entities, source), consumers))
                .orElse(List.of());
        List<CdcConsumer> all = new ArrayList<>();
        Set<String> named = new HashSet<>();
        for (String text : consumers) {
            int split = text.endsWith(READS_NONE) ? text.lastIndexOf('=') : text.lastIndexOf("=0x");
            String name = split < 0 ? text : text.substring(0, split);
            named.add(name);
            if (split < 0) {
                all.addAll(lookUp(name, found, target.isPresent()));
            } else if (!text.endsWith(READS_NONE)) {
                Lsn passed = Lsn.parse(text.substring(split + 1));
                all.add(new Reader(name, true, () -> Optional.of(passed)));
            }
        }
        List<Reader> unnamed = found.stream()
                .filter(it -> it.mayRead() && !named.contains(it.name()))
                .toList();
        // With no consumer named it refuses, whatever was found.
        all.addAll(consumers.isEmpty() ? List.of() : unnamed);
        try {
            List<String> dropped =
                    CdcSetup.retire(source, all, entities.tables().toArray(CdcTable<?, ?>[]::new));
            return dropped.isEmpty()
                    ? "No table has an old capture instance."
                    : "Dropped " + String.join(", ", dropped) + ".";
        } catch (CdcException e) {
            throw unnamed.isEmpty()
                    ? e
                    : new CdcException(
                            e.code(),
                            e.getMessage() + " These count because the target has them: "
                                    + unnamed.stream()
                                            .map(Reader::name)
                                            .distinct()
                                            .collect(Collectors.joining(", "))
                                    + ". Give one as the consumer name=LSN to say how far it has got, or as name"
                                    + READS_NONE
                                    + " if it reads none of these tables.",
                            e);
        }
    }

    /** A sync and a job may have one name. */
    private static List<Reader> lookUp(String name, List<Reader> found, boolean hasTarget) {
        if (!hasTarget) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "Consumer " + name + " is looked up in the target, and none was given."
                            + " Give the target's URL, or the last commit that it has passed, as " + name + "=LSN.");
        }
        List<Reader> readers =
                found.stream().filter(reader -> reader.name().equals(name)).toList();
        return readers.isEmpty() ? List.of(new Reader(name, true, Optional::empty)) : readers;
    }

    /** The capture instances of the tables that have an old one. */
    private static List<CaptureState.Instance> rollingOver(Entities entities, DataSource source) {
        try (Db db = Db.open(source, "source")) {
            SourceSchema schema = SchemaReader.captured(
                    db, entities.specs().stream().map(TableSpec::table).toList());
            Set<TableName> tables = entities.specs().stream()
                    .filter(spec -> schema.family(spec).size() > 1)
                    .flatMap(spec -> schema.table(spec.table()).stream())
                    .map(table -> table.name())
                    .collect(Collectors.toSet());
            return CaptureState.read(db).stream()
                    .flatMap(state -> state.instances().stream())
                    .filter(instance -> tables.contains(instance.table()))
                    .toList();
        }
    }

    private static List<Reader> readersIn(
            DataSource target, List<CaptureState.Instance> instances, List<String> consumers) {
        // A reader that has not run since a table was renamed knows it only by its instances.
        Predicate<TableIdentity> concerned = read -> instances.stream()
                .anyMatch(it -> read.instances().contains(it.capture().identity())
                        || it.table().quoted().equalsIgnoreCase(read.name().quoted()));
        List<Reader> readers = new ArrayList<>();
        try (Db db = Db.open(target, "target")) {
            for (String name : Checkpoints.names(db)) {
                if (consumers.stream().anyMatch(text -> text.startsWith(name + "="))) {
                    // Its checkpoint is not needed, and may be unreadable.
                    continue;
                }
                Checkpoint checkpoint = Checkpoints.read(db, name);
                boolean reads = checkpoint.states().values().stream()
                        .anyMatch(state -> concerned.test(state.identity().source()));
                readers.add(new Reader(name, reads, checkpoint::passed));
            }
            for (BatchJob job : BatchJob.allIn(new Target(db))) {
                readers.add(new Reader(
                        job.name(),
                        instances.stream().anyMatch(it -> job.mayRead(it.table()))
                                || job.stored().stream()
                                        .flatMap(it -> it.details().tables().values().stream())
                                        .anyMatch(concerned),
                        () -> job.stored().flatMap(stored -> stored.state().processed())));
            }
        }
        return readers;
    }
}
