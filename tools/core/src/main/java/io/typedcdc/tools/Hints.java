package io.typedcdc.tools;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The library's remedies are Java calls. This gives an operator the commands that do the same. */
public final class Hints {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private static final Pattern LITERAL = Pattern.compile("\"((?:[^\"\\\\]|\\\\.)*+)\"");
    private static final Pattern FORGET = Pattern.compile("CdcSync\\.forget\\(target(?:, " + LITERAL + ")++");

    private static final Map<String, String> OPTIONS = Map.of(
            "CdcSetup.install", "--install",
            "Replica.into", "--into",
            "Replica.column", "--leave-out, --target-naming",
            "StartPoint", "--start-from",
            "acceptSizeLimit", "--accept-size-limit, --leave-out",
            "setAsideRejected", "--set-aside-rejected, --rejected-limit",
            "truncateTimes", "--truncate-times",
            "targetNaming", "--target-naming");

    private Hints() {}

    /** A sync's message without secrets, and with the command for the call that it asks for. */
    public static String add(String message, String sync) {
        String safe = Failures.withoutSecrets(message);
        Matcher forget = FORGET.matcher(safe);
        if (forget.find()) {
            // The call may be for another sync, which has the table that this one wants.
            List<String> names = LITERAL.matcher(forget.group())
                    .results()
                    .map(found -> found.group(1).replaceAll("\\\\(.)", "$1"))
                    .toList();
            safe += " On the command line: " + command("forget", names.get(0), names.subList(1, names.size()));
        }
        if (safe.contains("reload()")) {
            boolean all = safe.contains("with all of the sync's tables") || safe.contains("with its tables");
            safe += " On the command line: " + command("reload", sync) + (all ? " --all" : " SCHEMA.TABLE");
        }
        return safe;
    }

    static String command(String name, String sync) {
        return command(name, sync, List.of());
    }

    /** As a POSIX shell takes it. */
    static String command(String name, String sync, List<String> arguments) {
        return Stream.concat(Stream.of("typed-cdc", name, "--sync", sync), arguments.stream())
                .map(Hints::quoted)
                .collect(joining(" "));
    }

    static String quoted(String word) {
        return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** A message with the options for the settings that it names in Java. */
    public static String withOptions(String message) {
        String options = OPTIONS.entrySet().stream()
                .filter(option -> message.contains(option.getKey()))
                .map(Map.Entry::getValue)
                .sorted()
                .collect(joining(", "));
        return options.isEmpty() ? message : message + " The command line has these options for that: " + options + ".";
    }

    /** One line that a terminal shows as it is. */
    public static String printable(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u%04x".formatted((int) found.group().charAt(0))));
    }
}
