package io.typedcdc.cli;

import io.typedcdc.tools.Snapshots;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "snapshot",
        description = "Writes the schema snapshot that the compiler checks entities against.",
        footer = {"  typed-cdc snapshot", "  typed-cdc snapshot --table 'Sales.*' -o db/schema.json"})
final class SnapshotCommand extends BaseCommand {
    @Mixin
    Options.Source source = new Options.Source();

    @Mixin
    Options.Classes classes = new Options.Classes();

    @Mixin
    TableOptions tables = new TableOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Default: ${DEFAULT-VALUE}.")
    Path output = Path.of(Snapshots.DEFAULT_FILE);

    @Override
    public Integer call() {
        out().println(Snapshots.write(source.get(), classes.places(), tables.patterns(), output));
        return Main.CLEAN;
    }
}
