package io.typedcdc.cli;

import io.typedcdc.tools.Ddl;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "ddl",
        description = "Prints the entities' T-SQL. It needs the source only with --table.",
        footer = {"  typed-cdc ddl -o install.sql", "  typed-cdc ddl --script grants --entity Customer"})
final class DdlCommand extends BaseCommand {
    @Mixin
    Options.Source source = new Options.Source();

    @Mixin
    Options.Selection entities = new Options.Selection();

    @Option(names = "--script", paramLabel = "KIND", description = "install (the default), grants or removal.")
    Ddl script = Ddl.INSTALL;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write to this file instead of standard output.")
    @Nullable
    Path output;

    @Override
    public Integer call() {
        emit(output, script.write(entities.load(source, this::note)));
        return Main.CLEAN;
    }
}
