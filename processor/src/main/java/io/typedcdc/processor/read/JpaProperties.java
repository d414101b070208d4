package io.typedcdc.processor.read;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** JPA's property access, under which a getter and a setter make a column, whatever the fields are called. */
final class JpaProperties {
    /** Annotations that make a getter a persistent property. */
    private static final String[] MAPPINGS = {
        "Id", "EmbeddedId", "Column", "Basic", "Embedded", "Enumerated", "Convert", "JoinColumn", "Version", "Lob"
    };

    private static final Pattern GETTER = Pattern.compile("(?:get|is)(.+)");

    private final Context context;
    private final DeclaredType holder;
    private final List<ExecutableElement> methods;
    private final boolean byDefault;
    private final Set<String> inherited = new HashSet<>();

    /** @param embedding the member that holds it, if it is embedded */
    JpaProperties(Context context, DeclaredType holder, List<TypeElement> hierarchy, Optional<Field> embedding) {
        this.context = context;
        this.holder = holder;
        this.methods = hierarchy.stream()
                .filter(level -> level.getKind() != ElementKind.RECORD)
                .flatMap(level -> ElementFilter.methodsIn(level.getEnclosedElements()).stream())
                .filter(method -> !method.getModifiers().contains(Modifier.STATIC))
                .toList();
        boolean idOnField = hierarchy.stream()
                .flatMap(level -> ElementFilter.fieldsIn(level.getEnclosedElements()).stream())
                .anyMatch(JpaProperties::isId);
        boolean isEntity = Inheritance.isEntity(holder.asElement());
        // An embeddable has no id to go by, and takes the access of the member that holds it.
        this.byDefault = embedding
                .map(member -> isOnGetter(member)
                        && methods.stream()
                                .anyMatch(method ->
                                        method.getSimpleName().toString().startsWith("set") || isMapped(method)))
                .orElseGet(() -> !idOnField
                        && methods.stream().anyMatch(method -> isId(method) || (!isEntity && isMapped(method))));
    }

    /** The access type that a class or a member states. */
    static Optional<String> access(Annotations annotations) {
        return annotations.jpa("Access").flatMap(found -> found.constant("value"));
    }

    /** One class's fields, each with its property's methods, and then the properties that have no field of their name. */
    List<Field> complete(TypeElement level, List<Field> fields, String path) {
        for (Field field : fields) {
            if (context.isJpa && (!usesProperties(level) || statesFieldAccess(field))) {
                field.annotations().takeMappingFrom(field.element());
            }
        }
        List<Field> all = new ArrayList<>(fields);
        for (ExecutableElement getter : methods) {
            Matcher name = GETTER.matcher(getter.getSimpleName());
            Annotations annotations = new Annotations(getter);
            if (!TypeRules.ownerOf(getter).equals(level)
                    || !getter.getParameters().isEmpty()
                    || !name.matches()
                    || annotations.jpa("Transient").isPresent()) {
                continue;
            }
            Optional<Field> field = fields.stream()
                    .filter(it -> Field.getterNames(it.name()).contains(name.group()))
                    .findFirst();
            String setter = "set" + name.group(1);
            boolean isProperty = context.isJpa
                    && (usesProperties(level) || access(annotations).equals(Optional.of("PROPERTY")))
                    && field.filter(JpaProperties::statesFieldAccess).isEmpty()
                    && methods.stream()
                            .anyMatch(method -> method.getSimpleName().contentEquals(setter));
            if (isProperty && inherited.add(name.group())) {
                TypeMirror type = ((ExecutableType) context.types.asMemberOf(holder, getter)).getReturnType();
                List<String> pair = List.of(name.group(), setter);
                Optional<Field> backing = field.filter(it -> holds(it, type));
                backing.ifPresent(it -> it.annotations().takeMappingFrom(getter));
                String property = backing.map(Field::name).orElseGet(() -> decapitalize(name.group(1)));
                Field mapped = backing.map(
                                it -> new Field(it.element(), property, it.type(), it.path(), it.annotations(), pair))
                        .orElseGet(() -> new Field(getter, property, type, path + property, annotations, pair));
                // A field that another getter has claimed is no longer in the list.
                int place = field.map(all::indexOf).orElse(-1);
                if (place < 0) {
                    all.add(mapped);
                } else {
                    all.set(place, mapped);
                }
            } else if (!isProperty
                    && field.isEmpty()
                    && isMapped(getter)
                    && (!context.isJpa || usesProperties(level))) {
                context.error(
                        Mistake.UNSUPPORTED_JPA,
                        Site.of(getter),
                        context.entity.getSimpleName() + "." + name.group() + "() maps a column without a field of"
                                + " the same name"
                                + (context.isJpa
                                        ? " or a setter. Add " + setter + "."
                                        : ". Rename the field to match."));
            }
        }
        return all;
    }

    /** Under property access, a field is only there for the methods to use. */
    boolean ignores(TypeElement level, Field field) {
        return context.isJpa
                && usesProperties(level)
                && field.pair().isEmpty()
                && !statesFieldAccess(field)
                && field.annotations().jpa(MAPPINGS).isEmpty();
    }

    private static boolean statesFieldAccess(Field field) {
        return access(field.annotations()).equals(Optional.of("FIELD"));
    }

    /** A getter that lacks a setter has no pair, and can carry the mapping all the same. */
    private static boolean isOnGetter(Field member) {
        return !member.pair().isEmpty()
                || member.annotations()
                        .jpa("Embedded", "EmbeddedId")
                        .filter(found -> found.element().getKind() == ElementKind.METHOD)
                        .isPresent();
    }

    private boolean usesProperties(TypeElement level) {
        return access(new Annotations(level)).map("PROPERTY"::equals).orElse(byDefault);
    }

    private boolean holds(Field field, TypeMirror type) {
        return !field.element().getModifiers().contains(Modifier.TRANSIENT)
                && field.annotations().jpa("Transient").isEmpty()
                && (type.getKind() == TypeKind.ERROR
                        || context.types.isSameType(context.boxed(field.type()), context.boxed(type)));
    }

    private static boolean isId(Element member) {
        return new Annotations(member).jpa("Id", "EmbeddedId").isPresent();
    }

    private static boolean isMapped(Element member) {
        return new Annotations(member).jpa(MAPPINGS).isPresent();
    }

    /** As in JavaBeans, where {@code getURL} is the property {@code URL}. */
    private static String decapitalize(String name) {
        return name.length() > 1 && Character.isUpperCase(name.charAt(1))
                ? name
                : Character.toLowerCase(name.charAt(0)) + name.substring(1);
    }
}
