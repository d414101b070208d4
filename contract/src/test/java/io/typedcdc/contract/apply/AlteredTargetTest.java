package io.typedcdc.contract.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcException;
import io.typedcdc.CdcSync;
import io.typedcdc.StartPoint;
import io.typedcdc.Stepped;
import io.typedcdc.SyncResult;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.internal.engine.Engine;
import io.typedcdc.internal.engine.Lease;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A running sync never commits rows that it wrote by a description which no longer holds. */
class AlteredTargetTest extends TargetCase {
    private final AtomicLong now = new AtomicLong();
    private CdcSync sync;
    private Engine engine;

    @BeforeEach
    void run() {
        assumeTarget(TargetKind.POSTGRES, TargetKind.SQL_SERVER, TargetKind.MARIADB);
        install(Item.DDL, ItemCdc.TABLE);
        source.heartbeat();
        target.execute("CREATE TABLE item (id int PRIMARY KEY, name varchar(40), qty decimal(12,2))");
        sync = Stepped.build(sync(ItemCdc.TABLE).startFrom(StartPoint.now()), now::get);
        engine = Stepped.engineOf(sync);
        commit("INSERT INTO item VALUES (1, 'a', 1)");
        source.awaitCapture();
        steps();
        commit("INSERT INTO item VALUES (2, 'b', 2)");
        steps();
    }

    @AfterEach
    void stop() {
        if (sync != null) {
            engine.disconnect();
            sync.close();
        }
    }

    @Test
    void aChangeOfTheTableIsNoticedBeforeTheCommit() {
        if (kind == TargetKind.SQL_SERVER) {
            source.assume(Capability.MODIFY_DATES);
        }
        int id = 2;
        for (String change : List.of(
                "ALTER TABLE item ADD extra int",
                "ALTER TABLE item ALTER COLUMN name " + (kind == TargetKind.POSTGRES ? "TYPE " : "") + "varchar(50)",
                "CREATE UNIQUE INDEX uq ON item (qty)",
                "DROP INDEX uq" + (kind == TargetKind.POSTGRES ? "" : " ON item"))) {
            assertNoticed(change, ++id);
        }
    }

    @Test
    void aForeignKeyFromAnotherTableIsNoticed() {
        assumeTarget(TargetKind.POSTGRES, TargetKind.SQL_SERVER);
        assertNoticed("CREATE TABLE remark (item int REFERENCES item (id) ON DELETE CASCADE)", 3);
        target.execute("INSERT INTO remark VALUES (2)");

        commit("DELETE FROM item WHERE id = 2");
        commit("INSERT INTO item VALUES (2, 'c', 2)");
        steps();

        assertThat(target.column("SELECT item FROM remark")).isEmpty();
    }

    @Test
    void triggersAndChildTablesAreNoticed() {
        assumeTarget(TargetKind.POSTGRES);
        target.execute("CREATE FUNCTION nothing() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'");
        assertNoticed("CREATE TABLE old_item (PRIMARY KEY (id)) INHERITS (item)", 3);
        assertNoticed("CREATE TRIGGER watch AFTER UPDATE ON old_item FOR EACH ROW EXECUTE FUNCTION nothing()", 4);
        assertNoticed("ALTER TABLE old_item DISABLE TRIGGER watch", 5);
        assertNoticed("CREATE RULE tell AS ON DELETE TO item DO ALSO NOTIFY gone", 6);
    }

    @Test
    void maintenanceAndOtherTablesGoUnnoticed() {
        target.execute("CREATE TABLE other (id int PRIMARY KEY)");
        if (kind == TargetKind.POSTGRES) {
            target.execute("VACUUM ANALYZE item");
        }
        commit("UPDATE item SET qty = 5");
        steps();

        assertThat(target.column("SELECT id FROM item WHERE qty = 5")).hasSize(2);
    }

    @Test
    void anIdleSyncNoticesADroppedTableAfterAMinute() {
        target.execute("DROP TABLE item");
        now.addAndGet(Duration.ofSeconds(61).toNanos());

        assertThatThrownBy(this::steps).hasMessageContaining("The target has no table");
    }

    @Test
    void aHandlerThatAltersAReplicaInEachWindowDoesNotStopTheSync() {
        assumeTarget(TargetKind.POSTGRES);
        engine.disconnect();
        try (CdcSync altering = sync(ItemCdc.TABLE)
                .startFrom(StartPoint.now())
                .onChange(ItemCdc.TABLE, (change, connection) -> {
                    try (Statement statement = connection.createStatement()) {
                        statement.execute("CREATE INDEX ON item (name)");
                    }
                })
                .build()) {
            catchUp(altering);
            commit("INSERT INTO item VALUES (3, 'c', 3)");
            catchUp(altering);
        }
        assertThat(target.column("SELECT name FROM item WHERE id = 3")).containsExactly("c");
    }

    private void assertNoticed(String change, int id) {
        target.execute(change);
        commit("INSERT INTO item VALUES (" + id + ", 'x', " + id + ")");
        String row = "SELECT name FROM item WHERE id = " + id;

        assertThatThrownBy(this::steps)
                .as(change)
                .isInstanceOfSatisfying(
                        CdcException.class, e -> assertThat(e.isTransient()).isTrue())
                .hasMessageContaining("was altered");
        assertThat(target.column(row)).isEmpty();
        steps();
        assertThat(target.column(row)).containsExactly("x");
    }

    private void steps() {
        source.awaitCapture();
        Optional<SyncResult.Outcome> outcome = Optional.empty();
        while (outcome.isEmpty()) {
            outcome = engine.step(Lease.NONE);
        }
        assertThat(outcome).contains(SyncResult.Outcome.CAUGHT_UP);
    }
}
