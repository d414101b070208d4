package io.typedcdc.contract.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.cli.Main;
import io.typedcdc.contract.drift.TestDriver;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/** An operator with the command line, beside syncs that a program runs. */
abstract class CommandCase extends OperationsCase {
    final String cli(int exit, String... arguments) {
        return cli(source.dataSource(), exit, arguments);
    }

    final String cli(DataSource from, int exit, String... arguments) {
        return cli(from, target.dataSource(), exit, arguments);
    }

    static String cli(DataSource from, DataSource to, int exit, String... arguments) {
        Map<String, String> environment = Map.of(
                "TYPEDCDC_SOURCE_URL", TestDriver.urlOf(from),
                "TYPEDCDC_TARGET_URL", TestDriver.urlOf(to));
        try {
            StringWriter output = new StringWriter();
            int code = Main.run(environment, new PrintWriter(output), new PrintWriter(output), arguments);
            assertThat(code).as(output.toString()).isEqualTo(exit);
            return output.toString();
        } finally {
            environment.values().forEach(TestDriver::forget);
        }
    }

    /** Runs the command that a line of the output ends with. */
    final void follow(String output) {
        cli(
                0,
                Pattern.compile("'([^']*)'|(\\S+)")
                        .matcher(Remedy.part(output, "(?m): typed-cdc (.*)$"))
                        .results()
                        .map(word -> word.group(1) != null ? word.group(1) : word.group(2))
                        .toArray(String[]::new));
    }
}
