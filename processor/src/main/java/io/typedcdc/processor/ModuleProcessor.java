package io.typedcdc.processor;

import com.google.auto.service.AutoService;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.processor.drift.EntitiesFile;
import io.typedcdc.processor.drift.Snapshot;
import io.typedcdc.processor.read.Compilation;
import io.typedcdc.processor.read.Declaration;
import io.typedcdc.processor.read.EntityReader;
import io.typedcdc.processor.read.Mistake;
import io.typedcdc.processor.read.Problem;
import io.typedcdc.processor.read.Settings;
import io.typedcdc.processor.read.Unresolved;
import io.typedcdc.processor.write.ScriptFiles;
import io.typedcdc.spi.GeneratedFor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;

/**
 * Writes the scripts for the whole module, finds conflicts between entities that were not compiled together, and compares
 * the entities with the schema snapshot. That comes last, so that a build that drift fails has still written every file.
 *
 * <p>It starts from the generated classes and not from the entities. Gradle hands an aggregating processor all of its
 * inputs again on every build, and {@link EntityProcessor} would then regenerate every entity.
 */
@AutoService(Processor.class)
public final class ModuleProcessor extends AbstractProcessor {
    private static final String NAME_OPTION = "typedcdc.module";
    private static final Pattern FILE_NAME = Pattern.compile("[A-Za-z0-9._-]+");

    /** Each with the positions of its required columns. */
    private final Map<TypeHandle, Set<Integer>> entities =
            new TreeMap<>(Comparator.comparing(TypeHandle::name).thenComparing(TypeHandle::module));

    private final Set<TypeHandle> found = new HashSet<>();

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public Set<String> getSupportedAnnotationTypes() {
        return Set.of(GeneratedFor.class.getName());
    }

    @Override
    public Set<String> getSupportedOptions() {
        Set<String> options = new HashSet<>(Settings.OPTIONS);
        options.addAll(Set.of(NAME_OPTION, Snapshot.FILE_OPTION, Snapshot.EXCLUDE_OPTION));
        return options;
    }

    @Override
    @SuppressWarnings("DoNotClaimAnnotations") // Unclaimed, they would fail a build with -Xlint:all -Werror.
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        for (Element generated : round.getElementsAnnotatedWith(GeneratedFor.class)) {
            EntityReader.entityOf(generated)
                    .ifPresent(entity -> entities.put(
                            TypeHandle.of(processingEnv.getElementUtils(), entity),
                            EntityReader.requiredColumnsOf(generated)));
            try {
                EntityReader.typesFoundFor(generated)
                        .forEach(type -> found.add(TypeHandle.of(processingEnv.getElementUtils(), type)));
            } catch (Unresolved e) {
                // A stale generated class has outlived one of them, and its entity is read without them.
            }
        }
        if (round.processingOver() && !round.errorRaised() && !entities.isEmpty()) {
            finish();
        }
        return true;
    }

    private void finish() {
        Compilation compilation = new Compilation(processingEnv);
        found.forEach(type -> compilation.noteType(type.find(processingEnv.getElementUtils())));
        Claims claims = new Claims();
        List<Problem> problems = new ArrayList<>();
        List<Declaration> declarations = new ArrayList<>();
        for (Map.Entry<TypeHandle, Set<Integer>> entity : entities.entrySet()) {
            try {
                TypeElement type = entity.getKey().find(processingEnv.getElementUtils());
                compilation.noteSource(type);
                Declaration declaration = new EntityReader(compilation, type).readDeclaration(entity.getValue());
                if (compilation.snapshot().isOfSource(declaration.spec().entity())) {
                    problems.addAll(claims.add(declaration));
                    declarations.add(declaration);
                }
            } catch (Unresolved e) {
                problems.add(e.problem());
            }
        }
        problems.forEach(problem -> problem.report(processingEnv.getMessager()));
        if (problems.isEmpty()) {
            write(declarations);
            DriftDiagnostics.report(compilation.snapshot(), declarations, processingEnv.getMessager());
        }
    }

    private void write(List<Declaration> declarations) {
        List<TableSpec> specs = declarations.stream().map(Declaration::spec).toList();
        List<EntitiesFile.Entry> entries = declarations.stream()
                .map(it -> new EntitiesFile.Entry(it.spec(), it.typedBySnapshot()))
                .toList();
        String name = processingEnv.getOptions().getOrDefault(NAME_OPTION, "entities");
        if (name == null || !FILE_NAME.matcher(name).matches()) {
            error("-A" + NAME_OPTION + " becomes part of a file name. Use letters, digits, '.', '_' and '-'.");
            return;
        }
        try {
            Output.resources(processingEnv.getFiler(), ScriptFiles.ofModule(name, specs));

            Output.resources(
                    processingEnv.getFiler(),
                    Map.of(EntitiesFile.FOLDER + "/" + name + ".json", EntitiesFile.write(entries)));
        } catch (IOException e) {
            error("The module's scripts cannot be written: " + e);
        }
    }

    private void error(String message) {
        processingEnv.getMessager().printMessage(Diagnostic.Kind.ERROR, Mistake.OUTPUT.tag() + " " + message);
    }
}
