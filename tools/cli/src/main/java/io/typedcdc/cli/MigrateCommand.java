package io.typedcdc.cli;

import io.typedcdc.tools.Migrate;
import io.typedcdc.tools.Migration;
import io.typedcdc.tools.Snapshots;
import io.typedcdc.tools.TablePatterns;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "migrate",
        description =
                "Shows the scripts that settle the drift, runs them once you agree, and renews the schema snapshot.",
        footer = {"  typed-cdc migrate --consumer warehouse", "  typed-cdc migrate --migration db/add-email"})
final class MigrateCommand extends BaseCommand {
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
            description = "As for retire, if an earlier migration's old capture instance is in the way; repeatable.")
    List<String> consumers = new ArrayList<>();

    @Option(
            names = "--migration",
            paramLabel = "FOLDER",
            description = "Scripts that `migration` wrote here are run without asking. Default: ${DEFAULT-VALUE}.")
    Path folder = Path.of(Migration.DEFAULT_FOLDER);

    @Option(names = "--snapshot", paramLabel = "FILE", description = "Default: ${DEFAULT-VALUE}.")
    Path snapshot = Path.of(Snapshots.DEFAULT_FILE);

    @Option(names = "--snapshot-table", paramLabel = "PATTERN", description = "As --table for snapshot; repeatable.")
    List<String> tables = new ArrayList<>();

    @Option(
            names = "--keep-wrappers",
            description = "Leaves the wrappers on the old capture instances until the next run.")
    boolean keepWrappers;

    @Option(names = "--yes", description = "Does not ask.")
    boolean yes;

    @Override
    public Integer call() {
        new Migrate(
                        entities.load(source, target.find(), this::note)
                                .requireCompiled(entities.places(), sources.roots),
                        source.get(),
                        target.find(),
                        consumers,
                        folder,
                        keepWrappers)
                .run(out()::println, () -> {
                    out().flush();
                    return yes || Migrate.askTerminal();
                });
        if (!entities.isByPattern()) {
            out().println(Snapshots.renew(
                    source.get(), entities.places(), new TablePatterns(tables, List.of()), snapshot));
        }
        return Main.CLEAN;
    }
}
