package io.typedcdc.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinksTest {
    private static final Path DOCS = Page.ROOT.resolve("docs");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = Stream.concat(Page.in(Page.ROOT).stream(), Page.in(DOCS).stream())
                .flatMap(page ->
                        page.links().stream().filter(link -> !works(page, link)).map(link -> page.name() + ": " + link))
                .toList();

        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(Page.README.links())
                .containsAll(Page.in(DOCS).stream()
                        .map(page -> "docs/" + page.name())
                        .toList());
    }

    private static boolean works(Page from, String link) {
        String[] parts = link.split("#", 2);
        Path file = parts[0].isEmpty() ? from.file() : from.file().resolveSibling(parts[0]);
        return Files.exists(file)
                && (parts.length == 1 || new Page(file).anchors().contains(parts[1]));
    }
}
