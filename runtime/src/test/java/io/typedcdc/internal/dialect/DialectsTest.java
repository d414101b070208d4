package io.typedcdc.internal.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.typedcdc.CdcException;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

class DialectsTest {
    private static final String EACH_DIALECT_WITHOUT_COPY = "Microsoft SQL Server true, PostgreSQL false, H2 false, ";

    /** Runs in a JVM that has only what the runtime requires, on a thread whose class loader sees none of it. */
    public static final class Probe {
        private Probe() {}

        public static void main(String[] arguments) {
            Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
            TableLayout table = TableLayout.of(
                    new TableName("s", "t"),
                    List.of(CatalogColumn.plain("id", SqlType.parse("int"), false)),
                    List.of(0));
            for (String product : List.of("Microsoft SQL Server", "PostgreSQL", "H2")) {
                Dialect dialect = Dialect.named(product);
                System.out.print(
                        dialect.product() + " " + dialect.bulkWriter(table).isPresent() + ", ");
            }
            System.out.print(Dialect.class.getModule().getName());
        }
    }

    @Test
    void areFoundOnTheClassPathWithoutThePostgresDriver() throws Exception {
        assertThat(java(
                        "-cp",
                        pathOf(Probe.class, Dialect.class, SQLServerDriver.class, Logger.class),
                        Probe.class.getName()))
                .isEqualTo(EACH_DIALECT_WITHOUT_COPY + "null");
    }

    @Test
    void areFoundOnTheModulePathWithoutThePostgresDriver() throws Exception {
        assertThat(java(
                        "--module-path",
                        pathOf(Dialect.class, SQLServerDriver.class, Logger.class),
                        "--patch-module",
                        "io.typedcdc=" + pathOf(Probe.class),
                        "--module",
                        "io.typedcdc/" + Probe.class.getName()))
                .isEqualTo(EACH_DIALECT_WITHOUT_COPY + "io.typedcdc");
    }

    @Test
    void anotherDatabaseIsRefusedByName() {
        assertThatThrownBy(() -> Dialect.named("Oracle"))
                .isInstanceOfSatisfying(
                        CdcException.class, e -> assertThat(e.code()).isEqualTo(CdcException.Code.TARGET_UNSUITABLE))
                .hasMessageContaining("Oracle is not a supported target");
    }

    @Test
    void aTargetWhoseModuleIsMissingIsToldOfIt() {
        for (String product : List.of("MySQL", "MariaDB")) {
            assertThatThrownBy(() -> Dialect.named(product)).hasMessageContaining("io.typedcdc:typed-cdc-mysql");
        }
    }

    private static String java(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Process process = new ProcessBuilder(command).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        String errors = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output + errors).isZero();
        return output;
    }

    private static String pathOf(Class<?>... types) throws URISyntaxException {
        List<String> entries = new ArrayList<>();
        for (Class<?> type : types) {
            entries.add(Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        return String.join(File.pathSeparator, entries);
    }
}
