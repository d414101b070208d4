package io.typedcdc.processor.read;

import com.palantir.javapoet.TypeName;
import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEmbedded;
import io.typedcdc.CdcIgnore;
import io.typedcdc.CdcKey;
import io.typedcdc.processor.read.Member.Basic;
import io.typedcdc.processor.read.Member.ColumnType;
import io.typedcdc.processor.read.Member.KeyMark;
import io.typedcdc.processor.read.Member.Members;
import io.typedcdc.processor.read.Member.Nested;
import io.typedcdc.processor.read.Member.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import org.jspecify.annotations.Nullable;

/** Decides which fields are mapped, and to which columns. */
final class MemberReader {
    private final Context context;
    private final ColumnTypes columnTypes;
    private final boolean isJoined;

    /** Above 0 inside a reference, whose columns get their names only afterwards. */
    private int referenceDepth;

    /** @param isJoined whether the other classes of the hierarchy have tables of their own */
    MemberReader(Context context, boolean isJoined) {
        this.isJoined = isJoined;
        this.context = context;
        this.columnTypes = new ColumnTypes(context);
    }

    /** Reads the entity, or one of its subclasses. */
    Members readEntity(TypeElement entity) {
        DeclaredType type = (DeclaredType) entity.asType();
        Members members = read(type, withOverridesOf(type, Scope.root(context.names)), field -> true);
        return References.withoutRedundant(withKeyNames(members, context.entity, context.names));
    }

    private Scope withOverridesOf(DeclaredType type, Scope scope) {
        List<TypeElement> hierarchy = context.hierarchy(type);
        Scope all = scope;
        for (int i = hierarchy.size() - 1; i >= 0; i--) {
            all = all.withOverrides(new Annotations(hierarchy.get(i)));
        }
        return all;
    }

    private Members withKeyNames(Members members, TypeElement ofTable, NameRules names) {
        return Inheritance.withOwnKeyNames(context, References.withMappedIds(context, members), ofTable, names);
    }

    private Members read(DeclaredType type, Scope scope, Predicate<Field> wanted) {
        return read(type, scope, wanted, Optional.empty());
    }

    private Members read(DeclaredType type, Scope scope, Predicate<Field> wanted, Optional<Field> embedding) {
        List<Fields.Found> found = Fields.of(context, type, scope.path(), embedding);
        Jpa.checkOverrides(
                context, scope, found.stream().map(Fields.Found::field).toList());
        List<Member> mapped = new ArrayList<>();
        List<Field> leftOut = new ArrayList<>();
        Map<String, Field> mappedByName = new HashMap<>();
        for (Fields.Found each : found) {
            Field field = each.field();
            Field hidden = mappedByName.remove(field.name());
            if (hidden != null && redeclares(each, hidden, scope)) {
                mapped.removeIf(member -> member.field().equals(hidden));
                mappedByName.put(field.name(), field);
                mapped.add(member(field, scope));
            } else if (hidden != null) {
                context.error(
                        Mistake.HIDDEN_FIELD,
                        field,
                        "it hides a mapped field of "
                                + TypeRules.ownerOf(hidden.element()).getSimpleName()
                                + ". Rename it, or put @CdcIgnore on the one that it hides.");
                leftOut.add(field);
            } else if (isLeftOut(each) || !wanted.test(field) || isAbsent(each, scope)) {
                leftOut.add(field);
            } else {
                Member member = member(field, scope);
                // An embeddable that holds only collections.
                if (member.columns().findAny().isEmpty()) {
                    leftOut.add(field);
                } else {
                    mappedByName.put(field.name(), field);
                    mapped.add(member);
                }
            }
        }
        return new Members(type, mapped, leftOut);
    }

    /** Hibernate takes a subclass's field in place of the one that it hides. */
    private boolean redeclares(Fields.Found found, Field hidden, Scope scope) {
        return context.isJpa
                && !isLeftOut(found)
                && (keyMark(hidden, scope) == null) == (keyMark(found.field(), scope) == null);
    }

    /** Notes a member that one table's change data cannot fill. */
    private boolean isAbsent(Fields.Found found, Scope scope) {
        Field field = found.field();
        if (referenceDepth > 0 || keyMark(field, scope) != null) {
            return false;
        }
        Optional<String> reason =
                isJoined && scope.path().isEmpty() && !found.entity().equals(context.entity)
                        ? Optional.of("under JOINED inheritance the table of "
                                + found.entity().getSimpleName() + " holds what is declared there.")
                        : Jpa.whyAbsent(context, field, scope);
        reason.ifPresent(why -> context.leaveUnset(field, why));
        return reason.isPresent();
    }

    private boolean isLeftOut(Fields.Found found) {
        Field field = found.field();
        if (field.annotations().get(CdcIgnore.class).isPresent()) {
            Fields.refuseAnnotations(context, field.annotations(), field.element(), "marked @CdcIgnore");
            return true;
        }
        if (field.element().getModifiers().contains(Modifier.TRANSIENT)) {
            Fields.refuseAnnotations(context, field.annotations(), field.element(), "transient");
            return true;
        }
        // @CdcColumn brings back a column that JPA leaves alone.
        return field.annotations().get(CdcColumn.class).isEmpty() && (!found.isPersistent() || Jpa.hasNoColumn(field));
    }

    private Member member(Field field, Scope scope) {
        Unresolved.check(field.type(), field.element());
        Optional<String> open = TypeRules.whyNotConcrete(field.type());
        if (open.isPresent()) {
            return invalid(Mistake.UNSUPPORTED_TYPE, field, scope, field.type() + " " + open.get());
        }
        if (!context.useType(field.type())) {
            return invalid(
                    Mistake.INACCESSIBLE,
                    field,
                    scope,
                    "the generated class cannot see " + TypeName.get(field.type()) + ". Make that type more visible.");
        }
        if (Converters.own(field).isEmpty()) {
            if (Jpa.isToOne(field)) {
                return nested(field, scope, true);
            }
            if (field.annotations().get(CdcEmbedded.class).isPresent() || Jpa.isEmbedded(context, field)) {
                return nested(field, scope, false);
            }
        }

        Optional<Annotated> column = field.annotations().get(CdcColumn.class);
        SqlName name = columnName(field, scope);
        return new Basic(
                field,
                name,
                columnTypes.of(field, scope, referenceDepth == 0 ? Optional.of(name.text()) : Optional.empty()),
                column.isPresent() && column.get().flag("updateFlag", false),
                keyMark(field, scope),
                Role.OWNER.unlessReadOnly(scope.column(field)));
    }

    private Member nested(Field field, Scope scope, boolean isReference) {
        Mistake kind = isReference ? Mistake.UNSUPPORTED_JPA : Mistake.EMBEDDED;
        if (!(context.types.asElement(field.type()) instanceof TypeElement element)
                || JavaType.of(field.type()).isPresent()) {
            return invalid(kind, field, scope, field.type() + " has no members to map. Remove the annotation.");
        }
        Optional<String> fault = TypeRules.whyNotInstantiable(element);
        if (fault.isPresent()
                && !(isReference && Inheritance.isEntity(element) && TypeRules.isAbstractClass(element))) {
            return invalid(kind, field, scope, element.getSimpleName() + " " + fault.get());
        }
        if (scope.isInside(field)) {
            return invalid(kind, field, scope, "it contains itself. Break the cycle with @CdcIgnore.");
        }
        Members members = isReference ? referencedKey(field, scope, element) : embedded(field, scope);
        if (members.mapped().isEmpty() && (isReference || !context.isJpa)) {
            String lack = isReference ? " has no @Id to refer to." : " has no mapped members.";
            return invalid(kind, field, scope, element.getSimpleName() + lack + " Leave it out with @CdcIgnore.");
        }
        return new Nested(field, members, isReference);
    }

    private Members embedded(Field field, Scope scope) {
        field.annotations()
                .get(CdcColumn.class)
                .ifPresent(found -> context.error(
                        Mistake.MISPLACED_ANNOTATION,
                        found.site(),
                        field,
                        "an embedded member has no column of its own. Put @CdcColumn on the members inside it."));

        String prefix = field.annotations()
                .get(CdcEmbedded.class)
                .flatMap(found -> found.text("prefix"))
                .orElse("");
        return read(
                (DeclaredType) field.type(),
                scope.embedded(field, prefix, keyMark(field, scope)),
                member -> true,
                Optional.of(field));
    }

    private Members referencedKey(Field field, Scope scope, TypeElement target) {
        DeclaredType type = (DeclaredType) field.type();
        NameRules names = context.settings.names(new Annotations(target), scope.names());
        Scope inside = withOverridesOf(type, scope.referenced(field, names));
        referenceDepth++;
        Predicate<Field> isKey = member -> keyMark(member, inside) != null || References.mapsId(member);
        Members key = withKeyNames(read(type, inside, isKey), target, names);
        List<SqlName> referenced = References.referencedNames(field, scope);
        if (!References.areAmong(referenced, key)) {
            Members others = read(
                    type,
                    inside,
                    member -> !Jpa.isToOne(member)
                            && referenced.stream()
                                    .anyMatch(name -> References.names(name, columnName(member, inside))));
            key = References.areAmong(referenced, others) ? others : key;
        }
        referenceDepth--;
        return References.joined(context, field, scope, key, keyMark(field, scope));
    }

    private Basic invalid(Mistake kind, Field field, Scope scope, String message) {
        context.error(kind, field, message);
        return new Basic(field, columnName(field, scope), ColumnType.INVALID, false, keyMark(field, scope), Role.OWNER);
    }

    private static SqlName columnName(Field field, Scope scope) {
        SqlName name = SqlName.of(field.annotations().get(CdcColumn.class), "name")
                .or(() -> scope.names().ofJpa(scope.column(field), "name"))
                .orElseGet(() -> new SqlName(scope.names().ofJava(field.name()), Site.of(field.element())));
        return new SqlName(scope.prefix() + name.text(), name.site());
    }

    private static @Nullable KeyMark keyMark(Field field, Scope scope) {
        if (scope.key() != null) {
            return scope.key();
        }
        return field.annotations()
                .get(CdcKey.class)
                .map(key -> new KeyMark(key.number("order").orElse(0), key.site("order")))
                .or(() -> field.annotations().jpa("Id", "EmbeddedId").map(id -> new KeyMark(0, id.site())))
                .orElse(null);
    }
}
