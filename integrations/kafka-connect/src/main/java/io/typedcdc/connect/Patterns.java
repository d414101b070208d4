package io.typedcdc.connect;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Regular expressions with commas between them. Each is matched against a whole name, in any case. */
record Patterns(List<Pattern> each) {
    private static final Pattern COMMA = Pattern.compile("(?<!\\\\),");

    /** @throws ConfigException on {@code setting} if one is malformed */
    static Patterns parse(String setting, @Nullable Object text) {
        try {
            return new Patterns(COMMA.splitAsStream(Objects.toString(text, ""))
                    .map(part -> part.strip().replace("\\,", ","))
                    .filter(part -> !part.isEmpty())
                    .map(part -> Pattern.compile(part, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE))
                    .toList());
        } catch (PatternSyntaxException e) {
            throw new ConfigException(
                    setting,
                    e.getPattern(),
                    "It is no regular expression: " + e.getDescription()
                            + ". Put a backslash before a comma inside a pattern, and before a bracket in a name.");
        }
    }

    boolean isEmpty() {
        return each.isEmpty();
    }

    boolean match(String name) {
        return each.stream().anyMatch(pattern -> pattern.matcher(name).matches());
    }

    /** Those that match none of the names. */
    List<Pattern> unmatched(Collection<String> names) {
        return each.stream()
                .filter(pattern -> names.stream().noneMatch(pattern.asMatchPredicate()))
                .toList();
    }
}
