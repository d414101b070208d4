package io.typedcdc.cli;

import io.typedcdc.tools.Retire;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "retire",
        description = "Drops the capture instances that a migration replaced, unless a consumer needs them.",
        footer = {
            "  typed-cdc retire --consumer warehouse",
            "  typed-cdc retire --consumer warehouse --consumer nightly=0x00000031000002B80005"
        })
final class RetireCommand extends BaseCommand {
    @Mixin
    Options.Source source = new Options.Source();

    @Mixin
    Options.Target target = new Options.Target();

    @Mixin
    Options.Selection entities = new Options.Selection();

    @Option(
            names = "--consumer",
            paramLabel = "NAME[=LSN|=none]",
            required = true,
            description =
                    "A sync or a batch job in the target, or another reader with the last commit that it has passed; repeatable. Those in the target count unless given as NAME=none. Any other that is left out loses its changes.")
    List<String> consumers = new ArrayList<>();

    @Override
    public Integer call() {
        out().println(Retire.run(
                entities.load(source, target.find(), this::note), source.get(), target.find(), consumers));
        return Main.CLEAN;
    }
}
