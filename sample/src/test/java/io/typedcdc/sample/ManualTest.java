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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles each Java example of the README and the docs with the processor, and runs those that are statements. */
class ManualTest {
    private static final Path README = Path.of("../README.md");
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final String IMPORTS = Stream.of(
                    "io.typedcdc",
                    "io.typedcdc.spring",
                    "io.typedcdc.testkit",
                    "java.io",
                    "java.math",
                    "java.sql",
                    "java.time",
                    "java.util",
                    "java.util.concurrent",
                    "java.util.function",
                    "java.util.stream",
                    "javax.sql",
                    "org.junit.jupiter.api",
                    "org.junit.jupiter.api.extension",
                    "org.springframework.context.annotation",
                    "org.springframework.jdbc.core",
                    "org.springframework.stereotype",
                    "static org.junit.jupiter.api.Assertions")
            .collect(joining(".*; import ", "package manual; import ", ".*;\n"));

    @TempDir
    Path folders;

    @TestFactory
    List<DynamicTest> examples() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
            // Its example is about the contract suite, which cannot be seen from here.
            for (Path page : Stream.concat(Stream.of(README), docs.sorted())
                    .filter(page -> !page.endsWith("testing.md"))
                    .toList()) {
                for (String example : examplesOf(page)) {
                    Path folder = folders.resolve("example" + tests.size());
                    tests.add(DynamicTest.dynamicTest(
                            page.getFileName() + ": "
                                    + example.lines().findFirst().orElseThrow(),
                            () -> check(example, folder)));
                }
            }
        }
        assertThat(tests).hasSizeGreaterThan(10);
        return tests;
    }

    private static List<String> examplesOf(Path page) throws IOException {
        return JAVA_BLOCK
                .matcher(Files.readString(page))
                .results()
                .map(block -> block.group(1).replaceAll("(?m)^import .*", "").strip())
                .toList();
    }

    private static void check(String example, Path folder) throws Exception {
        Files.createDirectories(folder);
        if (example.contains("@CdcEntity")) {
            compile(folder, Map.of("Declarations", example.replace("public record", "record")));
            return;
        }
        boolean isDeclaration = example.startsWith("@");
        String statements = example.startsWith(".") ? "run(builder -> builder" + example + ");" : example;
        String members = isDeclaration
                ? example + "\nvoid example() {}"
                : "void example() throws Exception {\n" + statements + "\n}";
        compile(
                folder,
                Map.of(
                        "Customer", examplesOf(README).get(0),
                        "Scene", Files.readString(Path.of("src/test/resources/manual/Scene.txt")),
                        "Example", "public class Example extends Scene {\n" + members + "\n}"));
        if (!isDeclaration) {
            try (URLClassLoader loader =
                    new URLClassLoader(new URL[] {folder.toUri().toURL()}, ManualTest.class.getClassLoader())) {
                ((Callable<?>) loader.loadClass("manual.Example")
                                .getConstructor()
                                .newInstance())
                        .call();
            }
        }
    }

    private static void compile(Path folder, Map<String, String> sources) throws IOException {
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
    }
}
