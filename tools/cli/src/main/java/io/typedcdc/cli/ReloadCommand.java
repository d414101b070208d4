package io.typedcdc.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reload",
        description =
                "Has a sync copy tables again, as after a gap. A mirror's rows are replaced. It only stores the request.",
        footer = {"  typed-cdc reload Sales.Orders", "  typed-cdc reload --sync warehouse --all"})
final class ReloadCommand extends RepairCommand {
    @Parameters(
            paramLabel = "TABLE",
            description = "A source table, or one of its replicas as status names it, such as 'replica public.orders'.")
    List<String> tables = new ArrayList<>();

    @Option(names = "--all", description = "All of the sync's tables.")
    boolean all;

    @Override
    public Integer call() {
        List<String> named = namedOrAll(tables, all, "the tables");
        return done(operator().reload(named));
    }
}
