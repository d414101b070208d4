package io.typedcdc.internal.model;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcNaming;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The naming strategies. */
public final class Naming {
    private Naming() {}

    public static String apply(CdcNaming naming, String javaName) {
        return switch (naming) {
            case AS_IS -> javaName;
            case SNAKE_CASE -> separateWords(javaName).toLowerCase(Locale.ROOT);
            case UPPER_SNAKE_CASE -> separateWords(javaName).toUpperCase(Locale.ROOT);
            case PASCAL_CASE -> pascalCase(javaName);
            case SPRING_BOOT -> springBoot(javaName, false);
        };
    }

    /** The name in a target for a source's name, which can also have spaces and signs between its words. */
    public static String inTarget(@Nullable CdcNaming naming, String sqlName) {
        if (naming == null || naming == CdcNaming.AS_IS) {
            return sqlName;
        }
        String words = String.join(
                "_", sqlName.replaceAll("[^\\p{L}\\p{M}\\p{N}_]+", " ").strip().split(" ", -1));
        return words.isEmpty() ? sqlName : apply(naming, words);
    }

    /**
     * A word starts at a capital between two small letters. Hibernate 7 counts digits as small letters, and leaves a name alone
     * that it has to quote.
     */
    public static String springBoot(String name, boolean isHibernate7) {
        if (isHibernate7 && !name.matches("[\\p{L}_][\\p{L}\\p{Nd}_$]*")) {
            return name;
        }
        IntPredicate small = at -> at >= 0
                && at < name.length()
                && (Character.isLowerCase(name.charAt(at)) || (isHibernate7 && Character.isDigit(name.charAt(at))));
        StringBuilder words = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            if (Character.isUpperCase(name.charAt(i)) && small.test(i - 1) && small.test(i + 1)) {
                words.append('_');
            }
            words.append(name.charAt(i));
        }
        return words.toString().replace('.', '_').toLowerCase(Locale.ROOT);
    }

    public static String capitalize(String name) {
        if (name.isEmpty()) {
            return name;
        }
        int first = name.codePointAt(0);
        return Character.toString(Character.toUpperCase(first)) + name.substring(Character.charCount(first));
    }

    private static String pascalCase(String name) {
        String joined =
                Arrays.stream(name.split("_", -1)).map(Naming::capitalize).collect(joining());
        return joined.isEmpty() ? name : joined;
    }

    /** {@code parseHTTPHeader2Text} becomes {@code parse_HTTP_Header2_Text}. */
    private static String separateWords(String name) {
        StringBuilder words = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (i > 0 && Character.isUpperCase(c)) {
                char before = name.charAt(i - 1);
                boolean endsAcronym = Character.isUpperCase(before)
                        && i + 1 < name.length()
                        && Character.isLowerCase(name.charAt(i + 1));
                if (Character.isLowerCase(before) || Character.isDigit(before) || endsAcronym) {
                    words.append('_');
                }
            }
            words.append(c);
        }
        return words.toString();
    }
}
