package io.typedcdc.cli;

import io.typedcdc.CdcException;
import io.typedcdc.tools.Hints;
import io.typedcdc.tools.Operator;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that works on a sync through its target, wherever the sync runs. */
abstract class RepairCommand extends BaseCommand {
    @Mixin
    Options.Target target = new Options.Target();

    @Option(names = "--sync", paramLabel = "NAME", description = "The sync. Default: the only one in the target.")
    Optional<String> sync = Optional.empty();

    Operator operator() {
        return Operator.of(target.get(), sync);
    }

    /** Nothing is done to everything unless that is asked for. */
    static List<String> namedOrAll(List<String> named, boolean all, String what) {
        if (named.isEmpty() != all) {
            throw new CdcException(CdcException.Code.INVALID_ARGUMENT, "Either name " + what + ", or give --all.");
        }
        return named;
    }

    int done(String message) {
        out().println(Hints.printable(message));
        return Main.CLEAN;
    }
}
