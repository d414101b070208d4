package io.typedcdc.contract.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds and runs projects outside the checkout that are made of the README's text, and two embedded databases. */
class QuickStartIT {
    private static final String TESTKIT = "io.typedcdc:typed-cdc-testkit:" + System.getProperty("typedCdcVersion");
    private static final String REPOSITORY = System.getProperty("builtRepository");
    private static final String PRINTED = "Key[id=7]";

    @TempDir
    Path project;

    @BeforeEach
    void writeTheEntity() throws IOException {
        write("Customer", block("java", 0));
    }

    @Test
    void springBoot() throws IOException {
        write("ShopApplication", block("java", 1));
        write("Probe", """
                package shop;

                import io.typedcdc.spring.CdcSyncs;
                import io.typedcdc.testkit.EmbeddedSqlServer;
                import javax.sql.DataSource;
                import org.springframework.boot.ApplicationRunner;
                import org.springframework.context.ConfigurableApplicationContext;
                import org.springframework.context.annotation.*;
                import org.springframework.jdbc.core.JdbcTemplate;

                @Configuration
                class Probe {
                    @Bean(defaultCandidate = false)
                    DataSource cdcSource() {
                        var source = EmbeddedSqlServer.start();
                        source.execute(%s);
                        return source.dataSource();
                    }

                    @Bean
                    ApplicationRunner print(CdcSyncs syncs, JdbcTemplate target, ConfigurableApplicationContext context) {
                        return arguments -> {
                            for (int i = 0; i < 600 && syncs.get("default").status().rowsLoaded() == 0; i++) {
                                Thread.sleep(100);
                            }
                            System.out.println(target.queryForList("SELECT name, status FROM customers"));
                            context.close();
                        };
                    }
                }
                """.formatted(theTable()));
        Files.writeString(
                Files.createDirectories(project.resolve("src/main/resources")).resolve("application.properties"),
                block("properties", 0) + """
                        SOURCE_PASSWORD=
                        TARGET_PASSWORD=
                        spring.datasource.url=jdbc:h2:mem:warehouse;DATABASE_TO_LOWER=TRUE
                        """);

        assertThat(maven(block("xml", 0), "spring-boot:run")).contains("[{name=Harbour Books, status=A}]");
    }

    @Test
    void maven() throws IOException {
        writeMain();
        String withoutBoot = block("xml", 0)
                .replaceFirst("(?s)<parent>.*</parent>", "")
                .replaceFirst("(?s)<dependency>\\s*<groupId>org.postgresql.*?</dependency>", "")
                .replace("typed-cdc-spring-boot-starter", "typed-cdc-runtime");

        assertThat(maven(
                        withoutBoot,
                        "compile",
                        "org.codehaus.mojo:exec-maven-plugin:3.6.4:java",
                        "-Dexec.mainClass=shop.Main"))
                .contains(PRINTED);
    }

    @Test
    void gradle() throws IOException {
        writeMain();
        Files.writeString(project.resolve("settings.gradle"), "");
        Files.writeString(project.resolve("build.gradle"), block("groovy", 0) + """
                dependencies { implementation '%s' }
                tasks.register('go', JavaExec) { classpath = sourceSets.main.runtimeClasspath; mainClass = 'shop.Main' }
                """.formatted(TESTKIT));

        assertThat(run(
                        System.getProperty("gradle", "gradle"),
                        "--no-daemon",
                        "--quiet",
                        "-Dmaven.repo.local=" + REPOSITORY,
                        "--gradle-user-home=" + Path.of("target/gradle-home").toAbsolutePath(),
                        "go"))
                .contains(PRINTED);
    }

    private void writeMain() throws IOException {
        write("Main", """
                package shop;

                import io.typedcdc.*;
                import io.typedcdc.testkit.EmbeddedSqlServer;

                public class Main {
                    public static void main(String[] args) {
                        try (var from = EmbeddedSqlServer.start(); var to = EmbeddedSqlServer.start()) {
                            from.execute(%s);
                            var source = from.dataSource();
                            var target = to.dataSource();
                            %s
                            to.execute("IF NOT EXISTS (SELECT 1 FROM Customers WHERE id = 7) THROW 50000, 'Not copied', 1");
                        }
                    }
                }
                """.formatted(theTable(), block("java", 2)));
    }

    private void write(String type, String text) throws IOException {
        Files.writeString(
                Files.createDirectories(project.resolve("src/main/java/shop")).resolve(type + ".java"), text);
    }

    /** The README's SQL, as a text block. */
    private static String theTable() throws IOException {
        return "\"\"\"\n" + block("sql", 0) + "\"\"\"";
    }

    private String maven(String pom, String... goals) throws IOException {
        String testkit =
                "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>"
                        .formatted((Object[]) TESTKIT.split(":", -1));
        Files.writeString(project.resolve("pom.xml"), pom.replace("</dependencies>", testkit + "</dependencies>"));
        Stream<String> maven = Stream.of(
                System.getProperty("mavenHome") + "/bin/mvn",
                "--batch-mode",
                "--quiet",
                "-Dmaven.repo.local=" + REPOSITORY);
        return run(Stream.concat(maven, Stream.of(goals)).toArray(String[]::new));
    }

    private static String block(String language, int index) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../README.md")))
                .results()
                .toList()
                .get(index)
                .group(1);
    }

    private String run(String... command) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(project.toFile()).redirectErrorStream(true);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().remove("MAVEN_PROJECTBASEDIR");
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }
}
