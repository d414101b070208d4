package io.typedcdc.processor.read;

import io.typedcdc.CdcColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/** What JPA's annotations mean for a mapping, and which of them cannot be honoured. */
final class Jpa {
    private static final Pattern COMPUTED = Pattern.compile("\\s*AS\\b", Pattern.CASE_INSENSITIVE);

    private Jpa() {}

    static boolean isManaged(Annotations type) {
        return type.jpa("Entity", "MappedSuperclass", "Embeddable").isPresent();
    }

    static boolean isToOne(Field field) {
        return field.annotations().jpa("ManyToOne", "OneToOne").isPresent();
    }

    /** Transient members, and relationships that another table stores. */
    static boolean hasNoColumn(Field field) {
        Annotations annotations = field.annotations();
        return annotations
                        .jpa("Transient", "OneToMany", "ManyToMany", "ElementCollection", "JoinTable")
                        .isPresent()
                || (isToOne(field)
                        && annotations
                                .jpa("PrimaryKeyJoinColumn", "PrimaryKeyJoinColumns")
                                .isPresent())
                || annotations
                        .jpa("OneToOne")
                        .flatMap(found -> found.text("mappedBy"))
                        .isPresent();
    }

    static boolean isEmbedded(Context context, Field field) {
        return field.annotations().jpa("Embedded", "EmbeddedId").isPresent()
                || (context.types.asElement(field.type()) instanceof TypeElement type
                        && JavaType.of(field.type()).isEmpty()
                        && new Annotations(type).jpa("Embeddable").isPresent());
    }

    static boolean forbidsNull(Field field) {
        Annotations annotations = field.annotations();
        return annotations.jpa("Column", "JoinColumn").stream().anyMatch(found -> !found.flag("nullable", true))
                || annotations.jpa("Basic", "ManyToOne", "OneToOne").stream()
                        .anyMatch(found -> !found.flag("optional", true));
    }

    /** JPA stores ordinals unless told otherwise. Without JPA, names are the safer default. */
    static boolean storesOrdinal(Context context, Field field) {
        return field.annotations()
                .jpa("Enumerated")
                .map(found -> found.constant("value").orElse("ORDINAL").equals("ORDINAL"))
                .orElseGet(() -> context.isJpa);
    }

    static void checkEnum(Context context, Field field, boolean byName) {
        field.annotations()
                .jpa("Enumerated")
                .filter(found -> storesOrdinal(context, field) == byName)
                .ifPresent(found -> context.error(
                        Mistake.TYPE_MISMATCH,
                        found.site(),
                        field,
                        "@Enumerated and the SQL type disagree. Names need a character column, and ordinals an"
                                + " integer one."));
    }

    /** The field of an enum that holds what is stored for each constant. */
    static Optional<Field> enumeratedValue(TypeElement type) {
        return ElementFilter.fieldsIn(type.getEnclosedElements()).stream()
                .map(it ->
                        new Field(it, it.getSimpleName().toString(), it.asType(), "", new Annotations(it), List.of()))
                .filter(field -> field.annotations().jpa("EnumeratedValue").isPresent())
                .findFirst();
    }

    /** An override that names no member would leave that member on its default column. */
    static void checkOverrides(Context context, Scope scope, List<Field> fields) {
        List<String> names = fields.stream().map(Field::name).toList();
        for (Map<String, Annotated> overrides : List.of(scope.columns(), scope.converts(), scope.associations())) {
            new TreeMap<>(overrides).forEach((path, override) -> {
                String first = path.split("\\.", -1)[0];
                if (!names.contains(first)) {
                    context.error(
                            context.isJpa ? Mistake.NOTE : Mistake.UNSUPPORTED_JPA,
                            override.site(),
                            "An override on " + override.element().getSimpleName() + " names the attribute '" + first
                                    + "', which does not exist." + Spelling.suggest(first, names));
                }
            });
        }
    }

    /** Why this table's change data has nothing for the member, if it has not. */
    static Optional<String> whyAbsent(Context context, Field field, Scope scope) {
        List<Annotated> columns = new ArrayList<>(scope.joins(field));
        scope.column(field).ifPresent(columns::add);
        String own = SqlName.fold(TableReader.tableName(context).text());
        for (Annotated column : columns) {
            Optional<String> other = context.names
                    .table(Optional.of(column), "table")
                    .map(table -> table.name().text())
                    .filter(table -> !SqlName.fold(table).equals(own));
            if (other.isPresent()) {
                return Optional.of("an entity mirrors one table, and not the secondary table " + other.get() + ".");
            }
        }
        Annotations annotations = field.annotations();
        if (annotations
                .hibernate("Formula", "JoinFormula", "JoinColumnOrFormula", "JoinColumnsOrFormulas")
                .isPresent()) {
            return Optional.of("a formula runs in Hibernate's query, and change data holds stored values only.");
        }
        if (annotations.hibernate("GeneratedColumn").isPresent()
                || columns.stream()
                        .flatMap(column -> column.text("columnDefinition").stream())
                        .anyMatch(text -> COMPUTED.matcher(text).lookingAt())) {
            return Optional.of("change data holds NULL for a computed column.");
        }
        return annotations
                .hibernate("Any", "ManyToAny")
                .map(any -> "@Any is not supported, so its columns are not replicated.");
    }

    /** Why only Hibernate can make the member of its column's value, if that is so. */
    static Optional<String> whyOpaque(Field field, boolean isReadable) {
        Annotations annotations = field.annotations();
        if (annotations.get(CdcColumn.class).isPresent()) {
            return Optional.empty();
        }
        if (annotations
                .hibernate("ColumnTransformer")
                .flatMap(found -> found.text("read"))
                .isPresent()) {
            return Optional.of("a @ColumnTransformer runs in Hibernate's query. Replicas get the stored value.");
        }
        return annotations
                .hibernate("Type", "JavaType", "JdbcType", "JdbcTypeCode")
                .filter(custom -> !isReadable)
                .map(custom ->
                        "only Hibernate can read a custom type. Replicas get the stored value. To fill the member, add"
                                + " @CdcColumn(converter = ...).");
    }
}
