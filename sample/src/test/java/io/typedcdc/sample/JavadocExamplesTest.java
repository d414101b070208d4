package io.typedcdc.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the examples in the Javadoc of the public packages, against the entities that they themselves declare. */
class JavadocExamplesTest {
    private static final List<String> PACKAGES = List.of(
            "runtime/src/main/java/io/typedcdc",
            "testkit/src/main/java/io/typedcdc/testkit",
            "integrations/micrometer/src/main/java/io/typedcdc/micrometer",
            "integrations/spring-boot-starter/src/main/java/io/typedcdc/spring");
    private static final Pattern EXAMPLE = Pattern.compile("<pre>\\{@code\\R(.*?)}</pre>", Pattern.DOTALL);
    private static final String GIVEN = """
            DataSource source, target;
            JdbcTemplate jdbc;
            CdcSyncs syncs;
            io.micrometer.core.instrument.MeterRegistry registry;
            """;

    @Test
    void everyExampleCompiles(@TempDir Path folder) throws IOException {
        List<String> examples = new ArrayList<>();
        for (String name : PACKAGES) {
            List<String> found = examplesIn(Page.ROOT.resolve(name));
            assertThat(found).as(name).isNotEmpty();
            examples.addAll(found);
        }
        StringBuilder entities = new StringBuilder();
        StringBuilder members = new StringBuilder(GIVEN);
        for (int i = 0; i < examples.size(); i++) {
            String example = examples.get(i);
            if (example.startsWith("@CdcEntity")) {
                entities.append(example);
            } else {
                members.append(
                        example.startsWith("@")
                                ? example
                                : "void example" + i + "() throws Exception {\n" + example + "}\n");
            }
        }

        ManualTest.compile(folder, Map.of("Examples", entities + "class Examples {\n" + members + "}"));
    }

    private static List<String> examplesIn(Path folder) throws IOException {
        List<String> examples = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.java")) {
            for (Path file : files) {
                EXAMPLE.matcher(Files.readString(file))
                        .results()
                        .forEach(example -> examples.add(example.group(1).replaceAll("(?m)^ *\\* ?", "")));
            }
        }
        return examples;
    }
}
