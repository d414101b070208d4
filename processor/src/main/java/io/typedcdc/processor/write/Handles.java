package io.typedcdc.processor.write;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import io.typedcdc.CdcNaming;
import io.typedcdc.internal.model.Naming;
import io.typedcdc.processor.model.Shape.Property;
import io.typedcdc.spi.Handle;
import java.lang.reflect.AccessibleObject;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Modifier;

/** The mapper's constants for the members and constructors that it cannot name. */
final class Handles {
    private static final ClassName HANDLE = ClassName.get(Handle.class);

    private final Map<CodeBlock, FieldSpec> byLookup = new LinkedHashMap<>();
    private final Set<String> taken = new HashSet<>();

    String of(TypeName owner, Property property) {
        List<String> pair = property.pair();
        return constant(
                raw(owner).simpleName() + Naming.capitalize(property.name()),
                ParameterizedTypeName.get(HANDLE, owner, property.type().box()),
                pair.isEmpty()
                        ? CodeBlock.of("field($T.class, $S", raw(owner), property.name())
                        : CodeBlock.of("property($T.class, $S, $S", raw(owner), pair.get(0), pair.get(1)));
    }

    String constructorOf(TypeName type) {
        return constant(
                "new" + raw(type).simpleName(),
                ParameterizedTypeName.get(HANDLE, ClassName.get(Void.class), type),
                CodeBlock.of("constructor($T.class", raw(type)));
    }

    void addTo(TypeSpec.Builder mapper) {
        if (!byLookup.isEmpty()) {
            mapper.addFields(byLookup.values())
                    .addMethod(MethodSpec.methodBuilder("open")
                            .addJavadoc("The JVM allows this to the entity's own module.\n")
                            .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
                            .addParameter(AccessibleObject.class, "member")
                            .addStatement("member.setAccessible(true)")
                            .build());
        }
    }

    private String constant(String name, TypeName type, CodeBlock lookup) {
        return byLookup.computeIfAbsent(
                        CodeBlock.of("$T $L", type, lookup),
                        key -> FieldSpec.builder(
                                        type,
                                        Identifiers.claim(taken, Naming.apply(CdcNaming.UPPER_SNAKE_CASE, name)),
                                        Modifier.PRIVATE,
                                        Modifier.STATIC,
                                        Modifier.FINAL)
                                .initializer("$>$>\n$T.$L, Mapper::open)$<$<", HANDLE, lookup)
                                .build())
                .name();
    }

    static ClassName raw(TypeName type) {
        return type instanceof ParameterizedTypeName generic ? generic.rawType() : (ClassName) type;
    }
}
