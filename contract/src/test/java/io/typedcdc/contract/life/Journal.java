package io.typedcdc.contract.life;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.Change;
import io.typedcdc.contract.life.SourceWorld.Committed;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** What handlers have committed to the target, and what they are owed. */
final class Journal {
    static final String TABLE =
            "CREATE TABLE journal (n int PRIMARY KEY, handler char(1), what varchar(40), again int)";

    private record Line(char handler, String what, boolean reprocessing) {
        int table() {
            return Integer.parseInt(part(0));
        }

        boolean isLoaded() {
            return part(1).equals("L");
        }

        String part(int index) {
            return what.split(" ", -1)[index];
        }
    }

    private final SourceWorld source;
    private final TargetWorld target;
    private final String insert;

    /** By table, the last statement whose changes its handlers need not have; none before they have caught up once. */
    private final Map<Integer, Integer> owedAfter = new HashMap<>();

    /** The tables whose handlers have lost deletes, so that their rows no longer add up to the source's. */
    private final Set<Integer> incomplete = new HashSet<>();

    private int lines;
    private boolean redone;
    private IntPredicate excused = statement -> false;

    Journal(SourceWorld source, TargetWorld target) {
        this.source = source;
        this.target = target;
        Object schema =
                target.postgres ? target.query("SELECT current_schema()").get(0).get(0) : "dbo";
        this.insert = "INSERT INTO " + schema + ".journal VALUES (?, ?, ?, ?)";
    }

    static String describe(int table, Change<?, ?> change) {
        Entry row = change instanceof Change.Delete<?, ?> delete
                ? (Entry) delete.before().toEntity()
                : (Entry) change.newRow().orElseThrow();
        return SourceWorld.describe(table, change.getClass().getSimpleName().charAt(0), row.id(), row.statement());
    }

    void write(Connection connection, char handler, String what, boolean reprocessing) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(insert)) {
            statement.setInt(1, ++lines);
            statement.setString(2, String.valueOf(handler));
            statement.setString(3, what);
            statement.setInt(4, reprocessing ? 1 : 0);
            statement.executeUpdate();
        }
    }

    /** From now on the table's handlers must get every change. */
    void caughtUp(int table) {
        owedAfter.putIfAbsent(table, source.statements());
    }

    /** The user has accepted that changes are gone. */
    void gaveUp(int table) {
        owedAfter.remove(table);
        incomplete.add(table);
    }

    /** The changes of some statements may be set aside, and so may loaded rows. */
    void excuse(IntPredicate statements) {
        excused = statements;
        IntStream.range(0, SourceWorld.TABLES).forEach(incomplete::add);
    }

    /** The user has asked for work to be done again. */
    void allowFlaggedRepeats() {
        redone = true;
    }

    /** @param current the tables whose handlers have had all that the source has */
    void check(List<Integer> current, boolean loaded, List<Character> handlers) {
        List<Line> all = target.query("SELECT handler, what, again FROM journal ORDER BY n").stream()
                .map(row -> new Line(
                        ((String) row.get(0)).charAt(0),
                        (String) row.get(1),
                        row.get(2).equals(1L)))
                .toList();
        assertThat(all).as("lines that a handler rolled back").noneMatch(line -> line.handler() == 'x');
        for (char handler : handlers) {
            for (int table = 0; table < SourceWorld.TABLES; table++) {
                int number = table;
                List<Line> own = all.stream()
                        .filter(line -> line.handler() == handler && line.table() == number)
                        .toList();
                Set<String> seen = checkEachChange(own);
                if (current.contains(table)) {
                    checkNoneIsMissing(table, seen);
                    if (loaded && !incomplete.contains(table)) {
                        checkRowsAddUp(table, own);
                    }
                }
            }
        }
    }

    private Set<String> checkEachChange(List<Line> own) {
        Set<String> seen = new HashSet<>();
        int newestLoaded = 0;
        int last = 0;
        for (Line line : own) {
            if (line.isLoaded()) {
                newestLoaded = Math.max(newestLoaded, Integer.parseInt(line.part(3)));
                continue;
            }
            Committed change = source.history.get(line.what());
            boolean mayRepeat = redone && line.reprocessing();
            if (change == null) {
                throw new AssertionError(line + " is no change of that table");
            } else if ((!seen.add(line.what()) || change.statement() < last) && !mayRepeat) {
                throw new AssertionError(line + " came twice, or out of order");
            } else if (change.statement() <= newestLoaded && !line.reprocessing()) {
                throw new AssertionError(line + " is older than a loaded row, and is not flagged");
            }
            last = change.statement();
        }
        return seen;
    }

    private void checkNoneIsMissing(int table, Set<String> seen) {
        int after = owedAfter.getOrDefault(table, Integer.MAX_VALUE);
        assertThat(source.history.values().stream()
                        .filter(change -> change.table() == table
                                && change.statement() > after
                                && !excused.test(change.statement()))
                        .map(Committed::what)
                        .filter(what -> !seen.contains(what)))
                .as("changes that a handler never got")
                .isEmpty();
    }

    private void checkRowsAddUp(int table, List<Line> own) {
        Map<Integer, Integer> rows = new TreeMap<>();
        for (Line line : own) {
            if (line.part(1).equals("D")) {
                rows.remove(Integer.valueOf(line.part(2)));
            } else {
                rows.put(Integer.valueOf(line.part(2)), Integer.valueOf(line.part(3)));
            }
        }
        assertThat(rows)
                .as("the rows that a handler of table %d was told of", table)
                .isEqualTo(source.tables.get(table).rows.values().stream().collect(toMap(Entry::id, Entry::statement)));
    }
}
