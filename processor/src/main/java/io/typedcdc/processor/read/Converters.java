package io.typedcdc.processor.read;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeName;
import io.typedcdc.CdcColumn;
import io.typedcdc.CdcConverter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;

/** Finds a member's converter and checks that generated code can use it. */
final class Converters {
    static final Set<String> JPA =
            Set.of("jakarta.persistence.AttributeConverter", "javax.persistence.AttributeConverter");
    private static final Set<String> OWN = Set.of(CdcConverter.class.getName());

    /** A converter as an annotation names it, not yet checked. */
    record Named(TypeMirror type, boolean isJpa, Site site) {
        CodeBlock appliedTo(CodeBlock codec) {
            TypeName name = TypeName.get(type);
            return isJpa
                    ? CodeBlock.of(
                            "$1L.convert($Znew $2T(),$W$2T::convertToEntityAttribute,$W$2T::convertToDatabaseColumn)",
                            codec,
                            name)
                    : CodeBlock.of("$L.convert(new $T())", codec, name);
        }
    }

    private final Context context;

    Converters(Context context) {
        this.context = context;
    }

    Optional<Named> find(Field field, Scope scope) {
        return own(field)
                .or(() -> named(scope.convert(field).filter(found -> !found.flag("disableConversion", false)), true))
                .or(() -> autoApplied(field, scope));
    }

    static Optional<Named> own(Field field) {
        return named(field.annotations().get(CdcColumn.class), false);
    }

    private Optional<Named> autoApplied(Field field, Scope scope) {
        boolean exempt = !context.isJpa
                || scope.convert(field).isPresent()
                || field.annotations()
                        .jpa("Enumerated", "Temporal", "Id", "Version")
                        .isPresent();
        if (exempt) {
            return Optional.empty();
        }
        Optional<TypeElement> converter = context.compilation.autoAppliedConverter(field.type());
        converter.ifPresentOrElse(context::found, () -> context.settings.assumeUnconverted(field.type()));
        return converter.map(found -> new Named(found.asType(), true, Site.of(field.element())));
    }

    private static Optional<Named> named(Optional<Annotated> annotation, boolean isJpa) {
        return annotation.flatMap(found -> found.type("converter")
                .filter(type -> type.getKind() == TypeKind.DECLARED
                        && !JavaType.nameOf(type).equals(CdcConverter.None.class.getCanonicalName()))
                .map(type -> new Named(type, isJpa, found.site("converter"))));
    }

    /** The type on the column's side; empty after reporting why the converter cannot be used. */
    Optional<ValueType> check(Field field, Named converter) {
        TypeElement element = (TypeElement) ((DeclaredType) converter.type()).asElement();
        Optional<List<? extends TypeMirror>> arguments =
                typeArguments(context.types, element.asType(), converter.isJpa() ? JPA : OWN);
        String fault;
        if (!element.getTypeParameters().isEmpty() || arguments.isEmpty()) {
            fault = "does not fix the two types that it converts between. Name a class that implements "
                    + (converter.isJpa() ? "AttributeConverter" : "CdcConverter") + " with actual type arguments.";
        } else if (!context.useType(converter.type()) || !canInstantiate(element)) {
            fault = "cannot be created by the generated class. Make it a concrete top-level or static class that is"
                    + " visible there, with a constructor that has no parameters and no checked exceptions.";
        } else if (!context.types.isSameType(arguments.get().get(0), context.boxed(field.type()))) {
            fault = "converts " + arguments.get().get(0) + ", but the member is " + TypeName.get(field.type())
                    + ". Make the two the same.";
        } else {
            Optional<ValueType> column =
                    ValueType.of(context, field, arguments.get().get(1));
            if (column.isPresent()) {
                return column;
            }
            fault = "converts to " + arguments.get().get(1)
                    + ", which is not a column type. Convert to String, Long, byte[], a java.time type or the like.";
        }
        context.error(Mistake.CONVERTER, converter.site(), field, element.getSimpleName() + " " + fault);
        return Optional.empty();
    }

    /** The type arguments with which a type implements one of these interfaces. */
    static Optional<List<? extends TypeMirror>> typeArguments(Types types, TypeMirror type, Set<String> interfaces) {
        if (interfaces.contains(JavaType.nameOf(type))) {
            List<? extends TypeMirror> arguments = ((DeclaredType) type).getTypeArguments();
            return arguments.isEmpty() ? Optional.empty() : Optional.of(arguments);
        }
        for (TypeMirror parent : types.directSupertypes(type)) {
            Unresolved.check(parent, types.asElement(type));
            Optional<List<? extends TypeMirror>> found = typeArguments(types, parent, interfaces);
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    private boolean canInstantiate(TypeElement converter) {
        context.noteLombok(new Annotations(converter));
        Optional<ExecutableElement> constructor = ElementFilter.constructorsIn(converter.getEnclosedElements()).stream()
                .filter(candidate -> candidate.getParameters().isEmpty() && context.isCallable(candidate))
                .findFirst();
        constructor.ifPresent(context::use);
        return constructor.isPresent()
                && TypeRules.whyNotInstantiable(converter).isEmpty();
    }
}
