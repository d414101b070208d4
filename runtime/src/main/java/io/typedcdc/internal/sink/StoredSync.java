package io.typedcdc.internal.sink;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.engine.ReloadRequest;
import io.typedcdc.internal.engine.Remedies;
import io.typedcdc.internal.jdbc.Db;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A sync as an operator finds it in its target, with none of its program at hand. */
public final class StoredSync {
    private final Target target;
    private final String name;
    private final HomeSchema home;

    /** For one of the {@link #names}. */
    public StoredSync(Db db, String name) {
        this.home = HomeSchema.of(db, name);
        this.target = new Target(db, home.schema());
        this.name = name;
    }

    /** Those that have a checkpoint, and those that stopped before they had one. */
    public static List<String> names(Db db) {
        Target target = new Target(db);
        OwnTable checkpoints = CheckpointRow.tableIn(target, target.defaultSchema());
        // A target that ignores case may have the stop under another spelling than the checkpoint.
        return Stream.concat(
                        Checkpoints.names(db).stream(),
                        new StopRows(target)
                                .syncs().stream()
                                        .filter(sync -> CheckpointRow.find(checkpoints, sync)
                                                .isEmpty()))
                .distinct()
                .sorted()
                .toList();
    }

    /** False if no sync has ever reached the schemas that this connection looks in, or the login may not see that. */
    public static boolean anyHasBeenIn(Db db) {
        Dialect dialect = new Target(db).dialect();
        return dialect.searchPath(db).schemas().stream()
                .anyMatch(dialect.schemasWith(db, CheckpointRow.TABLE)::contains);
    }

    /** With the requests that wait. */
    public Checkpoint checkpoint() {
        Checkpoints.requireVisible(target, name);
        RequestRows requests = new RequestRows(target, name);
        return Checkpoints.read(target, name, home)
                .withRequests(requests.table().exists() ? requests.read() : List.of());
    }

    public Optional<Stop> stop() {
        return new StopRows(target).read(name);
    }

    /** For a failure that came before the sync itself could run. */
    public void stopWith(CdcException cause) {
        new StopRows(target).write(name, Stop.of(cause, false));
    }

    /** How many changes are set aside and not settled, by the id of their destination's state. */
    public Map<String, Long> rejected() {
        RejectedTable rows = new RejectedTable(target, name);
        return !rows.exists()
                ? Map.of()
                : rows.readOpen().stream()
                        .collect(Collectors.groupingBy(RejectedTable.Open::destination, Collectors.counting()));
    }

    /** Forgets every destination and request, and the stop, so that nothing waits for this sync and no status counts it. */
    public List<String> forgetAll() {
        Owners owners = Owners.ofSyncs(target);
        owners.createIfMissing();
        List<String> labels =
                Checkpoints.labels(Checkpoints.read(target, name, home), owners.tablesOf(Owner.sync(name)));
        Checkpoints.forget(target.db(), name, labels);
        new StopRows(target).remove(name);
        RequestRows requests = new RequestRows(target, name);
        requests.remove(requests.read().stream());
        return labels;
    }

    public void reloadAll() {
        Checkpoints.request(target, name, List.of(ReloadRequest.forAll()));
    }

    /**
     * Asks for all of these or for none, and returns what they were taken for.
     *
     * @param subjects each a source table, with or without its schema, or a replica as {@link Identity#label} names it
     */
    public List<String> reload(List<String> subjects) {
        List<Identity> known = Checkpoints.read(target, name, home).states().values().stream()
                .map(DestinationState::identity)
                .toList();
        List<ReloadRequest> requests = new ArrayList<>();
        List<String> meant = new ArrayList<>();
        for (String subject : subjects) {
            Optional<Identity.Table> replica = known.stream()
                    .filter(it -> it.label().equals(subject))
                    .findFirst()
                    .map(Identity::target);
            String table = replica.isPresent() ? subject : tableCalled(subject, known);
            meant.add(table);
            requests.add(replica.map(it -> ReloadRequest.forReplica(it.name()))
                    .orElseGet(() -> ReloadRequest.forTable(table)));
        }
        Checkpoints.request(target, name, requests);
        return meant;
    }

    /** A request for an unknown table would wait, and might one day give up rows that nobody meant to. */
    private String tableCalled(String subject, List<Identity> known) {
        List<String> all = known.stream()
                .map(it -> it.source().name().toString())
                .distinct()
                .sorted()
                .toList();
        if (all.contains(subject)) {
            return subject;
        }
        Optional<String> inStop = stop().flatMap(stop -> Pattern.compile(
                        Pattern.quote(Remedies.reload("")) + "((?iu:" + Pattern.quote(subject) + ")) to ")
                .matcher(stop.message())
                .results()
                .map(found -> found.group(1))
                .findFirst());
        List<String> alike = known.stream()
                .map(it -> it.source().name())
                .filter(it -> subject.equalsIgnoreCase(it.toString()) || subject.equalsIgnoreCase(it.name()))
                .map(String::valueOf)
                .distinct()
                .sorted()
                .toList();
        return inStop.or(() -> alike.stream().findFirst().filter(it -> alike.size() == 1))
                .orElseThrow(() -> new CdcException(
                        Code.INVALID_ARGUMENT,
                        "Nothing was asked for, as " + subject
                                + (alike.isEmpty()
                                        ? " is no table of sync " + name + ". It has: "
                                        : " stands for several tables of sync " + name + ". Name one of: ")
                                + (all.isEmpty() ? "none so far" : String.join(", ", alike.isEmpty() ? all : alike))
                                + "."));
    }
}
