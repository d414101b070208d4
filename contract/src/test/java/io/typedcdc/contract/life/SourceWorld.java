package io.typedcdc.contract.life;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcConsumer;
import io.typedcdc.CdcException;
import io.typedcdc.CdcPurge;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcTable;
import io.typedcdc.contract.engine.SqlRunner;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The source, what its application and its DBA do to it, and the true history of its rows. */
final class SourceWorld implements AutoCloseable {
    static final int TABLES = 3;

    static final int KEYS = 6;

    /** Enough for the bulk paths. */
    private static final int MANY = 210;

    /** A change that was committed. No two have the same {@code what}. */
    record Committed(int table, int statement, String what) {}

    /** The rows of each table after a commit. */
    record Commit(int statement, LocalDateTime time, List<Map<Integer, Entry>> rows) {}

    final EmbeddedSqlServer server = EmbeddedSqlServer.start();
    final List<SourceTable> tables =
            IntStream.range(0, TABLES).mapToObj(SourceTable::new).toList();
    final Map<String, Committed> history = new LinkedHashMap<>();

    final List<Commit> commits = new ArrayList<>();
    boolean wasPaused;
    boolean clockWasSetBack;

    private final Random random;
    private final boolean bulk;
    private int statements;
    private int names;
    private boolean paused;

    SourceWorld(Random random, boolean bulk, boolean startsWithRows) {
        this.random = random;
        this.bulk = bulk;
        server.setClock(LocalDateTime.of(2026, 10, 25, 2, 30));
        tables.forEach(table -> server.execute("CREATE TABLE " + table.name + " " + Entry.COLUMNS));
        for (int i = 0; startsWithRows && i < 3; i++) {
            transaction();
        }
        history.clear();
        recordCommit();
        server.execute("EXEC sys.sp_cdc_enable_db");
        tables.forEach(table -> enable(table, table.family));
    }

    static String describe(int table, char operation, int id, @Nullable Integer statement) {
        return table + " " + operation + " " + id + " " + statement;
    }

    int statements() {
        return statements;
    }

    boolean isPaused() {
        return paused;
    }

    void transaction() {
        server.advanceClock(Duration.ofSeconds(random.nextInt(20)));
        StringBuilder sql = new StringBuilder("BEGIN TRANSACTION;\n");
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            SourceTable table = tables.get(random.nextInt(TABLES));
            boolean many = bulk && random.nextInt(5) == 0;
            int from = many ? KEYS : random.nextInt(KEYS);
            int to = many ? KEYS + MANY : from + 1;
            if (table.rows.subMap(from, to).isEmpty()) {
                insert(sql, table, from, to);
            } else if (random.nextInt(3) > 0) {
                update(sql, table, from, to);
            } else {
                if (table.number == 0) {
                    // As a foreign key would have it.
                    SourceTable children = tables.get(1);
                    List.copyOf(children.rows.values()).stream()
                            .filter(child -> child.parent() != null && child.parent() >= from && child.parent() < to)
                            .forEach(child -> change(sql, children, child.id(), child.id() + 1, null));
                }
                delete(sql, table, from, to);
            }
        }
        server.execute(sql + "COMMIT;");
        recordCommit();
    }

    /** Updates the rows that certain statements wrote, by statements that are not among those. */
    void rewrite(SourceTable table, IntPredicate written) {
        server.advanceClock(Duration.ofSeconds(1));
        StringBuilder sql = new StringBuilder();
        for (Entry row : List.copyOf(table.rows.values())) {
            if (written.test(table.rows.get(row.id()).statement())) {
                while (written.test(statements + 1)) {
                    statements++;
                }
                change(sql, table, row.id(), row.id() < KEYS ? row.id() + 1 : KEYS + MANY, row.parent());
            }
        }
        if (!sql.isEmpty()) {
            server.execute("BEGIN TRANSACTION;\n" + sql + "COMMIT;");
            recordCommit();
        }
    }

    private void recordCommit() {
        commits.add(new Commit(
                statements,
                (LocalDateTime) new SqlRunner(server.dataSource()).scalar("SELECT GETDATE()"),
                tables.stream().map(table -> Map.copyOf(table.rows)).toList()));
    }

    private void insert(StringBuilder sql, SourceTable table, int from, int to) {
        Integer parent = parentFor(table, to - from);
        statements++;
        for (int id = from; id < to; id++) {
            table.rows.put(id, new Entry(id, parent, statements));
            record(table, 'I', id, statements);
        }
        sql.append(insertOf(table.name, table.rows.subMap(from, to).values()));
    }

    private static String insertOf(String table, Collection<Entry> rows) {
        return rows.isEmpty()
                ? ""
                : rows.stream().map(Entry::values).collect(joining(", ", "INSERT INTO " + table + " VALUES ", ";\n"));
    }

    private void update(StringBuilder sql, SourceTable table, int from, int to) {
        change(sql, table, from, to, parentFor(table, to - from));
    }

    private void change(StringBuilder sql, SourceTable table, int from, int to, @Nullable Integer parent) {
        statements++;
        table.rows.subMap(from, to).replaceAll((id, old) -> {
            record(table, 'U', id, statements);
            return new Entry(id, parent, statements);
        });
        sql.append("UPDATE " + table.name + " SET parent = " + parent + ", stmt = " + statements + between(from, to));
    }

    private void delete(StringBuilder sql, SourceTable table, int from, int to) {
        statements++;
        table.rows.subMap(from, to).values().forEach(old -> record(table, 'D', old.id(), old.statement()));
        table.rows.subMap(from, to).clear();
        sql.append("DELETE FROM " + table.name + between(from, to));
    }

    private static String between(int from, int to) {
        return " WHERE id >= " + from + " AND id < " + to + ";\n";
    }

    private @Nullable Integer parentFor(SourceTable table, int rows) {
        int id = random.nextInt(KEYS);
        return table.number == 1 && rows == 1 && tables.get(0).rows.containsKey(id) ? id : null;
    }

    private void record(SourceTable table, char operation, int id, @Nullable Integer written) {
        String what = describe(table.number, operation, id, written);
        history.put(what, new Committed(table.number, statements, what));
    }

    void pauseOrResumeCapture() {
        paused = !paused;
        wasPaused = true;
        if (paused) {
            server.pauseCapture();
        } else {
            server.resumeCapture();
        }
    }

    /** Lets capture catch up, and records a later commit than all so far. */
    void settle() {
        if (paused) {
            pauseOrResumeCapture();
        }
        server.advanceClock(Duration.ofSeconds(1));
        server.heartbeat();
    }

    /** Summer time ends, at times with commits of its last minute still to be captured. */
    void setClockBack() {
        if (!clockWasSetBack) {
            clockWasSetBack = true;
            if (!paused && random.nextBoolean()) {
                pauseOrResumeCapture();
            }
            transaction();
            server.advanceClock(Duration.ofHours(-1));
        }
    }

    void rename(SourceTable table) {
        String next = "renamed" + ++names;
        server.execute("EXEC sp_rename '" + table.name + "', '" + next + "'");
        table.name = next;
        table.wasRenamed = true;
    }

    /** A table with other values takes its name. The retired one is dropped, or emptied while it is still captured. */
    void replace(SourceTable table, boolean dropping) {
        String copy = "copy" + ++names;
        statements++;
        table.rows.replaceAll((id, old) -> new Entry(id, old.parent(), statements));
        server.execute("CREATE TABLE " + copy + " " + Entry.COLUMNS + ";\n" + insertOf(copy, table.rows.values()));
        String name = table.name;
        table.name = copy;
        table.family = "f" + names;
        table.instances.clear();
        table.rollovers = 0;
        enable(table, table.family);
        server.execute((dropping ? "DROP TABLE " + name : "EXEC sp_rename '" + name + "', 'retired" + names + "'")
                + "\nGO\nEXEC sp_rename '" + copy + "', '" + name + "'"
                + (dropping ? "" : "\nGO\nDELETE FROM retired" + names));
        table.name = name;
        table.wasReplaced = true;
        recordCommit();
        table.mayHaveGap = true;
    }

    void beginRollover(SourceTable table) {
        if (table.instances.size() == 1) {
            enable(table, table.family + "_v" + (++table.rollovers + 1));
        }
    }

    /** Drops the old instance, if every consumer has left it or none is given. */
    void endRollover(SourceTable table, List<CdcConsumer> consumers) {
        if (table.instances.size() < 2) {
            return;
        }
        if (consumers.isEmpty()) {
            server.execute("EXEC sys.sp_cdc_disable_table @source_schema = 'dbo', @source_name = '" + table.name
                    + "', @capture_instance = '" + table.instances.remove(0) + "'");
            table.mayHaveGap = true;
            return;
        }
        try {
            table.instances.removeAll(CdcSetup.retire(server.dataSource(), consumers, table.entity("Retired")));
        } catch (CdcException refused) {
            assertThat(refused).hasMessageContaining("was not dropped");
        }
    }

    void purgeBehind(List<CdcConsumer> consumers) {
        try {
            CdcPurge.run(
                    server.dataSource(),
                    consumers,
                    tables.stream().map(table -> table.entity("Purged")).toArray(CdcTable<?, ?>[]::new));
        } catch (CdcException refused) {
            assertThat(refused).hasMessageContaining("Nothing was purged");
        }
    }

    /** The cleanup job, which asks nobody. */
    void cleanUp() {
        server.cleanup(Duration.ofSeconds(10 + random.nextInt(60)));
        tables.forEach(table -> table.mayHaveGap = true);
    }

    private void enable(SourceTable table, String instance) {
        server.execute("EXEC sys.sp_cdc_enable_table @source_schema = 'dbo', @source_name = '" + table.name
                + "', @role_name = NULL, @supports_net_changes = 0, @capture_instance = '" + instance + "'");
        table.instances.add(instance);
    }

    @Override
    public void close() {
        server.close();
    }
}
