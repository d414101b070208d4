package io.typedcdc.internal.sink;

import static io.typedcdc.internal.Arguments.required;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CheckpointStorage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.concurrent.Callable;

/** A checkpoint that is written beside its file, forced to the disk and then renamed, so the file is always a whole one. */
public final class CheckpointFile implements CheckpointStorage {
    private static final int MOST_LINKS = 40;

    private final Path file;

    public CheckpointFile(Path file) {
        this.file = file.toAbsolutePath();
        if (Files.isDirectory(this.file)) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT, this.file + " is a directory. Name a file in it for the checkpoint.");
        }
    }

    @Override
    public Optional<String> read(String sync) throws IOException {
        required(sync, "sync");
        try {
            return Optional.of(Files.readString(file, ISO_8859_1));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (AccessDeniedException e) {
            throw refused(e);
        }
    }

    @Override
    public void write(String sync, String checkpoint) throws Exception {
        required(sync, "sync");
        required(checkpoint, "checkpoint");
        locked(() -> {
            replace(checkpoint);
            return true;
        });
    }

    /** Keeps other processes from writing meanwhile. */
    <T> T locked(Callable<T> work) throws Exception {
        try {
            Path real = real();
            Path directory = requireNonNull(real.getParent());
            if (!Files.isDirectory(directory)) {
                Files.createDirectories(directory);
            }
            try (FileChannel lock = FileChannel.open(beside(real, ".lock"), CREATE, WRITE)) {
                lock.lock();
                return work.call();
            }
        } catch (AccessDeniedException | FileAlreadyExistsException e) {
            throw refused(e);
        }
    }

    /** Only while it is {@link #locked}. */
    void replace(String checkpoint) throws IOException {
        Path real = real();
        Path next = beside(real, ".new");
        ByteBuffer bytes = ISO_8859_1.encode(checkpoint + "\n");
        try (FileChannel out = FileChannel.open(next, CREATE, WRITE, TRUNCATE_EXISTING)) {
            while (bytes.hasRemaining()) {
                out.write(bytes);
            }
            out.force(true);
        }
        Files.move(next, real, StandardCopyOption.ATOMIC_MOVE);
        forceRename(requireNonNull(real.getParent()));
    }

    /** A rename would replace a link, and leave the file that it leads to as it was. That file need not exist yet. */
    private Path real() throws IOException {
        Path real = file;
        for (int links = 0; links < MOST_LINKS && Files.isSymbolicLink(real); links++) {
            real = real.resolveSibling(Files.readSymbolicLink(real));
        }
        return real;
    }

    private static void forceRename(Path directory) throws IOException {
        try (FileChannel entries = FileChannel.open(directory)) {
            entries.force(true);
        } catch (AccessDeniedException e) {
            // Windows opens no directory. A rename that is lost leaves the checkpoint before, which only repeats
            // changes.
        }
    }

    private static Path beside(Path real, String suffix) {
        return real.resolveSibling(real.getFileName() + suffix);
    }

    private CdcException refused(IOException cause) {
        return new CdcException(
                Code.ACCESS_DENIED,
                "Could not use " + cause.getMessage() + " for the checkpoint in " + this
                        + ". Put the file in a directory that this process may read and write.",
                cause);
    }

    @Override
    public String toString() {
        return "file " + file;
    }
}
