package io.typedcdc.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.typedcdc.DriftFinding;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/** Finds the line of an entity's member in its source file. */
public final class SourceLines {
    private static final Pattern NOT_CODE =
            Pattern.compile("//[^\\n]*+|/\\*.*?\\*/|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"", Pattern.DOTALL);

    /** @param file with forward slashes, from the folder that reports are relative to */
    record Place(String file, int line) {
        String uri() {
            try {
                return new URI(null, null, file, null).toASCIIString();
            } catch (URISyntaxException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private final Path base;
    private final List<Path> roots;

    /** @param base what paths in reports are relative to; code hosts expect the repository's root */
    public SourceLines(Path base, List<Path> roots) {
        this.base = base.toAbsolutePath().normalize();
        this.roots = roots;
    }

    /** The type's own line stands in for a member that is declared elsewhere. */
    Optional<Place> find(DriftFinding finding) {
        String entity = finding.entity();
        return fileOf(entity, roots)
                .map(file -> new Place(
                        base.relativize(file.toAbsolutePath().normalize())
                                .toString()
                                .replace(File.separatorChar, '/'),
                        line(code(file), entity.substring(entity.lastIndexOf('.') + 1), finding.member())));
    }

    static Optional<Path> fileOf(String entity, List<Path> roots) {
        // A table's name, which stands in for an entity's, need not be valid in a path.
        List<String> parts = SourceVersion.isName(entity) ? List.of(entity.split("\\.", -1)) : List.of();
        // A nested type is in the file of its outermost one.
        for (int length = parts.size(); length > 0; length--) {
            for (Path root : roots) {
                Path file = root.resolve(String.join("/", parts.subList(0, length)) + ".java");
                if (Files.isRegularFile(file)) {
                    return Optional.of(file);
                }
            }
        }
        return Optional.empty();
    }

    private static int line(String code, String type, Optional<String> member) {
        Matcher declaration = Pattern.compile("\\b(?:record|class)\\s+" + Pattern.quote(type) + "(?![\\w$])")
                .matcher(code);
        int start = declaration.find() ? declaration.start() : 0;
        int at = member.map(path -> Pattern.compile("(?<!\\breturn)(?<=[\\w>\\],])\\s+("
                                + Pattern.quote(path.split("\\.", -1)[0]) + ")\\s*[,;=)]")
                        .matcher(code))
                .filter(field -> field.find(start))
                .map(field -> field.start(1))
                .orElse(start);
        return 1 + (int) code.substring(0, at).chars().filter(c -> c == '\n').count();
    }

    /** The file's text with comments and strings blanked. */
    static String code(Path file) {
        try {
            return NOT_CODE.matcher(new String(Files.readAllBytes(file), UTF_8))
                    .replaceAll(found -> found.group().replaceAll("[^\\n]", " "));
        } catch (IOException e) {
            throw Failures.ofFile("read", file, e);
        }
    }
}
