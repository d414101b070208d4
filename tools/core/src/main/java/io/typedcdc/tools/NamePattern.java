package io.typedcdc.tools;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.model.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names tables or columns, in any case. In a part, {@code *} stands for any text and {@code ?} for one character. A part in square
 * brackets stands for itself.
 *
 * @param parts schema and table, and for a column its name
 */
record NamePattern(String text, List<Part> parts) {
    private static final Pattern PART = Pattern.compile("\\G(?:\\[((?:[^]]|]])++)]|([^.\\[]+))(?:\\.(?!\\z)|\\z)");
    private static final Part ANY = new Part("*", true);

    record Part(String text, boolean wild) {
        boolean matches(String name) {
            if (!wild) {
                return text.equalsIgnoreCase(name);
            }
            String regex = text.codePoints()
                    .mapToObj(c -> c == '*' ? ".*" : c == '?' ? "." : Pattern.quote(Character.toString(c)))
                    .collect(joining());
            return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
                    .matcher(name)
                    .matches();
        }
    }

    /** Without a schema it means dbo. */
    static NamePattern ofTables(String text) {
        List<Part> parts = split(text, 2, "schema.table");
        if (parts.equals(List.of(ANY))) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT, "'*' does not say which schemas it means. Write 'dbo.*' or '*.*'.");
        }
        return new NamePattern(text, parts.size() == 1 ? List.of(new Part("dbo", false), parts.get(0)) : parts);
    }

    /** A missing schema or table stands for any. */
    static NamePattern ofColumns(String text) {
        List<Part> parts = split(text, 3, "schema.table.column");
        while (parts.size() < 3) {
            parts.add(0, ANY);
        }
        return new NamePattern(text, parts);
    }

    static List<Part> split(String text, int most, String form) {
        List<Part> parts = new ArrayList<>();
        Matcher part = PART.matcher(text);
        int end = 0;
        while (part.find()) {
            String bare = part.group(2);
            parts.add(
                    bare == null
                            ? new Part(part.group(1).replace("]]", "]"), false)
                            : new Part(bare, bare.contains("*") || bare.contains("?")));
            end = part.end();
        }
        if (parts.isEmpty() || end < text.length() || parts.size() > most) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "'" + text + "' is not a name. Write " + form
                            + ", and put a part in square brackets if it has a dot or a bracket.");
        }
        return parts;
    }

    /** The pattern that stands for this one table or column. */
    static String naming(String... names) {
        return Arrays.stream(names)
                .map(name -> name.matches("[^.\\[*?]+") ? name : Sql.identifier(name))
                .collect(joining("."));
    }

    boolean isWild() {
        return parts.stream().anyMatch(Part::wild);
    }

    boolean matches(TableName table) {
        return parts.get(0).matches(table.schema()) && parts.get(1).matches(table.name());
    }

    boolean matches(TableName table, String column) {
        return matches(table) && parts.get(2).matches(column);
    }

    /** Where the source tells names apart by their case, one that is spelt exactly means that table alone. */
    List<TableName> among(Collection<TableName> tables) {
        TableName exact = new TableName(parts.get(0).text(), parts.get(1).text());
        return !isWild() && tables.contains(exact)
                ? List.of(exact)
                : tables.stream().filter(this::matches).toList();
    }
}
