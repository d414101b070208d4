package io.typedcdc.cli;

import io.typedcdc.CdcException;
import io.typedcdc.tools.Entities;
import io.typedcdc.tools.Hints;
import io.typedcdc.tools.Install;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "install",
        description = "Enables capture and creates or updates the wrappers. It can be repeated.",
        footer = {
            "  typed-cdc install",
            "  typed-cdc install --entity Customer --wait 0",
            "  typed-cdc install --table 'Sales.*'"
        })
final class InstallCommand extends BaseCommand {
    @Mixin
    Options.Source source = new Options.Source();

    @Mixin
    Options.Selection entities = new Options.Selection();

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long to wait for the capture job to begin. Default: ${DEFAULT-VALUE}.")
    int waitSeconds = 60;

    @Override
    public Integer call() {
        Entities selected = entities.load(source, this::note);
        try {
            String result = withProgress(
                    "Installing",
                    progress -> Install.run(selected, source.get(), Duration.ofSeconds(waitSeconds), progress));
            out().println(result);
            return Main.CLEAN;
        } catch (CdcException e) {
            throw entities.isByPattern()
                    ? new CdcException(e.code(), Hints.withOptions(String.valueOf(e.getMessage())), e)
                    : e;
        }
    }
}
