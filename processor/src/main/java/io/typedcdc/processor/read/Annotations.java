package io.typedcdc.processor.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/** The annotations of a type, or of a field together with its getter, by qualified name. */
final class Annotations {
    private static final String JAKARTA = "jakarta.persistence.";
    private static final String HIBERNATE = "org.hibernate.annotations.";
    private static final String JAVAX = "javax.persistence.";

    private final Map<String, Annotated> byName = new LinkedHashMap<>();

    Annotations(Element element) {
        add(element);
    }

    /** Adds those that are not there yet. */
    void add(Element element) {
        for (AnnotationMirror mirror : element.getAnnotationMirrors()) {
            String name = nameOf(mirror);
            byName.putIfAbsent(
                    name.startsWith(JAVAX) ? JAKARTA + name.substring(JAVAX.length()) : name,
                    new Annotated(element, mirror));
        }
    }

    /** Keeps only this element's of JPA's and Hibernate's annotations, as Hibernate reads the field or the getter and never both. */
    void takeMappingFrom(Element member) {
        byName.keySet().removeIf(name -> name.startsWith(JAKARTA) || name.startsWith(HIBERNATE));
        add(member);
    }

    /** Lets another annotation stand in for one of JPA's. */
    void implyJpa(String simpleName, Annotated cause) {
        byName.putIfAbsent(JAKARTA + simpleName, cause);
    }

    static String nameOf(AnnotationMirror mirror) {
        return ((TypeElement) mirror.getAnnotationType().asElement())
                .getQualifiedName()
                .toString();
    }

    Set<String> names() {
        return byName.keySet();
    }

    Optional<Annotated> get(String qualifiedName) {
        return Optional.ofNullable(byName.get(qualifiedName));
    }

    Optional<Annotated> get(Class<?> annotation) {
        return get(annotation.getName());
    }

    /** The first of these JPA annotations that is present, from either of JPA's packages. */
    Optional<Annotated> jpa(String... simpleNames) {
        if (!byName.isEmpty()) {
            for (String simpleName : simpleNames) {
                Annotated found = byName.get(JAKARTA + simpleName);
                if (found != null) {
                    return Optional.of(found);
                }
            }
        }
        return Optional.empty();
    }

    /** The first of these annotations of Hibernate's that is present. */
    Optional<Annotated> hibernate(String... simpleNames) {
        return Arrays.stream(simpleNames)
                .flatMap(name -> get(HIBERNATE + name).stream())
                .findFirst();
    }

    /** A repeatable JPA annotation, whether it stands alone or in its container. */
    List<Annotated> jpaRepeated(String simpleName) {
        List<Annotated> all = new ArrayList<>();
        jpa(simpleName).ifPresent(all::add);
        jpa(simpleName + "s").ifPresent(container -> all.addAll(container.nestedList("value")));
        return all;
    }

    boolean hasLombok() {
        return byName.keySet().stream().anyMatch(name -> name.startsWith("lombok."));
    }
}
