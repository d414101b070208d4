package io.typedcdc.processor.read;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.SqlType.Family;
import io.typedcdc.spi.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.DeclaredType;
import org.jspecify.annotations.Nullable;

/** A field that is mapped: to one column, or through its own fields to several. */
sealed interface Member {
    Field field();

    /** The members that hold one column each, in column order. */
    Stream<Basic> columns();

    /** Whether generated code cannot fill it, although its columns are replicated. */
    boolean isUnset();

    /** A member's claim to its column. Only one member of a class can own it. */
    enum Role {
        OWNER,
        JOIN,
        READ_ONLY;

        /** This role, unless the JPA annotation says that the member is never inserted. */
        Role unlessReadOnly(Optional<Annotated> column) {
            return column.filter(found -> !found.flag("insertable", true)).isPresent() ? READ_ONLY : this;
        }
    }

    /** A member with one column. Its {@code key} is null outside the key. */
    record Basic(
            Field field,
            SqlName name,
            ColumnType type,
            boolean updateFlag,
            @Nullable KeyMark key,
            Role role) implements Member {
        Basic named(SqlName other) {
            return new Basic(field, other, type, updateFlag, key, role);
        }

        @Override
        public boolean isUnset() {
            return type.equals(ColumnType.OPAQUE);
        }

        @Override
        public Stream<Basic> columns() {
            return Stream.of(this);
        }
    }

    /** An embedded object, or a reference to another entity of which only the key is mapped. */
    record Nested(Field field, Members members, boolean isReference) implements Member {
        @Override
        public boolean isUnset() {
            return members.type().asElement().getModifiers().contains(Modifier.ABSTRACT);
        }

        @Override
        public Stream<Basic> columns() {
            return members.columns();
        }
    }

    /**
     * The fields of one type.
     *
     * @param leftOut those that are not mapped, which a constructor may still ask for
     */
    record Members(DeclaredType type, List<Member> mapped, List<Field> leftOut) {
        Stream<Basic> columns() {
            return mapped.stream().flatMap(Member::columns);
        }

        /** With the members that cannot be filled counted as left out. */
        Members fillable() {
            List<Field> more = new ArrayList<>(leftOut);
            mapped.stream().filter(Member::isUnset).forEach(member -> more.add(member.field()));
            return new Members(
                    type, mapped.stream().filter(member -> !member.isUnset()).toList(), more);
        }

        Members replace(UnaryOperator<Basic> change) {
            List<Member> changed = new ArrayList<>();
            for (Member member : mapped) {
                changed.add(
                        member instanceof Nested nested
                                ? new Nested(nested.field(), nested.members().replace(change), nested.isReference())
                                : change.apply((Basic) member));
            }
            return new Members(type, changed, leftOut);
        }
    }

    /** What puts a member into the key. Its {@code order} is 0 for declaration order. */
    record KeyMark(int order, Site site) {}

    /** A declared or inferred SQL type, and how its values become the member's. */
    record ColumnType(
            SqlType sql,
            boolean isDeclared,
            List<Family> alternatives,
            CodeBlock codec,
            @Nullable ClassName enumType) {
        /** Stands in after a mistake, so that the member's other mistakes are found too. */
        static final ColumnType INVALID =
                new ColumnType(SqlType.parse("int"), false, List.of(), CodeBlock.of(""), null);

        /** Any type at all, for a column that is replicated although its member is left unset. */
        static final ColumnType OPAQUE = new ColumnType(
                SqlType.parse("nvarchar(max)"),
                false,
                List.of(Family.values()),
                CodeBlock.of("$T.STORED", ClassName.get(Codec.class)),
                null);
    }
}
