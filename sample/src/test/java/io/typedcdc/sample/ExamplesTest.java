package io.typedcdc.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(output, true, StandardCharsets.UTF_8);

    @Test
    void theCacheFollowsAndTheFeedResumes(@TempDir Path directory) throws Exception {
        Cache.run(directory, out);

        assertThat(output.toString(StandardCharsets.UTF_8))
                .containsSubsequence(
                        "[1, 2, 3]",
                        "feed: 2",
                        "[1, 3, 4]",
                        "second run: 2",
                        "\"operation\":\"loaded\"",
                        "\"total\":112.40",
                        "\"operation\":\"delete\"");
    }

    @Test
    void tenantsShareATable() throws Exception {
        Tenants.run(3, out);

        assertThat(output.toString(StandardCharsets.UTF_8))
                .containsSubsequence("Loaded 9 customers of 3 shops", "3 shops equal");
    }
}
