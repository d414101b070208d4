package io.typedcdc.contract.drift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * From an existing table to a failing build, its migration and a green build, in a Maven project outside this one. Other
 * processes cannot reach the embedded engine, so on it the commands that connect run in this process.
 */
@ContractTest
class DriftStoryIT {
    private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

    private final TestDatabase db;
    private Project project;

    DriftStoryIT(TestDatabase db) {
        this.db = db;
    }

    @BeforeEach
    void copyProject(@TempDir Path folder) throws IOException {
        project = new Project(folder, db);
        Files.copy(Path.of("src/it/drift-story/pom.xml"), folder.resolve("pom.xml"));
    }

    @AfterEach
    void closeProject() {
        project.close();
    }

    @Test
    void story() throws IOException {
        db.execute("CREATE TABLE customers (id int PRIMARY KEY, name varchar(20), fax varchar(20))");
        Entities.enable(db, "customers", "dbo_customers", "@supports_net_changes = 1");
        tool("scaffold").expect(0);
        tool("snapshot").expect(0);
        maven("compile").expect(0);
        tool("install").expect(0);
        assertThat(tool("check").expect(0)).contains("No schema drift.");

        // The server's own settings are checked too.
        db.execute("EXEC sys.sp_cdc_change_job @job_type = N'cleanup', @retention = 90");
        assertThat(tool("check").expect(0)).contains("RETENTION_SHORT", "90 minutes", "NOTE");
        db.execute("EXEC sys.sp_cdc_change_job @job_type = N'cleanup', @retention = 4320");

        // No source file changes, yet the build fails.
        db.execute("ALTER TABLE customers DROP COLUMN fax\nGO\nALTER TABLE customers ADD email nvarchar(90)");
        db.awaitCapture();
        assertThat(tool("check").expect(1)).contains("Customers.java:11: BREAKING COLUMN_DROPPED");
        tool("snapshot").expect(0);
        assertThat(maven("compile").expect(1)).contains("Customers.java:[11,", "COLUMN_DROPPED Customers.fax");

        project.edit("Customers", "@CdcColumn(sqlType = \"varchar(20)\") String fax", "String email");
        assertThat(maven("compile").expect(1)).contains("Customers.java:[11,", "COLUMN_NOT_CAPTURED Customers.email");

        assertThat(tool("migration").expect(0)).contains("dbo_customers_v2 on dbo.customers");
        assertThat(tool("migrate").expect(0)).contains("Ran 2-capture.sql", "Ran 4-wrappers.sql");
        maven("compile", "typed-cdc:ddl").expect(0);
        assertThat(project.root.resolve("target/typed-cdc/install.sql"))
                .content()
                .contains("[email] nvarchar(90)");
        assertThat(tool("check").expect(0)).contains("No schema drift.");

        assertThat(jar("ddl").expect(0)).contains("[email] nvarchar(90)");
        assertThat(jar("status", "--source", "nonsense").expect(2)).hasLineCount(1);
        if (db.supports(Capability.REAL_DRIVER)) {
            assertThat(jar("check").expect(0)).contains("No schema drift.");
        }
    }

    private Project.Run tool(String command) throws IOException {
        return db.supports(Capability.REAL_DRIVER)
                ? maven("typed-cdc:" + command, "-Dtypedcdc.package=shop")
                : project.cli(command);
    }

    private Project.Run maven(String... goals) throws IOException {
        return run(
                List.of(
                        System.getProperty("mavenHome") + "/bin/mvn",
                        "--batch-mode",
                        "--no-transfer-progress",
                        "-Dmaven.repo.local=" + System.getProperty("builtRepository"),
                        "-DtypedCdcVersion=" + System.getProperty("typedCdcVersion")),
                goals);
    }

    private Project.Run jar(String... arguments) throws IOException {
        return run(List.of(JAVA_HOME.resolve("bin/java").toString(), "-jar", System.getProperty("cliJar")), arguments);
    }

    private Project.Run run(List<String> program, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(program.stream(), Arrays.stream(arguments))
                        .toList())
                .directory(project.root.toFile())
                .redirectErrorStream(true);
        Map<String, String> environment = builder.environment();
        // The first would point the tools at a developer's own databases, the second a nested Maven at our root.
        environment.keySet().removeIf(name -> name.startsWith("TYPEDCDC_") || name.equals("MAVEN_PROJECTBASEDIR"));
        environment.put("JAVA_HOME", JAVA_HOME.toString());
        if (db.supports(Capability.REAL_DRIVER)) {
            environment.put("TYPEDCDC_SOURCE_URL", db.jdbcUrl());
        }
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Project.Run(process.onExit().join().exitValue(), output);
    }
}
