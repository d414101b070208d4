package io.typedcdc.processor.read;

import io.typedcdc.processor.read.Member.KeyMark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the members around a field say about it.
 *
 * @param path of the enclosing member, with a final dot; empty in the entity itself
 * @param columns JPA's attribute overrides, by path from here
 * @param converts JPA's conversions, by path from here
 * @param associations JPA's association overrides, by path from here
 * @param key set inside an embedded key
 * @param enclosing the types on the way here, to notice a cycle
 */
record Scope(
        String path,
        String prefix,
        NameRules names,
        Map<String, Annotated> columns,
        Map<String, Annotated> converts,
        Map<String, Annotated> associations,
        @Nullable KeyMark key,
        List<String> enclosing) {

    static Scope root(NameRules names) {
        return new Scope("", "", names, Map.of(), Map.of(), Map.of(), null, List.of());
    }

    /** Adds the overrides that an entity class or an embedded member carries. Those from further out win. */
    Scope withOverrides(Annotations annotations) {
        Map<String, Annotated> moreColumns = new HashMap<>(columns);
        for (Annotated override : annotations.jpaRepeated("AttributeOverride")) {
            override.text("name")
                    .ifPresent(name ->
                            override.nested("column").ifPresent(column -> moreColumns.putIfAbsent(name, column)));
        }
        Map<String, Annotated> moreConverts = new HashMap<>(converts);
        for (Annotated convert : annotations.jpaRepeated("Convert")) {
            convert.text("attributeName").ifPresent(name -> moreConverts.putIfAbsent(name, convert));
        }
        Map<String, Annotated> moreAssociations = new HashMap<>(associations);
        for (Annotated override : annotations.jpaRepeated("AssociationOverride")) {
            override.text("name").ifPresent(name -> moreAssociations.putIfAbsent(name, override));
        }
        return new Scope(path, prefix, names, moreColumns, moreConverts, moreAssociations, key, enclosing);
    }

    Scope embedded(Field field, String morePrefix, @Nullable KeyMark mark) {
        return new Scope(
                        field.path() + ".",
                        prefix + morePrefix,
                        names,
                        below(columns, field),
                        below(converts, field),
                        below(associations, field),
                        mark,
                        enclosingWith(field))
                .withOverrides(field.annotations());
    }

    Scope referenced(Field field, NameRules targetNames) {
        return new Scope(field.path() + ".", "", targetNames, Map.of(), Map.of(), Map.of(), null, enclosingWith(field));
    }

    boolean isInside(Field field) {
        return enclosing.contains(identity(field));
    }

    /** The JPA {@code @Column} in force for a field. */
    Optional<Annotated> column(Field field) {
        return Optional.ofNullable(columns.get(field.name()))
                .or(() -> field.annotations().jpa("Column"));
    }

    /** The JPA {@code @JoinColumn}s in force for a field. */
    List<Annotated> joins(Field field) {
        Annotated override = associations.get(field.name());
        return override == null ? field.annotations().jpaRepeated("JoinColumn") : override.nestedList("joinColumns");
    }

    Optional<Annotated> convert(Field field) {
        return Optional.ofNullable(converts.get(field.name()))
                .or(() -> field.annotations().jpa("Convert"));
    }

    private List<String> enclosingWith(Field field) {
        List<String> longer = new ArrayList<>(enclosing);
        longer.add(identity(field));
        return longer;
    }

    private static String identity(Field field) {
        return TypeRules.ownerOf(field.element()).getQualifiedName() + "#" + field.name();
    }

    private static Map<String, Annotated> below(Map<String, Annotated> overrides, Field field) {
        String start = field.name() + ".";
        Map<String, Annotated> inner = new HashMap<>();
        overrides.forEach((name, override) -> {
            if (name.startsWith(start)) {
                inner.put(name.substring(start.length()), override);
            }
        });
        return inner;
    }
}
