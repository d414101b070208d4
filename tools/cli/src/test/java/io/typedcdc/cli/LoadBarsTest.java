package io.typedcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.SyncStatus;
import io.typedcdc.SyncStatus.Phase;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.ListTable;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.model.WrapperSpec;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LoadBarsTest {
    private static final Pattern ERASE_UP = Pattern.compile("\033\\[(\\d+)F\033\\[J");

    private final StringWriter written = new StringWriter();
    private final PrintWriter terminal = new PrintWriter(written);

    @Test
    void eachLoadingTableHasABarBelowTheLog() throws InterruptedException {
        try (LoadBars bars = new LoadBars(terminal)) {
            bars.show(status(table("Orders", Phase.LOADING, 50), table("Lines", Phase.LOADING, 150)));
            bars.above(() -> terminal.println("logged"));
            awaitScreen(bars, "logged\nSales.Orders +25% .*50/200.*\nSales.Lines +75% .*150/200.*");

            // The estimate was too low.
            bars.show(status(table("Orders", Phase.STREAMING, 200), table("Lines", Phase.LOADING, 300)));
            awaitScreen(bars, "logged\nSales.Lines +100% .*300/300.*");
        }
        assertThat(screen()).isEqualTo("logged");
    }

    private void awaitScreen(LoadBars bars, String expected) throws InterruptedException {
        while (true) {
            synchronized (bars) {
                if (screen().matches(expected)) {
                    return;
                }
            }
            Thread.sleep(20);
        }
    }

    /** What a terminal shows after all that was written. */
    private String screen() {
        List<String> screen = new ArrayList<>();
        written.toString().lines().forEach(line -> {
            Matcher erase = ERASE_UP.matcher(line);
            while (erase.find()) {
                screen.subList(screen.size() - Integer.parseInt(erase.group(1)), screen.size())
                        .clear();
            }
            screen.add(erase.replaceAll("").replaceAll("\033\\[\\?7[lh]", ""));
        });
        return String.join("\n", screen).strip();
    }

    private static SyncStatus status(SyncStatus.Table... tables) {
        return new SyncStatus(
                Phase.LOADING,
                Optional.empty(),
                Duration.ZERO,
                Duration.ZERO,
                false,
                0,
                0,
                Optional.empty(),
                List.of(tables));
    }

    private static SyncStatus.Table table(String name, Phase phase, long loaded) {
        CaptureSpec capture = new CaptureSpec(name, null, false, null, List.of(), null, true, false);
        TableSpec spec =
                new TableSpec(name, new TableName("Sales", name), capture, WrapperSpec.NONE, List.of(), List.of());
        return new SyncStatus.Table(ListTable.of(spec), phase, loaded, OptionalLong.of(200), Duration.ZERO, 0);
    }
}
