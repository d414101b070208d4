package io.typedcdc.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;

/** No released signature goes or changes. The test is in this module because it sees every published library. */
public class ReleasedApiTest {
    /** As released. */
    public interface Before {
        List<String> kept(int value);

        List<String> retyped();

        default void removed() {}
    }

    /** With one harmless change and three that break. */
    public interface After {
        List<String> kept(int value);

        List<Object> retyped();

        default void harmless() {}

        void added();
    }

    @Test
    void everyReleasedSignatureIsStillThere() throws IOException {
        List<String> released = Files.readAllLines(Path.of("src/test/resources/released-api.txt")).stream()
                .filter(line -> !line.startsWith("#"))
                .toList();
        Set<String> current = ApiListing.ofPackages(
                "io.typedcdc",
                "io.typedcdc.spi",
                "io.typedcdc.spring",
                "io.typedcdc.micrometer",
                "io.typedcdc.testkit");

        assertThat(released).isNotEmpty();
        assertThat(broken(released, current))
                .as("released, and now gone or changed")
                .singleElement(InstanceOfAssertFactories.STRING)
                .as("the one that the changelog names, and that no manual has shown")
                .startsWith("SyncStatus: new(");
    }

    @Test
    void removedRetypedAndNewlyRequiredMethodsAreNoticed() {
        assertThat(broken(members(Before.class), members(After.class)))
                .containsExactlyInAnyOrder(
                        "void removed()", "java.util.List<String> retyped()", "open, and requires [kept, retyped]");
    }

    private static List<String> broken(List<String> released, Collection<String> current) {
        return released.stream().filter(fact -> !current.contains(fact)).toList();
    }

    private static List<String> members(Class<?> type) {
        return ApiListing.of(List.of(type)).stream()
                .map(fact -> fact.substring(fact.indexOf(": ") + 2))
                .toList();
    }
}
