package io.typedcdc.processor.read;

import static java.util.Map.entry;

import java.util.List;
import java.util.Optional;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** One annotation on one element. Values are those written in the source; defaults are the caller's business. */
record Annotated(Element element, AnnotationMirror mirror) {

    Site site() {
        return new Site(element, mirror, null);
    }

    Site site(String attribute) {
        return new Site(element, mirror, value(attribute));
    }

    /** Empty for the empty string too, which annotations use for "not set". */
    Optional<String> text(String attribute) {
        return get(attribute, String.class).filter(text -> !text.isEmpty());
    }

    Optional<Integer> number(String attribute) {
        return get(attribute, Integer.class);
    }

    boolean flag(String attribute, boolean fallback) {
        return get(attribute, Boolean.class).orElse(fallback);
    }

    Optional<String> constant(String attribute) {
        return get(attribute, VariableElement.class)
                .map(constant -> constant.getSimpleName().toString());
    }

    Optional<TypeMirror> type(String attribute) {
        Optional<TypeMirror> type = get(attribute, TypeMirror.class);
        type.ifPresent(found -> Unresolved.check(found, element));
        return type;
    }

    List<TypeMirror> types(String attribute) {
        List<TypeMirror> types = list(attribute, TypeMirror.class);
        types.forEach(found -> Unresolved.check(found, element));
        return types;
    }

    boolean isJavax() {
        return Annotations.nameOf(mirror).startsWith("javax.");
    }

    List<String> texts(String attribute) {
        return list(attribute, String.class);
    }

    List<Integer> numbers(String attribute) {
        return list(attribute, Integer.class);
    }

    Optional<Annotated> nested(String attribute) {
        return get(attribute, AnnotationMirror.class).map(inner -> new Annotated(element, inner));
    }

    List<Annotated> nestedList(String attribute) {
        return list(attribute, AnnotationMirror.class).stream()
                .map(inner -> new Annotated(element, inner))
                .toList();
    }

    private <T> List<T> list(String attribute, Class<T> type) {
        AnnotationValue value = value(attribute);
        if (value == null) {
            return List.of();
        }
        if (value.getValue() instanceof List<?> items) {
            return items.stream()
                    .map(item -> resolved(attribute, (AnnotationValue) item, type))
                    .toList();
        }
        return List.of(resolved(attribute, value, type));
    }

    private <T> Optional<T> get(String attribute, Class<T> type) {
        return Optional.ofNullable(value(attribute)).map(value -> resolved(attribute, value, type));
    }

    private <T> T resolved(String attribute, AnnotationValue value, Class<T> type) {
        Object content = value.getValue();
        // Both javac and ecj stand this string in for a value that they could not resolve.
        if (!type.isInstance(content) || "<error>".equals(content)) {
            throw new Unresolved(site(attribute), "The value of '" + attribute + "' on " + element.getSimpleName());
        }
        return type.cast(content);
    }

    private @Nullable AnnotationValue value(String attribute) {
        for (var entry : mirror.getElementValues().entrySet()) {
            if (entry.getKey().getSimpleName().contentEquals(attribute)) {
                return entry.getValue();
            }
        }
        return null;
    }
}
