package io.typedcdc.processor.read;

import com.palantir.javapoet.ClassName;
import io.typedcdc.CdcEntity;
import io.typedcdc.processor.read.Member.Basic;
import io.typedcdc.processor.read.Member.ColumnType;
import io.typedcdc.processor.read.Member.Members;
import io.typedcdc.processor.read.Member.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;

/** An entity's place in a JPA hierarchy: which classes its table's rows can be, and how a row says which. */
final class Inheritance {
    private static final String SINGLE_TABLE = "SINGLE_TABLE";
    private static final String JOINED = "JOINED";

    private final Context context;
    private final TypeElement root;
    private final String strategy;
    private final Optional<Annotated> column;
    private final List<TypeElement> subclasses;

    Inheritance(Context context) {
        this.context = context;
        this.root = entities(context, context.entity).stream().findFirst().orElse(context.entity);
        this.strategy = strategyOf(root);
        this.column = context.annotations.jpa("DiscriminatorColumn");
        this.subclasses = isEntity(root) && root.equals(context.entity) ? findSubclasses() : List.of();
    }

    static boolean isEntity(Element type) {
        return new Annotations(type).jpa("Entity").isPresent();
    }

    /** Hibernate calls a nested class {@code Outer$Inner}. */
    static String entityName(TypeElement type) {
        return new Annotations(type)
                .jpa("Entity")
                .flatMap(found -> found.text("name"))
                .orElseGet(() -> String.join("$", ClassName.get(type).simpleNames()));
    }

    /** Gives the key of a joined subclass the column names that it has in the subclass's table. */
    static Members withOwnKeyNames(Context context, Members members, TypeElement subclass, NameRules names) {
        Members named = members;
        for (TypeElement level : entities(context, subclass)) {
            for (Annotated join : new Annotations(level).jpaRepeated("PrimaryKeyJoinColumn")) {
                Optional<SqlName> parent = names.ofJpa(Optional.of(join), "referencedColumnName");
                named = named.replace(basic -> names.ofJpa(Optional.of(join), "name")
                        .filter(name -> basic.key() != null
                                && parent.stream().allMatch(it -> References.names(it, basic.name())))
                        .map(basic::named)
                        .orElse(basic));
            }
        }
        return named;
    }

    /** Whether each class of the hierarchy keeps its own members in its own table. */
    boolean isJoined() {
        return strategy.equals(JOINED);
    }

    /** Whether the entity is a subclass in its root's table, of which nothing is generated. Says so, or what is missing. */
    boolean belongsToRoot() {
        if (root.equals(context.entity) || !strategy.equals(SINGLE_TABLE)) {
            return false;
        }
        String shares = context.entity.getSimpleName() + " shares the table of " + root.getSimpleName();
        if (new Annotations(root).get(CdcEntity.class).isPresent()) {
            context.note(shares + ", whose generated class builds it too. It gets none of its own.");
        } else {
            context.error(
                    Mistake.UNSUPPORTED_JPA,
                    Site.of(context.entity),
                    shares + ", whose rows are of several classes. Put @CdcEntity on " + root.getSimpleName() + ".");
        }
        return true;
    }

    /** Whether a row's class is told by a discriminator. */
    boolean isDiscriminated() {
        return !subclasses.isEmpty() && (strategy.equals(SINGLE_TABLE) || (isJoined() && column.isPresent()));
    }

    /** The classes that a row can be, each after its superclasses. */
    List<TypeElement> classes() {
        if (!isDiscriminated()) {
            if (isJoined() && TypeRules.isAbstractClass(context.entity)) {
                context.note(context.entity.getSimpleName()
                        + " is abstract, and its table has no @DiscriminatorColumn to tell"
                        + " its subclasses by. It can be replicated, but handlers and readers get no objects of it.");
            } else if (isJoined() && !subclasses.isEmpty()) {
                context.note("Every row of " + root.getSimpleName() + " is read as that class, because the table has no"
                        + " @DiscriminatorColumn to tell its subclasses by.");
            }
            return List.of(context.entity);
        }
        List<TypeElement> classes = Stream.concat(Stream.of(root), subclasses.stream())
                .filter(type -> !type.getModifiers().contains(Modifier.ABSTRACT))
                .sorted(Comparator.comparingInt(type -> entities(context, type).size()))
                .toList();
        Map<String, TypeElement> byValue = new HashMap<>();
        for (TypeElement type : classes) {
            TypeElement rival = byValue.putIfAbsent(valueOf(type), type);
            if (rival != null) {
                refuse(type, "has the discriminator value of " + rival.getSimpleName() + ". Give it its own.");
            }
            if (context.found().contains(ClassName.get(type)) && mayBeMissed(type)) {
                context.note(
                        "An incremental build can miss " + type.getSimpleName() + ", which is in another package than "
                                + root.getSimpleName() + ". Give it a @DiscriminatorValue, or name all subclasses in"
                                + " @CdcEntity(subclasses = ...).");
            }
            if (!context.useType(type.asType()) || !type.getTypeParameters().isEmpty()) {
                refuse(type, "is generic, or hidden from the generated class. Make it a plain public class.");
            }
        }
        if (classes.isEmpty()) {
            refuse(root, "has no concrete subclass. Name them in @CdcEntity(subclasses = ...).");
        }
        if (context.annotations.hibernate("DiscriminatorFormula").isPresent()) {
            refuse(root, "has a @DiscriminatorFormula, which only a query can evaluate. Write a record for the table.");
        }
        return classes;
    }

    /** The discriminator column, as if it were a member that is never written. */
    Basic discriminator() {
        JavaType java = isNumeric() ? JavaType.INT : JavaType.STRING;
        TypeMirror type = context.elements
                .getTypeElement("java.lang." + java.simpleName())
                .asType();
        Field field = new Field(root, "discriminator", type, "discriminator", new Annotations(root), List.of());
        ValueType value = ValueType.of(context, field, java);
        SqlName name = context.names
                .ofJpa(column, "name")
                .orElseGet(() -> new SqlName(context.names.ofJpa("DTYPE"), Site.of(root)));
        ColumnType stored =
                new ColumnType(value.usual().orElseThrow(), false, value.alternatives(), value.codec(), null);
        return new Basic(field, name, stored, false, null, Role.READ_ONLY);
    }

    /** A number, a text, {@code null} or {@code not null}. */
    String valueOf(TypeElement type) {
        String name = entityName(type);
        String value = new Annotations(type)
                .jpa("DiscriminatorValue")
                .flatMap(found -> found.text("value"))
                .orElse(isNumeric() ? Integer.toString(name.hashCode()) : name)
                .strip();
        if (!isNumeric() || value.endsWith("null")) {
            return value;
        }
        try {
            return Integer.toString(Integer.parseInt(value));
        } catch (NumberFormatException e) {
            refuse(type, "has the discriminator value '" + value + "' in an integer column. Give it a number.");
            return value;
        }
    }

    private boolean mayBeMissed(TypeElement subclass) {
        return !ClassName.get(subclass).packageName().equals(ClassName.get(root).packageName())
                && new Annotations(subclass).jpa("DiscriminatorValue").isEmpty();
    }

    private boolean isNumeric() {
        return column.flatMap(found -> found.constant("discriminatorType")).equals(Optional.of("INTEGER"));
    }

    private List<TypeElement> findSubclasses() {
        Annotated own = context.annotations.get(CdcEntity.class).orElseThrow();
        List<TypeElement> found = new ArrayList<>();
        for (TypeMirror listed : own.types("subclasses")) {
            if (context.types.asElement(listed) instanceof TypeElement type
                    && isEntity(type)
                    && entities(context, type).contains(root)) {
                found.add(type);
            } else {
                context.error(
                        Mistake.UNSUPPORTED_JPA,
                        own.site("subclasses"),
                        listed + " is not an @Entity that extends " + root.getSimpleName()
                                + ". Remove it from the list.");
            }
        }
        if (found.isEmpty()) {
            found.addAll(context.compilation.subclassesOf(root));
            found.stream().filter(type -> context.useType(type.asType())).forEach(context::found);
        }
        return found.stream().filter(type -> !type.equals(root)).distinct().toList();
    }

    private void refuse(TypeElement type, String why) {
        context.error(Mistake.UNSUPPORTED_JPA, Site.of(type), type.getSimpleName() + " " + why);
    }

    private static String strategyOf(TypeElement root) {
        return new Annotations(root)
                .jpa("Inheritance")
                .flatMap(found -> found.constant("strategy"))
                .orElse(SINGLE_TABLE);
    }

    /** The entities among a class and its superclasses, the root first. */
    private static List<TypeElement> entities(Context context, TypeElement type) {
        return context.hierarchy((DeclaredType) type.asType()).stream()
                .filter(Inheritance::isEntity)
                .toList();
    }
}
