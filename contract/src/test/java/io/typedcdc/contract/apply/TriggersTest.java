package io.typedcdc.contract.apply;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import io.typedcdc.CommitSummary;
import io.typedcdc.RejectedChange;
import io.typedcdc.RejectedChanges;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.sync.Tap;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.h2.api.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A target whose triggers write an audit table. That table's check makes them fail for a negative quantity. */
class TriggersTest extends TargetCase {
    private static final String AUDIT = "SELECT what, id, qty FROM audit ORDER BY id, what, qty";

    private static final String HUNDRED_UPDATES = "UPDATE item SET qty = qty + 1 WHERE id = 1;".repeat(100);

    /** H2's triggers are classes. */
    public static final class Audit implements Trigger {
        @Override
        public void fire(Connection connection, Object[] before, Object[] after) throws SQLException {
            Object[] row = after == null ? before : after;
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO audit VALUES (?, ?, ?, ?)")) {
                insert.setString(1, before == null ? "I" : after == null ? "D" : "U");
                for (int i = 0; i < row.length; i++) {
                    insert.setObject(i + 2, row[i]);
                }
                insert.executeUpdate();
            }
        }
    }

    @BeforeEach
    void createTriggers() {
        if (kind == TargetKind.SQL_SERVER) {
            source.assume(Capability.TRIGGERS);
        }
        install(Item.DDL + "; INSERT INTO item VALUES (1, N's3cr3t', 1), (13, N's3cr3t', 1)", ItemCdc.TABLE);
        target.execute(Item.COPY_DDL + """
                ; CREATE TABLE audit (what char(1), id int, name varchar(40), qty int,
                    CONSTRAINT ck_audit CHECK (qty >= 0 AND (what <> 'D' OR id <> 13)))""");
        target.execute(
                switch (kind) {
                    case SQL_SERVER -> """
                    CREATE TRIGGER audited ON item AFTER INSERT, UPDATE, DELETE AS BEGIN
                        INSERT INTO audit SELECT CASE WHEN d.id IS NULL THEN 'I' ELSE 'U' END, i.id, i.name, i.qty
                        FROM inserted i LEFT JOIN deleted d ON d.id = i.id;
                        INSERT INTO audit SELECT 'D', id, name, qty FROM deleted WHERE id NOT IN (SELECT id FROM inserted);
                    END""";
                    case H2 ->
                        "CREATE TRIGGER audited AFTER INSERT, UPDATE, DELETE ON item FOR EACH ROW CALL '"
                                + Audit.class.getName() + "'";
                    case MARIADB -> """
                            CREATE TRIGGER i AFTER INSERT ON item FOR EACH ROW INSERT INTO audit VALUES ('I', NEW.id, NEW.name, NEW.qty);
                            CREATE TRIGGER u AFTER UPDATE ON item FOR EACH ROW INSERT INTO audit VALUES ('U', NEW.id, NEW.name, NEW.qty);
                            CREATE TRIGGER d AFTER DELETE ON item FOR EACH ROW INSERT INTO audit VALUES ('D', OLD.id, OLD.name, OLD.qty)""";
                    case POSTGRES -> """
                    CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ DECLARE r item = COALESCE(NEW, OLD); BEGIN
                        INSERT INTO audit VALUES (left(TG_OP, 1), r.id, r.name, r.qty); RETURN NULL; END $$;
                    CREATE TRIGGER audited AFTER INSERT OR UPDATE OR DELETE ON item FOR EACH ROW EXECUTE FUNCTION audit()""";
                });
    }

    @Test
    void triggersSeeEachChangeOnce() {
        try (CdcSync sync = sync(ItemCdc.TABLE).build()) {
            loadAndSettle(sync);
            commit("UPDATE item SET qty = 2 WHERE id = 1; UPDATE item SET qty = 3 WHERE id = 1");
            commit("DELETE FROM item WHERE id = 1; INSERT INTO item VALUES (1, N'a', 4)");
            commit("INSERT INTO item VALUES (2, N'a', 5)");
            commit("DELETE FROM item WHERE id = 2");
            catchUp(sync);
            assertThat(target.query(AUDIT))
                    .containsExactly(
                            row("I", 1, 1),
                            row("U", 1, 2),
                            row("U", 1, 3),
                            row("U", 1, 4),
                            row("D", 2, 5),
                            row("I", 2, 5),
                            row("I", 13, 1));
            target.execute("DELETE FROM audit");
            commit("INSERT INTO item SELECT 100 + n, N'a', n FROM " + many());
            catchUp(sync);
            assertThat(target.query("SELECT what, COUNT(*) FROM audit GROUP BY what"))
                    .containsExactly(row("I", MANY));
        }
    }

    @Test
    void triggersSeeEachRowOfAShiftOnce() {
        commit("DELETE FROM item; INSERT INTO item SELECT 100 + n, N'a', n FROM " + many());
        target.execute("ALTER TABLE item ADD CONSTRAINT uq_qty UNIQUE (qty)");
        Pool pool = new Pool(target.dataSource());
        try (CdcSync sync = sync(ItemCdc.TABLE).target(pool.dataSource()).build()) {
            loadAndSettle(sync);
            target.execute("DELETE FROM audit");
            commit("UPDATE item SET qty = qty + 1");
            int before = pool.executions();
            catchUp(sync);
            assertThat(pool.executions() - before).as("statements").isLessThan(200);
        }
        assertThat(target.query(AUDIT)).isEqualTo(source.query("SELECT 'U', id, qty FROM item ORDER BY id"));
    }

    /** Until a commit, each statement has to go through the row versions that those before it have left. */
    @Test
    void manySmallTransactionsAreCommittedInParts() {
        List<CommitSummary> commits = new ArrayList<>();
        try (CdcSync sync = sync(ItemCdc.TABLE).onCommit(commits::add).build()) {
            loadAndSettle(sync);
            commits.clear();
            source.execute("UPDATE item SET qty = qty + 1 WHERE id = 1;".repeat(300));
            catchUp(sync);
        }
        assertThat(commits).filteredOn(commit -> !commit.tables().isEmpty()).hasSize(2);
        assertThat(target.column("SELECT qty FROM audit WHERE what = 'U' ORDER BY qty"))
                .isEqualTo(row(IntStream.rangeClosed(2, 301).boxed().toArray()));
    }

    /** PostgreSQL gets slow with thousands of savepoints around the versions of one row. */
    @Test
    void manyUpdatesOfOneRowInATransactionShareASavepoint() {
        AtomicInteger savepoints = new AtomicInteger();
        DataSource counted = Tap.of(
                target.dataSource(),
                call -> savepoints.addAndGet(call.done() && call.method().equals("setSavepoint") ? 1 : 0));
        try (CdcSync sync = sync(ItemCdc.TABLE).target(counted).build()) {
            loadAndSettle(sync);
            savepoints.set(0);
            commit(HUNDRED_UPDATES);
            catchUp(sync);
        }
        assertThat(savepoints).hasValueBetween(1, 5);
        assertThat(target.column("SELECT qty FROM audit WHERE what = 'U' ORDER BY qty"))
                .isEqualTo(row(IntStream.rangeClosed(2, 101).boxed().toArray()));
    }

    @Test
    void aRowThatIsBlockedAfterManyUpdatesWaitsAndTriggersSeeEachOnce() {
        commit("UPDATE item SET qty = 0 WHERE id = 13; INSERT INTO item VALUES (14, N'a', 500)");
        target.execute("ALTER TABLE item ADD CONSTRAINT uq_qty UNIQUE (qty)");
        try (CdcSync sync = sync(ItemCdc.TABLE).build()) {
            loadAndSettle(sync);
            commit(HUNDRED_UPDATES + "DELETE FROM item WHERE id = 14; UPDATE item SET qty = 500 WHERE id = 1");
            catchUp(sync);
        }
        assertSameRows("item");
        assertThat(target.column("SELECT qty FROM audit WHERE what = 'U' ORDER BY qty"))
                .isEqualTo(row(IntStream.concat(IntStream.rangeClosed(2, 101), IntStream.of(500))
                        .boxed()
                        .toArray()));
    }

    @Test
    void aTriggerThatFailsAfterManyUpdatesNamesTheRow() {
        try (CdcSync sync = sync(ItemCdc.TABLE).build()) {
            loadAndSettle(sync);
            commit(HUNDRED_UPDATES + "UPDATE item SET qty = -1 WHERE id = 13");
            assertStops(sync, Code.VALUE_REJECTED).contains("dbo.item", "(id=13)");
            assertThat(target.column("SELECT qty FROM audit WHERE what = 'U'")).isEmpty();
        }
    }

    /** On SQL Server an error in a trigger rolls the whole transaction back, savepoints and all. */
    @ParameterizedTest
    @ValueSource(strings = {"UPDATE item SET qty = 7 - id WHERE id <= 13", "DELETE FROM item WHERE id <= 13"})
    void aTriggerThatFailsLosesNothing(String change) {
        try (CdcSync sync = sync(ItemCdc.TABLE).build()) {
            loadAndSettle(sync);
            commit("INSERT INTO item VALUES (20, N'earlier', 1)");
            commit(change);
            commit("INSERT INTO item VALUES (21, N'later', 1)");
            assertStops(sync, Code.VALUE_REJECTED).contains("dbo.item", "(id=13)", " 0x");
            assertThat(target.column("SELECT id FROM item ORDER BY 1")).isEqualTo(row(1, 13));
            target.execute("ALTER TABLE audit DROP CONSTRAINT ck_audit");
            catchUp(sync);
            assertSameRows("item");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UPDATE item SET qty = 7 - id WHERE id <= 13", "DELETE FROM item WHERE id <= 13"})
    void aRowThatATriggerFailsOnCanBeSetAside(String change) {
        try (CdcSync sync = sync(ItemCdc.TABLE).setAsideRejected().build()) {
            loadAndSettle(sync);
            commit("INSERT INTO item VALUES (20, N'earlier', 1)");
            commit(change);
            commit("INSERT INTO item VALUES (21, N'later', 1)");
            catchUp(sync);
            RejectedChanges rejected = RejectedChanges.of(target.dataSource(), "copy");
            assertThat(rejected.list()).map(RejectedChange::key).containsExactly("13");
            assertThat(target.column("SELECT id FROM item")).containsAll(row(13, 20, 21));

            target.execute("ALTER TABLE audit DROP CONSTRAINT ck_audit");
            rejected.retryAll();
            catchUp(sync);
            assertSameRows("item");
        }
    }

    @Test
    void aTriggerThatFailsOnALoadedRowNamesIt() {
        commit("UPDATE item SET qty = -1 WHERE id = 13");
        try (CdcSync sync = sync(ItemCdc.TABLE).build()) {
            assertStops(sync, Code.VALUE_REJECTED).contains("dbo.item", "(id=13)");
            assertThat(target.query("SELECT * FROM item")).isEmpty();
        }
    }
}
