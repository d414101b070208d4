package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Words a failure for a terminal or a build log. */
public final class Failures {
    private static final Pattern SECRET =
            Pattern.compile("(?i)((?:password|pwd|secret|token)\\s*=\\s*)(?:\\{(?:[^}]|}})*}|[^;&\\s]*)");

    private Failures() {}

    /** The cause and the remedy, without a stack trace. Only a list of findings takes more than one line. */
    public static String describe(Throwable failure) {
        String message = failure instanceof CdcException
                ? String.valueOf(failure.getMessage())
                : "typed-cdc failed unexpectedly. Please report it: " + failure + " at "
                        + Arrays.stream(failure.getStackTrace()).limit(3).toList();
        return withoutSecrets(message).replaceAll("\\s*\\R(?!  - )\\s*", " ");
    }

    /** Blanks what looks like the password in a JDBC URL. */
    public static String withoutSecrets(String text) {
        return SECRET.matcher(text).replaceAll("$1***");
    }

    public static CdcException ofFile(String what, Path file, IOException cause) {
        return new CdcException(
                Code.INVALID_ARGUMENT,
                "Could not " + what + " " + file + ": " + cause + ". Check the path and its permissions.",
                cause);
    }
}
