package io.typedcdc.contract.life;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcConsumer;
import io.typedcdc.CdcException;
import io.typedcdc.CdcTable;
import io.typedcdc.CommitSummary;
import io.typedcdc.Stepped;
import io.typedcdc.SyncResult;
import io.typedcdc.SyncStatus;
import io.typedcdc.contract.engine.Rows;
import io.typedcdc.internal.engine.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One random life of a sync. */
final class Life implements AutoCloseable {
    static final String MAIN = "main";

    private static final String RIVAL = "rival";
    private static final int EVENTS = 40;
    private static final int MOST_STEPS = 2000;

    final Random random;
    final boolean underStarter;
    final boolean loads;

    /** Without one, the handlers of each table go their own way during loads. */
    final boolean hasTransactionHandler;

    /** If the syncs are told that changes are kept for seconds, replicas take them while they load. */
    final Duration retention;

    final SourceWorld source;
    final TargetWorld target;
    final Journal journal;
    final Optional<Warehouse> warehouse;
    final Optional<Flaws> flaws;
    final Clock clock = () -> this.nanos;

    int sourceNamesChangedAt = -1;
    int targetTablesChangedAt = -1;

    /** When a change table or a work table was last dropped, which a run that was going on may trip over. */
    int tableWentAt = -1;

    boolean hasRemapped;
    boolean handlerHasCommitted;

    private final boolean bulk;
    private final boolean linked;
    private final Map<String, Integer> coverage;
    private final Operator operator = new Operator(this);
    private final List<String> diary = new ArrayList<>();

    /** At most two of the main sync, the newer last. */
    private final List<Instance> instances = new ArrayList<>();

    private final Map<String, Integer> replicaSources = new HashMap<>();
    private final Map<Instance, Set<Integer>> reloadsAsked = new HashMap<>();
    private @Nullable Instance rival;
    private List<List<Object>> rivalRows = List.of();
    private long nanos;
    private int time;
    private int sourceChangedAt;

    /** @param coverage counts what happened, over all lives */
    Life(long seed, boolean postgres, Map<String, Integer> coverage) {
        this.random = new Random(new java.util.SplittableRandom(seed).nextLong());
        this.coverage = coverage;
        this.underStarter = random.nextBoolean();
        this.loads = random.nextInt(4) > 0;
        this.hasTransactionHandler = random.nextBoolean();
        this.retention = random.nextBoolean() ? Duration.ofSeconds(4) : Duration.ofDays(3);
        this.bulk = postgres ? random.nextInt(3) > 0 : random.nextInt(16) == 0;
        this.linked = random.nextInt(3) == 0;
        this.target = new TargetWorld(random, postgres, linked);
        this.source = new SourceWorld(random, bulk, loads);
        this.journal = new Journal(source, target);
        this.warehouse = Optional.of(new Warehouse(this, new Random(seed))).filter(it -> seed % 4 < 2);
        int kind = (int) (seed / 2 % 5);
        this.flaws = kind < 3 ? Optional.empty() : Optional.of(new Flaws(this, new Random(seed), kind == 4));
        flaws.filter(it -> it.setsAside).ifPresent(it -> journal.excuse(it::excuses));
        note("starter " + underStarter + ", loads " + loads + ", bulk " + bulk + ", linked " + linked + ", retention "
                + retention + ", transactions " + hasTransactionHandler);
    }

    void play() {
        try {
            deploy(true);
            if (!loads) {
                converge(instances.get(0));
            }
            for (int event = 0; event < EVENTS; event++) {
                time++;
                happen();
                time++;
                work();
            }
            finish();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(String.join("\n", diary) + "\n" + e.getMessage(), e);
        }
    }

    int time() {
        return time;
    }

    void note(String what) {
        diary.add(time + " " + what);
    }

    void followed(String remedy) {
        count("remedy: " + remedy);
    }

    private void count(String what) {
        note(what);
        tally(what);
    }

    void tally(String what) {
        coverage.merge(what, 1, Integer::sum);
    }

    void reloadWasAsked(Instance asker, int table) {
        reloadsAsked.computeIfAbsent(asker, it -> new HashSet<>()).add(table);
        acceptGaps();
    }

    /** A reload is the user's acceptance of any gap that is there when a run takes it up. */
    private void acceptGaps() {
        reloadsAsked.values().stream()
                .flatMap(Set::stream)
                .filter(table -> source.tables.get(table).mayHaveGap)
                .forEach(table -> {
                    journal.gaveUp(table);
                    warehouse.ifPresent(it -> it.gaveUp(table));
                });
    }

    void changeSource(Runnable change) {
        change.run();
        sourceChangedAt = time++;
    }

    private void happen() {
        flaws.ifPresent(Flaws::retrySome);
        int choice = random.nextInt(100);
        if (choice < 45) {
            commitOnSource();
        } else if (choice < 65) {
            onSource(source.tables.get(random.nextInt(SourceWorld.TABLES)));
            sourceChangedAt = time;
        } else if (choice < 71) {
            onTarget();
        } else {
            onApplication(instances.get(random.nextInt(instances.size())));
        }
    }

    private void onSource(SourceTable table) {
        List<CdcConsumer> consumers = Stream.of(MAIN, RIVAL)
                .limit(rival == null ? 1 : 2)
                .map(name -> CdcConsumer.sync(name, target.direct()))
                .toList();
        boolean canAsk = !handlerHasCommitted
                && !target.tablesLike("typed_cdc_checkpoints").isEmpty();
        switch (random.nextInt(16)) {
            case 0, 1, 2 -> act("pause or resume capture", source::pauseOrResumeCapture);
            case 3, 4 -> act("heartbeat", source::settle);
            case 5, 6 -> act("set the clock back", source::setClockBack);
            case 7, 8 ->
                act("rename a source table", () -> {
                    source.rename(table);
                    sourceNamesChangedAt = time;
                });
            case 9 ->
                act("swap or drop a source table", () -> {
                    source.replace(table, random.nextInt(3) == 0);
                    sourceNamesChangedAt = time;
                });
            case 10, 11, 12 ->
                act("roll over", () -> {
                    source.beginRollover(table);
                    if (canAsk) {
                        source.endRollover(table, consumers);
                    }
                });
            case 13 ->
                act("drop an instance early", () -> {
                    source.beginRollover(table);
                    source.endRollover(table, List.of());
                    tableWentAt = time;
                });
            case 14 -> act("purge behind the syncs", canAsk ? () -> source.purgeBehind(consumers) : () -> {});
            default -> act("clean up", source::cleanUp);
        }
        note("on table " + table.number);
        acceptGaps();
    }

    private void onTarget() {
        List<String> tables = new ArrayList<>(target.tablesLike("r_%"));
        tables.removeIf(name -> name.equals("requests") || isRivals(name) || (linked && name.matches("r[01]")));
        Collections.shuffle(tables, random);
        int choice = tables.isEmpty() ? 0 : random.nextInt(tables.size() < 2 ? 4 : 5);
        switch (choice) {
            case 0 ->
                act("drop the work tables", () -> {
                    target.tablesLike("typed_cdc_work%").forEach(target::drop);
                    tableWentAt = time;
                });
            case 1 -> act("drop a replica", () -> target.drop(tables.get(0)));
            case 2 -> act("rename a replica", () -> target.putAside(tables.get(0)));
            case 3 -> act("replace a replica", () -> target.replace(tables.get(0)));
            default -> act("swap two replicas", () -> target.swap(tables.get(0), tables.get(1)));
        }
        note("among " + tables);
        targetTablesChangedAt = time;
    }

    private boolean isRivals(String table) {
        return rival != null && rival.version.replicas().get(0).into().equals(table);
    }

    private void onApplication(Instance instance) {
        switch (random.nextInt(14)) {
            case 0, 1, 2 -> act("deploy", () -> deploy(random.nextInt(3) > 0));
            case 3, 4 ->
                act("reload", () -> {
                    instance.disarm();
                    instance.reload(instance.tables()
                            .get(random.nextInt(instance.tables().size())));
                });
            case 5, 6, 7 -> (random.nextInt(3) == 0 ? instance.sourceFaults : instance.targetFaults).arm(random);
            case 8, 9 ->
                instance.handlers.slipAtTheNextChange(
                        List.of(Handlers.Slip.values()).get(random.nextInt(4)));
            case 10 -> act("kill", () -> redeploy(instance, instance.version));
            case 11, 12 -> nanos += Duration.ofSeconds(random.nextInt(90)).toNanos();
            default -> act("run a second sync", this::runRival);
        }
    }

    private void act(String what, Runnable action) {
        count(what);
        action.run();
    }

    private void deploy(boolean started) {
        if (instances.size() == 2 || (!instances.isEmpty() && random.nextBoolean())) {
            instances.remove(0).stop();
        }
        instances.add(build(MAIN, Version.random(random, linked, bulk), started));
    }

    private Instance build(String name, Version version, boolean started) {
        note(name + (started ? " starts " : " runs ") + version);
        for (Version.Copy copy : version.replicas()) {
            Integer before = replicaSources.put(name + copy.into(), copy.table());
            hasRemapped |= before != null && before != copy.table();
        }
        for (int number : version.handled()) {
            SourceTable table = source.tables.get(number);
            table.entities.add(version.className());
            if (table.mayLookNew()) {
                journal.gaveUp(number);
            }
        }
        return new Instance(this, name, version, started);
    }

    /** Ends the process, and starts one whose entities have the source's present names. */
    Instance redeploy(Instance old, Version version) {
        old.kill();
        nanos += random.nextBoolean() ? 0 : Instance.TAKEOVER.toNanos() + 1;
        Instance next = build(old.name, version, random.nextBoolean());
        instances.replaceAll(instance -> instance.equals(old) ? next : instance);
        rival = old.equals(rival) ? next : rival;
        return next;
    }

    /** It wants a table that the main sync may have, or may want later. */
    private void runRival() {
        if (rival == null) {
            Version.Copy copy =
                    new Version.Copy(random.nextInt(SourceWorld.TABLES), random.nextBoolean() ? "r2" : "r2b", 2, false);
            rival = build(RIVAL, new Version("rival.Entity", List.of(copy), List.of(), 500, 1), false);
        } else {
            checkRivalsRows();
        }
        source.settle();
        sourceChangedAt = time++;
        converge(rival);
        rivalRows = target.query(rival.version.replicas().get(0).query());
    }

    private void checkRivalsRows() {
        assertThat(target.query(rival.version.replicas().get(0).query()))
                .as("the other sync's table")
                .isEqualTo(rivalRows);
    }

    /** The instances take turns, and requests use the pool between their steps. */
    private void work() {
        for (int steps = random.nextInt(5); steps > 0; steps--) {
            if (random.nextInt(3) == 0) {
                target.serveRequest();
            }
            nanos += Duration.ofSeconds(random.nextInt(3)).toNanos();
            if (step(instances.get(random.nextInt(instances.size()))).caughtUp()) {
                return;
            }
        }
    }

    private record Step(Instance goesOn, boolean caughtUp) {}

    /** A swap holds locks in the target, so only the source goes on until it has ended. */
    private Step step(Instance instance) {
        Step stepped = oneStep(instance);
        for (int steps = 0; Stepped.awaitSwap(); steps++) {
            assertThat(steps).as("steps during a swap").isLessThan(MOST_STEPS);
            count("step during a swap");
            if (random.nextInt(4) == 0) {
                commitOnSource();
            }
            stepped = oneStep(stepped.goesOn());
        }
        return stepped;
    }

    private void commitOnSource() {
        source.transaction();
        sourceChangedAt = time;
        note("commit up to statement " + source.statements());
    }

    /** Counts what shows that loads and changes have taken turns. */
    void committed(Instance instance, CommitSummary summary) {
        Set<CdcTable<?, ?>> loading = instance.sync.status().tables().stream()
                .filter(table -> table.phase() == SyncStatus.Phase.LOADING)
                .map(SyncStatus.Table::table)
                .collect(Collectors.toSet());
        if (summary.changesApplied() > 0 && !loading.isEmpty()) {
            count(
                    summary.tables().stream().anyMatch(it -> loading.contains(it.table()))
                            ? "changes of a table that loads"
                            : "changes beside a load");
        }
    }

    private Step oneStep(Instance instance) {
        Optional<SyncResult.Outcome> outcome;
        try {
            outcome = instance.step();
        } catch (Faults.Crash crash) {
            count("crash");
            return new Step(redeploy(instance, instance.version), false);
        } catch (CdcException failure) {
            note(instance.name + " of " + instance.builtAt + " stops: " + failure.getMessage());
            Instance next = instance.sourceFaults.takeStruck() + instance.targetFaults.takeStruck() > 0
                    ? survive(instance)
                    : operator.attend(instance, failure);
            next.runBeganAt = -1;
            return new Step(next, false);
        }
        note(instance.name + " of " + instance.builtAt + " steps: "
                + outcome.map(Enum::name).orElse("more"));
        boolean caughtUp = outcome.filter(
                        it -> it == SyncResult.Outcome.CAUGHT_UP || it == SyncResult.Outcome.CAPTURE_STALLED)
                .isPresent();
        if (caughtUp) {
            if (instance.askedAt < instance.runBeganAt) {
                reloadsAsked.remove(instance);
            }
            check(instance);
        }
        instance.runBeganAt = outcome.isPresent() ? -1 : instance.runBeganAt;
        return new Step(instance, caughtUp);
    }

    private Instance survive(Instance instance) {
        count("JDBC fault");
        // A real fault that strikes just after a connection was taken leaves none behind.
        instance.sourceFaults.dropConnections();
        instance.targetFaults.dropConnections();
        return instance;
    }

    /** A run that has caught up has everything, unless the source has moved on or a table was changed under it. */
    private void check(Instance instance) {
        if (source.isPaused() || instance.runBeganAt <= sourceChangedAt) {
            return;
        }
        instance.version.handled().forEach(journal::caughtUp);
        warehouse.filter(it -> instance.name.equals(MAIN)).ifPresent(Warehouse::check);
        flaws.filter(it -> instance.name.equals(MAIN)).ifPresent(Flaws::check);
        if (instance.builtAt <= targetTablesChangedAt) {
            return;
        }
        tally("comparison");
        for (Version.Copy copy : instance.version.replicas()) {
            assertThat(target.query(copy.query()))
                    .as("%s", copy)
                    .isEqualTo(source.tables.get(copy.table()).rows.values().stream()
                            .filter(copy::keeps)
                            .map(row -> Rows.row(row.id(), row.parent(), row.statement()))
                            .toList());
        }
    }

    private Instance converge(Instance first) {
        time++;
        Instance instance = first;
        for (int steps = 0; steps < MOST_STEPS; steps++) {
            nanos += Duration.ofSeconds(4).toNanos();
            if (flaws.isPresent() && steps % 16 == 15) {
                // A constraint's objection to loaded rows is final only once capture has passed the load.
                source.server.advanceClock(Duration.ofMinutes(30));
                source.settle();
            }
            Step stepped = step(instance);
            instance = stepped.goesOn();
            if (stepped.caughtUp()) {
                return instance;
            }
        }
        throw new AssertionError("It does not converge");
    }

    private void finish() {
        Version last = random.nextBoolean() ? instances.get(0).version : Version.random(random, linked, bulk);
        instances.forEach(Instance::stop);
        instances.clear();
        source.settle();
        sourceChangedAt = time++;
        instances.add(build(MAIN, last, false));
        Instance instance = converge(instances.get(0));
        target.endRequests();
        check(converge(instance));
        flaws.ifPresent(it -> it.mend(instances.get(0), this::converge));
        journal.check(last.handled(), loads, hasTransactionHandler ? List.of('c', 't') : List.of('c'));
        if (rival != null) {
            checkRivalsRows();
        }
        assertThat(target.query("SELECT * FROM requests"))
                .as("what requests rolled back")
                .isEmpty();
    }

    @Override
    public void close() {
        instances.forEach(Instance::kill);
        Optional.ofNullable(rival).ifPresent(Instance::kill);
        try (source) {
            target.close();
        }
    }
}
