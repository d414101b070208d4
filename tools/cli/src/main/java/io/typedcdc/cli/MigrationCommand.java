package io.typedcdc.cli;

import io.typedcdc.tools.Migration;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "migration",
        description = "Writes the scripts that settle the drift. It changes no database.",
        footer = {
            "  typed-cdc migration --consumer warehouse",
            "  typed-cdc migration --entity Customer -o db/add-email"
        })
final class MigrationCommand extends BaseCommand {
    @Mixin
    Options.Source source = new Options.Source();

    @Mixin
    Options.Target target = new Options.Target();

    @Mixin
    Options.Selection entities = new Options.Selection();

    @Mixin
    Options.Sources sources = new Options.Sources();

    @Option(
            names = "--consumer",
            paramLabel = "NAME",
            description = "A reader that must be past the old capture instance before it is dropped; repeatable.")
    List<String> consumers = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FOLDER",
            description = "Default: ${DEFAULT-VALUE}.")
    Path output = Path.of(Migration.DEFAULT_FOLDER);

    @Override
    public Integer call() {
        out().print(Migration.plan(
                        entities.load(source, target.find(), this::note)
                                .requireCompiled(entities.places(), sources.roots),
                        source.get(),
                        target.find(),
                        consumers)
                .writeTo(output));
        return Main.CLEAN;
    }
}
