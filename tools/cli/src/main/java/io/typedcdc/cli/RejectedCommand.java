package io.typedcdc.cli;

import io.typedcdc.RejectedChanges;
import io.typedcdc.tools.ListFormat;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "rejected",
        description = "Lists the changes that a sync has set aside, or has it retry or discard them.",
        footer = {
            "  typed-cdc rejected --values",
            "  typed-cdc rejected --retry-all",
            "  typed-cdc rejected --discard ID"
        })
final class RejectedCommand extends RepairCommand {
    @ArgGroup
    Action action = new Action();

    @Option(names = "--format", paramLabel = "FORMAT", description = "Of the list: text (the default) or json.")
    ListFormat format = ListFormat.TEXT;

    /** One at a time. */
    static final class Action {
        @Option(names = "--values", description = "List the rows' values too, which may be personal data.")
        boolean values;

        @Option(names = "--retry", paramLabel = "ID", arity = "1..*", description = "Have these delivered again.")
        List<String> retry = new ArrayList<>();

        @Option(names = "--retry-all", description = "Have all delivered again that can be.")
        boolean retryAll;

        @Option(
                names = "--discard",
                paramLabel = "ID",
                arity = "1..*",
                description = "Have these removed, and never delivered.")
        List<String> discard = new ArrayList<>();
    }

    @Override
    public Integer call() {
        RejectedChanges rejected = operator().rejected();
        if (action.retryAll) {
            return asked("retry", rejected.retryAll());
        }
        if (!action.retry.isEmpty()) {
            rejected.retry(action.retry.toArray(String[]::new));
            return asked("retry", action.retry.size());
        }
        if (!action.discard.isEmpty()) {
            rejected.discard(action.discard.toArray(String[]::new));
            return asked("discard", action.discard.size());
        }
        out().print(format.write(rejected.list(), action.values));
        return Main.CLEAN;
    }

    private int asked(String verb, int changes) {
        return done("The sync is to " + verb + " " + changes + " change(s), after its next poll.");
    }
}
