package io.typedcdc.internal.model;

import io.typedcdc.internal.model.SqlType.Family;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * One mapped column.
 *
 * @param member the Java member, for messages
 * @param updateFlag whether the wrappers return a {@code <name>_uflag} column for it
 * @param required whether its member, which is outside the key, cannot be null
 * @param alternatives the families in which the real column may have any type, as a JPA entity does not say which it has
 */
public record ColumnSpec(
        String name, String member, SqlType type, boolean updateFlag, boolean required, List<Family> alternatives) {

    public ColumnSpec(String name, String member, SqlType type, boolean updateFlag, boolean required) {
        this(name, member, type, updateFlag, required, List.of());
    }

    /** Reads what {@link #alternativesText()} wrote. */
    public static List<Family> parseAlternatives(String text) {
        return Arrays.stream(text.toUpperCase(Locale.ROOT).split(", ", -1))
                .filter(name -> !name.isEmpty())
                .map(Family::valueOf)
                .toList();
    }

    /** Such as {@code bit, decimal}. */
    public String alternativesText() {
        return alternatives.stream()
                .map(Family::name)
                .collect(Collectors.joining(", "))
                .toLowerCase(Locale.ROOT);
    }

    /** Whether the real column may have this type, whatever the declared one holds. */
    public boolean allows(SqlType real) {
        return alternatives.contains(real.family());
    }
}
