package io.typedcdc.cli;

import io.typedcdc.tools.Verify;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description = "Compares every row of the source's tables with their replicas.",
        footer = {"  typed-cdc verify", "  typed-cdc verify --entity Customer,Order"})
final class VerifyCommand extends BaseCommand {
    @Mixin
    Options.Source source = new Options.Source();

    @Mixin
    Options.Target target = new Options.Target();

    @Mixin
    Options.Selection entities = new Options.Selection();

    @Option(
            names = "--sync",
            paramLabel = "NAME",
            description = "The sync that reads this source, where several replicate one entity.")
    Optional<String> sync = Optional.empty();

    @Override
    public Integer call() {
        Verify result = withProgress(
                "Comparing", progress -> Verify.run(entities.load(), source.get(), target.get(), sync, progress));
        result.lines().forEach(out()::println);
        return result.differences().isEmpty() ? Main.CLEAN : Main.FOUND;
    }
}
