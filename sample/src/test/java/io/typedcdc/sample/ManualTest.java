package io.typedcdc.sample;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Compiles each Java example of the README and the docs with the processor, and runs those that are statements. */
class ManualTest {
    private static final String IMPORTS = Stream.of(
                    "io.typedcdc",
                    "io.typedcdc.micrometer",
                    "io.typedcdc.spring",
                    "io.typedcdc.testkit",
                    "java.io",
                    "java.math",
                    "java.nio.file",
                    "java.sql",
                    "java.time",
                    "java.util",
                    "java.util.concurrent",
                    "java.util.function",
                    "java.util.stream",
                    "javax.sql",
                    "org.junit.jupiter.api",
                    "org.junit.jupiter.api.extension",
                    "org.springframework.boot",
                    "org.springframework.boot.autoconfigure",
                    "org.springframework.context.annotation",
                    "org.springframework.jdbc.core",
                    "org.springframework.stereotype",
                    "static org.junit.jupiter.api.Assertions")
            .collect(joining(".*; import ", "package manual; import ", ".*;\n"));

    @TempDir
    Path folders;

    @TestFactory
    List<DynamicTest> examples() throws IOException {
        List<DynamicTest> tests = Stream.concat(Stream.of(Page.README), Page.in(Page.ROOT.resolve("docs")).stream())
                .filter(page -> !page.equals(Page.RECIPES))
                .flatMap(page -> examplesOf(page).stream().map(example -> test(page, example, () -> check(example))))
                .toList();
        assertThat(tests).hasSizeGreaterThan(10);
        return tests;
    }

    /** The page begins with the source's rows and a method that the recipes share. */
    @TestFactory
    List<DynamicTest> recipes() {
        List<String> blocks = examplesOf(Page.RECIPES);
        String shared = blocks.get(0) + "String firstRows() { return \"\"\"\n"
                + Page.RECIPES.blocks("sql").get(0) + "\"\"\"; }";
        List<DynamicTest> tests = blocks.stream()
                .skip(1)
                .map(recipe -> test(Page.RECIPES, recipe, () -> {
                    assertThat(recipe).as("A recipe asserts its outcome").contains("assert");
                    run(compileIn("Recipe", shared + method(recipe)));
                }))
                .toList();
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private static DynamicTest test(Page page, String example, Executable check) {
        return DynamicTest.dynamicTest(
                page.name() + ": " + example.lines().findFirst().orElseThrow(), check);
    }

    private static List<String> examplesOf(Page page) {
        return page.blocks("java").stream()
                .map(block -> block.replaceAll("(?m)^(package|import) .*", "").strip())
                .toList();
    }

    private void check(String example) throws Exception {
        if (example.contains("@CdcEntity")) {
            compile(folders, Map.of("Declarations", example.replace("public record", "record")));
        } else if (example.startsWith("@")) {
            compileIn("Scene", example + method(""));
        } else {
            run(compileIn(
                    "Scene", method(example.startsWith(".") ? "run(builder -> builder" + example + ");" : example)));
        }
    }

    private static String method(String statements) {
        return "\nvoid example() throws Exception {\n" + statements + "\n}";
    }

    /** Compiles the members as a subclass of one of the classes in the resources. */
    private Path compileIn(String scene, String members) throws IOException {
        String customer = examplesOf(Page.README).stream()
                .filter(example -> example.contains("@CdcEntity"))
                .findFirst()
                .orElseThrow();
        return compile(
                folders,
                Map.of(
                        "Customer",
                        customer,
                        scene,
                        Files.readString(Path.of("src/test/resources/manual/" + scene + ".txt")),
                        "Example",
                        "public class Example extends " + scene + " {\n" + members + "\n}"));
    }

    private static void run(Path classes) throws Exception {
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, ManualTest.class.getClassLoader())) {
            ((Callable<?>) loader.loadClass("manual.Example").getConstructor().newInstance()).call();
        }
    }

    static Path compile(Path folders, Map<String, String> sources) throws IOException {
        Path folder = Files.createTempDirectory(folders, "example");
        List<String> arguments = new ArrayList<>(List.of(
                "-processorpath",
                System.getProperty("java.class.path"),
                "-d",
                folder.toString(),
                "-cp",
                System.getProperty("java.class.path")));
        for (Map.Entry<String, String> source : sources.entrySet()) {
            arguments.add(Files.writeString(folder.resolve(source.getKey() + ".java"), IMPORTS + source.getValue())
                    .toString());
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new));
        assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
        return folder;
    }
}
