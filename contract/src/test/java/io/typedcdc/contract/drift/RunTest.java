package io.typedcdc.contract.drift;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.TestDatabase;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code run --once}: from patterns to replicas, and what it refuses first. */
class RunTest extends RunCase {
    @Test
    void goesFromAPatternToAReplicaAndResumes() {
        assertThat(once("--table Sales.*").expect(2))
                .containsIgnoringCase("Sales.Orders")
                .contains("--install");
        assertSourceUnchanged();

        String options = "--table sales.* --target-naming snake-case";
        assertThat(once(options + " --install").expect(0))
                .contains("Loaded 1 row(s)", "look like secrets")
                .containsIgnoringCase("Sales.Orders.Ssn");
        assertThat(instances()).singleElement().asString().isEqualToIgnoringCase("Sales_Orders");

        alter("INSERT INTO Sales.Orders VALUES (2, 'two', '222')");
        assertThat(once(options).expect(0)).isEqualTo("Loaded 0 row(s) and applied 1 change(s) in 1 table(s).\n");
        // Babelfish's catalog has names in lower case.
        String key = db.column("SELECT name FROM sys.columns").contains("OrderId") ? "order_id" : "orderid";
        assertThat(target.column("SELECT " + key + " FROM sales.orders ORDER BY 1"))
                .containsExactly(1L, 2L);

        assertThat(command("check --table Sales.*").expect(0)).doesNotContain("WRAPPER", "No sync is known");
        command("verify --table Sales.*").expect(0);
        target.execute("UPDATE sales.orders SET note = 'other' WHERE " + key + " = 2");
        assertThat(command("verify --table Sales.*").expect(1)).contains("1 row(s) differ");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--table Sails.*|no table Sails.*",
                "--table *|'dbo.*' or '*.*'",
                "--table Sales.* --exclude Sales.Odrers|matches no table",
                "--table Sales.* --exclude Sales.O*|is excluded",
                "--table Sales.* --leave-out Orders.Snn|matches no column",
                "--table Sales.* --hash Snn|matches no column",
                "--table Sales.* --hash Ssn|TYPEDCDC_HASH_SECRET",
                "--table Sales.* --leave-out *Id|is in the key",
                "--table Sales.* --into Orders=x|matches none",
                "--table *.* --into *.*=dbo.one|would both be written",
                "--table Sales.* --load-connections 99|load connections",
                "--table Sales.* --mode history|keep-history",
                "--table Sales.* --timeout 5|with its unit",
                "--table Sales.* --entity Customer|not both",
                "--sync none|--table"
            },
            quoteCharacter = '"')
    void refusesBeforeItChangesTheSource(String options, String cause) {
        assertThat(once(options + " --install").expect(2)).contains(cause);
        assertSourceUnchanged();
    }

    @Test
    void refusesAnUnsuitableTargetBeforeItChangesTheSource() {
        target.execute("CREATE TABLE customers (id int PRIMARY KEY, name varchar(20))");
        assertThat(once("--table customers --install").expect(2)).contains("credit");
        target.execute("ALTER TABLE customers ADD credit decimal(9,2)");
        target.execute("INSERT INTO customers VALUES (7, 'theirs', 0)");
        assertThat(once("--table customers --install").expect(2)).contains("has rows", "--into");
        assertSourceUnchanged();

        once("--table customers --install --into customers=copied").expect(0);
        assertThat(target.column("SELECT id FROM customers")).containsExactly(7L);
    }

    @Test
    void hidesColumns() {
        project.environment.put("TYPEDCDC_HASH_SECRET", "sixteen-or-more-bytes");
        once("--table Sales.Orders --leave-out Note --hash Sales.Orders.ssn --install")
                .expect(0);
        assertThat(targetColumns("Sales.Orders")).containsExactly("orderid", "ssn");
        assertThat(target.scalar("SELECT Ssn FROM Sales.Orders")).asString().matches("[0-9a-f]{64}");
        command("verify --table Sales.*").expect(0);

        String message = once("--table Sales.Orders --hash ssn").expect(0);
        assertThat(targetColumns("Sales.Orders")).doesNotContain("note");
        migrate(message);
        once("--table Sales.Orders --hash ssn").expect(2);
        once("--table Sales.Orders --hash ssn --with-column Note").expect(0);
        assertThat(target.column("SELECT Note FROM Sales.Orders")).containsExactly("one");
    }

    @Test
    void copiesAMaskedColumnOnlyWhenAsked() {
        db.assume(Capability.DATA_MASKING);
        db.execute("ALTER TABLE Sales.Orders ALTER COLUMN Ssn ADD MASKED WITH (FUNCTION = 'default()')");
        assertThat(once("--table Sales.* --install").expect(0))
                .contains("it is masked", "--with-column Sales.Orders.Ssn");
        assertThat(targetColumns("Sales.Orders")).containsExactly("orderid", "note");

        migrate(once("--table Sales.* --with-column Sales.Orders.Ssn").expect(1));
        once("--table Sales.* --with-column Sales.Orders.Ssn").expect(0);
        assertThat(target.column("SELECT Ssn FROM Sales.Orders")).containsExactly("111");
    }

    @Test
    void saysWhatItCannotReplicate() {
        db.execute("CREATE TABLE Sales.Visits (pages int, twice AS pages * 2)");
        db.execute("INSERT INTO Sales.Visits (pages) VALUES (3)");
        assertThat(once("--table Sales.* --install").expect(2))
                .containsIgnoringCase("--table-mode Sales.Visits=change-log");
        assertSourceUnchanged();

        assertThat(once("--table Sales.* --install --table-mode Sales.Visits=change-log")
                        .expect(0))
                .containsIgnoringCase("Sales.Visits.twice is not replicated");
        assertThat(target.column("SELECT pages FROM Sales.Visits")).containsExactly(3L);
    }

    @Test
    void takesOddNamesAndAUniqueIndexForAKey() {
        db.execute("CREATE TABLE Sales.[a.b *] (code int NOT NULL UNIQUE)");
        db.execute("CREATE TABLE Sales.[a.b c] (id int PRIMARY KEY)");
        db.execute("CREATE TABLE Sales.x_y (id int PRIMARY KEY)");
        db.execute("CREATE SCHEMA Sales_x");
        db.execute("CREATE TABLE Sales_x.y (id int PRIMARY KEY)");
        db.execute("INSERT INTO Sales.[a.b *] VALUES (5)");
        assertThat(Project.run(
                                project.environment,
                                "run",
                                "--once",
                                "--install",
                                "--table",
                                "Sales.[a.b *]",
                                "--table",
                                "Sales*.*y")
                        .expect(0))
                .contains("in 3 table(s)");
        assertThat(target.column("SELECT code FROM Sales.[a.b *]")).containsExactly(5L);
    }

    @Test
    void leavesOutItsOwnTablesWhereTheTargetIsTheSource() {
        project.environment.put("TYPEDCDC_TARGET_URL", project.environment.get("TYPEDCDC_SOURCE_URL"));
        assertThat(once("--table *.* --install").expect(2)).contains("--into '*.*=copy.*'");
        assertSourceUnchanged();
        for (int run = 0; run < 2; run++) {
            assertThat(once("--table *.* --install --into *.*=copy.*").expect(0))
                    .contains("in 2 table(s)");
        }
        assertThat(db.column("SELECT Note FROM copy.Orders")).containsExactly("one");
    }

    @Test
    void followsColumnsThatComeAndGo() {
        once("--table Sales.* --install").expect(0);
        for (String column : List.of("first", "second")) {
            alter("ALTER TABLE Sales.Orders ADD [" + column + "] int", "UPDATE Sales.Orders SET [" + column + "] = 8");
            migrate(once("--table Sales.*").expect(1));
            once("--table Sales.*").expect(0);
            assertThat(target.column("SELECT [" + column + "] FROM Sales.Orders"))
                    .containsExactly(8L);
        }
        assertThat(command("retire --table Sales.* --consumer default").expect(0))
                .containsIgnoringCase("Dropped Sales_Orders_v2");

        target.assume(Capability.ALTER_COLUMN_OPTIONS);
        alter("ALTER TABLE Sales.Orders DROP COLUMN Ssn", "INSERT INTO Sales.Orders (OrderId) VALUES (2)");
        assertThat(once("--table Sales.*").expect(0)).containsIgnoringCase("does not write: Ssn");
        assertThat(target.column("SELECT OrderId FROM Sales.Orders ORDER BY 1")).containsExactly(1L, 2L);
    }

    @Test
    void saysWhenTablesComeAndGo() {
        once("--table Sales.* --install").expect(0);
        alter(
                "CREATE TABLE Sales.Items (id int PRIMARY KEY)",
                "INSERT INTO Sales.Items VALUES (4)",
                "DELETE FROM Sales.Orders");
        assertThat(once("--table Sales.*").expect(1))
                .containsIgnoringCase("The new table Sales.Items is not replicated");
        assertThat(target.column("SELECT OrderId FROM Sales.Orders")).isEmpty();
        command("install --table Sales.*").expect(0);
        once("--table Sales.*").expect(0);

        alter("EXEC sp_rename N'Sales.Items', N'Articles', N'OBJECT'");
        follow(once("--table Sales.*").expect(1)).expect(0);
        once("--table Sales.*").expect(0);
        assertThat(target.column("SELECT id FROM Sales.Articles")).containsExactly(4L);
    }

    @Test
    void verifyFindsTheSyncThatReadsItsSource(TestDatabase other) {
        once("--table Sales.* --install").expect(0);
        other.execute("CREATE SCHEMA Sales");
        other.execute("CREATE TABLE Sales.Orders (OrderId int PRIMARY KEY)");
        String url = TestDriver.urlOf(other);
        project.environment.put("forgotten with the others", url);
        once("--table Sales.* --install --sync other --into Sales.*=other.* --source " + url)
                .expect(0);
        assertThat(command("verify --table Sales.*").expect(0)).contains("in 1 table(s)");
    }

    @Test
    void replicatesCompiledEntities() throws IOException {
        project.write("Customer", CUSTOMER);
        project.cli("snapshot").expect(0);
        project.compile().expect(0);
        db.execute("INSERT INTO customers VALUES (1, 'one', 1.5)");
        project.cli("run", "--once", "--install", "--mode", "soft-delete", "--leave-out", "name")
                .expect(0);
        assertThat(targetColumns("customers")).containsExactly("id", "credit", "cdc_deleted_at");
    }

    @Test
    void scaffoldAndSnapshotTakePatternsBeforeAnythingIsCompiled() throws IOException {
        assertThat(project.cli("scaffold", "--table", "*.*", "--exclude", "cust*", "--omit-types")
                        .expect(0))
                .contains("Orders.java")
                .containsIgnoringCase("Sales.Orders.Ssn looks like a secret")
                .doesNotContain("Customers");
        assertThat(project.cli("snapshot", "--table", "Sales.*").expect(0)).contains("1 table(s)");
        project.compile().expect(0);
    }
}
