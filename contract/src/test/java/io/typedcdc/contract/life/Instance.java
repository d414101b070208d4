package io.typedcdc.contract.life;

import io.typedcdc.CdcException;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.StartPoint;
import io.typedcdc.Stepped;
import io.typedcdc.SyncResult;
import io.typedcdc.internal.engine.Engine;
import io.typedcdc.internal.engine.Lease;
import io.typedcdc.spring.StarterTarget;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/** One process that runs a version, with the source's names as they were when it was built. */
final class Instance {
    static final Duration TAKEOVER = Duration.ofSeconds(15);

    final String name;
    final Version version;
    final Handlers handlers;
    final Faults sourceFaults = new Faults();
    final Faults targetFaults = new Faults();
    final CdcSync sync;

    /** The times of the simulation at which it was built, and at which its present run began. */
    final int builtAt;

    int runBeganAt = -1;

    /** When it last asked for a reload. */
    int askedAt = -1;

    private final Life life;
    private final List<CdcTable<Entry, Integer>> entities;
    private final Engine engine;
    private final Lease lease;

    /** @param started whether it takes the lease, or makes single runs */
    Instance(Life life, String name, Version version, boolean started) {
        this.life = life;
        this.name = name;
        this.version = version;
        this.builtAt = life.time();
        this.entities = life.source.tables.stream()
                .map(table -> table.entity(version.className()))
                .toList();
        DataSource pool = targetFaults.around(life.target.pool);
        this.handlers = new Handlers(life, new Random(life.random.nextLong()), life.underStarter ? pool : null);
        CdcSync.Builder builder = CdcSync.builder(name)
                .source(sourceFaults.around(life.source.server.dataSource()))
                .target(life.underStarter ? StarterTarget.around(pool) : pool)
                .createMissingTables()
                .startFrom(life.loads || !name.equals(Life.MAIN) ? StartPoint.load() : StartPoint.now())
                .windowSize(version.windowSize())
                .loadConnections(version.loadConnections())
                .sourceRetention(life.retention)
                .onCommit(summary -> life.committed(this, summary));
        version.replicas().forEach(copy -> builder.replicate(copy.of(entities.get(copy.table()))));
        life.warehouse.filter(it -> name.equals(Life.MAIN)).ifPresent(it -> it.addTo(builder, entities));
        life.flaws.filter(it -> name.equals(Life.MAIN)).ifPresent(it -> it.addTo(builder, entities));
        subscribe(builder);
        this.sync = Stepped.build(builder, life.clock);
        this.engine = Stepped.engineOf(sync);
        this.lease = started ? Lease.forNewInstance(TAKEOVER, life.clock) : Lease.NONE;
        engine.setStarted(started);
    }

    private void subscribe(CdcSync.Builder builder) {
        Map<CdcTable<?, ?>, Integer> handled = new LinkedHashMap<>();
        for (int table : version.handled()) {
            handled.put(entities.get(table), table);
            builder.onChange(
                    entities.get(table),
                    (change, connection) -> handlers.onChange(table, change, connection, () -> reload(table)));
        }
        if (!handled.isEmpty() && life.hasTransactionHandler) {
            builder.onTransaction(
                    (transaction, connection) -> handlers.onTransaction(transaction, connection, handled),
                    handled.keySet().toArray(CdcTable<?, ?>[]::new));
        }
    }

    /** The numbers of the source tables that it reads. */
    List<Integer> tables() {
        return IntStream.range(0, entities.size())
                .filter(table -> sync.tables().contains(entities.get(table)))
                .boxed()
                .toList();
    }

    /** The table that a message is about. */
    int tableIn(String message) {
        return tables().stream()
                .filter(table -> Pattern.compile("dbo\\." + entities.get(table).name() + "\\b")
                        .matcher(message)
                        .find())
                .findFirst()
                .orElseThrow(() -> new AssertionError("No source table is named in: " + message));
    }

    void reload(int table) {
        life.note(name + " asks to reload " + table);
        askedAt = life.time();
        life.reloadWasAsked(this, table);
        sync.reload(entities.get(table));
    }

    Optional<SyncResult.Outcome> step() {
        runBeganAt = runBeganAt < 0 ? life.time() : runBeganAt;
        return engine.step(lease);
    }

    void disarm() {
        sourceFaults.disarm();
        targetFaults.disarm();
    }

    void stop() {
        disarm();
        try {
            engine.release(lease);
        } catch (CdcException unreadable) {
            // Its lease runs out instead.
        }
        kill();
    }

    void kill() {
        disarm();
        engine.disconnect();
        sourceFaults.dropConnections();
        targetFaults.dropConnections();
    }
}
