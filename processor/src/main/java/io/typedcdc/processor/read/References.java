package io.typedcdc.processor.read;

import io.typedcdc.CdcColumn;
import io.typedcdc.processor.read.Member.Basic;
import io.typedcdc.processor.read.Member.KeyMark;
import io.typedcdc.processor.read.Member.Members;
import io.typedcdc.processor.read.Member.Nested;
import io.typedcdc.processor.read.Member.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Maps a JPA to-one: its join columns fill the key of an otherwise empty target object. */
final class References {
    private References() {}

    /** The target's key members, under the names of the join columns. */
    static Members joined(Context context, Field field, Scope scope, Members key, @Nullable KeyMark mark) {
        List<SqlName> targets = key.columns().map(Basic::name).toList();
        Map<String, Annotated> joins = joinsByTarget(context, field, scope, targets);
        Optional<Annotated> own = field.annotations().get(CdcColumn.class);
        if (own.isPresent() && targets.size() > 1) {
            context.error(
                    Mistake.MISPLACED_ANNOTATION,
                    own.get().site(),
                    field,
                    "@CdcColumn describes one column, and this reference has several. Use @JoinColumns.");
        }
        return key.replace(column -> {
            String target = column.name().text();
            Optional<Annotated> join = Optional.ofNullable(joins.get(target));
            SqlName name = SqlName.of(own.filter(found -> targets.size() == 1), "name")
                    .or(() -> scope.names().ofJpa(join, "name"))
                    .orElseGet(() -> new SqlName(scope.names().ofJoin(field.name(), target), Site.of(field.element())));
            own.filter(found -> found.text("sqlType").isPresent())
                    .ifPresent(found -> context.error(
                            Mistake.MISPLACED_ANNOTATION,
                            found.site("sqlType"),
                            field,
                            "a join column has the type of the key that it refers to. Declare the type there."));
            return new Basic(
                    column.field(),
                    new SqlName(scope.prefix() + name.text(), name.site()),
                    column.type(),
                    own.isPresent() && own.get().flag("updateFlag", false),
                    mark,
                    Role.JOIN.unlessReadOnly(join));
        });
    }

    /** The columns of the target that the join columns name. */
    static List<SqlName> referencedNames(Field field, Scope scope) {
        return scope.joins(field).stream()
                .flatMap(join -> scope.names().ofJpa(Optional.of(join), "referencedColumnName").stream())
                .toList();
    }

    static boolean areAmong(List<SqlName> referenced, Members target) {
        return referenced.stream().allMatch(name -> target.columns().anyMatch(column -> names(name, column.name())));
    }

    /** Hibernate compares the two before a naming strategy has put underscores into either, and ignores case. */
    static boolean names(SqlName referenced, SqlName column) {
        return SqlName.fold(referenced.text())
                .replace("_", "")
                .equals(SqlName.fold(column.text()).replace("_", ""));
    }

    static boolean mapsId(Field field) {
        return field.annotations().jpa("MapsId").isPresent();
    }

    /** Gives the id's columns the names of the join columns that {@code @MapsId} makes them, and leaves those to-ones out. */
    static Members withMappedIds(Context context, Members entity) {
        List<Member> mapped = new ArrayList<>();
        List<Field> leftOut = new ArrayList<>(entity.leftOut());
        Map<Basic, SqlName> renamed = new HashMap<>();
        for (Member member : entity.mapped()) {
            Optional<Annotated> mapsId = member.field().annotations().jpa("MapsId");
            if (mapsId.isEmpty() || !isReference(member) || member.columns().anyMatch(column -> column.key() != null)) {
                mapped.add(member);
                continue;
            }
            leftOut.add(member.field());
            String part =
                    mapsId.get().text("value").map(name -> "." + name + ".").orElse(".");
            List<Basic> key =
                    entity.columns().filter(column -> column.key() != null).toList();
            List<Basic> ids = key.stream()
                    .filter(column -> key.size() == 1 || ("." + column.field().path() + ".").contains(part))
                    .toList();
            for (Basic join : member.columns().toList()) {
                Optional<Basic> id = ids.stream()
                        .filter(column -> ids.size() == 1
                                || column.field().name().equals(join.field().name()))
                        .findFirst();
                if (key.stream()
                        .anyMatch(column -> column.name()
                                .text()
                                .equalsIgnoreCase(join.name().text()))) {
                    continue;
                }
                if (id.isPresent()) {
                    renamed.put(id.get(), join.name());
                } else {
                    context.error(
                            Mistake.UNSUPPORTED_JPA,
                            mapsId.get().site(),
                            member.field(),
                            "the id has no member for column " + join.name().text()
                                    + ". Correct the name in @MapsId, or leave this member out with @CdcIgnore.");
                }
            }
        }
        return new Members(entity.type(), mapped, leftOut)
                .replace(column -> column.named(renamed.getOrDefault(column, column.name())));
    }

    /** Leaves out each to-one whose columns plain members map too, as with {@code insertable = false}. */
    static Members withoutRedundant(Members entity) {
        if (entity.mapped().stream().noneMatch(References::isReference)) {
            return entity;
        }
        Set<String> plain = entity.mapped().stream()
                .filter(member -> !isReference(member))
                .flatMap(Member::columns)
                .map(column -> SqlName.fold(column.name().text()))
                .collect(Collectors.toSet());
        List<Member> mapped = new ArrayList<>();
        List<Field> leftOut = new ArrayList<>(entity.leftOut());
        for (Member member : entity.mapped()) {
            boolean redundant = isReference(member)
                    && member.columns()
                            .allMatch(column -> column.key() == null
                                    && plain.contains(SqlName.fold(column.name().text())));
            if (redundant) {
                leftOut.add(member.field());
            } else {
                mapped.add(member);
            }
        }
        return new Members(entity.type(), mapped, leftOut);
    }

    private static boolean isReference(Member member) {
        return member instanceof Nested nested && nested.isReference();
    }

    private static Map<String, Annotated> joinsByTarget(
            Context context, Field field, Scope scope, List<SqlName> targets) {
        Map<String, Annotated> joins = new HashMap<>();
        List<String> texts = targets.stream().map(SqlName::text).toList();
        for (Annotated join : scope.joins(field)) {
            Optional<SqlName> named = scope.names().ofJpa(Optional.of(join), "referencedColumnName");
            Optional<SqlName> target = targets.stream()
                    .filter(column -> named.map(name -> names(name, column)).orElse(targets.size() == 1))
                    .findFirst();
            if (target.isPresent()) {
                joins.put(target.get().text(), join);
            } else if (!targets.isEmpty()) {
                context.error(
                        Mistake.UNSUPPORTED_JPA,
                        join.site("referencedColumnName"),
                        field,
                        "referencedColumnName must be one of the target's key columns " + texts
                                + ", or the column of one of its plain members. Correct it, or leave this member out with @CdcIgnore."
                                + Spelling.suggest(named.map(SqlName::text).orElse(""), texts));
            }
        }
        return joins;
    }
}
