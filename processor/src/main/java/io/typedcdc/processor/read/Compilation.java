package io.typedcdc.processor.read;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import io.typedcdc.processor.drift.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.StandardLocation;

/** What the rounds so far have shown of the compilation as a whole. */
public final class Compilation {
    private static final List<String> NOTED = List.of(
            "jakarta.persistence.Converter",
            "javax.persistence.Converter",
            "jakarta.persistence.Entity",
            "javax.persistence.Entity");

    private final Elements elements;
    private final Types types;
    private final Filer filer;
    private final Snapshot snapshot;
    private final Set<String> sources = new HashSet<>();
    private final Map<String, String> autoApplied = new HashMap<>();
    private final Map<String, Set<String>> subclasses = new HashMap<>();
    private final Set<String> searchedPackages = new HashSet<>();
    private final Map<String, Boolean> present = new HashMap<>();
    private final Map<String, String> options;

    public Compilation(ProcessingEnvironment environment) {
        this.elements = environment.getElementUtils();
        this.types = environment.getTypeUtils();
        this.filer = environment.getFiler();
        this.options = environment.getOptions();
        this.snapshot = new Snapshot(environment.getOptions());
    }

    public void enter(RoundEnvironment round) {
        for (TypeElement root : ElementFilter.typesIn(round.getRootElements())) {
            sources.add(root.getQualifiedName().toString());
        }
        for (String name : NOTED) {
            TypeElement annotation = elements.getTypeElement(name);
            if (annotation != null) {
                ElementFilter.typesIn(round.getElementsAnnotatedWith(annotation))
                        .forEach(this::noteType);
            }
        }
    }

    /** For a processor that is not called in the round that has the entities. */
    public void noteSource(TypeElement type) {
        sources.add(ClassName.get(type).topLevelClassName().canonicalName());
    }

    /** Remembers a JPA converter or subclass, which can change the mapping of an entity that does not name it. */
    public void noteType(TypeElement type) {
        Annotations annotations = new Annotations(type);
        if (annotations.jpa("Converter").isPresent()) {
            noteConverter(type);
        }
        if (annotations.jpa("Entity").isPresent()) {
            for (TypeMirror parent = type.getSuperclass(); parent.getKind() == TypeKind.DECLARED; ) {
                subclasses
                        .computeIfAbsent(JavaType.nameOf(parent), name -> new TreeSet<>())
                        .add(type.getQualifiedName().toString());
                parent = ((TypeElement) ((DeclaredType) parent).asElement()).getSuperclass();
            }
        }
    }

    /** The entities below this one, by name. Its package is searched too, as an incremental build compiles only some of it. */
    List<TypeElement> subclassesOf(TypeElement root) {
        PackageElement home = elements.getPackageOf(root);
        if (searchedPackages.add(home.getQualifiedName().toString())) {
            noteTypesIn(home);
        }
        return subclasses.getOrDefault(root.getQualifiedName().toString(), Set.of()).stream()
                .map(elements::getTypeElement)
                .filter(Objects::nonNull)
                .toList();
    }

    private void noteTypesIn(Element container) {
        for (TypeElement type : ElementFilter.typesIn(container.getEnclosedElements())) {
            if (new Annotations(type).jpa("Entity").isPresent()) {
                noteType(type);
            }
            noteTypesIn(type);
        }
    }

    Optional<String> option(String name) {
        return options.containsKey(name) ? Optional.of(Objects.toString(options.get(name), "")) : Optional.empty();
    }

    boolean hasType(String name) {
        return present.computeIfAbsent(name, it -> elements.getTypeElement(it) != null);
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    Elements elements() {
        return elements;
    }

    Types types() {
        return types;
    }

    /** Whether the element is being compiled now, so that it has a position. */
    boolean isSource(Element element) {
        Element outermost = element;
        while (outermost.getEnclosingElement() != null
                && outermost.getEnclosingElement().getKind() != ElementKind.PACKAGE) {
            outermost = outermost.getEnclosingElement();
        }
        return outermost instanceof TypeElement type
                && sources.contains(type.getQualifiedName().toString());
    }

    /** Whether an earlier build left a class file of this type in the output folder, and that file holds this text. */
    boolean classFileMentions(TypeElement type, String text) {
        String path = elements.getBinaryName(type).toString().replace('.', '/') + ".class";
        try (InputStream in =
                filer.getResource(StandardLocation.CLASS_OUTPUT, "", path).openInputStream()) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).contains(text);
        } catch (IOException | IllegalStateException e) {
            // There is no such file, or no one output folder.
            return false;
        }
    }

    /** The JPA converter in these sources that applies to every member of this type without being named. */
    Optional<TypeElement> autoAppliedConverter(TypeMirror type) {
        return autoApplied.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(autoApplied.get(TypeName.get(type).box().toString()))
                        .map(elements::getTypeElement);
    }

    private void noteConverter(TypeElement converter) {
        try {
            if (new Annotations(converter)
                    .jpa("Converter")
                    .filter(found -> found.flag("autoApply", false))
                    .isPresent()) {
                Converters.typeArguments(types, converter.asType(), Converters.JPA)
                        .ifPresent(arguments -> autoApplied.put(
                                TypeName.get(arguments.get(0)).toString(),
                                converter.getQualifiedName().toString()));
            }
        } catch (Unresolved e) {
            // A converter between types that do not exist yet applies to no member that can be read yet.
        }
    }
}
