package io.typedcdc.processor.read;

import static java.util.stream.Collectors.toSet;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import io.typedcdc.CdcEntity;
import io.typedcdc.internal.model.Naming;
import io.typedcdc.processor.model.Entity;
import io.typedcdc.processor.model.EntityColumn;
import io.typedcdc.processor.read.Member.Basic;
import io.typedcdc.processor.read.Member.Members;
import io.typedcdc.spi.GeneratedFor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;

/** Reads one annotated type. Reading throws {@link Unresolved} if the type cannot be read yet. */
public final class EntityReader {
    /** The names of the generated class's nested types. */
    private static final Set<String> NESTED_NAMES = Set.of("Key", "Columns", "Mapper");

    /**
     * What was found.
     *
     * @param entity present if there are no errors
     * @param usesLombok whether members may still be added in this round
     */
    public record Result(
            Optional<Entity> entity, Optional<Declaration> declaration, List<Problem> problems, boolean usesLombok) {}

    private final Context context;
    private final TypeElement type;

    public EntityReader(Compilation compilation, TypeElement type) {
        this.context = new Context(compilation, type);
        this.type = type;
    }

    /** The entity behind a generated class; empty if a stale class has outlived it. */
    public static Optional<TypeElement> entityOf(Element generated) {
        try {
            return new Annotations(generated)
                    .get(GeneratedFor.class)
                    .flatMap(found -> found.type("value"))
                    .map(entity -> (TypeElement) ((DeclaredType) entity).asElement())
                    .filter(entity ->
                            new Annotations(entity).get(CdcEntity.class).isPresent());
        } catch (Unresolved e) {
            return Optional.empty();
        }
    }

    /** The types to show the compilation again before {@link #readDeclaration}. */
    public static List<TypeElement> typesFoundFor(Element generated) {
        return new Annotations(generated)
                .get(GeneratedFor.class).stream()
                        .flatMap(found -> found.types("found").stream())
                        .map(type -> (TypeElement) ((DeclaredType) type).asElement())
                        .toList();
    }

    /** What {@link #readDeclaration} takes, as the entity's generated class has it. */
    public static Set<Integer> requiredColumnsOf(Element generated) {
        return new Annotations(generated)
                .get(GeneratedFor.class)
                .map(found -> Set.copyOf(found.numbers("required")))
                .orElse(Set.of());
    }

    public Result read() {
        context.settings.checkZones();
        Inheritance inheritance = new Inheritance(context);
        if (inheritance.belongsToRoot() || !checkType(inheritance)) {
            return new Result(Optional.empty(), Optional.empty(), context.problems(), context.usesLombok());
        }
        Mapping mapping = map(inheritance);
        SharedColumns columns = mapping.columns();
        ShapePlanner planner = new ShapePlanner(context, columns);
        List<Entity.Variant> variants = mapping.classes().stream()
                .filter(members ->
                        !TypeRules.isAbstractClass((TypeElement) members.type().asElement()))
                .map(members -> new Entity.Variant(
                        inheritance.isDiscriminated()
                                ? inheritance.valueOf(
                                        (TypeElement) members.type().asElement())
                                : "",
                        planner.plan(members)))
                .toList();
        Declaration declaration = new TableReader(context, columns.columns()).read(required(variants, columns));
        Optional<Entity> entity = context.hasErrors()
                ? Optional.empty()
                : Optional.of(new Entity(
                        ClassName.get(type),
                        isPublic(),
                        declaration.spec(),
                        javaColumns(mapping),
                        variants,
                        mapping.discriminator().map(columns::positionOf).orElse(null),
                        context.found(),
                        context.settings.assumed(),
                        suppressedWarnings(),
                        new Nullness(context).needsUnmarking()));
        return new Result(entity, Optional.of(declaration), context.problems(), context.usesLombok());
    }

    /** The database's side only, of an entity that is known to be valid. It needs nothing that class files lack. */
    public Declaration readDeclaration(Set<Integer> required) {
        return new TableReader(context, map(new Inheritance(context)).columns().columns()).read(required);
    }

    private record Mapping(List<Members> classes, Optional<Basic> discriminator, SharedColumns columns) {}

    private Mapping map(Inheritance inheritance) {
        MemberReader reader = new MemberReader(context, inheritance.isJoined());
        List<Members> classes =
                inheritance.classes().stream().map(reader::readEntity).toList();
        Optional<Basic> discriminator =
                inheritance.isDiscriminated() ? Optional.of(inheritance.discriminator()) : Optional.empty();
        List<List<Basic>> columns = Stream.concat(
                        classes.stream().map(members -> members.columns().toList()),
                        discriminator.stream().map(List::of))
                .toList();
        return new Mapping(classes, discriminator, new SharedColumns(context, columns));
    }

    /** The columns that no class of row may have a NULL in. */
    private static Set<Integer> required(List<Entity.Variant> variants, SharedColumns columns) {
        return variants.stream()
                .map(variant -> variant.shape().requiredColumns().stream()
                        .map(position -> columns.columnOf(columns.members().get(position)))
                        .collect(toSet()))
                .reduce((some, others) -> some.stream().filter(others::contains).collect(toSet()))
                .orElse(Set.of());
    }

    private boolean checkType(Inheritance inheritance) {
        Optional<String> fault = TypeRules.whyNotInstantiable(type);
        if (TypeRules.isAbstractClass(type) && Inheritance.isEntity(type)) {
            fault = inheritance.isDiscriminated() || inheritance.isJoined()
                    ? Optional.empty()
                    : Optional.of(
                            "is abstract, and no subclass of it shares its table. Annotate its subclasses"
                                    + " if they have tables of their own, and otherwise name them in @CdcEntity(subclasses = ...).");
        }
        if (fault.isEmpty() && !type.getTypeParameters().isEmpty()) {
            fault = Optional.of("has type parameters. Annotate a subclass that fixes them.");
        }
        if (fault.isEmpty() && !context.useType(type.asType())) {
            fault = Optional.of("is private, or inside a private type. Make it at least package-private.");
        }
        if (fault.isEmpty()
                && context.elements.getPackageOf(type).isUnnamed()
                && NESTED_NAMES.contains(ClassName.get(type).topLevelClassName().simpleName())) {
            fault = Optional.of("would be hidden by a generated type of the same name. Move it into a package.");
        }
        fault.ifPresent(why -> context.error(Mistake.ENTITY_KIND, Site.of(type), type.getSimpleName() + " " + why));
        return fault.isEmpty();
    }

    private static List<EntityColumn> javaColumns(Mapping mapping) {
        SharedColumns columns = mapping.columns();
        Map<Integer, String> names = new HashMap<>();
        mapping.classes().forEach(members -> name(members, List.of(), columns, names));
        return columns.members().stream()
                .map(basic -> new EntityColumn(
                        names.getOrDefault(
                                columns.positionOf(basic), basic.field().name()),
                        basic.field().path(),
                        columns.columnOf(basic),
                        basic.isUnset()
                                ? ClassName.get(Object.class)
                                : TypeName.get(basic.field().type()),
                        basic.type().codec(),
                        basic.type().enumType()))
                .toList();
    }

    private static void name(Members members, List<String> outer, SharedColumns columns, Map<Integer, String> names) {
        for (Member member : members.mapped()) {
            List<String> path = new ArrayList<>(outer);
            String name = member.field().name();
            path.add(outer.isEmpty() ? name : Naming.capitalize(name));
            if (member instanceof Basic basic) {
                names.put(columns.positionOf(basic), String.join("", path));
            } else if (member instanceof Member.Nested nested) {
                // The members of an embedded key read best under their own names: orderId, not idOrderId.
                boolean isKey = !nested.isReference() && nested.columns().allMatch(column -> column.key() != null);
                name(nested.members(), isKey ? outer : path, columns, names);
            }
        }
    }

    private boolean isPublic() {
        for (Element level = type; level instanceof TypeElement; level = level.getEnclosingElement()) {
            if (!level.getModifiers().contains(Modifier.PUBLIC)) {
                return false;
            }
        }
        return true;
    }

    private List<String> suppressedWarnings() {
        List<String> warnings = new ArrayList<>();
        if (context.usesDeprecated()) {
            warnings.addAll(List.of("deprecation", "removal"));
        }
        ModuleElement module = context.elements.getModuleOf(type);
        if (module != null && !module.isUnnamed() && isPublic() && context.usesNonPublicType()) {
            // A column's constant is public even where its member's type is not.
            warnings.add("exports");
        }
        return warnings;
    }
}
