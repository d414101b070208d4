package io.typedcdc.cli;

import static java.util.Objects.requireNonNull;

import io.typedcdc.tools.Hints;
import io.typedcdc.tools.Progress;
import io.typedcdc.tools.TextFiles;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Function;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command's way to its output. */
abstract class BaseCommand implements Callable<Integer> {
    static final int REDRAW_MILLIS = 200;

    @Spec
    @Nullable
    CommandSpec spec;

    PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    Main main() {
        return (Main) requireNonNull(spec).root().userObject();
    }

    /** Tells the user something that is no part of the result. */
    void note(String line) {
        PrintWriter err = requireNonNull(spec).commandLine().getErr();
        err.println("typed-cdc: " + Hints.printable(line));
        err.flush();
    }

    /** Writes to the file, or without one to standard output. */
    void emit(@Nullable Path file, String text) {
        if (file == null) {
            out().print(text);
        } else {
            TextFiles.write(file, text);
        }
    }

    /** Draws a bar on a terminal, and nothing in a pipe or a build log. */
    static <T> T withProgress(String task, Function<Progress, T> work) {
        if (!CommandLine.Help.Ansi.AUTO.enabled()) {
            return work.apply((done, total) -> {});
        }
        try (ProgressBar bar = new ProgressBarBuilder()
                .setTaskName(task)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(REDRAW_MILLIS)
                .clearDisplayOnFinish()
                .build()) {
            return work.apply((done, total) -> bar.maxHint(total).stepTo(done));
        }
    }
}
