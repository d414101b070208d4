package io.typedcdc.sample;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the repository. */
record Page(Path file) {
    static final Path ROOT = Path.of("..");
    static final Page README = new Page(ROOT.resolve("README.md"));
    static final Page RECIPES = new Page(ROOT.resolve("docs/recipes.md"));

    static List<Page> in(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .map(Page::new)
                    .toList();
        }
    }

    String name() {
        return file.getFileName().toString();
    }

    List<String> blocks(String language) {
        return find("(?s)```" + language + "\n(.*?)```", text());
    }

    /** Where its links lead, unless that is another site. */
    List<String> links() {
        return find("]\\((?!https?:)([^)\\s]+)\\)", prose());
    }

    /** As GitHub makes them from the headings. */
    List<String> anchors() {
        return find("(?m)^#+ (.*)", prose()).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\p{N} _-]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private String prose() {
        return text().replaceAll("(?s)```.*?```", "");
    }

    private String text() {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> find(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
