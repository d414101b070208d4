package io.typedcdc.contract.life;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.RejectedChange;
import io.typedcdc.RejectedChanges;
import io.typedcdc.Replica;
import io.typedcdc.contract.engine.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Two linked replicas that refuse what certain statements wrote, and what their operator does about it. */
final class Flaws {
    private static final Pattern ROW = Pattern.compile("dbo\\.\\w+ with key \\(id=(\\d+)\\)");

    /** The target refuses the multiples of the first, a filter those of the second, and handlers those of the third. */
    private static final int CHECKED = 7;

    private static final int FILTERED = 11;
    private static final int HANDLED = 13;

    final boolean setsAside;

    private final Life life;
    private final Random random;
    private boolean strict = true;

    Flaws(Life life, Random random, boolean setsAside) {
        this.life = life;
        this.random = random;
        this.setsAside = setsAside;
        for (int table = 0; table < 2; table++) {
            life.target.execute("CREATE TABLE b" + table + " (id int PRIMARY KEY, parent int NULL"
                    + (table == 1 && random.nextBoolean() ? " REFERENCES b0 (id)" : "")
                    + ", stmt int NULL, CONSTRAINT ck_b" + table + " CHECK (stmt % " + CHECKED + " <> 0))");
        }
    }

    static boolean isBad(int statement) {
        return statement % CHECKED == 0 || statement % FILTERED == 0;
    }

    void addTo(CdcSync.Builder builder, List<CdcTable<Entry, Integer>> entities) {
        for (int table = 0; table < 2; table++) {
            builder.replicate(Replica.of(entities.get(table)).into("b" + table).where(entry -> {
                if (strict && entry.statement() % FILTERED == 0) {
                    throw new IllegalArgumentException();
                }
                return true;
            }));
        }
        if (setsAside) {
            builder.setAsideRejected(1_000_000);
        }
    }

    /** Fails after a write that must not stay. Only single rows, since each costs a transaction. */
    void handle(Change<?, ?> change, Connection connection) throws SQLException {
        if (setsAside
                && change.newRow().orElse(null) instanceof Entry row
                && row.statement() % HANDLED == 0
                && row.id() < SourceWorld.KEYS) {
            life.journal.write(connection, 'x', "refused", false);
            life.tally("a handler refuses a change");
            throw new IllegalStateException();
        }
    }

    /** Whether handlers may lack a change, because its commit has one that they refuse. */
    boolean excuses(int statement) {
        int first = 0;
        for (SourceWorld.Commit commit : life.source.commits) {
            if (commit.statement() >= statement) {
                return setsAside && commit.statement() / HANDLED > first / HANDLED;
            }
            first = commit.statement();
        }
        return false;
    }

    /** Does what the message says, if it is about a bad row. */
    boolean correct(String message) {
        Matcher row = ROW.matcher(message);
        if (setsAside || !message.contains("correct or delete that row") || !row.find()) {
            return false;
        }
        assertThat(message).containsAnyOf("ck_b", "Filtering");
        life.changeSource(() -> {
            life.source.settle();
            life.source.tables.subList(0, 2).forEach(table -> life.source.rewrite(table, Flaws::isBad));
        });
        return true;
    }

    void retrySome() {
        String[] ids = ofReplicas().stream()
                .filter(it -> it.retriable() && random.nextBoolean())
                .map(RejectedChange::id)
                .toArray(String[]::new);
        if (ids.length > 0) {
            life.tally("a retry");
            rejected().retry(ids);
        }
    }

    /** For a sync that has caught up. An entry that is not the source's present row would overwrite a newer one. */
    void check() {
        List<RejectedChange> entries = ofReplicas();
        for (SourceTable table : life.source.tables.subList(0, 2)) {
            Map<Integer, Entry> expected = new TreeMap<>(table.rows);
            Set<Object> setAside = new HashSet<>();
            for (RejectedChange entry : entries) {
                if (entry.destination().endsWith("b" + table.number)) {
                    life.tally("a row that is set aside");
                    int id = Integer.parseInt(entry.key());
                    assertThat(setAside.add((long) id))
                            .as("the only entry of its row: %s", entry)
                            .isTrue();
                    Entry row = expected.remove(id);
                    if (entry.retriable()) {
                        assertThat(entry.values().get("stmt"))
                                .as("%s", entry)
                                .isEqualTo(row == null ? null : String.valueOf(row.statement()));
                    }
                }
            }
            assertThat(life.target.query("SELECT id, parent, stmt FROM b" + table.number + " ORDER BY id"))
                    .as("b%d, with the entries %s", table.number, entries)
                    .filteredOn(row -> !setAside.contains(row.get(0)))
                    .isEqualTo(expected.values().stream()
                            .map(row -> Rows.row(row.id(), row.parent(), row.statement()))
                            .toList());
        }
    }

    /** Removes the causes, and then has every entry retried or reloaded. */
    void mend(Instance first, UnaryOperator<Instance> converge) {
        strict = false;
        life.target.execute("ALTER TABLE b0 DROP CONSTRAINT ck_b0; ALTER TABLE b1 DROP CONSTRAINT ck_b1");
        Instance instance = first;
        for (int round = 0; round < 4 && !ofReplicas().isEmpty(); round++) {
            instance.disarm();
            for (RejectedChange entry : ofReplicas()) {
                if (!entry.retriable()) {
                    instance.reload(entry.destination().endsWith("b0") ? 0 : 1);
                    break;
                }
            }
            rejected()
                    .retry(ofReplicas().stream()
                            .filter(RejectedChange::retriable)
                            .map(RejectedChange::id)
                            .toArray(String[]::new));
            instance = converge.apply(instance);
        }
        assertThat(ofReplicas()).isEmpty();
        check();
    }

    private List<RejectedChange> ofReplicas() {
        return rejected().list().stream()
                .filter(it -> it.destination().startsWith("replica"))
                .toList();
    }

    private RejectedChanges rejected() {
        return RejectedChanges.of(life.target.direct(), Life.MAIN);
    }
}
