package io.typedcdc.processor.read;

import com.palantir.javapoet.TypeName;
import io.typedcdc.processor.model.Shape.Setter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Finds how generated code reads and writes the fields of one type. Methods are preferred, as proxies need them. */
final class Accessors {
    /** @param takesPrimitive whether null cannot be passed, whatever the field's type */
    record FoundSetter(Setter setter, boolean takesPrimitive) {}

    private final Context context;
    private final DeclaredType holder;
    private final boolean isRecord;
    private final Map<String, List<ExecutableElement>> methods = new HashMap<>();

    Accessors(Context context, DeclaredType holder) {
        this.context = context;
        this.holder = holder;
        this.isRecord = holder.asElement().getKind() == ElementKind.RECORD;
        for (TypeElement level : context.hierarchy(holder)) {
            for (ExecutableElement method : ElementFilter.methodsIn(level.getEnclosedElements())) {
                methods.computeIfAbsent(method.getSimpleName().toString(), name -> new ArrayList<>())
                        .add(method);
            }
        }
    }

    /** What follows the dot in an expression that reads the field. */
    Optional<String> getter(Field field) {
        context.use(field.element());
        if (isRecord) {
            callable(field.name(), 0).forEach(context::use);
            return Optional.of(field.name() + "()");
        }
        for (String name : Field.getterNames(field.name())) {
            for (ExecutableElement method : callable(name, 0)) {
                TypeMirror result = signature(method).getReturnType();
                if (sameValue(result, field.type())) {
                    context.use(method);
                    return Optional.of(name + "()");
                }
                if (isOptionalOf(result, field.type())) {
                    context.use(method);
                    return Optional.of(name + "().orElse(null)");
                }
            }
        }
        return ownName(field);
    }

    /** The field's name, if generated code can use it. */
    Optional<String> ownName(Field field) {
        context.use(field.element());
        return field.element().getKind() == ElementKind.FIELD && context.isAccessible(field.element())
                ? Optional.of(field.name())
                : Optional.empty();
    }

    /** Sets the field itself, whatever methods it has. */
    Optional<FoundSetter> assignment(Field field) {
        return ownName(field)
                .filter(name -> !field.element().getModifiers().contains(Modifier.FINAL))
                .map(name -> new FoundSetter(new Setter(name, Setter.Kind.FIELD, null), false));
    }

    Optional<FoundSetter> setter(Field field) {
        if (isRecord
                || (field.pair().isEmpty() && field.element().getModifiers().contains(Modifier.FINAL))) {
            return Optional.empty();
        }
        List<String> names = new ArrayList<>();
        Field.propertyNames(field.name()).forEach(property -> names.add("set" + property));
        names.add(field.name());
        for (String name : names) {
            List<ExecutableElement> overloads = callable(name, 1);
            for (ExecutableElement method : overloads) {
                TypeMirror parameter = signature(method).getParameterTypes().get(0);
                if (sameValue(parameter, field.type())) {
                    context.use(method);
                    boolean primitive = parameter.getKind().isPrimitive();
                    TypeName cast = primitive && overloads.size() > 1 ? TypeName.get(parameter) : null;
                    return Optional.of(new FoundSetter(new Setter(name, Setter.Kind.METHOD, cast), primitive));
                }
            }
        }
        return assignment(field);
    }

    /** A method that may have been meant as the accessor with this name. */
    String suggest(String name) {
        List<String> alike = methods.keySet().stream()
                .filter(other -> other.regionMatches(0, name, 0, "get".length()))
                .sorted()
                .toList();
        return Spelling.closest(name, alike)
                .map(close -> " Is " + close + " a misspelling of it?")
                .orElse("");
    }

    boolean sameValue(TypeMirror one, TypeMirror other) {
        return one.getKind() != TypeKind.ERROR
                && other.getKind() != TypeKind.ERROR
                && context.types.isSameType(context.boxed(one), context.boxed(other));
    }

    ExecutableType signature(ExecutableElement executable) {
        boolean generic = !TypeRules.ownerOf(executable).getTypeParameters().isEmpty();
        return (ExecutableType) (generic ? context.types.asMemberOf(holder, executable) : executable.asType());
    }

    private boolean isOptionalOf(TypeMirror result, TypeMirror value) {
        return JavaType.nameOf(result).equals("java.util.Optional")
                && ((DeclaredType) result).getTypeArguments().stream().anyMatch(held -> sameValue(held, value));
    }

    private List<ExecutableElement> callable(String name, int parameters) {
        return methods.getOrDefault(name, List.of()).stream()
                .filter(method -> method.getParameters().size() == parameters && context.isCallable(method))
                .toList();
    }
}
