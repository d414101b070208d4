package io.typedcdc.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.ChangeReader;
import io.typedcdc.TimeWindow;
import io.typedcdc.WindowChange;
import io.typedcdc.contract.engine.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;

/** Has typed-cdc and Hibernate read the same rows, and Hibernate read the replicas that typed-cdc made of them. */
final class Comparison {
    private final TestDatabase source;
    private final Map<CdcTable<?, ?>, Class<?>> entities = new LinkedHashMap<>();
    private final List<Class<?>> classes = new ArrayList<>();
    private final Map<String, String> settings = new HashMap<>();
    private Set<String> unset = Set.of();
    private boolean onH2 = true;
    private boolean isWhole = true;

    Comparison(TestDatabase source) {
        this.source = source;
    }

    <E> Comparison of(CdcTable<E, ?> table, Class<E> entity, Class<?>... related) {
        entities.put(table, entity);
        classes.add(entity);
        classes.addAll(List.of(related));
        return this;
    }

    Comparison setting(String name, String value) {
        settings.put(name, value);
        return this;
    }

    /** Members that typed-cdc does not fill. */
    Comparison except(String... members) {
        unset = Set.of(members);
        return this;
    }

    /** For a mapping that means something else to Hibernate on another database. */
    Comparison onlyOnSqlServer() {
        onH2 = false;
        return this;
    }

    /** For a mapping that needs more than the replicated columns. */
    Comparison withoutReplicas() {
        isWhole = false;
        return this;
    }

    /** Hibernate creates the tables and writes the rows, so names and types are its own. */
    void agreeOnObjects(Object... objects) {
        Map<String, String> creating = new HashMap<>(settings);
        creating.put("hibernate.hbm2ddl.auto", "create-only");
        try (Orm orm = new Orm(source.dataSource(), Orm.SQL_SERVER, creating, classes)) {
            agree(orm, () -> orm.persist(objects));
            if (unset.isEmpty()) {
                assertAppliersWriteTheSame(orm, creating);
            }
        }
    }

    /** The tables exist already, with types that the entities do not state. */
    void agreeOnRows(String inserts) {
        try (Orm orm = new Orm(source.dataSource(), Orm.SQL_SERVER, settings, classes)) {
            agree(orm, () -> source.execute(inserts));
        }
    }

    private void agree(Orm orm, Runnable write) {
        CdcSetup.install(source.dataSource(), entities.keySet().toArray(CdcTable<?, ?>[]::new));
        JdbcDataSource h2 = new JdbcDataSource();
        h2.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;CASE_INSENSITIVE_IDENTIFIERS=TRUE");
        try (TestDatabase sqlServer = TestDatabase.create()) {
            // One sync gets the rows as changes, and the other in its initial load.
            sync(h2);
            write.run();
            source.awaitCapture();
            Map<CdcTable<?, ?>, List<Object>> changed = sync(h2);
            Map<CdcTable<?, ?>, List<Object>> loaded = sync(sqlServer.dataSource());

            Map<Class<?>, List<Object>> expected = new HashMap<>();
            entities.forEach((table, entity) -> {
                List<Object> rows = orm.load(entity, unset);
                expected.put(entity, rows);
                assertThat(rows).as("Hibernate's %s", table).isNotEmpty();
                assertSame("changes of " + table, changed.get(table), rows);
                assertSame("load of " + table, loaded.get(table), rows);
                assertSame("wrapper of " + table, throughWrapper(table), rows);
            });
            if (isWhole) {
                assertHolds(sqlServer.dataSource(), Orm.SQL_SERVER, expected);
            }
            if (isWhole && onH2) {
                assertHolds(h2, Orm.H2, expected);
            }
        }
    }

    /** An applier takes the objects apart again, for tables that Hibernate has created. */
    private void assertAppliersWriteTheSame(Orm ofSource, Map<String, String> creating) {
        try (TestDatabase target = TestDatabase.create();
                Orm orm = new Orm(target.dataSource(), Orm.SQL_SERVER, creating, classes)) {
            entities.keySet().forEach(table -> apply(table, target));
            entities.values()
                    .forEach(entity ->
                            assertSame("applied " + entity, orm.load(entity, unset), ofSource.load(entity, unset)));
        }
    }

    private <E, K> void apply(CdcTable<E, K> table, TestDatabase target) {
        ChangeReader<E, K> reader = table.reader(source.dataSource());
        try (Connection connection = target.dataSource().getConnection();
                Stream<Change<E, K>> changes = reader.allChanges(reader.availableRange())) {
            connection.setAutoCommit(false);
            table.applier().apply(connection, changes);
            connection.commit();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void assertHolds(DataSource replica, String dialect, Map<Class<?>, List<Object>> expected) {
        try (Orm orm = new Orm(replica, dialect, settings, classes)) {
            expected.forEach((entity, rows) ->
                    assertSame("replica of " + entity + " with " + dialect, orm.load(entity, unset), rows));
        }
    }

    private static void assertSame(String what, List<Object> actual, List<Object> expected) {
        assertThat(actual)
                .as(() -> what + " has " + onlyIn(actual, expected) + " for " + onlyIn(expected, actual))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    private static List<?> onlyIn(List<Object> rows, List<Object> others) {
        return rows.stream()
                .flatMap(row -> ((Map<?, ?>) row).entrySet().stream())
                .filter(field -> others.stream()
                        .noneMatch(row -> ((Map<?, ?>) row).entrySet().contains(field)))
                .toList();
    }

    private Map<CdcTable<?, ?>, List<Object>> sync(DataSource target) {
        Map<CdcTable<?, ?>, List<Object>> rows = new HashMap<>();
        CdcSync.Builder builder = CdcSync.builder("orm")
                .source(source.dataSource())
                .target(target)
                .createMissingTables();
        for (CdcTable<?, ?> table : entities.keySet()) {
            List<Object> seen = new ArrayList<>();
            rows.put(table, seen);
            builder.replicate(table)
                    .onChange(
                            table,
                            (change, connection) ->
                                    seen.add(Contents.of(change.newRow().orElseThrow(), unset)));
        }
        try (CdcSync sync = builder.build()) {
            sync.runOnce();
            assertThat(sync.verify()).as("differences in stored values").isEmpty();
        }
        return rows;
    }

    private <E, K> List<Object> throughWrapper(CdcTable<E, K> table) {
        try (Stream<WindowChange<E, K>> changes =
                table.reader(source.dataSource()).allChanges(TimeWindow.everything())) {
            return changes.map(change -> Contents.of(((WindowChange.Insert<E, K>) change).row(), unset))
                    .toList();
        }
    }
}
