package io.typedcdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.typedcdc.tools.Database;
import io.typedcdc.tools.Failures;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point, and what all commands share. */
@Command(
        name = "typed-cdc",
        description = "Keeps @CdcEntity types and SQL Server's Change Data Capture in step.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpWidth = 100,
        subcommands = {
            CheckCommand.class,
            SnapshotCommand.class,
            MigrationCommand.class,
            MigrateCommand.class,
            RetireCommand.class,
            ScaffoldCommand.class,
            DdlCommand.class,
            InstallCommand.class,
            StatusCommand.class,
            ReloadCommand.class,
            ForgetCommand.class,
            RejectedCommand.class,
            VerifyCommand.class
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done, and nothing found.",
            "1:check found drift, verify found differences, or status found a problem.",
            "2:It could not be done."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  export TYPEDCDC_SOURCE_URL='jdbc:sqlserver://db:1433;databaseName=shop'",
            "  export TYPEDCDC_SOURCE_USER=ci TYPEDCDC_SOURCE_PASSWORD=...",
            "  typed-cdc scaffold --package com.example.cdc",
            "  typed-cdc check",
            "  typed-cdc migration --help"
        })
public final class Main {
    static final int CLEAN = 0;
    static final int FOUND = 1;
    static final int FAILED = 2;

    private final Map<String, String> environment;

    private Main(Map<String, String> environment) {
        this.environment = environment;
    }

    public static void main(String[] arguments) {
        PrintWriter err = new PrintWriter(System.err, true, UTF_8);
        // An Error would otherwise end the JVM with 1, which means drift.
        Thread.currentThread()
                .setUncaughtExceptionHandler((thread, failure) -> System.exit(fail(err, Failures.describe(failure))));
        // Scripts and reports go to files and pipes, which must not depend on the machine's code page.

        System.exit(run(System.getenv(), new PrintWriter(System.out, true, UTF_8), err, arguments));
    }

    /** Runs one command, and returns its exit code. */
    public static int run(Map<String, String> environment, PrintWriter out, PrintWriter err, String... arguments) {
        int code = new CommandLine(new Main(environment))
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((failure, given) -> fail(
                        err,
                        misuse(failure) + " See "
                                + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help."))
                .setExecutionExceptionHandler((failure, command, parsed) -> fail(err, Failures.describe(failure)))
                .execute(arguments);
        out.flush();
        err.flush();
        return code;
    }

    /** What follows an unknown option may be a password, so only the option is named. */
    private static String misuse(ParameterException failure) {
        if (failure instanceof UnmatchedArgumentException unknown) {
            String first = unknown.getUnmatched().get(0);
            List<String> close = unknown.getSuggestions();
            return (first.startsWith("--")
                            ? "Unknown option " + first.split("=", -1)[0]
                            : "Unknown command or argument")
                    + "." + (close.isEmpty() ? "" : " Did you mean " + close.get(0) + "?");
        }
        return Failures.withoutSecrets(String.valueOf(failure.getMessage())) + ".";
    }

    private static int fail(PrintWriter err, String message) {
        err.println("typed-cdc: " + message);
        return FAILED;
    }

    Optional<Database> database(Database.Role role, @Nullable String url) {
        return Database.find(role, url, Database.Login.NONE, environment);
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"typed-cdc " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
