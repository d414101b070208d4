package io.typedcdc.cli;

import static java.util.Objects.requireNonNull;

import io.typedcdc.tools.Database;
import io.typedcdc.tools.Database.Role;
import io.typedcdc.tools.Entities;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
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

    static final class Selection extends Classes {
        @Option(
                names = "--entity",
                paramLabel = "NAME",
                split = ",",
                description = "Only these entities, by simple or qualified name.")
        List<String> names = new ArrayList<>();

        Entities load() {
            return Entities.load(places(), names);
        }
    }
}
