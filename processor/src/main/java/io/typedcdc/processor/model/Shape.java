package io.typedcdc.processor.model;

import com.palantir.javapoet.TypeName;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to build and take apart an entity, an embedded object or a reference.
 *
 * @param hasHiddenConstructor whether it takes a handle to call it
 * @param arguments the constructor's
 * @param unset the columns of members that are left unset
 */
public record Shape(
        TypeName type,
        boolean hasHiddenConstructor,
        List<Argument> arguments,
        List<Property> properties,
        List<Integer> unset) {

    /** A column, here or further in, whose value the object does not hold. */
    public Optional<Integer> firstUnset() {
        return Stream.concat(
                        unset.stream(),
                        properties.stream()
                                .flatMap(property -> Stream.ofNullable(property.nested()))
                                .flatMap(nested -> nested.firstUnset().stream()))
                .findFirst();
    }

    /** The columns that must not be NULL. Those of an embedded object that may be null are not among them. */
    public Set<Integer> requiredColumns() {
        Set<Integer> columns = new HashSet<>();
        for (Property property : properties) {
            if (property.required()) {
                Shape nested = property.nested();
                columns.addAll(nested == null ? property.columns() : nested.requiredColumns());
            }
        }
        return columns;
    }

    /**
     * A constructor argument.
     *
     * @param property null for a member that is left out
     * @param cast whether another overload could be chosen without one
     */
    public record Argument(TypeName type, @Nullable Property property, boolean cast) {}

    /**
     * A member.
     *
     * @param pair the names of its getter and setter, if a handle is to go through them and not to the field
     * @param columns positions among {@link Entity#columns()}
     * @param nested null if it holds one column directly
     * @param isWritten false for a read-only copy of another member
     * @param getter what follows the dot, such as {@code getName()}; null if it takes a handle
     * @param setter null if the constructor takes it
     */
    public record Property(
            String name,
            TypeName type,
            List<String> pair,
            List<Integer> columns,
            @Nullable Shape nested,
            boolean isReference,
            boolean required,
            boolean isWritten,
            @Nullable String getter,
            @Nullable Setter setter) {}

    /**
     * What takes a member's value.
     *
     * @param cast the parameter's type, if another overload could be chosen without it
     */
    public record Setter(String name, Kind kind, @Nullable TypeName cast) {
        /** How it is reached. */
        public enum Kind {
            METHOD,
            FIELD,
            HANDLE
        }
    }
}
