package io.typedcdc.contract.drift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.TestDatabase;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code run --once}, when the options or the source have changed since the run before. */
class RunChangesTest extends RunCase {
    private static final String ALL = "--table Sales.* --install";

    @BeforeEach
    void setSecret() {
        project.environment.put("TYPEDCDC_HASH_SECRET", "sixteen-or-more-bytes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--hash", "--leave-out"})
    void aForgottenOptionRevealsNothing(String option) {
        command("install --table Sales.*").expect(0);
        once(ALL + " " + option + " Ssn").expect(0);
        List<List<Object>> hidden = target.query("SELECT * FROM Sales.Orders");

        assertThat(once(ALL).expect(2)).containsIgnoringCase("--with-column Sales.Orders.Ssn");
        assertThat(target.query("SELECT * FROM Sales.Orders")).isEqualTo(hidden);

        once(ALL + " --with-column Sales.Orders.Ssn").expect(0);
        once(ALL).expect(0);
        assertThat(target.column("SELECT Ssn FROM Sales.Orders")).containsExactly("111");
    }

    @Test
    void aColumnThatWasNeverCapturedStaysHiddenOnceItIs() {
        once(ALL + " --leave-out Ssn").expect(0);
        once(ALL).expect(0);
        enable("theirs", "OrderId, Note, Ssn");

        assertThat(once(ALL).expect(2)).containsIgnoringCase("--with-column Sales.Orders.Ssn");
        assertThat(targetColumns("Sales.Orders")).containsExactly("orderid", "note");

        once(ALL + " --with-column Sales.Orders.Ssn").expect(0);
        assertThat(target.column("SELECT Ssn FROM Sales.Orders")).containsExactly("111");
    }

    @Test
    void aTableThatIsSwappedOutKeepsItsColumnsHidden() {
        String options = ALL + " --hash Orders.Ssn";
        once(options).expect(0);
        for (String old : List.of("Old1", "Old2")) {
            alter(
                    "EXEC sp_rename N'Sales.Orders', N'" + old + "', N'OBJECT'",
                    "CREATE TABLE Sales.Orders (OrderId int PRIMARY KEY, Note varchar(20), Ssn varchar(11) NOT NULL)",
                    "INSERT INTO Sales.Orders VALUES (2, 'two', '222')");
            command("reload Sales.Orders").expect(0);
            String remedy = "--hash Sales." + old + ".Ssn";
            assertThat(once(options).expect(2)).containsIgnoringCase(remedy);
            assertThat(targetColumns("Sales." + old)).isEmpty();

            options += " " + remedy;
            once(options).expect(0);
            assertThat(target.scalar("SELECT Ssn FROM Sales." + old)).asString().hasSize(64);
        }
    }

    @Test
    void saysHowToMakeRoomForAHash() {
        target.assume(Capability.ALTER_COLUMN_OPTIONS);
        once(ALL).expect(0);

        String message = once(ALL + " --hash Ssn").expect(2);
        target.execute(message.substring(message.indexOf("ALTER TABLE"), message.lastIndexOf(';')));
        once(ALL + " --hash Ssn").expect(0);
        assertThat(target.scalar("SELECT Ssn FROM Sales.Orders")).asString().hasSize(64);
    }

    @Test
    void saysThatHashingLeavesTheOldVersions() {
        db.execute("ALTER TABLE Sales.Orders ALTER COLUMN Ssn varchar(64)");
        once(ALL + " --mode keep-history").expect(0);
        assertThat(once(ALL + " --mode keep-history --hash Ssn").expect(0)).contains("keep any real values");
    }

    @ParameterizedTest
    @ValueSource(strings = {"theirs", "Sales_Orders_v2"})
    void somebodyElsesNarrowerInstanceTakesNoColumnAway(String name) {
        once(ALL).expect(0);
        enable(name, "OrderId");
        alter("UPDATE Sales.Orders SET Note = 'new'");
        command("verify --table Sales.*").expect(1);

        assertThat(once(ALL).expect(0)).startsWith("Loaded 0 row(s) and applied 1 change(s)");
        assertThat(target.column("SELECT Note FROM Sales.Orders")).containsExactly("new");

        command("retire --table Sales.* --consumer default");
        assertThat(instances()).hasSize(2);

        alter("ALTER TABLE Sales.Orders ADD added int", "UPDATE Sales.Orders SET added = 8");
        String message = once(ALL).expect(1);
        assertThat(message).containsIgnoringCase("drop " + name + " with sys.sp_cdc_disable_table");
        alter("EXEC sys.sp_cdc_disable_table N'Sales', N'Orders', N'" + name + "'");
        migrate(message);
        once(ALL).expect(0);
        assertThat(target.query("SELECT Note, added FROM Sales.Orders")).containsExactly(List.of("new", 8L));
    }

    @Test
    void movesToAnInstanceThatLacksOnlyWhatIsLeftOut() {
        command("install --table Sales.*").expect(0);
        once(ALL + " --leave-out Ssn").expect(0);
        alter("ALTER TABLE Sales.Orders ADD added int", "UPDATE Sales.Orders SET added = 8");
        enable("theirs", "OrderId, Note, added");

        once(ALL + " --leave-out Ssn").expect(0);
        assertThat(target.column("SELECT added FROM Sales.Orders")).containsExactly(8L);
    }

    @RepeatedTest(3)
    void twoProcessesMayInstallAtOnce() throws Exception {
        for (int i = 0; i < 8; i++) {
            db.execute("CREATE TABLE Sales.T" + i + " (id int PRIMARY KEY)");
        }
        FutureTask<Project.Run> other = new FutureTask<>(() -> once(ALL));
        new Thread(other).start();

        assertThat(List.of(once(ALL), other.get()))
                .allSatisfy(run -> assertThat(run.exit()).as(run.output()).isIn(0, 1));
        assertThat(instances()).hasSize(9);
        assertThat(target.column("SELECT OrderId FROM Sales.Orders")).containsExactly(1L);
    }

    @Test
    void saysThatTheOldKeyMustGo() {
        db.execute("CREATE TABLE Sales.Lines (a int NOT NULL, b int NOT NULL, CONSTRAINT pk PRIMARY KEY (a))");
        once(ALL).expect(0);
        alter(
                "EXEC sys.sp_cdc_disable_table N'Sales', N'Lines', N'all'",
                "DROP TABLE Sales.Lines",
                "CREATE TABLE Sales.Lines (a int NOT NULL, b int NOT NULL, PRIMARY KEY (a, b))",
                "INSERT INTO Sales.Lines VALUES (1, 1), (1, 2)");
        command("reload Sales.Lines").expect(0);

        String message = once(ALL).expect(2);
        assertThat(message).contains("drop the table's primary key");
        target.execute("ALTER TABLE Sales.Lines DROP CONSTRAINT ["
                + target.scalar(
                        "SELECT name FROM sys.indexes WHERE is_primary_key = 1 AND object_id = OBJECT_ID(N'Sales.Lines')")
                + "]");
        target.execute(message.substring(message.indexOf("ALTER TABLE"), message.lastIndexOf(';')));
        once(ALL).expect(0);
        assertThat(target.column("SELECT b FROM Sales.Lines ORDER BY b")).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Fresh (Ssn int PRIMARY KEY)|is in the key",
                "Fresh (Note int PRIMARY KEY)|is in the key",
                "Fresh (id int PRIMARY KEY, [a b] int, a_b int)|Two values",
                "Order_Lines (id int PRIMARY KEY)|would both be written",
                "Theirs (id int PRIMARY KEY)|has rows"
            })
    void aNewTableThatIsRefusedStopsNoOther(String table, String cause) {
        db.execute("CREATE TABLE Sales.[Order Lines] (id int PRIMARY KEY)");
        String options = ALL + " --target-naming snake-case --hash Ssn --leave-out Note";
        once(options).expect(0);
        target.execute("CREATE TABLE sales.theirs (id int PRIMARY KEY)");
        target.execute("INSERT INTO sales.theirs VALUES (1)");

        alter("CREATE TABLE Sales." + table, "DELETE FROM Sales.Orders");
        assertThat(once(options).expect(1)).contains("The new table", cause);
        assertThat(target.column("SELECT ssn FROM sales.orders")).isEmpty();
        assertThat(instances()).hasSize(2);
    }

    @Test
    void aNewTableThatCannotBeInstalledStopsNoOther() {
        assumeTrue(TestDatabase.areEmbedded(), "It changes a setting of the server");
        once(ALL).expect(0);
        alter(
                "EXEC sp_configure 'max text repl size', 65536; RECONFIGURE;",
                "CREATE TABLE Sales.Docs (id int PRIMARY KEY, body nvarchar(max))",
                "CREATE TABLE Sales.Items (id int PRIMARY KEY)",
                "DELETE FROM Sales.Orders");
        assertThat(once(ALL).expect(1)).contains("The new table Sales.Docs", "--accept-size-limit", "in 2 table(s)");
        assertThat(target.column("SELECT OrderId FROM Sales.Orders")).isEmpty();
        assertThat(once(ALL + " --accept-size-limit").expect(0)).contains("in 3 table(s)");

        alter("ALTER TABLE Sales.Docs ADD more nvarchar(max)");
        migrate(once(ALL + " --accept-size-limit").expect(1));
        once(ALL + " --accept-size-limit").expect(0);
    }

    @Test
    void noticesAnAddedColumnHoweverItIsWritten() {
        assumeTrue(TestDatabase.areEmbedded(), "Babelfish does not parse the statement");
        once(ALL).expect(0);
        alter(
                "ALTER TABLE Sales.Orders ADD [a (EUR)] decimal(9, 2), \"b\" int, /* why */ c int, [d]int, e char(3) DEFAULT ',f ', hide int");
        migrate(once(ALL + " --leave-out hide").expect(1));
        once(ALL + " --leave-out hide").expect(0);
        assertThat(targetColumns("Sales.Orders"))
                .containsExactly("orderid", "note", "ssn", "a (eur)", "b", "c", "d", "e");
        assertThat(db.column("SELECT column_name FROM cdc.captured_columns")).doesNotContain("hide");
    }

    @Test
    void aLogWithoutAKeyIsOutOfDateUntilItHasItsNewColumn() {
        db.execute("CREATE TABLE Sales.Visits (pages int)");
        db.execute("INSERT INTO Sales.Visits VALUES (3)");
        String options = ALL + " --mode change-log";
        once(options).expect(0);
        alter("ALTER TABLE Sales.Visits ADD added int", "UPDATE Sales.Visits SET added = 8");
        migrate(once(options).expect(1));
        assertThat(once(options).expect(1)).contains("run again");
        once(options).expect(0);
        assertThat(target.column("SELECT added FROM Sales.Visits WHERE cdc_load = 2"))
                .containsExactly(8L);
    }

    @Test
    void migratesBesideATableThatIsNamedLikeTheNextInstance() {
        db.execute("CREATE TABLE Sales.Orders_v2 (id int PRIMARY KEY)");
        once(ALL).expect(0);
        alter("ALTER TABLE Sales.Orders ADD added int", "UPDATE Sales.Orders SET added = 8");
        migrate(once(ALL).expect(1));
        once(ALL).expect(0);
        assertThat(target.column("SELECT added FROM Sales.Orders")).containsExactly(8L);
        command("retire --table Sales.* --consumer default").expect(0);
        once(ALL).expect(0);
        assertThat(instances()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--mode keep-history", "--mode change-log", "--target-naming snake-case"})
    void namesTheOptionThatATableWasWrittenWith(String option) {
        db.execute("CREATE TABLE Sales.Lines ([line no] int PRIMARY KEY)");
        once(ALL + " " + option).expect(0);
        List<Object> columns = targetColumns("Sales.Orders");
        assertThat(once(ALL).expect(2)).contains(option);
        assertThat(targetColumns("Sales.Orders")).isEqualTo(columns);
        once(ALL + " " + option).expect(0);
    }

    @Test
    void aForgottenModeRemovesNoDeletedRow() {
        once(ALL).expect(0);
        alter("DELETE FROM Sales.Orders");
        // This reloads the table, which is still settling at the next start.
        once(ALL + " --mode soft-delete").expect(0);
        assertThat(once(ALL).expect(2)).contains("--mode soft-delete");
        assertThat(target.column("SELECT OrderId FROM Sales.Orders")).containsExactly(1L);
    }

    @Test
    void pointsOutAMisspeltExclusionAndResumesNoExcludedTable() {
        db.execute("CREATE TABLE Sales.Pay (id int PRIMARY KEY)");
        once(ALL).expect(0);
        assertThat(once(ALL + " --exclude Sales.Pya").expect(0)).contains("'Sales.Pya' matches no table");
        once(ALL + " --exclude Sales.Pay").expect(1);
        assertThat(once(ALL + " --exclude Sales.Pya").expect(2)).contains("'Sales.Pya' matches no table");
    }

    @Test
    void aRepeatedPatternCountsWhereItCameLast() {
        once(ALL + " --into Sales.Orders=a --into Sales.*=b --into Sales.Orders=c")
                .expect(0);
        assertThat(target.column("SELECT OrderId FROM Sales.c")).containsExactly(1L);
    }

    @Test
    void installsNothingForAStartThatLiesBeforeIt() {
        assertThat(once(ALL + " --start-from 2001-01-01T00:00:00").expect(2)).contains("load or now");
        assertSourceUnchanged();
        once(ALL + " --start-from now").expect(0);
    }

    private void enable(String instance, String columns) {
        alter("EXEC sys.sp_cdc_enable_table @source_schema = N'Sales', @source_name = N'Orders', @role_name = NULL,"
                + " @capture_instance = N'" + instance + "', @captured_column_list = N'" + columns + "'");
        db.heartbeat();
    }
}
