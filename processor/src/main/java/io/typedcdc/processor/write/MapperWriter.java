package io.typedcdc.processor.write;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import io.typedcdc.internal.model.Naming;
import io.typedcdc.processor.model.Entity;
import io.typedcdc.processor.model.EntityColumn;
import io.typedcdc.processor.model.Shape;
import io.typedcdc.processor.model.Shape.Argument;
import io.typedcdc.processor.model.Shape.Property;
import io.typedcdc.processor.model.Shape.Setter;
import io.typedcdc.spi.Row;
import io.typedcdc.spi.RowMapper;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Writes the nested class that builds entities and keys from rows, and rows from them. */
final class MapperWriter {
    /** The discriminator values that JPA gives a meaning. */
    private static final String NULL = "null";

    private static final String NOT_NULL = "not null";

    private final Entity entity;
    private final Identifiers names;
    private final TypeName row;
    private final Handles handles = new Handles();
    private final List<MethodSpec> helpers = new ArrayList<>();
    private final Set<String> methodNames = new HashSet<>(List.of("read", "readKey", "write", "writeKey", "open"));

    MapperWriter(Entity entity, Identifiers names) {
        this.entity = entity;
        this.names = names;
        this.row = ParameterizedTypeName.get(ClassName.get(Row.class), entity.type());
    }

    TypeSpec type() {

        TypeSpec.Builder mapper = TypeSpec.classBuilder(names.mapper)
                .addModifiers(Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL)
                .addSuperinterface(ParameterizedTypeName.get(ClassName.get(RowMapper.class), entity.type(), names.key))
                .addMethod(KeyWriter.override("read", entity.type())
                        .addParameter(row, "row")
                        .addCode(body(shape -> build(shape, "entity", ""), this::readByDiscriminator))
                        .build())
                .addMethod(readKey())
                .addMethod(KeyWriter.override("write", TypeName.VOID)
                        .addParameter(entity.type(), "entity")
                        .addParameter(row, "row")
                        .addCode(body(shape -> takeApart(shape, "entity", ""), this::writeByClass))
                        .build())
                .addMethod(writeKey())
                .addMethods(helpers);
        handles.addTo(mapper);
        return mapper.build();
    }

    private CodeBlock body(Function<Shape, CodeBlock> ofOneClass, IntFunction<CodeBlock> ofHierarchy) {
        Integer discriminator = entity.discriminator();
        if (discriminator != null) {
            return ofHierarchy.apply(discriminator);
        }
        return entity.variants().isEmpty()
                ? CodeBlock.of("throw row.abstractClass();\n")
                : ofOneClass.apply(entity.variants().get(0).shape());
    }

    private CodeBlock readByDiscriminator(int column) {
        CodeBlock unknown = CodeBlock.of("throw row.unknownClass($L)", names.constant(column));
        CodeBlock otherwise = unknown;
        CodeBlock.Builder code =
                CodeBlock.builder().add("return switch (row.discriminator($L)) {\n$>", names.constant(column));
        for (Entity.Variant variant : entity.variants()) {
            Shape shape = variant.shape();
            String path = Handles.raw(shape.type()).simpleName();
            String name = Identifiers.claim(methodNames, "read" + path);
            helpers.add(helper(name)
                    .returns(shape.type())
                    .addParameter(row, "row")
                    .addCode(build(shape, "entity", path))
                    .build());
            if (!variant.value().equals(NOT_NULL)) {
                code.add("case $S -> $L(row);\n", variant.value(), name);
                continue;
            }
            otherwise = CodeBlock.of("$L(row)", name);
            if (entity.variants().stream().noneMatch(other -> other.value().equals(NULL))) {
                code.add("case $S -> $L;\n", NULL, unknown);
            }
        }
        return code.add("default -> $L;\n$<};\n", otherwise).build();
    }

    private CodeBlock writeByClass(int column) {
        CodeBlock.Builder code = CodeBlock.builder();
        CodeBlock otherwise = CodeBlock.of("throw row.unknownClass($L);\n", names.constant(column));
        String keyword = "if";
        // Subclasses first.
        for (int i = entity.variants().size() - 1; i >= 0; i--) {
            Entity.Variant variant = entity.variants().get(i);
            TypeName type = variant.shape().type();
            String path = Handles.raw(type).simpleName();
            String name = Identifiers.claim(methodNames, "write" + path);
            helpers.add(helper(name)
                    .addParameter(type, "entity")
                    .addParameter(row, "row")
                    .addCode(takeApart(variant, column, path))
                    .build());
            if (type.equals(entity.type())) {
                otherwise = CodeBlock.of("$L(entity, row);\n", name);
            } else {
                code.add("$L (entity instanceof $T value) {\n$>$L(value, row);\n$<} ", keyword, type, name);
                keyword = "else if";
            }
        }
        return code.isEmpty()
                ? otherwise
                : code.add("else {\n$>$L$<}\n", otherwise).build();
    }

    private CodeBlock takeApart(Entity.Variant variant, int discriminator, String path) {
        Shape shape = variant.shape();
        EntityColumn column = entity.columns().get(discriminator);
        CodeBlock constant = names.constant(discriminator);
        boolean isAMember = shape.properties().stream()
                .flatMap(property -> property.columns().stream())
                .anyMatch(position -> entity.columns().get(position).column() == column.column());
        if (variant.value().equals(NOT_NULL) && !isAMember) {
            return CodeBlock.of("throw row.unset($L);\n", constant);
        }
        CodeBlock members = takeApart(shape, "entity", path);
        if (variant.value().equals(NULL)
                || variant.value().equals(NOT_NULL)
                || shape.firstUnset().isPresent()) {
            return members;
        }
        String literal = column.type().equals(ClassName.get(String.class)) ? "$S" : "$L";
        return members.toBuilder()
                .add("row.set($L, " + literal + ");\n", constant, variant.value())
                .build();
    }

    private MethodSpec readKey() {
        List<CodeBlock> parts = entity.spec().key().stream()
                .map(i -> CodeBlock.of("row.require($L)", names.constant(i)))
                .toList();
        return KeyWriter.override("readKey", names.key)
                .addParameter(row, "row")
                .addCode("return new $T($L);\n", names.key, Layout.arguments(parts))
                .build();
    }

    private MethodSpec writeKey() {
        MethodSpec.Builder method = KeyWriter.override("writeKey", TypeName.VOID)
                .addParameter(names.key, "key")
                .addParameter(row, "row");
        entity.spec()
                .key()
                .forEach(i -> method.addCode("row.set($L, key.$L());\n", names.constant(i), names.component(i)));
        return method.build();
    }

    private CodeBlock build(Shape shape, String variable, String path) {
        CodeBlock construction = shape.hasHiddenConstructor()
                ? CodeBlock.of("$L.create()", handles.constructorOf(shape.type()))
                : CodeBlock.of(
                        "new $T($L)",
                        shape.type(),
                        Layout.arguments(shape.arguments().stream()
                                .map(argument -> argument(argument, path))
                                .toList()));
        if (shape.properties().stream().allMatch(property -> property.setter() == null)) {
            return CodeBlock.of("return $L;\n", construction);
        }
        CodeBlock.Builder code = CodeBlock.builder().add("$T $L = $L;\n", shape.type(), variable, construction);
        for (Property property : shape.properties()) {
            Setter setter = property.setter();
            if (setter != null && setter.kind() == Setter.Kind.HANDLE) {
                code.add("$L.set($L, $L);\n", handles.of(shape.type(), property), variable, read(property, path));
            } else if (setter != null) {
                code.add(
                        setter.kind() == Setter.Kind.FIELD ? "$L.$L = $L;\n" : "$L.$L($L);\n",
                        variable,
                        setter.name(),
                        cast(setter.cast(), read(property, path)));
            }
        }
        return code.add("return $L;\n", variable).build();
    }

    private CodeBlock argument(Argument argument, String path) {
        TypeName type = argument.type();
        if (argument.property() != null) {
            return cast(argument.cast() ? type : null, read(argument.property(), path));
        }
        if (!type.isPrimitive()) {
            return cast(argument.cast() ? type : null, CodeBlock.of("null"));
        }
        if (type.equals(TypeName.BOOLEAN)) {
            return CodeBlock.of("false");
        }
        return cast(type.equals(TypeName.INT) ? null : type, CodeBlock.of("0"));
    }

    private CodeBlock read(Property property, String path) {
        Shape nested = property.nested();
        if (nested == null) {
            return CodeBlock.of(
                    property.required() ? "row.require($L)" : "row.get($L)",
                    names.constant(property.columns().get(0)));
        }
        String inner = path + Naming.capitalize(property.name());
        String name = Identifiers.claim(methodNames, "read" + inner);
        MethodSpec.Builder method = helper(name).returns(nested.type()).addParameter(row, "row");
        if (!property.required()) {
            method.beginControlFlow("if ($L)", isAbsent(property))
                    .addStatement("return null")
                    .endControlFlow();
        }
        helpers.add(method.addCode(build(nested, "value", inner)).build());
        return CodeBlock.of("$L(row)", name);
    }

    /** An embedded object needs one of its columns, and a reference all. */
    private CodeBlock isAbsent(Property property) {
        List<Integer> columns = property.columns();
        int first = columns.get(0);
        boolean isRun = IntStream.range(0, columns.size())
                .allMatch(i -> columns.get(i) == first + i
                        && entity.columns().get(first + i).column() == first + i);
        if (isRun && !property.isReference()) {
            return CodeBlock.of(
                    "row.allNull($L, $L)", names.constant(first), names.constant(first + columns.size() - 1));
        }
        return columns.stream()
                .map(column -> CodeBlock.of("row.isNull($L)", names.constant(column)))
                .collect(CodeBlock.joining(property.isReference() ? "$W|| " : "$W&& "));
    }

    private CodeBlock takeApart(Shape shape, String variable, String path) {
        Optional<Integer> unset = shape.firstUnset();
        if (unset.isPresent()) {
            return CodeBlock.of("throw row.unset($L);\n", names.constant(unset.get()));
        }
        CodeBlock.Builder code = CodeBlock.builder();
        for (Property property : shape.properties()) {
            if (!property.isWritten()) {
                continue;
            }
            Shape nested = property.nested();
            CodeBlock value = property.getter() == null
                    ? CodeBlock.of("$L.get($L)", handles.of(shape.type(), property), variable)
                    : CodeBlock.of("$L.$L", variable, property.getter());
            if (nested == null) {
                code.add("row.set($L, $L);\n", names.constant(property.columns().get(0)), value);
                continue;
            }
            String inner = path + Naming.capitalize(property.name());
            String name = Identifiers.claim(methodNames, "write" + inner);
            helpers.add(helper(name)
                    .addParameter(nested.type(), "value")
                    .addParameter(row, "row")
                    .beginControlFlow("if (value != null)")
                    .addCode(takeApart(nested, "value", inner))
                    .endControlFlow()
                    .build());
            code.add("$L($L, row);\n", name, value);
        }
        return code.build();
    }

    private static MethodSpec.Builder helper(String name) {
        return MethodSpec.methodBuilder(name).addModifiers(Modifier.PRIVATE, Modifier.STATIC);
    }

    private static CodeBlock cast(@Nullable TypeName type, CodeBlock value) {
        return type == null ? value : CodeBlock.of("($T) $L", type, value);
    }
}
