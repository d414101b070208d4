package io.typedcdc.processor.read;

import com.palantir.javapoet.TypeName;
import io.typedcdc.internal.model.Naming;
import io.typedcdc.processor.model.Shape;
import io.typedcdc.processor.model.Shape.Argument;
import io.typedcdc.processor.model.Shape.Property;
import io.typedcdc.processor.model.Shape.Setter;
import io.typedcdc.processor.read.Member.Members;
import io.typedcdc.processor.read.Member.Nested;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Plans how generated code builds an entity and takes it apart. */
final class ShapePlanner {
    private final Context context;
    private final Nullness nullness;
    private final SharedColumns columns;

    ShapePlanner(Context context, SharedColumns columns) {
        this.columns = columns;
        this.context = context;
        this.nullness = new Nullness(context);
    }

    /** Of no use if the context has problems afterwards. */
    Shape plan(Members members) {
        return plan(members, false);
    }

    private Shape plan(Members all, boolean isReferencedKey) {
        Members members = all.fillable();
        Accessors accessors = new Accessors(context, members.type());
        Constructors constructors = new Constructors(context, members, accessors);
        Optional<Constructors.Choice> plain = constructors.choose();
        boolean likeHibernate = buildsLikeHibernate(members, constructors, plain);
        Optional<Constructors.Choice> choice =
                likeHibernate ? constructors.withoutParameters().or(() -> plain) : plain;
        Map<String, TypeMirror> parameterTypes = new LinkedHashMap<>();
        if (choice.isEmpty()) {
            constructors.reportNone();
        } else {
            context.use(choice.get().element());
            if (!likeHibernate) {
                choice.get().unset().forEach(field -> reportUnset(field, accessors));
            }
            Iterator<? extends TypeMirror> types = accessors
                    .signature(choice.get().element())
                    .getParameterTypes()
                    .iterator();
            choice.get().parameters().forEach(field -> parameterTypes.put(field.name(), types.next()));
        }

        Map<String, Property> properties = new LinkedHashMap<>();
        for (Member member : members.mapped()) {
            String name = member.field().name();
            properties.put(name, property(member, accessors, parameterTypes.get(name), isReferencedKey, likeHibernate));
        }
        boolean overloaded = choice.isPresent() && choice.get().isOverloaded();
        List<Argument> arguments = new ArrayList<>();
        parameterTypes.forEach((name, type) -> {
            Property property = properties.get(name);
            boolean cast = overloaded && (property == null || type.getKind().isPrimitive());
            arguments.add(new Argument(TypeName.get(type), property, cast && context.useType(type)));
        });
        return new Shape(
                TypeName.get(members.type()),
                choice.filter(found -> !context.isCallable(found.element())).isPresent(),
                arguments,
                List.copyOf(properties.values()),
                unsetColumns(all));
    }

    /** A constructor or a setter that Hibernate does not call could change a value, so JPA's classes are filled as it fills them. */
    private boolean buildsLikeHibernate(
            Members members, Constructors constructors, Optional<Constructors.Choice> plain) {
        Element type = members.type().asElement();
        Annotations annotations = new Annotations(type);
        // Java cannot call the constructor that Kotlin's JPA plugin adds.
        boolean isLoadable = Jpa.isManaged(annotations)
                && constructors.withoutParameters().isPresent()
                && annotations.get("kotlin.Metadata").isEmpty();
        return context.isJpa
                && type.getKind() != ElementKind.RECORD
                && (isLoadable
                        || plain.filter(found -> found.unset().isEmpty()).isEmpty()
                        || JpaProperties.access(annotations).equals(Optional.of("FIELD")));
    }

    private List<Integer> unsetColumns(Members members) {
        List<Integer> unset = new ArrayList<>();
        for (Member member : members.mapped()) {
            if (member.isUnset()) {
                member.columns().map(columns::positionOf).forEach(unset::add);
                if (member instanceof Nested) {
                    context.leaveUnset(
                            member.field(),
                            "only the row that is referred to tells which subclass it is. Replicas get the stored value.");
                }
            }
        }
        return unset;
    }

    private Property property(
            Member member,
            Accessors accessors,
            @Nullable TypeMirror parameter,
            boolean isReferencedKey,
            boolean likeHibernate) {
        Field field = member.field();
        boolean isReference = member instanceof Nested inner && inner.isReference();
        Shape nested = member instanceof Nested inner ? plan(inner.members(), isReferencedKey || isReference) : null;
        boolean byField = likeHibernate && field.pair().isEmpty();
        Optional<Accessors.FoundSetter> setter = Optional.empty();
        if (parameter == null) {
            setter = (byField ? accessors.assignment(field) : accessors.setter(field))
                    .or(() -> Optional.of(
                            new Accessors.FoundSetter(new Setter(field.name(), Setter.Kind.HANDLE, null), false)));
        }
        // A reference may be Hibernate's proxy, whose fields are empty.
        Optional<String> getter = byField && !isReferencedKey ? accessors.ownName(field) : accessors.getter(field);
        if (getter.isEmpty() && !context.isJpa) {
            reportUnreadable(field, accessors);
        }
        boolean required = isReferencedKey
                || member.columns().anyMatch(column -> column.key() != null)
                || nullness.forbidsNull(field)
                || (parameter != null && parameter.getKind().isPrimitive())
                || setter.filter(Accessors.FoundSetter::takesPrimitive).isPresent();
        return new Property(
                field.name(),
                TypeName.get(field.type()),
                field.pair(),
                member.columns().map(columns::positionOf).toList(),
                nested,
                isReference,
                required,
                nested != null || member.columns().anyMatch(columns::isWritten),
                getter.orElse(null),
                setter.map(Accessors.FoundSetter::setter).orElse(null));
    }

    private void reportUnset(Field field, Accessors accessors) {
        String setter = "set" + Naming.capitalize(field.name());
        context.error(
                Mistake.NO_SETTER,
                field,
                (field.element().getModifiers().contains(Modifier.FINAL)
                                ? "it is final and no usable constructor takes it. Add a parameter named "
                                        + field.name() + "."
                                : "nothing can set it, and generated code uses no reflection. Add " + setter
                                        + " or a constructor parameter, or open the field; package-private is enough."
                                        + accessors.suggest(setter))
                        + context.lombokHint());
    }

    private void reportUnreadable(Field field, Accessors accessors) {
        String getter = "get" + Naming.capitalize(field.name());
        context.error(
                Mistake.NO_GETTER,
                field,
                "nothing can read it, and generated code uses no reflection. Add " + getter
                        + "(), or open the field; package-private is enough." + accessors.suggest(getter)
                        + context.lombokHint());
    }
}
