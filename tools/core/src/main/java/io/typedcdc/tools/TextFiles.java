package io.typedcdc.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Writes the tools' results. */
public final class TextFiles {
    private TextFiles() {}

    /** Leaves a file that has this text alone, so that builds do not take it for changed. */
    public static void write(Path file, String text) {
        try {
            byte[] bytes = text.getBytes(UTF_8);
            if (!Files.isRegularFile(file) || !Arrays.equals(Files.readAllBytes(file), bytes)) {
                Path folder = file.toAbsolutePath().getParent();
                if (folder != null && !Files.isDirectory(folder)) {
                    Files.createDirectories(folder);
                }
                Files.write(file, bytes);
            }
        } catch (IOException e) {
            throw Failures.ofFile("write", file, e);
        }
    }

    /** Empty if there is no such file. */
    static Optional<String> read(Path file) {
        try {
            return Files.isRegularFile(file) ? Optional.of(Files.readString(file)) : Optional.empty();
        } catch (IOException e) {
            throw Failures.ofFile("read", file, e);
        }
    }

    public static void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw Failures.ofFile("delete", file, e);
        }
    }
}
