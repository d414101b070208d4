package io.typedcdc.cli;

import io.typedcdc.tools.TablePatterns;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that name tables by pattern. */
class TableOptions {
    @Option(
            names = "--table",
            paramLabel = "PATTERN",
            description = "Tables such as Sales.Orders or 'Sales.*'; repeatable. Without a schema it means dbo.")
    List<String> tables = new ArrayList<>();

    @Option(names = "--exclude", paramLabel = "PATTERN", description = "Tables to take out of those; repeatable.")
    List<String> excluded = new ArrayList<>();

    TablePatterns patterns() {
        return new TablePatterns(tables, excluded);
    }
}
