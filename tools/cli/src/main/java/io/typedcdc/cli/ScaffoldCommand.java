package io.typedcdc.cli;

import io.typedcdc.tools.Scaffold;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "scaffold",
        description = "Writes entities for existing tables: by default one for every capture instance.",
        footer = {
            "  typed-cdc scaffold --package com.example.cdc",
            "  typed-cdc scaffold --package com.example.cdc --table 'Sales.*' --exclude Sales.Import"
        })
final class ScaffoldCommand extends BaseCommand {
    @Mixin
    Options.Source source = new Options.Source();

    @Option(names = "--package", paramLabel = "NAME", required = true, description = "The entities' Java package.")
    String javaPackage = "";

    @Option(names = "--instance", paramLabel = "NAME", description = "A capture instance; repeatable.")
    List<String> instances = new ArrayList<>();

    @Mixin
    TableOptions tables = new TableOptions();

    @Option(names = "--omit-types", description = "Leave the SQL types to the schema snapshot.")
    boolean omitTypes;

    @Option(names = "--overwrite", description = "Replace files that exist.")
    boolean overwrite;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FOLDER",
            description = "The source root. Default: ${DEFAULT-VALUE}.")
    Path output = Path.of("src", "main", "java");

    @Override
    public Integer call() {
        Scaffold.run(
                        source.get(),
                        new Scaffold.Request(javaPackage, output, instances, tables.patterns(), !omitTypes, overwrite))
                .forEach(out()::println);
        return Main.CLEAN;
    }
}
