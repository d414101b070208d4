package io.typedcdc.contract.drift;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Scaffolded entities compile without a warning and check clean. */
class ScaffoldTest extends ProjectCase {
    @Test
    void awkwardTables() throws IOException {
        db.execute("""
                CREATE SCHEMA sales;
                GO
                CREATE TABLE sales.customers (b int NOT NULL, a char(2) NOT NULL, secret int, twice AS b * 2 PERSISTED, PRIMARY KEY (a, b));
                CREATE TABLE [string] ([class] int NOT NULL, [hashCode] bit NOT NULL, [1st "x\\u000a] tinyint, [order id] money,
                    order_id uniqueidentifier, [größe] varbinary(9), seen datetimeoffset(3), ver rowversion);
                CREATE UNIQUE INDEX ux_class ON [string] ([class]);
                CREATE TABLE events (at datetime2(3) NOT NULL, note nvarchar(max));
                """);
        db.execute(IntStream.range(0, 130)
                .mapToObj(i -> "c" + i + " bigint NOT NULL")
                .collect(joining(", ", "CREATE TABLE wide (id int PRIMARY KEY, ", ")")));
        Entities.enable(db, "customers", "people_v2", "@supports_net_changes = 0");
        Entities.enable(db, "string", "dbo_string", "@supports_net_changes = 1, @index_name = N'ux_class'");
        Entities.enable(db, "events", "dbo_events", "@supports_net_changes = 0");
        Entities.enable(db, "wide", "dbo_wide", "@supports_net_changes = 1");
        db.execute("""
                EXEC sys.sp_cdc_enable_table @source_schema = N'sales', @source_name = N'customers', @role_name = N'auditors',
                    @supports_net_changes = 1, @captured_column_list = N'a, b, twice';
                """);

        project.cli("scaffold").expect(0);
        project.compile().expect(0);
        project.cli("install").expect(0);

        assertThat(project.cli("check", "--strict").expect(0)).endsWith("\nNo schema drift.\n");
        assertThat(instances()).hasSize(5);
        assertThat(project.source("Customers"))
                .content()
                .contains("@CdcCapture(instance = \"people\", netChanges = false)");
        assertThat(project.source("CustomersRow"))
                .content()
                .contains(
                        "role = \"auditors\"",
                        "@CdcKey(order = 2) int b",
                        "\"secret\" is left out",
                        "\"twice\" is left out");
    }

    @Test
    void tablesWhoseInstancesWouldHaveOneName() throws IOException {
        alter(
                "CREATE SCHEMA a",
                "CREATE SCHEMA a_b",
                "CREATE TABLE a.b_c (id int PRIMARY KEY)",
                "CREATE TABLE a_b.c (id int PRIMARY KEY)");

        project.cli("scaffold", "--table", "a*.*").expect(0);
        project.compile().expect(0);
        project.cli("install").expect(0);

        assertThat(instances()).hasSize(2).contains("a_b_c");
    }

    @Test
    void oneTableThatIsNotCapturedYetAndNoFileIsOverwrittenUnasked() throws IOException {
        project.cli("scaffold", "--table", "customers", "--omit-types").expect(0);
        project.cli("snapshot", "--table", "customers").expect(0);
        project.compile().expect(0);
        project.cli("install").expect(0);
        project.cli("check", "--strict").expect(0);
        assertThat(project.source("Customers")).content().doesNotContain("sqlType");

        assertThat(project.cli("scaffold", "--instance", "dbo_customers").expect(2))
                .contains("Customers.java exists");
        project.cli("scaffold", "--instance", "dbo_customers", "--overwrite").expect(0);
        assertThat(project.source("Customers"))
                .content()
                .contains("@CdcColumn(sqlType = \"decimal(9,2)\") BigDecimal credit");
    }
}
