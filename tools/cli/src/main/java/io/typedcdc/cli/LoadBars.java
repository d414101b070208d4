package io.typedcdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.typedcdc.SyncStatus;
import io.typedcdc.tools.Hints;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A bar for each table that is being loaded, at the foot of a terminal. Other lines are written above them. */
final class LoadBars implements AutoCloseable {
    private static final int WIDTH = 79;
    private static final int NAME_WIDTH = 24;
    private static final int MOST_LINES = 12;

    private final PrintWriter terminal;
    private final Map<String, ProgressBar> bars = new ConcurrentHashMap<>();
    private final Map<String, String> lines = new LinkedHashMap<>();
    private int drawn;

    LoadBars(PrintWriter terminal) {
        this.terminal = terminal;
    }

    void show(SyncStatus status) {
        Map<String, SyncStatus.Table> loading = new LinkedHashMap<>();
        status.tables().stream()
                .filter(table -> table.phase() == SyncStatus.Phase.LOADING
                        && table.estimatedRows().isPresent())
                .limit(MOST_LINES)
                .forEach(table ->
                        loading.put(table.table().schema() + "." + table.table().name(), table));
        keepOnly(loading.keySet());
        loading.forEach((name, table) -> {
            long total = Math.max(
                    1, Math.max(table.rowsLoaded(), table.estimatedRows().orElseThrow()));
            bars.computeIfAbsent(name, it -> open(name, table.rowsLoaded(), total))
                    .maxHint(total)
                    .stepTo(table.rowsLoaded());
        });
    }

    private ProgressBar open(String name, long done, long total) {
        String label = Hints.printable(name);
        synchronized (this) {
            lines.put(name, label);
        }
        return new ProgressBarBuilder()
                .setTaskName(
                        ("%-" + NAME_WIDTH + "s").formatted(label.substring(Math.max(0, label.length() - NAME_WIDTH))))
                .setInitialMax(total)
                .startsFrom(done, Duration.ZERO)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(BaseCommand.REDRAW_MILLIS)
                .setConsumer(new DelegatingProgressBarConsumer(line -> above(() -> lines.replace(name, line)), WIDTH))
                .build();
    }

    private void keepOnly(Set<String> names) {
        for (String name : List.copyOf(bars.keySet())) {
            if (!names.contains(name)) {
                Optional.ofNullable(bars.remove(name)).ifPresent(ProgressBar::close);
                above(() -> lines.remove(name));
            }
        }
    }

    /** Takes the bars off the screen while {@code writing} runs. */
    synchronized void above(Runnable writing) {
        if (drawn > 0) {
            terminal.print("\033[" + drawn + "F\033[J");
            terminal.flush();
        }
        writing.run();
        // With wrapping off, so that each takes one line in a narrow window too.
        lines.values().forEach(line -> terminal.println("\033[?7l" + line + "\033[?7h"));
        terminal.flush();
        drawn = lines.size();
    }

    /** The stream, writing its lines above the bars. */
    PrintStream above(PrintStream stream) {
        return new PrintStream(stream, true, UTF_8) {
            @Override
            public void println(@Nullable String line) {
                above(() -> super.println(line));
            }

            @Override
            public void println(@Nullable Object line) {
                println(String.valueOf(line));
            }
        };
    }

    @Override
    public void close() {
        keepOnly(Set.of());
    }
}
