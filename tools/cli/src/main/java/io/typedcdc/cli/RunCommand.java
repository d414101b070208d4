package io.typedcdc.cli;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcNaming;
import io.typedcdc.CdcSync;
import io.typedcdc.StartPoint;
import io.typedcdc.internal.apply.BadRow;
import io.typedcdc.tools.Hints;
import io.typedcdc.tools.ReplicaOptions;
import io.typedcdc.tools.Replication;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description =
                "Replicates tables to the target: creates them there, loads them, and applies their changes until it is stopped.",
        footer = {
            "  typed-cdc run --table 'Sales.*' --target-naming snake-case --install",
            "  typed-cdc run --table Customers --mode keep-history --leave-out Customers.Ssn --once",
            "  typed-cdc run --config warehouse.yaml"
        })
final class RunCommand extends BaseCommand {
    @Mixin
    Options.Source source = new Options.Source();

    @Mixin
    Options.Target target = new Options.Target();

    @Mixin
    Options.Selection selection = new Options.Selection();

    @Option(
            names = "--sync",
            paramLabel = "NAME",
            description = "The name under which the target keeps its progress. Default: ${DEFAULT-VALUE}.")
    String sync = "default";

    @Option(names = "--install", description = "Enables capture for the tables that lack it. Needs db_owner.")
    boolean install;

    @Option(names = "--once", description = "Applies what has been captured so far, and exits.")
    boolean once;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description = "mirror (the default), soft-delete, keep-history or change-log.")
    ReplicaOptions.Mode mode = ReplicaOptions.Mode.MIRROR;

    @Option(
            names = "--table-mode",
            paramLabel = "PATTERN=MODE",
            description = "Another mode for some tables; repeatable.")
    ByLastMention<String, ReplicaOptions.Mode> modes = new ByLastMention<>();

    @Option(
            names = "--into",
            paramLabel = "PATTERN=NAME",
            description = "Another name in the target, such as 'Sales.*=staging.*'; repeatable.")
    ByLastMention<String, String> into = new ByLastMention<>();

    @Option(
            names = "--target-naming",
            paramLabel = "NAMING",
            description = "as-is (the default), snake-case, upper-snake-case, pascal-case or spring-boot.")
    CdcNaming naming = CdcNaming.AS_IS;

    @Option(
            names = "--metadata-columns",
            description = "Adds the LSN, commit time and time of syncing of each row's last change.")
    boolean metadataColumns;

    @Option(
            names = "--truncate-times",
            description = "Accepts the precision of the target's time columns, and UTC for an offset.")
    boolean truncateTimes;

    @Option(
            names = "--hash",
            paramLabel = "COLUMN",
            description = "Columns to replace by a keyed hash; repeatable. The secret comes from "
                    + ReplicaOptions.SECRET_VARIABLE + ".")
    List<String> hashed = new ArrayList<>();

    @Option(
            names = "--set-aside-rejected",
            description = "Keeps a change that the target refuses in typed_cdc_rejected, and goes on.")
    boolean setAsideRejected;

    @Option(
            names = "--rejected-limit",
            paramLabel = "COUNT",
            description = "How many changes may be set aside before the sync stops. Default: 1000.")
    @Nullable
    Integer rejectedLimit;

    @Option(
            names = "--start-from",
            paramLabel = "POINT",
            description = "Where the first run begins: load (the default), now, or after an LSN or a time.")
    StartPoint start = StartPoint.load();

    @Option(
            names = "--load-connections",
            paramLabel = "COUNT",
            description = "Connections to the source that a load may read through. Default: 1.")
    @Nullable
    Integer loadConnections;

    @Option(
            names = "--window-size",
            paramLabel = "COUNT",
            description = "Changes, or loaded rows, per target transaction.")
    @Nullable
    Integer windowSize;

    @Option(
            names = "--poll-interval",
            paramLabel = "TIME",
            description = "How often an idle source is polled. Default: 1s.")
    @Nullable
    Duration pollInterval;

    @Option(
            names = "--rescan-interval",
            paramLabel = "TIME",
            description = "How often to look for tables and columns that have come or gone. Default: 30s.")
    Duration rescanInterval = Duration.ofSeconds(30);

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "How long a database may stay silent before the work is tried again. Default: 5m.")
    @Nullable
    Duration timeout;

    @Option(
            names = "--takeover-after",
            paramLabel = "TIME",
            description = "How long another process of this sync may be silent before this takes over. Default: 15s.")
    @Nullable
    Duration takeoverAfter;

    @Option(
            names = "--source-retention",
            paramLabel = "TIME",
            description = "How long the source keeps changes. Default: what its cleanup job says.")
    @Nullable
    Duration sourceRetention;

    /** The last pattern that matches counts, also if it repeats an earlier one. */
    static final class ByLastMention<K, V> extends LinkedHashMap<K, V> {
        private static final long serialVersionUID = 1;

        ByLastMention() {
            super(16, 0.75f, true);
        }
    }

    @Override
    public Integer call() {
        main().showLibraryLog();
        PrintStream log = System.err;
        boolean onTerminal = CommandLine.Help.Ansi.AUTO.enabled();
        try (LoadBars bars = new LoadBars(out())) {
            if (onTerminal) {
                System.setErr(bars.above(log));
            }
            Replication replication = new Replication(
                    request(builder -> tune(onTerminal ? builder.onProgress(bars::show) : builder)),
                    line -> bars.above(() -> note(line)));
            main().onSignal(replication::stop);
            if (once) {
                return replication.runOnce(line -> bars.above(() -> out().println(line))) ? Main.CLEAN : Main.FOUND;
            }
            replication.follow(rescanInterval);
            return Main.CLEAN;
        } catch (CdcException e) {
            String aside = e instanceof BadRow && !setAsideRejected
                    ? " To go on without such rows, add --set-aside-rejected."
                    : "";
            throw new CdcException(e.code(), Hints.add(Hints.withOptions(e.getMessage() + aside), sync), e);
        } finally {
            System.setErr(log);
        }
    }

    private Replication.Request request(Consumer<CdcSync.Builder> tuning) {
        if (rejectedLimit != null && !setAsideRejected) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT, "--rejected-limit means nothing without --set-aside-rejected.");
        }
        return new Replication.Request(
                sync,
                source.get(),
                target.get(),
                selection.compiled(),
                selection.byPattern(),
                new ReplicaOptions(
                        mode,
                        modes,
                        into,
                        naming,
                        metadataColumns,
                        truncateTimes,
                        selection.leftOut,
                        hashed,
                        main().variable(ReplicaOptions.SECRET_VARIABLE)),
                start,
                install,
                tuning);
    }

    private void tune(CdcSync.Builder builder) {
        if (setAsideRejected) {
            Optional.ofNullable(rejectedLimit).ifPresentOrElse(builder::setAsideRejected, builder::setAsideRejected);
        }
        Optional.ofNullable(loadConnections).ifPresent(builder::loadConnections);
        Optional.ofNullable(windowSize).ifPresent(builder::windowSize);
        Optional.ofNullable(pollInterval).ifPresent(builder::pollInterval);
        Optional.ofNullable(timeout).ifPresent(builder::timeout);
        Optional.ofNullable(takeoverAfter).ifPresent(builder::takeoverAfter);
        Optional.ofNullable(sourceRetention).ifPresent(builder::sourceRetention);
    }
}
