package io.typedcdc.contract.drift;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import io.typedcdc.CdcSync;
import io.typedcdc.contract.engine.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exit codes, report formats and error lines. */
class CommandLineTest extends ProjectCase {
    private static final String SECRET = "hunter2";

    @Test
    void checkTellsCleanFromDriftAndPointsAtTheMember() throws IOException {
        installCustomer();
        project.cli("check").expect(0);
        alter("ALTER TABLE customers ADD unmapped int");
        project.cli("check").expect(0);
        project.cli("check", "--strict").expect(1);

        alter("ALTER TABLE customers ALTER COLUMN name varchar(80)");

        assertThat(project.cli("check").expect(1))
                .contains("shop/Customer.java:6: BREAKING TYPE_WIDENED shop.Customer.name");
        Object json = JSON.std.anyFrom(project.cli("check", "--format", "json").expect(1));
        assertThat(at(json, "breaking")).isEqualTo(true);
        assertThat(Stream.of("code", "expected", "actual", "line").map(key -> at(json, "findings", 0, key)))
                .containsExactly("TYPE_WIDENED", "varchar(20)", "varchar(80)", 6);
        assertThat(at(json, "findings", 0, "ddl", "command")).asString().contains("ALTER COLUMN name");

        Object results =
                at(JSON.std.anyFrom(project.cli("check", "--format", "sarif").expect(1)), "runs", 0, "results");
        assertThat(List.of(at(results, 0, "level"), at(results, 1, "level"))).containsExactly("error", "warning");
        assertThat(at(results, 0, "locations", 0, "physicalLocation", "region", "startLine"))
                .isEqualTo(6);
    }

    @Test
    void statusAndVerify(TestDatabase target) throws Exception {
        project.useTarget(target);
        assertThat(project.cli("status").expect(1)).contains("CDC is not enabled");
        installCustomer();
        alter("INSERT INTO customers VALUES (1, 'one', 1.5)");
        try (URLClassLoader deployed = project.deploy();
                CdcSync sync = CdcSync.builder("warehouse")
                        .source(db.dataSource())
                        .target(target.dataSource())
                        .replicate(Project.table(deployed, "Customer"))
                        .createMissingTables()
                        .build()) {
            sync.runOnce();
        }

        assertThat(project.cli("status").expect(0))
                .contains("dbo.customers: dbo_customers from 0x", "Sync warehouse is not running. It has passed 0x");
        project.cli("verify").expect(0);
        target.execute("UPDATE customers SET name = 'other'");
        assertThat(project.cli("verify").expect(1)).contains("DIFFERENT dbo.customers (id=1)");
    }

    @Test
    void aMigrationIsNotPlannedFromAnEarlierBuild() throws IOException {
        installCustomer();
        alter("ALTER TABLE customers ADD born date");
        project.edit("Customer", "BigDecimal credit", "BigDecimal credit, LocalDate born");
        assertOneLine(project.cli("migration"), "Customer.java has changed since it was compiled");
        project.compile().expect(1);
        assertThat(project.cli("migration").expect(0)).contains("dbo.customers.born");
    }

    @Test
    void badInputIsOneLineWithoutThePassword() throws IOException {
        assertOneLine(project.cli("check"), "has no entities");
        assertOneLine(project.cli("snapshot", "--table", "nowhere"), "no table dbo.nowhere");
        assertOneLine(Project.run(Map.of(), "status"), "TYPEDCDC_SOURCE_URL");
        assertOneLine(
                Project.run(Map.of(), "status", "--source", "jdbc:sqlserver://sa:" + SECRET + "@127.0.0.1"),
                "URL is not valid");
        assertOneLine(Project.run(Map.of(), "status", "--password", SECRET), "Unknown option --password");
        assertOneLine(
                Project.run(Map.of(), "check", "jdbc:sqlserver://db;password=" + SECRET),
                "Unknown command or argument");
        assertOneLine(Project.run(Map.of(), "chek"), "Did you mean check?");
        assertOneLine(Project.run(Map.of()), "subcommand");
    }

    @Test
    void aServerThatDoesNotAnswerIsOneLineWithoutThePassword() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String url =
                    "jdbc:sqlserver://;serverName=" + silent.getInetAddress().getHostAddress() + ";portNumber="
                            + silent.getLocalPort() + ";loginTimeout=1;connectRetryCount=0;user=sa;password=" + SECRET;

            assertOneLine(Project.run(Map.of("TYPEDCDC_SOURCE_URL", url), "status"), "Could not connect to the source");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run",
                "check",
                "snapshot",
                "migration",
                "migrate",
                "retire",
                "scaffold",
                "ddl",
                "install",
                "status",
                "verify"
            })
    void helpHasExamples(String command) {
        assertThat(Project.run(Map.of(), command, "--help").expect(0)).contains("Examples:\n  typed-cdc " + command);
    }

    private static void assertOneLine(Project.Run run, String words) {
        assertThat(run.expect(2)).hasLineCount(1).contains(words).doesNotContain(SECRET);
    }

    private static Object at(Object json, Object... path) {
        Object value = json;
        for (Object step : path) {
            value = step instanceof Integer index ? ((List<?>) value).get(index) : ((Map<?, ?>) value).get(step);
        }
        return value;
    }
}
