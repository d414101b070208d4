package io.typedcdc.contract.life;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Replica;
import io.typedcdc.contract.life.SourceWorld.Commit;
import io.typedcdc.contract.life.SourceWorld.Committed;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A history, a log and a soft-deleting replica of one source table, and the comparison of them with its true past. */
final class Warehouse {
    private static final int NOTHING = Integer.MAX_VALUE;

    private record Period(
            int id,
            int statement,
            LocalDateTime from,
            @Nullable LocalDateTime to) {}

    private final Life life;
    private final Random random;
    private final int table;
    private final boolean scoped;
    private final Set<List<Object>> versionsSeen = new HashSet<>();
    private int revision;

    /** The last statement whose changes it need not have. */
    private int owedAfter = NOTHING;

    Warehouse(Life life, Random random) {
        this.life = life;
        this.random = random;
        this.table = random.nextInt(SourceWorld.TABLES);
        this.scoped = random.nextBoolean();
    }

    void addTo(CdcSync.Builder builder, List<CdcTable<Entry, Integer>> entities) {
        revision += random.nextInt(4) == 0 ? 1 : 0;
        Replica<Entry, Integer> plain = Replica.of(entities.get(table)).revision(revision);
        Replica<Entry, Integer> replica = scoped ? plain.scope("tenant", "acme").metadataColumns() : plain;
        builder.replicate(replica.into("w_history").keepHistory())
                .replicate(replica.into("w_log").changeLog())
                .replicate(replica.into("w_soft").softDelete());
    }

    /** The user has accepted that changes are gone. */
    void gaveUp(int number) {
        owedAfter = number == table ? NOTHING : owedAfter;
    }

    /** For a sync that has caught up. */
    void check() {
        Map<Integer, List<Period>> history = life
                .target
                .query("SELECT id, stmt, cdc_valid_from, cdc_valid_to FROM w_history ORDER BY id, cdc_valid_from")
                .stream()
                .map(row -> new Period(
                        number(row.get(0)), number(row.get(1)), (LocalDateTime) row.get(2), (LocalDateTime) row.get(3)))
                .collect(groupingBy(Period::id));
        checkPeriods(history);
        checkLog();
        checkSoftDeletes();
        List<Commit> commits = life.source.commits;
        for (int i = 1; i < commits.size(); i++) {
            if (commits.get(i).statement() > owedAfter) {
                checkVersions(history, commits.get(i - 1), commits.get(i));
            }
        }
        owedAfter = Math.min(owedAfter, life.source.statements());
    }

    private void checkPeriods(Map<Integer, List<Period>> history) {
        Map<Integer, Integer> current = new HashMap<>();
        Set<List<Object>> versions = new HashSet<>();
        history.forEach((id, periods) -> {
            LocalDateTime free = LocalDateTime.MIN;
            for (Period period : periods) {
                assertThat(free)
                        .as("the end of the version before %s", period)
                        .isNotNull()
                        .isBeforeOrEqualTo(period.from());
                assertThat(life.source.commits)
                        .as("the commits, of which one wrote %s", period)
                        .anyMatch(commit -> Objects.equals(statementOf(commit, id), period.statement()));
                free = period.to();
                versions.add(List.of(id, period.statement(), period.from()));
                if (free == null) {
                    current.put(id, period.statement());
                }
            }
        });
        assertThat(current).as("the current versions").isEqualTo(rowsNow());
        assertThat(versionsSeen).as("the versions that there were").allMatch(versions::contains);
        versionsSeen.addAll(versions);
    }

    private void checkVersions(Map<Integer, List<Period>> history, Commit before, Commit commit) {
        // A load that is ahead of capture, a clock that goes back and work that is redone each move or repeat versions.
        boolean exact = !life.source.wasPaused && !life.source.clockWasSetBack && !life.handlerHasCommitted;
        Set<Integer> ids = new HashSet<>(before.rows().get(table).keySet());
        ids.addAll(commit.rows().get(table).keySet());
        for (int id : ids) {
            Integer old = statementOf(before, id);
            Integer now = statementOf(commit, id);
            List<Period> periods = history.getOrDefault(id, List.of());
            if (now != null && !now.equals(old)) {
                List<Period> own =
                        periods.stream().filter(it -> it.statement() == now).toList();
                assertThat(own)
                        .as("the versions of row %d by statement %d", id, now)
                        .isNotEmpty();
                if (exact) {
                    life.tally("a version at its commit's time");
                    assertThat(own)
                            .singleElement()
                            .matches(it -> isAt(commit, it.from()), "begins at " + commit.time());
                }
            }
            if (exact && old != null && !old.equals(now)) {
                assertThat(periods)
                        .as("row %d, of which statement %d ends at %s", id, old, commit.time())
                        .anyMatch(it -> it.statement() == old && isAt(commit, it.to()));
            }
        }
    }

    private void checkLog() {
        Map<Integer, Integer> rows = new HashMap<>();
        List<String> changes = new ArrayList<>();
        Object load = null;
        for (List<Object> entry : life.target.query("SELECT cdc_load, cdc_operation, id, stmt FROM w_log"
                + " ORDER BY cdc_load, cdc_lsn, cdc_command_id, cdc_sequence, cdc_operation")) {
            if (!entry.get(0).equals(load)) {
                load = entry.get(0);
                rows.clear();
            }
            if (entry.get(1).equals("reset")) {
                continue;
            }
            char operation = Character.toUpperCase(((String) entry.get(1)).charAt(0));
            rows.compute(number(entry.get(2)), (id, old) -> operation == 'D' ? null : number(entry.get(3)));
            changes.add(SourceWorld.describe(table, operation, number(entry.get(2)), number(entry.get(3))));
        }
        assertThat(rows).as("the log, played from its last load").isEqualTo(rowsNow());
        Set<String> owed = life.source.history.values().stream()
                .filter(change -> change.table() == table && change.statement() > owedAfter)
                .map(Committed::what)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        Stream<String> logged = changes.stream().filter(owed::contains);
        assertThat((life.handlerHasCommitted ? logged.distinct() : logged).toList())
                .as("the log's changes")
                .isEqualTo(List.copyOf(owed));
    }

    private void checkSoftDeletes() {
        Map<Integer, Integer> live = new HashMap<>();
        Map<Integer, Integer> gone = new HashMap<>();
        life.target
                .query("SELECT id, stmt, cdc_deleted_at FROM w_soft")
                .forEach(row -> (row.get(2) == null ? live : gone).put(number(row.get(0)), number(row.get(1))));
        assertThat(live).as("the rows that are not marked").isEqualTo(rowsNow());
        Map<Integer, Integer> deleted = new HashMap<>();
        for (Committed change : life.source.history.values()) {
            String[] parts = change.what().split(" ", -1);
            if (change.table() == table && change.statement() > owedAfter && parts[1].equals("D")) {
                deleted.put(Integer.valueOf(parts[2]), Integer.valueOf(parts[3]));
            }
        }
        deleted.keySet().removeAll(live.keySet());
        assertThat(gone).as("the marked rows").containsAllEntriesOf(deleted);
    }

    /** Versions that would begin at one time are a microsecond apart. */
    private static boolean isAt(Commit commit, @Nullable LocalDateTime time) {
        return time != null && Duration.between(commit.time(), time).toMillis() == 0 && !time.isBefore(commit.time());
    }

    private @Nullable Integer statementOf(Commit commit, int id) {
        Entry row = commit.rows().get(table).get(id);
        return row == null ? null : row.statement();
    }

    private Map<Integer, Integer> rowsNow() {
        return life.source.tables.get(table).rows.values().stream()
                .collect(Collectors.toMap(Entry::id, Entry::statement));
    }

    private static int number(Object value) {
        return ((Number) value).intValue();
    }
}
