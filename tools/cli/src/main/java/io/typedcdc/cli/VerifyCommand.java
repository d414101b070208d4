package io.typedcdc.cli;

import io.typedcdc.tools.Entities;
import io.typedcdc.tools.Verify;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description = "Compares every row of the source's tables with their replicas.",
        footer = {
            "  typed-cdc verify",
            "  typed-cdc verify --entity Customer,Order",
            "  typed-cdc verify --table 'Sales.*'"
        })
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
            description = "The sync that reads this source, if verify cannot tell which it is.")
    Optional<String> sync = Optional.empty();

    @Override
    public Integer call() {
        Entities selected = entities.load(source, target.find(), this::note);
        Verify result =
                withProgress("Comparing", progress -> Verify.run(selected, source.get(), target.get(), sync, progress));
        result.lines().forEach(out()::println);
        return result.differences().isEmpty() ? Main.CLEAN : Main.FOUND;
    }
}
