package io.typedcdc.tools;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Difference;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.source.CaptureInstance;
import io.typedcdc.internal.source.TableList;
import io.typedcdc.internal.sync.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import javax.sql.DataSource;

/**
 * The comparison of the target's tables with the source's, row by row.
 *
 * @param notes what it assumed, and what it left out
 */
public record Verify(int tables, List<Difference> differences, List<String> notes) {
    private static final int CHUNK_ROWS = 10_000;
    private static final int LISTED = 1000;
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    /** Compares the replicas of one sync, which must be named if the source does not tell which it is. */
    public static Verify run(
            Entities entities, DataSource source, DataSource target, Optional<String> sync, Progress progress) {
        Replicas known = Replicas.in(Optional.of(target), entities);
        List<String> notes = new ArrayList<>(known.notes());
        List<ReplicaSpec<?, ?>> replicas = new ArrayList<>(known.assumed());
        if (!replicas.isEmpty()
                && source instanceof Database one
                && target instanceof Database other
                && one.hasUrlOf(other)) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The target is the source, so each table would be compared with itself. Name with --entity only those that a sync has replicated.");
        }
        for (Replicas.Stored stored : ofOneSource(known.stored(), source, sync)) {
            ReplicaSpec<?, ?> spec = stored.spec();
            if (stored.definition().isFiltered()) {
                notes.add(stored.table() + " is filtered by code, and was not compared. Call CdcSync.verify().");
            } else if (!stored.definition().isMapped()
                    && !spec.source().keyColumns().isEmpty()) {
                for (String masked : new TreeSet<>(spec.masks().keySet())) {
                    notes.add("Column " + masked + " of " + stored.table()
                            + " is masked, and was not compared. Call CdcSync.verify().");
                    spec = spec.leavingOut(masked);
                }
                replicas.add(spec);
            }
        }
        String keyless = entities.specs().stream()
                .filter(spec -> spec.key().isEmpty())
                .map(TableSpec::entity)
                .collect(joining(", "));
        if (!keyless.isEmpty()) {
            notes.add(0, "Not compared, for want of a key: " + keyless + ".");
        }
        if (replicas.isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "No rows can be compared. " + String.join(" ", notes)
                            + (keyless.isEmpty() ? "" : " Put @CdcKey on the key's members."));
        }
        return new Verify(replicas.size(), compare(replicas, source, target, progress), notes);
    }

    /** Where one of an entity's syncs has read a capture instance of this source, leaves out those that have not. */
    private static List<Replicas.Stored> likelyOf(DataSource source, List<Replicas.Stored> all) {
        if (all.stream().map(Replicas.Stored::sync).distinct().count() < 2) {
            return all;
        }
        try (Db db = Db.open(source, "source")) {
            Set<String> instances = TableList.instances(db).keySet().stream()
                    .map(CaptureInstance::identity)
                    .collect(toSet());
            Set<String> syncs = all.stream()
                    .filter(it -> it.source().instances().stream().anyMatch(instances::contains))
                    .map(Replicas.Stored::sync)
                    .collect(toSet());
            Set<CdcTable<?, ?>> covered = all.stream()
                    .filter(it -> syncs.contains(it.sync()))
                    .map(it -> it.spec().source())
                    .collect(toSet());
            return all.stream()
                    .filter(it -> syncs.contains(it.sync())
                            || !covered.contains(it.spec().source()))
                    .toList();
        }
    }

    /** Several syncs may each have a source of their own, and copies of one database have the same capture instances. */
    private static List<Replicas.Stored> ofOneSource(
            List<Replicas.Stored> all, DataSource source, Optional<String> sync) {
        List<Replicas.Stored> chosen = (sync.isPresent() ? all : likelyOf(source, all))
                .stream().filter(it -> sync.map(it.sync()::equals).orElse(true)).toList();
        Map<CdcTable<?, ?>, String> syncs = new HashMap<>();
        boolean shared = chosen.stream()
                .anyMatch(it -> !syncs.computeIfAbsent(it.spec().source(), entity -> it.sync())
                        .equals(it.sync()));
        if (shared || (sync.isPresent() && chosen.isEmpty())) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "Name the sync that reads this source with --sync. Those that replicate these entities are: "
                            + all.stream().map(Replicas.Stored::sync).distinct().toList() + ".");
        }
        return chosen;
    }

    private static List<Difference> compare(
            List<ReplicaSpec<?, ?>> replicas, DataSource source, DataSource target, Progress progress) {
        List<Difference> differences = new ArrayList<>();
        try (Db from = Db.open(source, "source", TIMEOUT);
                Db to = Db.open(target, "target", TIMEOUT)) {
            for (int i = 0; i < replicas.size(); i++) {
                progress.report(i, replicas.size());
                differences.addAll(Verification.compare(from, new Target(to), replicas.get(i), CHUNK_ROWS, LISTED));
            }
        }
        progress.report(replicas.size(), replicas.size());
        return differences;
    }

    /** The differences and the verdict, with what the verdict does not cover. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        differences.forEach(
                difference -> lines.add(difference.kind() + " " + difference.table() + " " + difference.key()));
        lines.add(
                differences.isEmpty()
                        ? "No row differs in " + tables + " table(s)."
                        : differences.size()
                                + " row(s) differ; at most 1,000 are listed per table. Rows whose changes are not applied yet differ too.");
        lines.addAll(notes);
        return lines;
    }
}
