package io.typedcdc.cli;

import io.typedcdc.tools.Database;
import io.typedcdc.tools.ListFormat;
import io.typedcdc.tools.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description =
                "Shows how capture, the syncs and the batch jobs are doing, and why one has stopped. It exits with 1 if there is a problem.",
        footer = {"  typed-cdc status", "  typed-cdc status warehouse --max-lag 600 --format json"})
final class StatusCommand extends BaseCommand {
    @Mixin
    Options.Source source = new Options.Source();

    @Mixin
    Options.Target target = new Options.Target();

    @Parameters(paramLabel = "NAME", description = "Only these syncs and batch jobs. Default: all in the target.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--max-lag",
            paramLabel = "SECONDS",
            description = "How long a commit may wait for a sync. Default: ${DEFAULT-VALUE}.")
    int maxLag = 120;

    @Option(
            names = "--max-job-lag",
            paramLabel = "SECONDS",
            description = "How long a commit may wait for a batch job. Default: any time.")
    Optional<Integer> maxJobLag = Optional.empty();

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
    ListFormat format = ListFormat.TEXT;

    @Override
    public Integer call() {
        Optional<Database> to = names.isEmpty() ? target.find() : Optional.of(target.get());
        Status status = Status.read(
                to.isPresent() ? source.find() : Optional.of(source.get()),
                to,
                new Status.Request(names, Duration.ofSeconds(maxLag), maxJobLag.map(Duration::ofSeconds)));
        out().print(format.write(status));
        return status.isHealthy() ? Main.CLEAN : Main.FOUND;
    }
}
