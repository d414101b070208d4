package io.typedcdc.contract.drift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcTable;
import io.typedcdc.cli.Main;
import io.typedcdc.contract.engine.TestDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** A user's project in a temporary folder, with javac and the command line running in this process. */
final class Project implements AutoCloseable {
    final Path root;
    final Path sources;
    final Path classes;
    final Path snapshot;
    final Path migration;
    final Map<String, String> environment = new HashMap<>();

    /** A finished command. */
    record Run(int exit, String output) {
        String expect(int code) {
            assertThat(exit).as(output).isEqualTo(code);
            return output;
        }
    }

    Project(Path root, TestDatabase source) {
        this.root = root;
        sources = root.resolve("src/main/java");
        classes = root.resolve("target/classes");
        snapshot = root.resolve("typed-cdc-schema.json");
        migration = root.resolve("typed-cdc-migration");
        environment.put("TYPEDCDC_SOURCE_URL", TestDriver.urlOf(source));
    }

    void useTarget(TestDatabase target) {
        environment.put("TYPEDCDC_TARGET_URL", TestDriver.urlOf(target));
    }

    /** Adds the paths that are the defaults when the command runs in the project's folder. */
    Run cli(String command, String... options) {
        List<Object> arguments = new ArrayList<>(List.of(command));
        if (!Set.of("scaffold", "status").contains(command)) {
            arguments.addAll(List.of("--classes", classes));
        }
        arguments.addAll(
                switch (command) {
                    case "scaffold" -> List.of("--package", "shop", "-o", sources);
                    case "snapshot" -> List.of("-o", snapshot);
                    case "migration" -> List.of("-o", migration, "--sources", sources);
                    case "migrate" -> List.of("--migration", migration, "--snapshot", snapshot, "--sources", sources);
                    case "check" -> List.of("--sources", sources);
                    default -> List.of();
                });
        arguments.addAll(List.of(options));
        return run(environment, arguments.stream().map(String::valueOf).toArray(String[]::new));
    }

    static Run run(Map<String, String> environment, String... arguments) {
        StringWriter output = new StringWriter();
        int exit = Main.run(environment, new PrintWriter(output), new PrintWriter(output), arguments);
        return new Run(exit, output.toString().replace(System.lineSeparator(), "\n"));
    }

    /** Compiles with every warning as an error, and against the snapshot if there is one. */
    Run compile(String... more) throws IOException {
        Files.createDirectories(classes);
        Path generated = Files.createTempDirectory(root.resolve("target"), "generated");
        List<String> options = new ArrayList<>(List.of(
                "-processorpath",
                System.getProperty("java.class.path"),
                "-Xlint:all",
                "-Xlint:-processing",
                "-Xlint:-path",
                "-Werror",
                "-d",
                classes.toString(),
                "-s",
                generated.toString()));
        if (Files.exists(snapshot)) {
            options.add("-Atypedcdc.snapshot=" + snapshot);
        }
        options.addAll(List.of(more));
        StringWriter output = new StringWriter();
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, UTF_8);
                Stream<Path> tree = Files.walk(sources)) {
            JavaCompiler.CompilationTask task = javac.getTask(
                    output,
                    files,
                    null,
                    options,
                    null,
                    files.getJavaFileObjectsFromPaths(
                            tree.filter(Files::isRegularFile).toList()));
            boolean compiled = task.call();
            return new Run(compiled ? 0 : 1, output.toString());
        }
    }

    /** Writes an entity whose first line of text is line 2 of its file. */
    void write(String entity, String text) throws IOException {
        Files.createDirectories(source(entity).getParent());
        Files.writeString(
                source(entity), "package shop; import io.typedcdc.*; import java.math.*; import java.time.*;\n" + text);
    }

    void edit(String entity, String from, String to) throws IOException {
        String text = Files.readString(source(entity));
        assertThat(text).contains(from);
        Files.writeString(source(entity), text.replace(from, to));
    }

    Path source(String entity) {
        return sources.resolve("shop/" + entity + ".java");
    }

    String script(String name) throws IOException {
        return Files.readString(migration.resolve(name));
    }

    /** The classes as they are now, as a deployment would have them. */
    URLClassLoader deploy() throws IOException {
        return new URLClassLoader(new URL[] {classes.toUri().toURL()}, Project.class.getClassLoader());
    }

    static CdcTable<?, ?> table(ClassLoader deployed, String entity) throws ReflectiveOperationException {
        return (CdcTable<?, ?>)
                deployed.loadClass("shop." + entity + "Cdc").getField("TABLE").get(null);
    }

    @Override
    public void close() {
        environment.values().forEach(TestDriver::forget);
    }
}
