package io.typedcdc.processor;

import com.google.auto.service.AutoService;
import io.typedcdc.CdcCapture;
import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEmbedded;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcIgnore;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcWrappers;
import io.typedcdc.processor.model.Entity;
import io.typedcdc.processor.read.Compilation;
import io.typedcdc.processor.read.EntityReader;
import io.typedcdc.processor.read.Mistake;
import io.typedcdc.processor.read.Problem;
import io.typedcdc.processor.read.Settings;
import io.typedcdc.processor.read.Site;
import io.typedcdc.processor.read.Unresolved;
import io.typedcdc.processor.write.JavaWriter;
import io.typedcdc.processor.write.ScriptFiles;
import io.typedcdc.spi.GeneratedCode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/**
 * Generates each entity's class and scripts. Every file depends on its own entity alone, which lets Gradle recompile
 * only what changed.
 */
@AutoService(Processor.class)
public final class EntityProcessor extends AbstractProcessor {
    /** The types of {@code java.lang} that generated code may name, besides those of the entity's members. */
    private static final Set<String> JAVA_LANG = Set.of(
            "Boolean",
            "Byte",
            "Character",
            "Double",
            "Float",
            "Integer",
            "Long",
            "NoClassDefFoundError",
            "Object",
            "Override",
            "Short",
            "String",
            "SuppressWarnings",
            "Void");

    private final Claims claims = new Claims();
    private final Set<TypeHandle> deferred = new LinkedHashSet<>();
    private final Map<String, Boolean> hidesJavaLang = new HashMap<>();
    private @Nullable Compilation compilation;

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public Set<String> getSupportedAnnotationTypes() {
        return Stream.of(
                        CdcEntity.class,
                        CdcCapture.class,
                        CdcWrappers.class,
                        CdcKey.class,
                        CdcColumn.class,
                        CdcEmbedded.class,
                        CdcIgnore.class)
                .map(Class::getName)
                .collect(Collectors.toSet());
    }

    @Override
    public Set<String> getSupportedOptions() {
        return Settings.OPTIONS;
    }

    @Override
    @SuppressWarnings("DoNotClaimAnnotations") // Unclaimed, they would fail a build with -Xlint:all -Werror.
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        if (compilation == null) {
            compilation = new Compilation(processingEnv);
        }
        compilation.enter(round);
        List<TypeHandle> retries = List.copyOf(deferred);
        deferred.clear();
        for (TypeHandle retry : retries) {
            process(compilation, retry.find(processingEnv.getElementUtils()), round, true);
        }
        // Sorted, so that the same entity is blamed for a conflict whatever the order of the files.
        List<TypeElement> entities =
                new ArrayList<>(ElementFilter.typesIn(round.getElementsAnnotatedWith(CdcEntity.class)));
        entities.sort(Comparator.comparing(type -> type.getQualifiedName().toString()));
        if (!entities.isEmpty() && runtimeIsOlder()) {
            report(new Problem(Mistake.VERSION, Site.of(entities.get(0)), JavaWriter.RUNTIME_IS_OLDER));
            return true;
        }
        for (TypeElement type : entities) {
            process(compilation, type, round, false);
        }
        refuseWithoutEntity(round, CdcCapture.class);
        refuseWithoutEntity(round, CdcWrappers.class);
        return true;
    }

    /** Asks about the runtime that is being compiled against, which is not the one that this processor has loaded. */
    private boolean runtimeIsOlder() {
        TypeElement theirs = processingEnv.getElementUtils().getTypeElement(GeneratedCode.class.getName());
        return theirs == null
                || ElementFilter.fieldsIn(theirs.getEnclosedElements()).stream()
                        .anyMatch(field -> field.getSimpleName().contentEquals("FORMAT")
                                && field.getConstantValue() instanceof Integer format
                                && format < GeneratedCode.FORMAT);
    }

    private void process(Compilation current, TypeElement type, RoundEnvironment round, boolean isRetry) {
        try {
            EntityReader.Result result = new EntityReader(current, type).read();
            if (result.usesLombok() && !isRetry && lombokMayRunLater(type)) {
                deferred.add(TypeHandle.of(processingEnv.getElementUtils(), type));
                return;
            }
            result.problems().forEach(this::report);
            boolean ofSource =
                    current.snapshot().isOfSource(type.getQualifiedName().toString());
            result.declaration()
                    .filter(declaration -> ofSource)
                    .map(claims::add)
                    .ifPresent(conflicts -> conflicts.forEach(this::report));
            result.entity().ifPresent(entity -> write(entity, type, ofSource));
        } catch (Unresolved e) {
            if (!round.processingOver()) {
                deferred.add(TypeHandle.of(processingEnv.getElementUtils(), type));
            } else {
                report(e.problem());
            }
        } catch (RuntimeException e) {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            report(new Problem(
                    Mistake.INTERNAL, Site.of(type), "typed-cdc failed on this entity. Please report it: " + trace));
        }
    }

    /**
     * As a processor, Lombok may come after this one, and it always asks for another round. Without it there may be no
     * such round to wait for; and in ecj it is an agent that has run before any processor.
     */
    private static boolean lombokMayRunLater(TypeElement type) {
        return !type.getClass().getName().startsWith("org.eclipse.")
                && EntityProcessor.class.getResource("/lombok/launch/AnnotationProcessorHider.class") != null;
    }

    private void write(Entity entity, TypeElement origin, boolean ofSource) {
        String name = entity.generated().canonicalName();
        try {
            Output.source(processingEnv.getFiler(), name, JavaWriter.source(entity, hidesJavaLang(origin)), origin);
            if (ofSource) {
                Output.resources(processingEnv.getFiler(), ScriptFiles.ofEntity(entity.spec()), origin);
            }
        } catch (FilerException e) {
            report(new Problem(
                    Mistake.OUTPUT,
                    Site.of(origin),
                    name + " cannot be generated, because a type of that name exists. Rename one of the two."));
        } catch (IOException e) {
            report(new Problem(Mistake.OUTPUT, Site.of(origin), "The files of " + name + " cannot be written: " + e));
        }
    }

    private boolean hidesJavaLang(TypeElement type) {
        PackageElement home = processingEnv.getElementUtils().getPackageOf(type);
        return hidesJavaLang.computeIfAbsent(
                home.getQualifiedName().toString(),
                name -> home.getEnclosedElements().stream()
                        .anyMatch(sibling ->
                                JAVA_LANG.contains(sibling.getSimpleName().toString())));
    }

    private void refuseWithoutEntity(RoundEnvironment round, Class<? extends Annotation> annotation) {
        for (Element type : round.getElementsAnnotatedWith(annotation)) {
            if (type.getAnnotation(CdcEntity.class) == null) {
                report(new Problem(
                        Mistake.MISPLACED_ANNOTATION,
                        Site.of(type),
                        "@" + annotation.getSimpleName() + " has no effect on " + type.getSimpleName()
                                + " without @CdcEntity. Add that."));
            }
        }
    }

    private void report(Problem problem) {
        problem.report(processingEnv.getMessager());
    }
}
