package io.typedcdc.processor.model;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import io.typedcdc.internal.model.TableSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entity without mistakes.
 *
 * @param columns those of {@code spec.columns()}, and then the further members that share one of them
 * @param variants the classes that a row can be, each after its superclasses; none if a row cannot tell
 * @param discriminator the position of the column that tells which; null outside a hierarchy
 * @param found the types that the mapping depends on although the entity does not name them
 * @param assumed what it takes JPA's run-time settings to be
 * @param suppressedWarnings what the entity's own declarations would make the generated class warn about
 * @param nullMarked whether nullness checkers would check the generated class
 */
public record Entity(
        ClassName type,
        boolean isPublic,
        TableSpec spec,
        List<EntityColumn> columns,
        List<Variant> variants,
        @Nullable Integer discriminator,
        List<ClassName> found,
        Assumed assumed,
        List<String> suppressedWarnings,
        boolean nullMarked) {

    /**
     * The values of {@code @AssumesJpa}.
     *
     * @param zones by the attribute's name
     */
    public record Assumed(Map<String, String> zones, List<TypeName> unconverted) {}

    /** One class, with its discriminator value as JPA spells it; that is empty outside a hierarchy. */
    public record Variant(String value, Shape shape) {}

    /** {@code CustomerCdc}, or {@code Outer_InnerCdc} for a nested type. */
    public ClassName generated() {
        return ClassName.get(type.packageName(), String.join("_", type.simpleNames()) + "Cdc");
    }
}
