package io.typedcdc.contract.drift;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --config}. */
class OptionsFileTest extends RunCase {
    private static final String OPTIONS = """
            # Für das Lager
            sync: no
            table: 'Sales.*'\s\s
            into:
              Sales.Orders: Aufträge
            leave-out:
              - Ssn
            install: true
            mode: change-log
            """;

    @ParameterizedTest
    @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,true"})
    void readsAFileHoweverItWasSaved(String charset, boolean onWindows) throws IOException {
        Path file = project.root.resolve("options.yaml");
        Files.writeString(
                file, onWindows ? "\uFEFF" + OPTIONS.replace("\n", "\r\n") : OPTIONS, Charset.forName(charset));
        Project.run(
                        project.environment,
                        "run",
                        "--once",
                        "--mode",
                        "mirror",
                        "--leave-out",
                        "Note",
                        "--config",
                        file.toString())
                .expect(0);
        assertThat(targetColumns("Sales.[Aufträge]")).containsExactly("orderid");
        assertThat(target.column("SELECT name FROM typed_cdc_checkpoints")).containsExactly("no");
        Project.run(project.environment, "verify", "--config=" + file).expect(0);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "leave_out: Ssn|line 1: There is no option leave_out",
                "password: hunter2|There is no option password",
                "source=jdbc:sqlserver://db;password=hunter2|It has no options",
                "source: \"jdbc:sqlserver://db;pwd=hunter2|This is not YAML",
                "table: *.*|single quotes",
                "leave-out: Ssn~leave-out: Note|line 2: leave-out is given twice",
                "leave-out:|A value is missing",
                "sync: [a, b]|takes one value"
            })
    void refusesWhatItCannotBeSureOf(String lines, String cause) throws IOException {
        Path file = Files.writeString(project.root.resolve("options.yaml"), lines.replace('~', '\n'));
        assertThat(Project.run(project.environment, "run", "--config", file.toString())
                        .expect(2))
                .hasLineCount(1)
                .contains(cause)
                .doesNotContain("hunter2");
    }
}
