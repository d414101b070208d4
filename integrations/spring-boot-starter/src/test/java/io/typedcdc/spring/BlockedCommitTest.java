package io.typedcdc.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.typedcdc.Change;
import io.typedcdc.SyncStatus;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.SharedEntityManagerCreator;

/** Spring's commit, with JPA's flush before it, waits for a lock in PostgreSQL. */
class BlockedCommitTest extends StarterCase {
    /** The table whose lock holds up that step. A deferred trigger reads the gate. */
    enum Step {
        FLUSH("receipt"),
        COMMIT("gate");

        private final String table;

        Step(String table) {
            this.table = table;
        }
    }

    @FunctionalInterface
    private interface WhileBlocked {
        void run(ApplicationContext context, Connection blocker, JdbcTemplate target) throws Exception;
    }

    private final AtomicReference<EntityManager> entities = new AtomicReference<>();

    @ParameterizedTest
    @EnumSource
    void theTimeoutEndsTheWaitAndTheWorkIsDoneOnce(Step step) {
        block(step, Duration.ofSeconds(2), (context, blocker, target) -> {
            await(context, status -> status.failure().isPresent());

            blocker.rollback();
            source.execute("INSERT INTO items VALUES (3, 3)");

            await(
                    context,
                    status -> status.changesApplied() > 0
                            && status.phase() == SyncStatus.Phase.STREAMING
                            && sync(context).verify().isEmpty());
            assertThat(target.queryForList("SELECT id FROM receipt ORDER BY id", Integer.class))
                    .containsExactly(2, 3);
        });
    }

    @ParameterizedTest
    @EnumSource
    void closingBreaksTheWaitOff(Step step) {
        block(step, Duration.ofMinutes(5), (context, blocker, target) -> {
            Thread working = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals("typed-cdc default"))
                    .findFirst()
                    .orElseThrow();

            sync(context).close();

            working.join(Duration.ofSeconds(30).toMillis());
            assertThat(working.isAlive()).isFalse();
        });
    }

    private void block(Step step, Duration timeout, WhileBlocked test) {
        try (PostgresSchema target = new PostgresSchema();
                HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(target.dataSource());
            pool.setMaximumPoolSize(3);
            withJpa(sync -> sync.timeout(timeout).onChange(ItemCdc.TABLE, (change, connection) -> persist(change)))
                    .withBean("dataSource", DataSource.class, () -> pool)
                    .withPropertyValues("spring.flyway.enabled=false")
                    .run(context -> {
                        entities.set(SharedEntityManagerCreator.createSharedEntityManager(
                                context.getBean(EntityManagerFactory.class)));
                        await(context, status -> status.rowsLoaded() == 1);
                        JdbcTemplate jdbc = target.jdbc();
                        jdbc.execute("""
                                CREATE TABLE gate ();
                                CREATE TABLE receipt (id int PRIMARY KEY, v int NOT NULL);
                                CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM FROM gate; RETURN NULL; END $$;
                                CREATE CONSTRAINT TRIGGER gated AFTER INSERT ON receipt INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION pass()""");
                        try (Connection blocker = target.dataSource().getConnection();
                                Statement statement = blocker.createStatement()) {
                            blocker.setAutoCommit(false);
                            statement.execute("LOCK TABLE " + step.table);
                            source.execute("INSERT INTO items VALUES (2, 2)");
                            await(
                                    context,
                                    status -> !jdbc.queryForList(
                                                    "SELECT pid FROM pg_locks WHERE NOT granted AND relation = CAST(? AS regclass)",
                                                    step.table)
                                            .isEmpty());
                            test.run(context, blocker, jdbc);
                        }
                    });
        }
    }

    private void persist(Change<Item, ItemCdc.Key> change) {
        if (change instanceof Change.Insert) {
            Receipt receipt = new Receipt();
            receipt.id = change.key().id();
            entities.get().persist(receipt);
        }
    }
}
