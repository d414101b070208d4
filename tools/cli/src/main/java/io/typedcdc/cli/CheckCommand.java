package io.typedcdc.cli;

import io.typedcdc.DriftReport;
import io.typedcdc.tools.Check;
import io.typedcdc.tools.ReportFormat;
import io.typedcdc.tools.SourceLines;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Compares the entities with the live source, and with the target if there is one.",
        footer = {
            "  typed-cdc check",
            "  typed-cdc check --classes app.jar --strict",
            "  typed-cdc check --format sarif -o drift.sarif"
        })
final class CheckCommand extends BaseCommand {
    @Mixin
    Options.Source source = new Options.Source();

    @Mixin
    Options.Target target = new Options.Target();

    @Mixin
    Options.Selection entities = new Options.Selection();

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default), json or sarif.")
    ReportFormat format = ReportFormat.TEXT;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write to this file instead of standard output.")
    @Nullable
    Path output;

    @Option(names = "--strict", description = "Exit with 1 for findings that are not breaking, too.")
    boolean strict;

    @Mixin
    Options.Sources sources = new Options.Sources();

    @Override
    public Integer call() {
        DriftReport report = Check.run(entities.load(source, target.find(), this::note), source.get(), target.find());
        emit(output, format.write(report, new SourceLines(Path.of(""), sources.roots)));
        if (output != null) {
            out().println(report.summary());
        }
        return Check.fails(report, strict) ? Main.FOUND : Main.CLEAN;
    }
}
