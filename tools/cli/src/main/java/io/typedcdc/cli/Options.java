package io.typedcdc.cli;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.tools.Database;
import io.typedcdc.tools.Database.Role;
import io.typedcdc.tools.Entities;
import io.typedcdc.tools.TableSelection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The groups of options that several commands have. */
final class Options {
    private Options() {}

    /** Logins are not options, because other users of a machine can see a process's arguments. */
    abstract static class Connecting {
        @Spec(Spec.Target.MIXEE)
        @Nullable
        CommandSpec command;

        Optional<Database> find(Role role, @Nullable String url) {
            return ((Main) requireNonNull(command).root().userObject()).database(role, url);
        }
    }

    static final class Source extends Connecting {
        @Option(
                names = "--source",
                paramLabel = "URL",
                description =
                        "The source's JDBC URL. Default: TYPEDCDC_SOURCE_URL. The login comes from TYPEDCDC_SOURCE_USER and TYPEDCDC_SOURCE_PASSWORD.")
        @Nullable
        String url;

        Optional<Database> find() {
            return find(Role.SOURCE, url);
        }

        Database get() {
            return find().orElseThrow(() -> Database.missing(Role.SOURCE, "--source"));
        }
    }

    static final class Target extends Connecting {
        @Option(
                names = "--target",
                paramLabel = "URL",
                description =
                        "The target's JDBC URL. Default: TYPEDCDC_TARGET_URL. The login comes from TYPEDCDC_TARGET_USER and TYPEDCDC_TARGET_PASSWORD.")
        @Nullable
        String url;

        Optional<Database> find() {
            return find(Role.TARGET, url);
        }

        Database get() {
            return find().orElseThrow(() -> Database.missing(Role.TARGET, "--target"));
        }
    }

    static class Classes {
        private static final Path MAVEN = Path.of("target", "classes");
        private static final Path GRADLE = Path.of("build", "classes", "java", "main");

        @Option(
                names = "--classes",
                paramLabel = "PATH",
                description =
                        "A folder or jar with the compiled entities; repeatable. Default: target/classes, or build/classes/java/main.")
        List<Path> given = new ArrayList<>();

        List<Path> places() {
            return given.isEmpty()
                    ? List.of(Files.isDirectory(GRADLE) && !Files.isDirectory(MAVEN) ? GRADLE : MAVEN)
                    : given;
        }
    }

    static final class Sources {
        @Option(
                names = "--sources",
                paramLabel = "FOLDER",
                description = "Where the entities' source files are; repeatable. Default: src/main/java.")
        List<Path> roots = List.of(Path.of("src", "main", "java"));
    }

    /** Tables by pattern, or else compiled entities. */
    static final class Selection extends Classes {
        @Mixin
        TableOptions tables = new TableOptions();

        @Option(
                names = "--leave-out",
                paramLabel = "COLUMN",
                description =
                        "Columns that must not reach the target, as Schema.Table.Column, Table.Column or Column; repeatable.")
        List<String> leftOut = new ArrayList<>();

        @Option(
                names = "--with-column",
                paramLabel = "COLUMN",
                description =
                        "Columns to take although they are masked, their capture instance leaves them out, or the sync has hidden them so far; repeatable.")
        List<String> withColumns = new ArrayList<>();

        @Option(
                names = "--accept-size-limit",
                description =
                        "Captures large columns although max text repl size then limits what can be written to them.")
        boolean acceptSizeLimit;

        @Option(
                names = "--entity",
                paramLabel = "NAME",
                split = ",",
                description = "Only these entities, by simple or qualified name.")
        List<String> names = new ArrayList<>();

        boolean isByPattern() {
            return !tables.tables.isEmpty();
        }

        TableSelection byPattern() {
            return new TableSelection(tables.patterns(), leftOut, withColumns, acceptSizeLimit);
        }

        /** Empty if the tables are named by pattern. */
        Optional<Entities> compiled() {
            boolean namesEntities = !given.isEmpty() || !names.isEmpty();
            if (isByPattern()) {
                refuseIf(
                        namesEntities, "Give --table, or compiled entities with --classes and --entity, but not both.");
                return Optional.empty();
            }
            refuseIf(
                    !tables.excluded.isEmpty() || acceptSizeLimit,
                    "--exclude and --accept-size-limit need --table. An entity says these things itself.");
            refuseIf(
                    !namesEntities && !Files.exists(places().get(0)),
                    "No table is selected. Name tables, as in --table 'dbo.*', or compiled entities with --classes.");
            return Optional.of(Entities.load(places(), names));
        }

        Entities load(Source source, Consumer<String> notes) {
            return load(source, Optional.empty(), notes);
        }

        Entities load(Source source, Optional<Database> target, Consumer<String> notes) {
            return compiled().orElseGet(() -> byPattern().load(source.get(), target, notes));
        }

        private static void refuseIf(boolean condition, String problem) {
            if (condition) {
                throw new CdcException(Code.INVALID_ARGUMENT, problem);
            }
        }
    }
}
