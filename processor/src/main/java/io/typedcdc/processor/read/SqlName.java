package io.typedcdc.processor.read;

import java.util.Locale;
import java.util.Optional;

/** A SQL name, and the place in the source that decided it. */
public record SqlName(String text, Site site) {
    static final int MAX_LENGTH = 128;

    /** What the name is compared by: most servers ignore case, and all ignore trailing blanks. */
    public static String fold(String name) {
        return withoutTrailingBlanks(name).toLowerCase(Locale.ROOT);
    }

    static String withoutTrailingBlanks(String name) {
        int end = name.length();
        while (end > 0 && name.charAt(end - 1) == ' ') {
            end--;
        }
        return name.substring(0, end);
    }

    static Optional<SqlName> of(Optional<Annotated> annotation, String attribute) {
        return annotation.flatMap(found -> found.text(attribute).map(text -> new SqlName(text, found.site(attribute))));
    }

    /** Why SQL Server would not take this name, if it would not. */
    Optional<String> fault(int maxLength) {
        if (withoutTrailingBlanks(text).isEmpty()) {
            return Optional.of("is blank");
        }
        if (text.length() > maxLength) {
            return Optional.of("has " + text.length() + " characters, and SQL Server allows " + maxLength);
        }
        return text.codePoints()
                .filter(c -> c == 0 || c == 0xFFFF || Character.getType(c) == Character.SURROGATE)
                .mapToObj(c -> String.format(Locale.ROOT, "holds U+%04X, which a name cannot", c))
                .findFirst();
    }
}
