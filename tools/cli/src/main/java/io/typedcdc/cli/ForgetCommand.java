package io.typedcdc.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "forget",
        description = "Has a sync forget replicas or handlers that it no longer has. It changes no row of a replica.",
        footer = {"  typed-cdc forget 'replica public.orders'", "  typed-cdc forget --sync old --all"})
final class ForgetCommand extends RepairCommand {
    @Parameters(paramLabel = "DESTINATION", description = "As status names it.")
    List<String> destinations = new ArrayList<>();

    @Option(names = "--all", description = "All of them, for a sync that has gone for good.")
    boolean all;

    @Override
    public Integer call() {
        List<String> named = namedOrAll(destinations, all, "the destinations");
        return done(operator().forget(named));
    }
}
