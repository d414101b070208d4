package io.typedcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.jdbc.Server;
import io.typedcdc.internal.model.SqlType;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

class ModuleTest {
    /** Runs in a JVM that has neither of MySQL's drivers. */
    public static final class Probe {
        private Probe() {}

        public static void main(String[] arguments) {
            for (String product : List.of("MySQL", "MariaDB")) {
                Dialect dialect = Dialect.named(product);
                CatalogColumn id = CatalogColumn.plain("id", SqlType.parse("int"), false);
                System.out.print(dialect.getClass().getModule().getName() + " " + dialect.typeFor(id) + " "
                        + Server.ALL.stream().anyMatch(it -> it.product().equals(product)) + ", ");
            }
        }
    }

    @Test
    void isFoundOnTheClassPath() throws Exception {
        assertThat(java("-cp", modules() + File.pathSeparator + pathOf(Probe.class), Probe.class.getName()))
                .isEqualTo("null int true, ".repeat(2));
    }

    @Test
    void isFoundOnTheModulePathThoughNothingRequiresIt() throws Exception {
        String tests = pathOf(Probe.class);
        assertThat(java(
                        "--module-path",
                        modules(),
                        "--add-modules",
                        "io.typedcdc",
                        "--show-module-resolution",
                        "-version"))
                .contains("io.typedcdc binds io.typedcdc.mysql");
        assertThat(java(
                        "--module-path",
                        modules(),
                        "--patch-module",
                        "io.typedcdc.mysql=" + tests,
                        "--module",
                        "io.typedcdc.mysql/" + Probe.class.getName()))
                .isEqualTo("io.typedcdc.mysql int true, ".repeat(2));
    }

    private static String modules() throws Exception {
        return String.join(
                File.pathSeparator,
                pathOf(MySqlDialect.class),
                pathOf(Dialect.class),
                pathOf(SQLServerDriver.class),
                pathOf(Logger.class));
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

    private static String pathOf(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }
}
