package io.typedcdc.processor.read;

import com.palantir.javapoet.ClassName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Name;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.PrimitiveType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** The state of reading one entity. */
final class Context {
    final Compilation compilation;
    final Elements elements;
    final Types types;
    final TypeElement entity;
    final Annotations annotations;

    /** Whether Hibernate's rules apply in place of the strict ones. */
    final boolean isJpa;

    final Settings settings;
    final NameRules names;

    private final Name packageName;
    // A set, because each class of a hierarchy meets the faults of the members that it inherits.
    private final Set<Problem> problems = new LinkedHashSet<>();
    private final Map<String, Set<String>> unsetByReason = new LinkedHashMap<>();
    private final Set<ClassName> found = new TreeSet<>();
    private boolean usesDeprecated;
    private boolean usesLombok;
    private boolean usesNonPublicType;

    Context(Compilation compilation, TypeElement entity) {
        this.compilation = compilation;
        this.elements = compilation.elements();
        this.types = compilation.types();
        this.entity = entity;
        this.annotations = new Annotations(entity);
        this.isJpa = Jpa.isManaged(annotations);
        this.packageName = elements.getPackageOf(entity).getQualifiedName();
        this.settings = new Settings(this);
        this.names = settings.names();
    }

    /** A fault in a compiled parent or embedded type has no position of its own, so it goes on the entity. */
    void error(Mistake kind, Site site, String message) {
        problems.add(new Problem(kind, compilation.isSource(site.element()) ? site : Site.of(entity), message));
    }

    void error(Mistake kind, Site site, Field field, String message) {
        error(kind, site, describe(field) + ": " + message);
    }

    void error(Mistake kind, Field field, String message) {
        error(kind, Site.of(field.element()), field, message);
    }

    String describe(Field field) {
        return entity.getSimpleName() + "." + field.path();
    }

    void note(String message) {
        error(Mistake.NOTE, Site.of(entity), message);
    }

    /** Members with the same reason share one note. */
    void leaveUnset(Field field, String reason) {
        unsetByReason.computeIfAbsent(reason, it -> new LinkedHashSet<>()).add(field.path());
    }

    List<Problem> problems() {
        List<Problem> all = new ArrayList<>(problems);
        unsetByReason.forEach((reason, members) -> all.add(new Problem(
                Mistake.NOTE,
                Site.of(entity),
                entity.getSimpleName() + " leaves " + String.join(", ", members) + " unset: " + reason)));
        return all;
    }

    boolean hasErrors() {
        return problems.stream().anyMatch(Problem::isError);
    }

    /** Notes a type that the mapping depends on although the entity does not name it. */
    void found(TypeElement type) {
        found.add(ClassName.get(type));
    }

    List<ClassName> found() {
        return List.copyOf(found);
    }

    void checkName(String what, SqlName name, int maxLength, String remedy) {
        name.fault(maxLength)
                .ifPresent(fault -> error(
                        Mistake.INVALID_NAME,
                        name.site(),
                        "The " + what + " '" + name.text() + "' " + fault + ". " + remedy));
    }

    /** Whether the generated class, which is in the entity's package and extends nothing, can use it. */
    boolean isAccessible(Element element) {
        Set<Modifier> modifiers = element.getModifiers();
        return modifiers.contains(Modifier.PUBLIC)
                || (!modifiers.contains(Modifier.PRIVATE)
                        && elements.getPackageOf(element).getQualifiedName().contentEquals(packageName));
    }

    /** Notes that the generated class names this type, and tells whether it may. */
    boolean useType(TypeMirror type) {
        if (type.getKind() == TypeKind.ARRAY) {
            return useType(((ArrayType) type).getComponentType());
        }
        if (type.getKind() != TypeKind.DECLARED) {
            return true;
        }
        DeclaredType declared = (DeclaredType) type;
        for (Element level = declared.asElement(); level instanceof TypeElement; level = level.getEnclosingElement()) {
            use(level);
            usesNonPublicType |= !level.getModifiers().contains(Modifier.PUBLIC);
            if (!isAccessible(level)) {
                return false;
            }
        }
        return declared.getTypeArguments().stream().allMatch(this::useType);
    }

    void use(Element element) {
        usesDeprecated |= elements.isDeprecated(element);
    }

    boolean usesDeprecated() {
        return usesDeprecated;
    }

    boolean usesNonPublicType() {
        return usesNonPublicType;
    }

    /** A sentence to append where a constructor or an accessor is missing. */
    String lombokHint() {
        return usesLombok ? " If Lombok should generate it, put Lombok on the processor path too." : "";
    }

    void noteLombok(Annotations found) {
        usesLombok |= found.hasLombok();
    }

    boolean usesLombok() {
        return usesLombok;
    }

    /** Whether generated code can call it without catching anything. */
    boolean isCallable(ExecutableElement executable) {
        return isAccessible(executable)
                && !executable.getModifiers().contains(Modifier.STATIC)
                && executable.getTypeParameters().isEmpty()
                && executable.getThrownTypes().stream().allMatch(this::isUnchecked);
    }

    private boolean isUnchecked(TypeMirror thrown) {
        return Stream.of("java.lang.RuntimeException", "java.lang.Error")
                .anyMatch(name ->
                        types.isSubtype(thrown, elements.getTypeElement(name).asType()));
    }

    TypeMirror boxed(TypeMirror type) {
        return type.getKind().isPrimitive()
                ? types.boxedClass((PrimitiveType) type).asType()
                : type;
    }

    /** The type's class and its superclasses below Object and Record, the topmost first. */
    List<TypeElement> hierarchy(DeclaredType type) {
        Deque<TypeElement> classes = new ArrayDeque<>();
        TypeMirror level = type;
        while (level.getKind() == TypeKind.DECLARED) {
            TypeElement element = (TypeElement) ((DeclaredType) level).asElement();
            Name name = element.getQualifiedName();
            if (name.contentEquals("java.lang.Object") || name.contentEquals("java.lang.Record")) {
                break;
            }
            classes.addFirst(element);
            level = element.getSuperclass();
            Unresolved.check(level, element);
        }
        return List.copyOf(classes);
    }
}
