package io.typedcdc.tools;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcCapture;
import io.typedcdc.CdcColumn;
import io.typedcdc.CdcKey;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.InstanceSchema;
import io.typedcdc.internal.drift.SourceSchema;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The Java source of an entity for one table.
 *
 * @param instance null if the table is not captured yet
 */
record EntitySource(
        SourceSchema schema,
        CatalogTable table,
        String instanceName,
        @Nullable InstanceSchema instance) {
    /** A constructor has 254 parameter slots, and a long or a double takes two. */
    private static final int MOST_COMPONENTS = 127;

    private static final Set<String> IMPLIED_TYPES =
            Set.of("bit", "smallint", "int", "bigint", "real", "float", "uniqueidentifier", "date");
    private static final Pattern RESERVED_COLUMN = Pattern.compile("(?i)__cdc_(startlsn|seqval|operation)");

    private TableDescription description() {
        return new TableDescription(schema, table, instance);
    }

    /** The columns that it maps, and that look like secrets. */
    List<String> secrets() {
        return table.columns().stream()
                .filter(column -> obstacle(column).isEmpty() && Secrets.looksLikeOne(column.name(), column.type()))
                .map(CatalogColumn::name)
                .toList();
    }

    String write(String javaPackage, String name, boolean withTypes, boolean withNullable) {
        List<String> notes = new ArrayList<>();
        table.unreadable().forEach((column, type) -> notes.add(leftOut(column, "its type is not supported")));
        List<CatalogColumn> columns = new ArrayList<>();
        for (CatalogColumn column : table.columns()) {
            obstacle(column).ifPresentOrElse(why -> notes.add(leftOut(column.name(), why)), () -> columns.add(column));
        }
        secrets()
                .forEach(column ->
                        notes.add("// Column " + literal(column) + " looks like a secret. " + Secrets.IN_JAVA + "\n"));
        Optional<CatalogTable.UniqueKey> key = description().key(columns::contains, this::nets);
        Set<String> imports = new TreeSet<>(Set.of("io.typedcdc.CdcEntity"));
        List<String> keyNames = key.map(CatalogTable.UniqueKey::columns).orElse(List.of());
        JavaNames names = JavaNames.ofMembers();
        List<String> members = columns.stream()
                .map(column -> member(column, names.take(column.name()), keyNames, withTypes, withNullable, imports))
                .toList();

        String schemaName = table.name().schema();
        String head = String.join("", notes)
                + "@CdcEntity(" + (schemaName.equals("dbo") ? "" : "schema = " + literal(schemaName) + ", ")
                + "table = " + literal(table.name().name()) + ")\n"
                + capture(key, imports);
        String body = members.size() <= MOST_COMPONENTS
                ? members.stream().collect(joining(",\n        ", "public record " + name + "(\n        ", ") {}\n"))
                : members.stream()
                        .map(member -> "    public " + member + ";\n")
                        .collect(joining("", "public class " + name + " {\n", "}\n"));
        return "package " + javaPackage + ";\n\n"
                + imports.stream().map(type -> "import " + type + ";\n").collect(joining()) + "\n" + head + body;
    }

    /** Why mapping the column would be drift. */
    private Optional<String> obstacle(CatalogColumn column) {
        String why = null;
        if (instance != null && !instance.captures(column)) {
            why = "it is not captured";
        } else if (column.masked()) {
            why = "it is masked";
        } else if (RESERVED_COLUMN.matcher(column.name()).matches()) {
            why = "the wrappers have a column of that name";
        }
        Optional<String> other = Optional.ofNullable(why);
        return description().obstacle(column).or(() -> other);
    }

    private static String leftOut(String column, String why) {
        return "// Column " + literal(column) + " is left out: " + why + ".\n";
    }

    private boolean nets(CatalogTable.UniqueKey index) {
        return instance == null || (instance.options().netChanges() && instance.isKeyedBy(index));
    }

    private String capture(Optional<CatalogTable.UniqueKey> key, Set<String> imports) {
        List<String> arguments = new ArrayList<>();
        if (!instanceName.equalsIgnoreCase(description().defaultInstance())) {
            arguments.add("instance = " + literal(instanceName));
        }
        key.ifPresent(index -> {
            if (!nets(index)) {
                arguments.add("netChanges = false");
            } else if (!index.primary()) {
                arguments.add("index = " + literal(instance == null ? index.name() : instance.indexName(index)));
            }
        });
        if (instance != null) {
            InstanceSchema.Options options = instance.options();
            Optional.ofNullable(options.role()).ifPresent(role -> arguments.add("role = " + literal(role)));
            Optional.ofNullable(options.filegroup()).ifPresent(group -> arguments.add("filegroup = " + literal(group)));
            if (!table.columns().stream().allMatch(instance::captures)) {
                arguments.add(table.columns().stream()
                        .filter(instance::captures)
                        .map(column -> literal(column.name()))
                        .collect(joining(", ", "columns = {", "}")));
            }
        }
        return annotation(CdcCapture.class, arguments, imports)
                .map(text -> text + "\n")
                .orElse("");
    }

    private static String member(
            CatalogColumn column,
            String name,
            List<String> key,
            boolean withTypes,
            boolean withNullable,
            Set<String> imports) {
        StringJoiner member = new StringJoiner(" ");
        if (key.contains(column.name())) {
            imports.add(CdcKey.class.getName());
            member.add(key.size() == 1 ? "@CdcKey" : "@CdcKey(order = " + (key.indexOf(column.name()) + 1) + ")");
        }
        List<String> arguments = new ArrayList<>();
        if (!name.equals(column.name())) {
            arguments.add("name = " + literal(column.name()));
        }
        if (withTypes && !IMPLIED_TYPES.contains(column.type().toString())) {
            arguments.add("sqlType = " + literal(column.type().toString()));
        }
        annotation(CdcColumn.class, arguments, imports).ifPresent(member::add);
        return member.add(type(column, withNullable, imports)).add(name).toString();
    }

    private static String type(CatalogColumn column, boolean withNullable, Set<String> imports) {
        Class<?> type =
                switch (column.type().kind()) {
                    case TINYINT, SMALLINT -> Short.class;
                    case INT -> Integer.class;
                    default -> column.type().family().rawClass();
                };
        if (!type.getPackageName().equals("java.lang")) {
            imports.add(type.getName());
        }
        if (!column.nullable()) {
            return MethodType.methodType(type).unwrap().returnType().getSimpleName();
        }
        if (!withNullable) {
            return type.getSimpleName();
        }
        imports.add("org.jspecify.annotations.Nullable");
        return type.isArray() ? "byte @Nullable []" : "@Nullable " + type.getSimpleName();
    }

    private static Optional<String> annotation(Class<?> type, List<String> arguments, Set<String> imports) {
        if (arguments.isEmpty()) {
            return Optional.empty();
        }
        imports.add(type.getName());
        return Optional.of("@" + type.getSimpleName() + "(" + String.join(", ", arguments) + ")");
    }

    /** In ASCII. A line break is written in octal, because the compiler reads a Unicode escape as the break itself. */
    private static String literal(String text) {
        return text.chars()
                .mapToObj(c -> c == '"' || c == '\\'
                        ? "\\" + (char) c
                        : c < ' ' ? "\\%03o".formatted(c) : c > '~' ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(joining("", "\"", "\""));
    }
}
