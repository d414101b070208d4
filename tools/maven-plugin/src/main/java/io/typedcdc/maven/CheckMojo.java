package io.typedcdc.maven;

import io.typedcdc.DriftReport;
import io.typedcdc.tools.Check;
import io.typedcdc.tools.ReportFormat;
import io.typedcdc.tools.SourceLines;
import io.typedcdc.tools.TextFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Compares the compiled entities with the live source, and with the target if there is one. Drift fails the build. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class CheckMojo extends DatabaseMojo {
    /** Fails on findings that are not breaking, too. */
    @Parameter(property = "typedcdc.strict")
    boolean strict;

    /** Where drift.txt, drift.json and drift.sarif go. */
    @Parameter(property = "typedcdc.reports", defaultValue = "${project.build.directory}/typed-cdc")
    File reports = new File("");

    @Parameter(defaultValue = "${session.executionRootDirectory}", readonly = true)
    File root = new File("");

    @Override
    void run() throws MojoFailureException {
        // An earlier run's reports must not pass for this one's if it cannot be made.
        Arrays.stream(ReportFormat.values()).map(this::file).forEach(TextFiles::delete);
        DriftReport report = Check.run(entities(), source(), target());
        SourceLines sources = new SourceLines(
                root.toPath(), sourceRoots.stream().map(Path::of).toList());
        String text = ReportFormat.TEXT.write(report, sources);
        for (ReportFormat format : ReportFormat.values()) {
            TextFiles.write(file(format), format.write(report, sources));
        }
        if (Check.fails(report, strict)) {
            text.lines().forEach(getLog()::error);
            throw new MojoFailureException(report.summary());
        }
        text.lines().forEach(report.findings().isEmpty() ? getLog()::info : getLog()::warn);
    }

    /** Maven exits with 1 for drift too, so only the words tell the two apart. */
    @Override
    String wording(String cause) {
        return "The drift check could not be made: " + cause;
    }

    private Path file(ReportFormat format) {
        return reports.toPath()
                .resolve(
                        switch (format) {
                            case TEXT -> "drift.txt";
                            case JSON -> "drift.json";
                            case SARIF -> "drift.sarif";
                        });
    }
}
