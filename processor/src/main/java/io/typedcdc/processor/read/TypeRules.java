package io.typedcdc.processor.read;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Which declarations generated code can create. */
final class TypeRules {
    private TypeRules() {}

    /** The type that declares a field, method or constructor. */
    static TypeElement ownerOf(Element member) {
        return (TypeElement) requireNonNull(member.getEnclosingElement());
    }

    static boolean isAbstractClass(TypeElement type) {
        return type.getKind() == ElementKind.CLASS && type.getModifiers().contains(Modifier.ABSTRACT);
    }

    /** The end of a sentence that starts with the type's name, remedy included. */
    static Optional<String> whyNotInstantiable(TypeElement type) {
        ElementKind kind = type.getKind();
        if (kind != ElementKind.CLASS && kind != ElementKind.RECORD) {
            return Optional.of(
                    "is an " + (kind == ElementKind.ENUM ? "enum" : "interface") + ". Use a record or a class.");
        }
        if (type.getModifiers().contains(Modifier.ABSTRACT)) {
            return Optional.of("is abstract. Use a concrete subclass, which inherits its members.");
        }
        if (kind == ElementKind.CLASS
                && type.getNestingKind() != NestingKind.TOP_LEVEL
                && !type.getModifiers().contains(Modifier.STATIC)) {
            return Optional.of("is an inner class, which needs an enclosing instance. Make it static.");
        }
        return Optional.empty();
    }

    /** The same, for a member's type that leaves a type parameter open. */
    static Optional<String> whyNotConcrete(TypeMirror type) {
        if (type.getKind() == TypeKind.TYPEVAR) {
            return Optional.of("is a type variable. Give the superclass an actual type argument.");
        }
        if (type.getKind() != TypeKind.DECLARED) {
            return Optional.empty();
        }
        DeclaredType declared = (DeclaredType) type;
        if (declared.getTypeArguments().isEmpty()
                && !((TypeElement) declared.asElement()).getTypeParameters().isEmpty()) {
            return Optional.of("is a raw type. Give it type arguments.");
        }
        if (declared.getTypeArguments().stream().anyMatch(argument -> argument.getKind() == TypeKind.WILDCARD)) {
            return Optional.of("has a wildcard. Give it actual type arguments.");
        }
        return Optional.empty();
    }
}
