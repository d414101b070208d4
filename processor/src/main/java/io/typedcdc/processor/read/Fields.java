package io.typedcdc.processor.read;

import static java.util.stream.Collectors.toSet;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEmbedded;
import io.typedcdc.CdcKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Lists the instance fields of a type, inherited ones first. */
final class Fields {
    private static final List<Class<?>> MEMBER_ANNOTATIONS = List.of(CdcKey.class, CdcColumn.class, CdcEmbedded.class);

    /**
     * A field, with what its place in the hierarchy means.
     *
     * @param isPersistent false where JPA does not map it
     * @param entity the first entity class that has it, and so the one whose table does under joined inheritance
     */
    record Found(Field field, boolean isPersistent, TypeElement entity) {}

    private Fields() {}

    static List<Found> of(Context context, DeclaredType type, String path, Optional<Field> embedding) {
        List<TypeElement> hierarchy = context.hierarchy(type);
        boolean managed = Jpa.isManaged(new Annotations(type.asElement()));
        JpaProperties properties = new JpaProperties(context, type, hierarchy, embedding);
        // Hibernate takes the members that an id class has for the key, with or without @Id.
        Optional<Annotated> idClass = hierarchy.stream()
                .flatMap(level -> new Annotations(level).jpa("IdClass").stream())
                .findFirst();
        Set<String> namesOfId = idClass.flatMap(it -> it.type("value")).stream()
                .filter(id -> id.getKind() == TypeKind.DECLARED)
                .flatMap(id -> declaredFields((TypeElement) ((DeclaredType) id).asElement()).stream())
                .filter(field ->
                        Collections.disjoint(field.getModifiers(), Set.of(Modifier.STATIC, Modifier.TRANSIENT)))
                .map(field -> field.getSimpleName().toString())
                .collect(toSet());
        List<Found> found = new ArrayList<>();
        for (TypeElement level : hierarchy) {
            Annotations ofLevel = new Annotations(level);
            context.noteLombok(ofLevel);
            List<ExecutableElement> getters = annotatedGetters(level);
            List<Field> fields = new ArrayList<>();
            for (VariableElement element : declaredFields(level)) {
                Annotations annotations = new Annotations(element);
                context.noteLombok(annotations);
                if (element.getModifiers().contains(Modifier.STATIC)) {
                    refuseAnnotations(context, annotations, element, "static");
                    continue;
                }
                String name = element.getSimpleName().toString();
                for (ExecutableElement getter : getters) {
                    if (Field.getterNames(name).contains(getter.getSimpleName().toString())) {
                        annotations.add(getter);
                    }
                }
                fields.add(
                        new Field(element, name, typeOf(context, type, element), path + name, annotations, List.of()));
            }

            boolean persistent = !managed || Jpa.isManaged(ofLevel);
            TypeElement entity = hierarchy.subList(hierarchy.indexOf(level), hierarchy.size()).stream()
                    .filter(Inheritance::isEntity)
                    .findFirst()
                    .orElse(level);
            for (Field field : persistent ? properties.complete(level, fields, path) : fields) {
                idClass.filter(it -> namesOfId.contains(field.name()))
                        .ifPresent(it -> field.annotations().implyJpa("Id", it));
                found.add(new Found(field, persistent && !properties.ignores(level, field), entity));
            }
        }
        return found;
    }

    /** Reports annotations that would silently have no effect on a field that is not mapped. */
    static void refuseAnnotations(Context context, Annotations annotations, Element field, String because) {
        for (Class<?> annotation : MEMBER_ANNOTATIONS) {
            annotations
                    .get(annotation)
                    .ifPresent(found -> context.error(
                            Mistake.MISPLACED_ANNOTATION,
                            found.site(),
                            context.entity.getSimpleName() + "." + field.getSimpleName() + " is " + because + ", so @"
                                    + annotation.getSimpleName() + " has no effect on it. Remove one or the other."));
        }
    }

    private static TypeMirror typeOf(Context context, DeclaredType holder, VariableElement field) {
        TypeMirror declared = field.asType();
        boolean generic = !TypeRules.ownerOf(field).getTypeParameters().isEmpty();
        return generic && declared.getKind() != TypeKind.ERROR ? context.types.asMemberOf(holder, field) : declared;
    }

    private static List<VariableElement> declaredFields(TypeElement type) {
        List<VariableElement> fields = new ArrayList<>(ElementFilter.fieldsIn(type.getEnclosedElements()));
        if (type.getKind() == ElementKind.RECORD) {
            // Compilers agree on the order of components, but not on that of their fields.
            Map<String, Integer> positions = new HashMap<>();
            for (RecordComponentElement component : type.getRecordComponents()) {
                positions.put(component.getSimpleName().toString(), positions.size());
            }
            fields.sort(Comparator.comparing(
                    field -> positions.getOrDefault(field.getSimpleName().toString(), Integer.MAX_VALUE)));
        }
        return fields;
    }

    /** JPA's property access puts the mapping on getters. */
    private static List<ExecutableElement> annotatedGetters(TypeElement type) {
        if (type.getKind() == ElementKind.RECORD) {
            return List.of();
        }
        return ElementFilter.methodsIn(type.getEnclosedElements()).stream()
                .filter(method -> method.getParameters().isEmpty()
                        && !method.getAnnotationMirrors().isEmpty())
                .toList();
    }
}
