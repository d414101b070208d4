package io.typedcdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.typedcdc.CdcException;
import io.typedcdc.tools.Database;
import io.typedcdc.tools.Failures;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point, and what all commands share. */
@Command(
        name = "typed-cdc",
        description =
                "Replicates SQL Server tables through Change Data Capture, and keeps Java entities in step with them.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpWidth = 100,
        subcommands = {
            RunCommand.class,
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
            "1:run --once left something out of date, check found drift, verify found differences, or status found a problem.",
            "2:It could not be done."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  export TYPEDCDC_SOURCE_URL='jdbc:sqlserver://db:1433;databaseName=shop'",
            "  export TYPEDCDC_SOURCE_USER=dba TYPEDCDC_SOURCE_PASSWORD=...",
            "  export TYPEDCDC_TARGET_URL='jdbc:postgresql://dw:5432/warehouse'",
            "  export TYPEDCDC_TARGET_USER=loader TYPEDCDC_TARGET_PASSWORD=...",
            "  typed-cdc run --table 'Sales.*' --install",
            "  typed-cdc status",
            "  typed-cdc scaffold --help"
        })
public final class Main {
    static final int CLEAN = 0;
    static final int FOUND = 1;
    static final int FAILED = 2;

    private static final String LOG = "org.slf4j.simpleLogger.";
    private static final int SECONDS_TO_STOP = 8;

    /** {@link OptionsFile} has read it before the arguments are parsed. */
    @Option(
            names = OptionsFile.OPTION,
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "A YAML file with options of the command run. Other commands take those that they have.")
    @Nullable
    String config;

    private final Map<String, String> environment;
    /** Whether the JVM is this command's own, with its signals and its log. */
    private final boolean ownsProcess;

    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();

    private Main(Map<String, String> environment, boolean ownsProcess) {
        this.environment = environment;
        this.ownsProcess = ownsProcess;
    }

    public static void main(String[] arguments) {
        System.getProperties().putIfAbsent(LOG + "defaultLogLevel", "off");
        Main main = new Main(System.getenv(), true);
        PrintWriter err = new PrintWriter(System.err, true, UTF_8);
        // An Error would otherwise end the JVM with 1, which means drift.
        Thread.currentThread()
                .setUncaughtExceptionHandler((thread, failure) -> main.exit(fail(err, Failures.describe(failure))));
        // Scripts and reports go to files and pipes, which must not depend on the machine's code page.
        main.exit(main.execute(new PrintWriter(System.out, true, UTF_8), err, arguments));
    }

    private void exit(int code) {
        exitCode.complete(code);
        System.exit(code);
    }

    /** Runs one command, and returns its exit code. */
    public static int run(Map<String, String> environment, PrintWriter out, PrintWriter err, String... arguments) {
        return new Main(environment, false).execute(out, err, arguments);
    }

    private int execute(PrintWriter out, PrintWriter err, String... arguments) {
        CommandLine root = Values.register(new CommandLine(this))
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((failure, given) -> fail(
                        err,
                        misuse(failure) + " See "
                                + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help."))
                .setExecutionExceptionHandler((failure, command, parsed) -> fail(err, Failures.describe(failure)));
        int code;
        try {
            code = root.execute(OptionsFile.expand(root, arguments));
        } catch (CdcException e) {
            code = fail(err, Failures.describe(e));
        }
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

    /** It counts for the loggers that have not been created yet. */
    void showLibraryLog() {
        if (ownsProcess) {
            Map.of(
                            "log.io.typedcdc", "info",
                            "showDateTime", "true",
                            "dateTimeFormat", "yyyy-MM-dd HH:mm:ss",
                            "showThreadName", "false",
                            "showLogName", "false")
                    .forEach((name, value) -> System.getProperties().putIfAbsent(LOG + name, value));
        }
    }

    /** On SIGTERM or Ctrl-C, calls {@code stop} and ends with the command's exit code in place of the signal's. */
    void onSignal(Runnable stop) {
        if (ownsProcess) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                if (!exitCode.isDone()) {
                    stop.run();
                    Runtime.getRuntime()
                            .halt(exitCode.completeOnTimeout(FAILED, SECONDS_TO_STOP, TimeUnit.SECONDS)
                                    .join());
                }
            }));
        }
    }

    @Nullable
    String variable(String name) {
        return environment.get(name);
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
